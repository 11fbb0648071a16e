"""The link network's corpus: texts as sentences, each sentence's twin in another text, planted faults and NLI pairs."""

import multiprocessing
import random
import re
import zlib
from dataclasses import dataclass, field
from itertools import accumulate
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from tokenizers import Tokenizer
from torch import Tensor

from rheme.analysis.links.inputs import Role
from rheme.analysis.links.recall import subjects
from rheme.text.clauses import find_clauses, standalone
from rheme.text.sentences import find_sentences
from rheme.text.spelling import typeset
from rheme.training.corpora import json_rows

# A source's share of the examples is its size to the power 0.8, times this.
_BOOST = {
    "news": 2.4, "onestop": 1.5, "wikinews": 1.5, "squality": 1.3, "assistant_oasst": 1.3, "essays": 1.3,
    "assistant_models": 1.4, "wikipedia_openings": 1.2, "chekhov": 0.7, "speeches": 0.7, "answers_health": 0.7,
    "books_nonfiction": 0.6, "papers": 0.6,
}  # fmt: skip
_NEWS = ("news", "wikinews", "onestop")
_OWN = Path(__file__).with_name("written")  # model-written where the network failed
_BLOCK = 4000  # sentences, among which twins are sought
_MARKER = re.compile(r"(?:(?P<HEADING>#+|(?=\*\*[^*]+\*\*$))|(?P<ITEM>[*\-•] )|(?P<STEP>\d+[.)] ))? *")


class Edit(NamedTuple):
    """A model-written change to line `place` of a text: `insert` after it, `replace` or `delete`."""

    place: int
    how: str
    kind: str
    sentence: str
    role: Role


class Planted(NamedTuple):
    text: int
    roles: list[Role]
    edits: list[Edit]


class NumberedList(NamedTuple):
    """A model-written text around one."""

    lines: list[tuple[str, Role]]
    ordered: bool
    """Whether its items are steps, which work in one order only."""


class Pair(NamedTuple):
    """An entailment pair, at the sentence that is most like its premise."""

    text: int
    place: int
    premise: list[str]
    hypothesis: str
    label: str


class Continuation(NamedTuple):
    """What a weak language model wrote from `place` of a text on."""

    text: int
    place: int
    sentences: list[str]


@dataclass
class Corpus:
    texts: list[list[str]] = field(default_factory=list)
    paragraphs: list[list[int]] = field(default_factory=list)
    """For each text, the sentences that open one."""
    neighbours: list[range] = field(default_factory=list)
    """For each text, those of its source."""
    news: list[int] = field(default_factory=list)
    cumulative: list[float] = field(default_factory=list)
    twins: list[NDArray[np.float32]] = field(default_factory=list)
    """For each sentence of each text: the text, place and cosine of the most similar one in another text."""
    antonyms: dict[str, list[str]] = field(default_factory=dict)
    questions: list[tuple[int, int]] = field(default_factory=list)
    """The text and place of each question that the text goes on to answer."""
    planted: list[Planted] = field(default_factory=list)
    pairs: list[Pair] = field(default_factory=list)
    continuations: list[Continuation] = field(default_factory=list)
    lists: list[NumberedList] = field(default_factory=list)

    def draw(self, rng: random.Random, news: float = 0.0) -> int:
        if news and self.news and rng.random() < news:
            return rng.choice(self.news)
        return rng.choices(range(len(self.texts)), cum_weights=self.cumulative)[0]

    def add_source(self, texts: list[list[list[str]]], share: float) -> None:
        """`texts` hold paragraphs of sentences."""
        self.neighbours += [range(len(self.texts), len(self.texts) + len(texts))] * len(texts)
        weights = [sum(map(len, text)) + 6 for text in texts]
        start, total = self.cumulative[-1] if self.cumulative else 0.0, sum(weights)
        self.cumulative += [start + share * weight / total for weight in accumulate(weights)]
        self.paragraphs += [[0, *accumulate(map(len, text[:-1]))] for text in texts]
        self.texts += [[sentence for paragraph in text for sentence in paragraph] for text in texts]


def sentences_of(paragraph: str) -> list[str]:
    text = typeset(paragraph)
    spans = find_clauses(text, find_sentences(text, [(0, len(text))])) if any(map(str.isalnum, text)) else []
    return [sentence for start, end in spans if (sentence := standalone(text[start:end]))]


def paragraphs_of(text: str) -> list[list[str]]:
    return [sentences for paragraph in text.split("\n\n") if (sentences := sentences_of(paragraph))]


