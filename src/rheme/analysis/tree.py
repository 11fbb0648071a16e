"""The RST decoder: it splits the text top-down, all spans of one depth at a time, and then names each split."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from rheme.analysis.labels import RST_LABELS
from rheme.analysis.networks import softmax
from rheme.analysis.pieces import Indices
from rheme.analysis.units import candidate_cuts
from rheme.document import BinaryNode, RstTree, coarse

LONGEST_LEARNT_SPAN = 300
"""In EDUs. A longer span is cut in its middle half, which keeps a book's tree shallow and its cost at n log n."""

_CLASSES = [(nuclearity, coarse(relation)) for nuclearity, relation in RST_LABELS]
_SAME_CLASS = np.array([[one == other for other in _CLASSES] for one in _CLASSES], dtype=np.float32)


def split_text(levels: Indices, score: Callable[[Indices], NDArray[np.float32]]) -> Indices:
    """The cuts [EDUs - 1, 3] of the tree that takes the best-scoring cut of every span."""
    chosen = [np.empty((0, 3), dtype=np.int64)]
    spans = np.array([[0, len(levels) - 1]])
    while len(spans := spans[spans[:, 1] - spans[:, 0] > 1]):
        cuts, owners = candidate_cuts(spans)
        sizes = cuts[:, 2] - cuts[:, 0]
        if (long := sizes > LONGEST_LEARNT_SPAN).any():
            central = 4 * np.minimum(cuts[:, 1] - cuts[:, 0], cuts[:, 2] - cuts[:, 1]) >= sizes
            rank = np.where(central, levels[cuts[:, 1]], -1)
            strongest = np.maximum.reduceat(rank, np.flatnonzero(np.diff(owners, prepend=-1)))
            allowed = ~long | (rank == strongest[owners])
            cuts, owners = cuts[allowed], owners[allowed]
        order = np.lexsort((-score(cuts), owners))
        best = cuts[order[np.flatnonzero(np.diff(owners, prepend=-1))]]
        chosen.append(best)
        spans = np.concatenate([best[:, :2], best[:, 1:]])
    return np.concatenate(chosen)


def labelled_tree(cuts: Indices, logits: NDArray[np.float32]) -> RstTree:
    """Name each cut by the likeliest relation of its likeliest coarse class."""
    odds = softmax(logits)
    in_class = _SAME_CLASS[np.einsum("nl,lk->nk", odds, _SAME_CLASS).argmax(axis=1)]
    labels = (odds * in_class).argmax(axis=1)
    return RstTree.from_binary(
        BinaryNode(start, stop - 1, middle - 1, *RST_LABELS[label])
        for (start, middle, stop), label in zip(cuts.tolist(), labels.tolist(), strict=True)
    )
