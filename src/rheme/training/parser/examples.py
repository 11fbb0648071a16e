"""A text as the parser's inputs and targets, from a treebank or from teachers."""

import random
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rheme.analysis import labels
from rheme.analysis.coreference import spellings
from rheme.analysis.pieces import Indices, Pieces, Splitter, to_pieces
from rheme.analysis.units import Units, candidate_cuts, cuts_of
from rheme.document import Document, Span
from rheme.text.layout import find_paragraphs, find_words
from rheme.text.referents import PRONOUNS
from rheme.training.parser.noise import retype

Chances = NDArray[np.float16]
"""Targets. A row is a teacher's probabilities, or has a 1 for each right label, or is all 0 where nothing is known."""

_NONE = len(labels.NEIGHBOUR_LABELS) - 1
_POINTERS = 2 * labels.REACH + 1


class Discourse(NamedTuple):
    units: Units
    spans: Indices
    """[spans, 2]: the spans to split."""
    splits: Chances
    """[candidate cuts of `spans`]"""
    cuts: Indices
    """[cuts, 3]: those of the tree, and then the pairs of neighbouring sentences."""
    relations: Chances
    """[cuts, RST_LABELS]"""
    implicit: Chances
    """[cuts, NEIGHBOUR_LABELS]"""
    connectives: Indices
    """[connectives, 2]: the first word, and the one after the last."""
    senses: Chances
    """[connectives, SENSES]"""
    pointers: Chances
    """[connectives, 4, 2 * REACH + 1]"""


class Coreference(NamedTuple):
    places: Indices
    """[mentions, 3]: the numbers of each one's word, sentence and spelling."""
    antecedents: Chances
    """[mentions, MENTION_REACH + 1]"""


@dataclass
class Example:
    pieces: Pieces
    spellings: Indices
    tags: Chances = field(default_factory=lambda: np.zeros(0, np.float16))
    """[words, TAGS]. The columns that stand alone are NaN where nothing is known."""
    discourse: Discourse | None = None
    coreference: Coreference | None = None

    @property
    def paragraph(self) -> NDArray[np.bool_]:
        return self.pieces.shapes[self.pieces.firsts] > 8


def unlabelled(text: str, split: Splitter, rng: random.Random) -> Example:
    """Some texts lose their paragraphs or their letter case."""
    text = text.lower() if rng.random() < 0.06 else text
    words = find_words(text)
    starts = [start for start, _ in find_paragraphs(text)] if rng.random() < 0.85 else []
    paragraph = np.isin([start for start, _ in words], [words[0][0], *starts])
    return Example(to_pieces(text, words, paragraph, split), spellings(text[start:end] for start, end in words))


def labelled(document: Document, split: Splitter, rng: random.Random | None) -> Example:
    """A treebank's document, retyped at random unless `rng` is None."""
    assert document.tokens is not None
    text, moved = retype(document, rng) if rng else (document.text, [start for start, _ in document.tokens])
    words = find_words(text)
    new_words = np.searchsorted([start for start, _ in words], [*moved, len(text)]).tolist()
    old_starts = [start for start, _ in document.tokens]

    def covered(span: Span) -> range:
        """The words of the noisy text that start in what stands for a span of the original."""
        return range(new_words[bisect_left(old_starts, span[0])], new_words[bisect_left(old_starts, span[1])])

    def flags(spans: Iterable[Span] | None) -> NDArray[np.bool_]:
        found = np.zeros(len(words) + 1, dtype=np.bool_)
        found[[0, *(covered(span).start for span in spans or ())]] = True
        return found[:-1]

    paragraph = flags(document.paragraphs if not rng or rng.random() < 0.8 else None)
    sentence, edu = flags(document.sentences), flags(document.edus)
    example = Example(to_pieces(text, words, paragraph, split), spellings(text[start:end] for start, end in words))
    tags = example.tags = np.zeros((len(words), labels.TAGS), dtype=np.float16)
    tags[:, [labels.SENTENCE, labels.EDU, labels.MENTION]] = np.nan
    if document.mentions is not None:
        tags[:, labels.SENTENCE], nouns = sentence, np.zeros(len(words), dtype=np.int64)
        for mention in document.mentions:
            _tag(nouns, covered((mention.start, mention.end)), labels.NOUN_TAGS.index(mention.role), 4)
        for mention in [*document.mentions, *(document.pronouns or ())]:
            tags[covered((mention.start, mention.end))[:1], labels.ROLE.start + "SOX".index(mention.role)] = 1
        tags[:, labels.NOUN] = np.eye(len(labels.NOUN_TAGS))[nouns]
    if document.chains is not None:
        heads = ((covered(span), entity) for entity, chain in enumerate(document.chains) for span in chain)
        entities = dict(sorted({run.start: entity for run, entity in heads if run}.items()))
        example.coreference = _coreference(entities, sentence, example.spellings)
        if document.mentions is not None:
            tags[:, labels.MENTION] = np.isin(np.arange(len(words)), list(entities))
        else:  # LitBank, unlike GUM, leaves predicates and appositions unlinked. They agree on pronouns and names.
            names = {word for word in entities if text[words[word][0]].isupper()}
            agreed = [w in names or text[slice(*words[w])].lower() in PRONOUNS for w in entities]
            example.coreference.antecedents[~np.array(agreed, dtype=np.bool_)] = 0
    if document.rst is not None and document.edus is not None and edu.sum() == len(document.edus):
        tags[:, labels.EDU] = edu
        example.discourse = _discourse(document, Units.of(edu, sentence, paragraph), covered, rng)
        marks = np.zeros(len(words), dtype=np.int64)
        for start, stop in example.discourse.connectives.tolist():
            _tag(marks, range(start, stop), 1, 2)
        tags[:, labels.CONNECTIVE] = np.eye(len(labels.CONNECTIVE_TAGS))[marks]
    return example