def read_corpus(data: Path, split: str, tokenizer: Tokenizer, table: Tensor) -> Corpus:
    """`table` holds the pieces' vectors, by which sentences are alike."""
    corpus = Corpus()
    with multiprocessing.get_context("fork").Pool() as pool:
        for path in sorted([*data.glob("prose/*.jsonl"), *data.glob("prose2/*.jsonl")]):
            found = pool.map(paragraphs_of, [row["text"] for row in json_rows(path) if row["split"] == split])
            if len(texts := [text for text in found if sum(map(len, text)) >= 3]) > 1:
                words = sum(s.count(" ") + 1 for text in texts for paragraph in text for s in paragraph)
                corpus.add_source(texts, (words / 1e6) ** 0.8 * _BOOST.get(path.stem, 1))
                corpus.news += corpus.neighbours[-1] if path.stem in _NEWS else ()
    corpus.questions = [
        (index, place)
        for index, text in enumerate(corpus.texts)
        for place, sentence in enumerate(text[:-2])
        if sentence.endswith("?") and sentence.count(" ") > 3 and not text[place + 1].endswith(("?", '"'))
    ]
    rows = [*json_rows(data / "written/planted.jsonl"), *json_rows(_OWN / "planted.jsonl")]
    _add_planted(corpus, [row for row in rows if row["split"] == split])
    corpus.lists = numbered_lists() if split == "train" else []
    for one, other in map(str.split, (data / "pairs/antonyms.tsv").read_text(encoding="utf-8").splitlines()):
        corpus.antonyms.setdefault(one, []).append(other)
        corpus.antonyms.setdefault(other, []).append(one)
    # Pairs that share a premise stay on one side of the split.
    pairs = [
        row
        for path in sorted(data.glob("pairs/*.jsonl"))
        for row in json_rows(path)
        if row.get("genre") != "telephone"
        and row["a"] != row["b"]
        and (zlib.crc32(row["a"].encode()) % 40 == 0) == (split == "dev")
    ]
    random.Random(0).shuffle(pairs)
    _add_twins(corpus, pairs, tokenizer, table - table.mean(0))
    return corpus


def numbered_lists() -> list[NumberedList]:
    return [
        NumberedList([_without_markdown(line) for line in text.splitlines()], name == "steps")
        for name in ("steps", "lists")
        for text in (_OWN / f"{name}.txt").read_text(encoding="utf-8").strip().split("\n\n")
    ]


def _without_markdown(line: str) -> tuple[str, Role]:
    marker = _MARKER.match(line)
    assert marker is not None
    return standalone(re.sub(r"\*\*|`", "", line[marker.end() :])) or ".", Role[marker.lastgroup or "PROSE"]


def _add_planted(corpus: Corpus, rows: list[dict[str, Any]]) -> None:
    """These texts are too few to be drawn like the rest, since they would be learnt by heart."""
    texts = []
    for index, row in enumerate(rows, len(corpus.texts)):
        lines = [_without_markdown(line) for line in row["lines"]]
        edits = [Edit(place, how, kind, *_without_markdown(line or "")) for place, how, kind, line in row["edits"]]
        corpus.planted.append(Planted(index, [role for _, role in lines], edits))
        texts.append([[sentence for sentence, _ in lines]])
    corpus.add_source(texts, 0.0)


def _add_twins(corpus: Corpus, pairs: list[dict[str, Any]], tokenizer: Tokenizer, table: Tensor) -> None:
    def embed(sentences: list[str]) -> Tensor:
        ids = [found.ids or [0] for found in tokenizer.encode_batch_fast(sentences, add_special_tokens=False)]
        return torch.from_numpy(subjects(ids, vectors_of)).to(table.device)

    vectors_of = table.cpu().numpy().__getitem__
    sizes = [len(text) for text in corpus.texts]
    homes, places = np.repeat(np.arange(len(sizes)), sizes), np.concatenate([np.arange(size) for size in sizes])
    sentences = [sentence for text in corpus.texts for sentence in text]
    blocks, twins = np.array_split(np.arange(len(homes)), -(-len(homes) // _BLOCK)), []
    for number, block in enumerate(blocks):
        vectors, its_homes = embed([sentences[at] for at in block]), torch.from_numpy(homes[block]).to(table.device)
        cosines, best = (vectors @ vectors.T).masked_fill_(its_homes[:, None] == its_homes, -1).max(1)
        found = block[best.cpu().numpy()]
        twins.append(np.stack([homes[found], places[found], cosines.cpu().numpy()], 1).astype(np.float32))
        if its := pairs[number :: len(blocks)]:
            nearest = block[(embed([pair["a"] for pair in its]) @ vectors.T).argmax(1).cpu().numpy()]
            corpus.pairs += [
                Pair(int(homes[at]), int(places[at]), premise, standalone(pair["b"]), pair["label"])
                for at, pair in zip(nearest, its, strict=True)
                if (premise := sentences_of(pair["a"]))
            ]
    corpus.twins = np.split(np.concatenate(twins), np.cumsum(sizes)[:-1])
