"""The parser: it reads a text once, and fills in the layers that a `Document` lacks."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rheme.analysis import labels
from rheme.analysis.layout import find_paragraphs, find_words, trimmed
from rheme.analysis.lemmas import entity_name
from rheme.analysis.networks import Floats, Networks
from rheme.analysis.pieces import Indices, Window, to_pieces, windows, word_splitter
from rheme.analysis.shallow import explicit_relations, neighbour_relations
from rheme.analysis.tree import labelled_tree, split_text
from rheme.analysis.units import Units
from rheme.document import Document, Mention, PdtbRelation, Role, Span
from rheme.parallel import on_threads

Flags = NDArray[np.bool_]

_ROLES: tuple[Role, ...] = ("S", "O", "X")
_BATCH = 2048  # rows for one call of a head, which bounds the memory that a book takes


class _Reading(NamedTuple):
    """What is kept of the encoder's output. Most word vectors are pooled and dropped window by window."""

    sentence: Flags
    edu: Flags
    tags: Floats
    edus: Floats
    """[EDUs, 3, width]: the first, the sum and the last of each EDU's word vectors."""
    connective_words: dict[int, Floats]


class Parser:
    def __init__(self, networks: Networks) -> None:
        self.networks = networks
        self._split = word_splitter(networks.tokenizer)

    def parse(self, document: Document, relations: bool = True, threads: int = 1) -> Document:
        """A copy of a document that is not blank, with every layer. Without `relations`, RST and PDTB are left out."""
        text = document.text
        paragraphs = document.paragraphs or find_paragraphs(text)
        given = [span[0] for layer in (paragraphs, document.sentences, document.edus) for span in layer or ()]
        words = find_words(text, given)
        starts = np.array([start for start, _ in words])
        paragraph = word_flags(starts, paragraphs)
        reading = self._read(document, words, starts, paragraph, threads)

        def spans(flags: Flags) -> list[Span]:
            return trimmed(text, [0, *starts[flags][1:].tolist()])

        parsed = replace(
            document,
            tokens=words,
            paragraphs=paragraphs,
            sentences=document.sentences or spans(reading.sentence),
            edus=document.edus or spans(reading.edu),
            mentions=_mentions(text, words, reading.tags) if document.mentions is None else document.mentions,
            vector=reading.edus[:, 1].sum(axis=0) / len(words),
        )
        if relations and (parsed.rst is None or parsed.pdtb is None):
            self._relate(parsed, Units.of(reading.edu, reading.sentence, paragraph), reading)
        return parsed

    def static_vectors(self, words: Sequence[str]) -> Floats:
        """[words, width]: the mean of each word's rows in the encoder's embedding table, whatever its context."""
        pieces = [self._split(word)[0] for word in words]
        sizes = np.array([len(ids) for ids in pieces], dtype=np.int64)
        (rows,) = self.networks.run("pieces", ids=np.fromiter(chain.from_iterable(pieces), np.int64))
        return (np.add.reduceat(rows, np.cumsum(sizes) - sizes) / sizes[:, None]).astype(np.float32)

    def _encode(self, window: Window) -> list[Floats]:
        (vectors,) = self.networks.run("pieces", ids=window.ids)
        return self.networks.run("words", vectors=vectors, shapes=window.shapes, kept=window.kept)

    def _read(self, document: Document, words: list[Span], starts: Indices, paragraph: Flags, threads: int) -> _Reading:
        pieces = to_pieces(document.text, words, paragraph, self._split)
        sentence = word_flags(starts, document.sentences) if document.sentences else paragraph.copy()
        edu = word_flags(starts, document.edus) if document.edus else sentence.copy()
        tags = np.empty((len(words), labels.TAGS), dtype=np.float32)
        pooled: list[Floats] = []
        connective_words: dict[int, Floats] = {}
        done = 0
        for vectors, window_tags in on_threads(self._encode, windows(pieces), threads):
            here = slice(done, done + len(vectors))
            tags[here] = window_tags
            if not document.sentences:
                sentence[here] |= tags[here, labels.SENTENCE] > 0
            if document.edus:
                sentence[here] &= edu[here]
            else:
                edu[here] |= sentence[here] | (tags[here, labels.EDU] > 0)
            firsts = np.flatnonzero(np.append(True, edu[here][1:]))
            lasts = np.append(firsts[1:], len(vectors)) - 1
            units = np.stack([vectors[firsts], np.add.reduceat(vectors, firsts), vectors[lasts]], axis=1)
            if not edu[done]:  # the window opens inside an EDU
                pooled[-1][-1, 1] += units[0, 1]
                pooled[-1][-1, 2] = units[0, 2]
                units = units[1:]
            pooled += [units] * bool(len(units))
            marked = np.flatnonzero(tags[here, labels.CONNECTIVE].argmax(axis=1))
            connective_words.update(zip((marked + done).tolist(), vectors[marked], strict=True))
            done = here.stop
        return _Reading(sentence, edu, tags, np.concatenate(pooled), connective_words)

    def _relate(self, document: Document, units: Units, reading: _Reading) -> None:
        assert document.edus is not None
        edus = reading.edus
        edus[:, 1] /= np.diff(units.starts)[:, None]
        states, sums, parts = self.networks.run("units", edus=edus.reshape(len(edus), -1), levels=units.levels)
        shape: dict[str, NDArray[Any]] = {"sums": sums, "levels": units.levels, "counts": units.counts()}

        def score(cuts: Indices) -> list[Floats]:
            return self.networks.run("cuts", parts=parts, cuts=cuts, **shape)

        def label(cuts: Indices) -> list[Floats]:
            return self.networks.run("relations", states=states, cuts=cuts, **shape)

        if document.rst is None:
            cuts = split_text(units.levels, lambda candidates: _batched(score, candidates)[0])
            logits = _batched(label, cuts)[0] if len(cuts) else np.empty((0, len(labels.RST_LABELS)), np.float32)
            document.rst = labelled_tree(cuts, logits)
        if document.pdtb is None:
            found = self._explicit(document, units, reading, states)
            if len(neighbours := units.neighbours()):
                found += neighbour_relations(document.edus, neighbours, _batched(label, neighbours)[1], found)
            document.pdtb = sorted(found, key=lambda relation: (relation.connective or relation.arg2)[0])

    def _explicit(self, document: Document, units: Units, reading: _Reading, states: Floats) -> list[PdtbRelation]:
        assert document.tokens is not None and document.edus is not None
        runs = _runs(reading.tags[:, labels.CONNECTIVE].argmax(axis=1), inside=2)
        if not runs:
            return []
        words = reading.connective_words
        vectors = np.array([sum(words[word] for word in range(a, b + 1)) / (b + 1 - a) for a, b in runs], np.float32)
        homes = np.searchsorted(units.starts, [first for first, _ in runs], side="right") - 1
        counts = units.counts()
        senses, pointers = _batched(
            lambda rows: self.networks.run(
                "connectives", states=states, counts=counts, connectives=vectors[rows], homes=homes[rows]
            ),
            np.arange(len(runs)),
        )
        connectives = [(document.tokens[first][0], document.tokens[last][1]) for first, last in runs]
        return explicit_relations(document.text, document.edus, connectives, homes, senses, pointers)


