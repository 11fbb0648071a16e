"""The parser: it reads a text once, and fills in the layers that a `Document` lacks."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rheme.analysis import labels, tags
from rheme.analysis.confidence import Found, confidences, node_evidence
from rheme.analysis.coreference import Resolver
from rheme.analysis.heads import Heads
from rheme.analysis.networks import Floats, Networks, softmax
from rheme.analysis.pieces import Indices, Pieces, Window, to_pieces, windows, word_splitter
from rheme.analysis.shallow import explicit_relations, inner_relations, neighbour_relations, sense_priors
from rheme.analysis.tree import labelled_nodes
from rheme.analysis.units import Units, cuts_of
from rheme.document import BinaryNode, Document, PdtbRelation, RstTree, Span
from rheme.running.cores import on_threads
from rheme.text.emoji import without_emoji
from rheme.text.layout import find_paragraphs, find_words, trimmed
from rheme.text.lemmas import dictionary_lemma, entity_name

Flags = NDArray[np.bool_]


@dataclass
class _Encoding:
    """What is kept of the encoder's output. Word vectors are pooled and dropped window by window."""

    sentence: Flags
    edu: Flags
    tags: Floats
    boundary: Floats
    """The logit that an EDU starts at each word. It is infinite where the input tells."""
    resolver: Resolver | None
    total: Floats = field(default_factory=lambda: np.zeros(1, dtype=np.float32))
    """The sum of all word vectors."""
    edus: list[Floats] = field(default_factory=list)
    """[3, sets of heads * width] each: the first, the sum and the last of the EDU's word vectors."""
    connective_words: dict[int, Floats] = field(default_factory=dict)

    def pool(self, here: slice, vectors: Floats) -> None:
        """Keep what the heads for relations need of the words `here`."""
        firsts = np.flatnonzero(np.append(True, self.edu[here][1:]))
        lasts = np.append(firsts[1:], len(vectors)) - 1
        units = np.stack([vectors[firsts], np.add.reduceat(vectors, firsts), vectors[lasts]], axis=1)
        if not self.edu[here.start]:  # the window opens inside an EDU
            self.edus[-1][1] += units[0, 1]
            self.edus[-1][2] = units[0, 2]
            units = units[1:]
        self.edus.extend(units)
        marked = np.flatnonzero(self.tags[here, labels.CONNECTIVE].argmax(axis=1))
        self.connective_words.update(zip((marked + here.start).tolist(), vectors[marked], strict=True))

    def edu_means(self, units: Units) -> NDArray[np.float16]:
        """Turns each EDU's sum into its mean."""
        for edu, size in zip(self.edus, np.diff(units.starts).tolist(), strict=True):
            edu[1] /= size
        return np.array([edu[1] for edu in self.edus], dtype=np.float16)

    def take_edus(self) -> list[Floats]:
        """The input of the heads. It is not kept here, since for a book it is the largest thing in memory."""
        edus, self.edus = self.edus, []
        return edus


