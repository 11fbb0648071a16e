"""The ways in which methods read an analysed text as features. Methods that share an extractor compute it once."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from itertools import count, islice, takewhile

import numpy as np

from rheme.analysis.networks import Floats
from rheme.document import Document
from rheme.representations import graphs, roles
from rheme.representations.backoff import backed_off, tree_views
from rheme.representations.discourse_graph import DiscourseGraph, discourse_graph
from rheme.representations.features import Features
from rheme.representations.motifs import motif_classes, motif_counts
from rheme.representations.places import layer
from rheme.representations.transitions import transitions
from rheme.representations.vectors import LemmaVectors
from rheme.scorers.evidence import evidence
from rheme.text.referents import referents

MATRICES = {
    "entity": roles.entity_grid,
    "pdtb": roles.pdtb_matrix,
    "shallow-rst": roles.shallow_rst_matrix,
    "rst": roles.rst_matrix,
}
GRAPHS = ("sentence", "edu", "connected-edu")
VECTORS = ("vector", "link_vector")


@dataclass(frozen=True)
class Transitions:
    matrix: str
    backoff: bool = False
    entities: str = "lemmas"

    def __call__(self, document: Document) -> Features:
        return Features.joined([transitions(matrix) for matrix in self.matrices(document)])

    def matrices(self, document: Document) -> list[roles.RoleMatrix]:
        if self.entities == "coreference":
            layer(document, "chains")
            document = replace(document, mentions=referents(document))
        matrix = MATRICES[self.matrix](document)
        return [matrix, *backed_off(matrix), *tree_views(self.matrix, document)] if self.backoff else [matrix]


@dataclass(frozen=True)
class Motifs:
    """The relative frequency of each motif."""

    graph: str
    k: int
    window: int
    vectors: LemmaVectors
    threshold: float | None

    def __call__(self, document: Document) -> Features:
        counts = motif_counts(self.graph_of(document), self.k, self.window)
        return _numbered("motif", (counts / counts.sum()).astype(np.float32))

    def graph_of(self, document: Document) -> graphs.Graph:
        if self.graph == "edu":
            return graphs.edu_graph(document)
        build = graphs.sentence_graph if self.graph == "sentence" else graphs.connected_edu_graph
        return build(document, self.vectors, self.threshold, reach=self.window)


@dataclass(frozen=True)
class OwnGraph:
    rewired: bool

    def __call__(self, document: Document) -> DiscourseGraph:
        graph = discourse_graph(document)
        return graph.rewired() if self.rewired else graph


@dataclass(frozen=True)
class Vector:
    name: str

    def __call__(self, document: Document) -> Features:
        return _numbered(self.name, layer(document, self.name))


@dataclass(frozen=True)
class Evidence:
    def __call__(self, document: Document) -> Features:
        return Features.named(evidence(document))


@dataclass(frozen=True)
class Length:
    def __call__(self, document: Document) -> Features:
        return Features.named({"log_words": float(np.log1p(len(document.text.split())))})


Extractor = Transitions | Motifs | OwnGraph | Vector | Evidence | Length


def numbered_names(names: dict[str, int], kind: str) -> list[str]:
    """Those of a vocabulary's names that belong to `motif` or to one of `VECTORS`."""
    return list(takewhile(names.__contains__, _numbering(kind)))


def _numbering(kind: str) -> Iterator[str]:
    return (f"{kind} #{index}" for index in count())


def feature_name(feature: tuple[str, ...], k: int) -> str:
    """For people: a transition has its set and its roles, and a motif of `k` nodes its edges."""
    name, *steps = feature
    return f"{name}: {' > '.join(steps)}" if steps else _motif_names(k).get(name, name)


@cache
def _motif_names(k: int) -> dict[str, str]:
    drawn = [" ".join(f"{start + 1}->{end + 1}" for start, end in own.edges.tolist()) for own in motif_classes(k)]
    return {
        name: f"motif {own or 'of no edges'}"
        for name, own in zip(_blank("motif", len(drawn)).names, drawn, strict=True)
    }


def _numbered(kind: str, values: Floats) -> Features:
    return _blank(kind, len(values))._replace(values=values)


@cache
def _blank(kind: str, size: int) -> Features:
    return Features.named(dict.fromkeys(islice(_numbering(kind), size), 0))