def word_flags(starts: Indices, spans: Sequence[Span]) -> Flags:
    """For words that start at `starts`, whether each is the first of one of `spans`."""
    flags = np.zeros(len(starts), dtype=np.bool_)
    flags[0] = True
    flags[np.searchsorted(starts, [start for start, _ in spans])] = True
    return flags


def _batched(run: Callable[[Indices], list[Floats]], rows: Indices) -> list[Floats]:
    outputs = [run(rows[start : start + _BATCH]) for start in range(0, len(rows), _BATCH)]
    return outputs[0] if len(outputs) == 1 else [np.concatenate(parts) for parts in zip(*outputs, strict=True)]


def _runs(tags: Indices, inside: int) -> list[tuple[int, int]]:
    """The first and last word of each tagged run. The tag 0 is outside, and `inside` continues a run."""
    runs: list[tuple[int, int]] = []
    tagged = np.flatnonzero(tags)
    for word, tag in zip(tagged.tolist(), tags[tagged].tolist(), strict=True):
        if tag != inside:
            runs.append((word, word))
        elif runs and runs[-1][1] == word - 1:
            runs[-1] = (runs[-1][0], word)
    return runs


def _mentions(text: str, words: list[Span], tags: Floats) -> list[Mention]:
    logits = tags[:, labels.NOUN]
    roles = logits[:, 1:4].argmax(axis=1)
    # A word is a noun if its three roles together are likelier than its other tags.
    kinds = np.stack([logits[:, 0], np.logaddexp.reduce(logits[:, 1:4], axis=1), logits[:, 4]]).argmax(axis=0)
    mentions = []
    for first, last in _runs(kinds, inside=2):
        start, end = words[first][0], words[last][1]
        mentions.append(Mention(start, end, entity_name(text[start:end]), _ROLES[roles[first]]))
    return mentions