class Parser:
    def __init__(self, networks: Networks) -> None:
        self.networks = networks
        self.settings = labels.Settings(**networks.settings)
        self._split = word_splitter(networks.tokenizer, self.settings)

    def parse(self, document: Document, relations: bool = True, threads: int = 1) -> Document:
        """A copy of a document that is not blank, with every layer. Without `relations`, RST and PDTB are left out."""
        parsed, found = self.with_evidence(document, relations, threads)
        return replace(parsed, confidence=document.confidence | confidences(found, self.settings.calibration))

    def with_evidence(self, document: Document, relations: bool, threads: int) -> tuple[Document, list[Found[Any]]]:
        """The parse without its confidences, and the evidence for them."""
        text, coreference = document.text, self.settings.coreference
        paragraphs = document.paragraphs or find_paragraphs(text)
        given = [span[0] for layer in (paragraphs, document.sentences, document.edus) for span in layer or ()]
        words = find_words(text, given)
        words = words if self.settings.text_rules == 1 else without_emoji(text, words, given) or words
        starts = np.array([start for start, _ in words])
        paragraph = word_flags(starts, paragraphs)
        sentence = word_flags(starts, document.sentences) if document.sentences else paragraph.copy()
        edu = word_flags(starts, document.edus) if document.edus else sentence.copy()
        resolver = Resolver(self.networks, text, words) if coreference and document.chains is None else None
        boundary = np.where(edu, np.inf, -np.inf).astype(np.float32)
        encoding = _Encoding(sentence, edu, np.zeros((len(words), labels.TAGS), dtype=np.float32), boundary, resolver)
        self._read(document, to_pieces(text, words, paragraph, self._split), encoding, relations, threads)

        def spans(flags: Flags) -> list[Span]:
            return trimmed(text, [0, *starts[flags][1:].tolist()])

        parsed = replace(
            document,
            tokens=words,
            paragraphs=paragraphs,
            sentences=document.sentences or spans(encoding.sentence),
            edus=document.edus or spans(encoding.edu),
            chains=resolver.chains(encoding.tags) if resolver else document.chains,
            vector=(encoding.total / len(words)).astype(np.float32),
        )
        if parsed.mentions is None:
            lemma = dictionary_lemma if self.settings.text_rules == 1 else entity_name
            parsed.mentions = tags.nouns(text, words, encoding.tags, lemma)
        if coreference and parsed.pronouns is None:
            parsed.pronouns = tags.pronouns(text, words, encoding.tags)
        found: list[Found[Any]] = []
        if relations:
            units = Units.of(encoding.edu, encoding.sentence, paragraph)
            parsed.edu_vectors = encoding.edu_means(units)
            if document.rst is None or document.pdtb is None:
                heads = Heads(self.networks, self.settings.heads, units, encoding.take_edus())
                found = self._relate(parsed, heads, encoding)
        return parsed, found

    def static_vectors(self, words: Sequence[str]) -> Floats:
        """[words, width]: the mean of each word's rows in the encoder's embedding table, whatever its context."""
        pieces = [self._split(word, False)[0] for word in words]
        sizes = np.array([len(ids) for ids in pieces], dtype=np.int64)
        (rows,) = self.networks.run("pieces", ids=np.fromiter(chain.from_iterable(pieces), np.int64))
        return (np.add.reduceat(rows, np.cumsum(sizes) - sizes) / sizes[:, None]).astype(np.float32)

    def _encode(self, window: Window) -> list[Floats]:
        (vectors,) = self.networks.run("pieces", ids=window.ids)
        return self.networks.run("words", vectors=vectors, shapes=window.shapes, kept=window.kept)

    def _read(self, document: Document, pieces: Pieces, encoding: _Encoding, pooled: bool, threads: int) -> None:
        sentence, edu, boundary, done = encoding.sentence, encoding.edu, encoding.boundary, 0
        starting = [labels.EDU] if document.sentences else [labels.EDU, labels.SENTENCE]
        for top, logits, *lower in on_threads(self._encode, windows(pieces, self.settings), threads):
            vectors = np.hstack([top, *lower][: len(self.settings.heads)])
            here = slice(done, done := done + len(vectors))
            encoding.tags[here, : logits.shape[1]] = logits
            encoding.total = encoding.total + vectors.sum(axis=0)
            if not document.sentences:
                sentence[here] |= logits[:, labels.SENTENCE] > 0
            if document.edus:
                sentence[here] &= edu[here]
            else:
                boundary[here] = np.maximum(boundary[here], logits[:, starting].max(axis=1))
                edu[here] = boundary[here] > 0
            if encoding.resolver:
                encoding.resolver.read(here.start, top, logits, sentence[here])
            if pooled:
                encoding.pool(here, vectors)

    def _relate(self, document: Document, heads: Heads, encoding: _Encoding) -> list[Found[Any]]:
        """Fill in the tree and the PDTB relations, where they are unknown."""
        assert document.edus is not None
        found: list[Found[Any]] = []
        levels, implicit = heads.units.levels, None
        nodes: list[BinaryNode] = document.rst.binary() if document.rst else []
        if document.rst is None:
            splits = heads.split(self.settings.explored)
            if len(splits.cuts):
                logits, implicit = heads.labels(splits.cuts)
                nodes, chances = labelled_nodes(splits.cuts, logits)
                found.append(Found("rst", nodes, node_evidence(splits, chances, heads.units, encoding.boundary)))
            document.rst = RstTree.from_binary(nodes)
        if document.pdtb is None:
            shallow = [_explicit(document, heads, encoding, self.settings)]
            if len(neighbours := heads.units.neighbours()):
                logits = heads.labels(neighbours)[1]
                shallow.append(neighbour_relations(document.edus, neighbours, logits, shallow[0].relations))
            if self.settings.inner_relations and nodes:
                cuts, sentences = cuts_of(nodes), np.cumsum(levels > 0)
                inner = np.flatnonzero(sentences[cuts[:, 0]] == sentences[cuts[:, 2] - 1])
                logits = heads.labels(cuts)[1] if implicit is None else implicit
                shallow.append(inner_relations(document.edus, [nodes[index] for index in inner], logits[inner]))
            relations = (relation for part in shallow for relation in part.relations)
            document.pdtb = sorted(relations, key=lambda relation: (relation.connective or relation.arg2)[0])
            found += shallow
        return found


def _explicit(document: Document, heads: Heads, encoding: _Encoding, settings: labels.Settings) -> Found[PdtbRelation]:
    assert document.tokens is not None and document.edus is not None
    logits = encoding.tags[:, labels.CONNECTIVE]
    if not (runs := tags.runs(logits.argmax(axis=1), inside=2)):
        return Found("explicit", [], logits[:0])
    words, firsts = encoding.connective_words, [first for first, _ in runs]
    vectors = np.array([sum(words[word] for word in range(a, b + 1)) / (b + 1 - a) for a, b in runs], np.float32)
    homes = np.searchsorted(heads.units.starts, firsts, side="right") - 1
    connectives = [(document.tokens[first][0], document.tokens[last][1]) for first, last in runs]
    tagged, (senses, pointers) = softmax(logits[firsts])[:, 1], heads.connectives(vectors, homes)
    senses = senses + sense_priors(document.texts(connectives), settings.usual_senses)
    return explicit_relations(document.text, document.edus, connectives, homes, tagged, senses, pointers)


def word_flags(starts: Indices, spans: Sequence[Span]) -> Flags:
    """For words that start at `starts`, whether each is the first of one of `spans`."""
    flags = np.zeros(len(starts), dtype=np.bool_)
    flags[0] = True
    flags[np.searchsorted(starts, [start for start, _ in spans])] = True
    return flags
