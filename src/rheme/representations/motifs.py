"""Exact counts of a graph's small induced subgraphs, with isomorphic ones merged."""

from functools import cache
from itertools import combinations, permutations

import numpy as np

from rheme.analysis.pieces import Indices
from rheme.errors import UsageError
from rheme.representations.graphs import Graph

WIDEST = 32
_SETS_AT_ONCE = 1 << 18


def motif_counts(graph: Graph, k: int = 4, window: int = 8) -> Indices:
    """How many sets of `k` nodes, the first and last at most `window` apart, induce each of `motif_classes(k)`.

    The graph must be acyclic. One of fewer than `k` nodes is padded with unconnected ones.
    """
    check_motifs(k, window)
    size = max(graph.size, k)
    # band[i, d] is 1 for an edge from node i to node i + d, and 2 for the edge back.
    band = np.zeros((size + window, window + 1), dtype=np.uint16)
    gaps = graph.edges[:, 1] - graph.edges[:, 0]
    near = (np.abs(gaps) <= window) & (gaps != 0)
    band[graph.edges[near].min(axis=1), np.abs(gaps[near])] = 1 + (gaps[near] < 0)

    class_of, classes = _classes(k)
    places, lasts = _patterns(k, window)
    counts = np.zeros(len(classes) + 1, dtype=np.int64)
    step = max(1, _SETS_AT_ONCE // len(lasts))
    for low in range(0, size, step):
        firsts = np.arange(low, min(size, low + step))[:, None]
        codes = np.zeros((len(firsts), len(lasts)), dtype=np.uint16)
        for place in places[::-1]:
            codes = codes * np.uint16(3) + band.take(firsts * (window + 1) + place)
        counts += np.bincount(class_of[codes[firsts + lasts < size]], minlength=len(counts))
    if counts[-1]:
        raise ValueError("the graph has a cycle, and motifs are counted in acyclic graphs")
    return counts[:-1]


def motif_classes(k: int = 4) -> list[Graph]:
    """One graph for each class of acyclic graphs on `k` nodes: 6, 31 or 302 of them. The first has no edges."""
    check_motifs(k, k - 1)
    pairs = np.array(list(combinations(range(k), 2)))
    return [Graph(k, pairs[mask >> np.arange(len(pairs)) & 1 == 1]) for mask in _classes(k)[1]]


def check_motifs(k: int, window: int) -> None:
    if k not in (3, 4, 5):
        raise UsageError(f"k is {k}, and motifs have 3, 4 or 5 nodes")
    if not k - 1 <= window <= WIDEST:
        raise UsageError(f"window is {window}; motifs of {k} nodes need one from {k - 1} to {WIDEST}")


@cache
def _patterns(k: int, window: int) -> tuple[Indices, Indices]:
    """For each way to pick the later nodes: where each pair of nodes is in the band, and how far the last node is."""
    offsets = np.array([(0, *rest) for rest in combinations(range(1, window + 1), k - 1)]).T
    places = [offsets[a] * (window + 1) + offsets[b] - offsets[a] for a, b in combinations(range(k), 2)]
    return np.array(places), offsets[-1]


@cache
def _classes(k: int) -> tuple[Indices, Indices]:
    """The class of each code, which has a base-3 digit for each pair of nodes, and each class's forward edges as bits.

    Every acyclic graph is a graph of forward edges with its nodes renamed. Other codes get one class past the last.
    """
    pairs = list(combinations(range(k), 2))
    edges = np.arange(1 << len(pairs))[:, None] >> np.arange(len(pairs)) & 1
    digits = [
        [
            (1 + (names[a] > names[b])) * 3 ** pairs.index((min(names[a], names[b]), max(names[a], names[b])))
            for a, b in pairs
        ]
        for names in permutations(range(k))
    ]
    codes = edges @ np.array(digits).T
    _, masks, classes = np.unique(codes.min(axis=1), return_index=True, return_inverse=True)
    class_of = np.full(3 ** len(pairs), len(masks))
    class_of[codes] = classes[:, None]
    return class_of, masks