def _tag(column: Indices, words: range, first: int, inside: int) -> None:
    if words:
        column[words.start], column[words.start + 1 : words.stop] = first, inside


def _chances(rows: Iterable[Iterable[int]], width: int) -> Chances:
    rights = list(rows)
    table = np.zeros((len(rights), width), dtype=np.float16)
    for row, right in enumerate(rights):
        for label in right:
            table[row, label] = 1
    return table


def mention_places(words: Indices, sentence: NDArray[np.bool_], spelt: Indices) -> Indices:
    return np.stack([words, np.cumsum(sentence)[words], spelt[words]], axis=1)


def _coreference(entities: dict[int, int], sentence: NDArray[np.bool_], spelt: Indices) -> Coreference:
    """`entities` maps each head word to its entity, in the order of the text."""
    owners = np.array([-1] * labels.MENTION_REACH + [*entities.values(), -1])
    around = np.lib.stride_tricks.sliding_window_view(owners, labels.MENTION_REACH + 1)[:-1]
    same = around == around[:, -1:]
    same[:, -1] = ~same[:, :-1].any(axis=1)
    return Coreference(mention_places(np.array(list(entities), np.int64), sentence, spelt), same.astype(np.float16))


def _splits(tree: Indices, rng: random.Random | None) -> tuple[Indices, Chances]:
    """The tree's spans, and some that a wrong cut would leave. A span's right cut is the highest in the tree."""
    height = np.zeros(len(tree) + 2)
    height[tree[:, 1]] = tree[:, 2] - tree[:, 0]
    spans = tree[:, [0, 2]].tolist()
    for start, middle, stop in tree.tolist():
        if rng and stop - start > 3 and rng.random() < 0.35:
            (wrong,) = rng.choices(range(start + 1, stop), (height[start + 1 : stop] ** 1.5).tolist())
            spans += [[start, wrong], [wrong, stop]] * (wrong != middle)
    wide = np.array([span for span in spans if span[1] - span[0] > 2], dtype=np.int64).reshape(-1, 2)
    cuts, owners = candidate_cuts(wide)
    highest = np.array([height[start + 1 : stop].max() for start, stop in wide.tolist()])
    return wide, (height[cuts[:, 1]] == highest[owners]).astype(np.float16)


def with_other_spans(example: Example, rng: random.Random) -> Example:
    """A treebank's example with a new draw of the spans that wrong cuts would leave."""
    assert example.discourse
    spans, splits = _splits(example.discourse.cuts[: len(example.discourse.units.starts) - 2], rng)
    return replace(example, discourse=example.discourse._replace(spans=spans, splits=splits))


def _discourse(
    document: Document, units: Units, covered: Callable[[Span], range], rng: random.Random | None
) -> Discourse:
    assert document.rst is not None
    nodes, neighbours, starts = document.rst.binary(), units.neighbours(), units.starts.tolist()
    tree = cuts_of(nodes)
    middles = neighbours[:, 1].tolist()
    between: dict[int, list[int]] = defaultdict(list)
    inner: dict[int, list[int]] = defaultdict(list)
    senses: dict[tuple[int, int], list[int]] = defaultdict(list)
    pointers: dict[tuple[int, int], list[int]] = {}
    for relation in document.pdtb or ():
        ends = [
            bisect_right(starts, word) - 1
            for argument in (relation.arg1, relation.arg2)
            for word in (covered(argument[0]).start, covered(argument[-1]).stop - 1)
        ]
        sense = relation.level2.split("+")[0]
        known = [labels.NEIGHBOUR_LABELS.index(sense)] if sense in labels.NEIGHBOUR_LABELS else []
        one, other = sorted(bisect_right(middles, end) for end in ends[1:3])
        if other - one == 1 and relation.type != "NoRel":
            between[one] += known * (relation.type in ("Implicit", "EntRel"))
        elif other == one and relation.type == "Implicit":
            inner[max(ends[0], ends[2])] += known
        if relation.type == "Explicit" and known and relation.connective and (words := covered(relation.connective[0])):
            senses[words.start, words.stop] += known
            home = bisect_right(starts, words.start) - 1
            pointers.setdefault((words.start, words.stop), [end - home + labels.REACH for end in ends])
    implicit = [inner.get(cut, [_NONE]) if units.levels[cut] == 0 else [] for cut in tree[:, 1].tolist()]
    implicit += [between.get(index, [_NONE]) for index in range(len(middles))]
    relations = [[labels.RST_LABELS.index((node.nuclearity, node.relation))] for node in nodes]
    places = ([place] * (0 <= place < _POINTERS) for four in pointers.values() for place in four)
    return Discourse(
        units,
        *_splits(tree, rng),
        np.concatenate([tree, neighbours]),
        _chances(relations + [[]] * len(middles), len(labels.RST_LABELS)),
        _chances(implicit, len(labels.NEIGHBOUR_LABELS)),
        np.array(list(senses), dtype=np.int64).reshape(-1, 2),
        _chances(senses.values(), len(labels.SENSES)),
        _chances(places, _POINTERS).reshape(-1, 4, _POINTERS),
    )
