"""Many texts at a glance: a row for each, and the distribution of their scores."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rheme.document import Score, WeakLink

_MOST_BINS = 20


class Entry(NamedTuple):
    """A row of the table. It keeps no more of a text than its weakest sentence."""

    name: str
    score: float | None = None
    label: str | float | None = None
    words: int | None = None
    weak_links: int = 0
    weakest: WeakLink | None = None
    note: str | None = None
    address: str | None = None
    """Where the text's own page is, if it is another file."""
    packed: str | None = None
    """The text's own page otherwise, compressed."""
    title: str | None = None
    """What that page calls it."""

    @classmethod
    def of(cls, score: Score, text: str) -> "Entry":
        weakest = score.weak_links[0] if score.weak_links else None
        words = len(text.split())
        return cls(str(score.id), score.score, score.label, words, len(score.weak_links), weakest, score.note)


class Distribution(NamedTuple):
    edges: list[float]
    counts: list[int]
    """A bin holds its lower edge, and the last holds its upper edge too."""
    quartiles: list[float]


def distribution(scores: Sequence[float], scale: tuple[float, float] | None) -> Distribution:
    """Bins of a round width over the scorer's whole scale or, if it has none, over the scores."""
    low, high = min([*scores, *(scale or ())]), max([*scores, *(scale or ())])
    least = (high - low or 1) / (_MOST_BINS if len(scores) >= 50 else _MOST_BINS // 2)
    power = 10.0 ** math.floor(math.log10(least))
    width = next(power * factor for factor in (1, 2, 2.5, 5, 10) if power * factor >= least * (1 - 1e-9))
    first = math.floor(round(low / width, 6))
    last = max(first + 1, math.ceil(round(high / width, 6)))
    # Rounded, so that a score of 0.3 falls in the bin that is labelled 0.3.
    edges = [round(step * width, 12) for step in range(first, last + 1)]
    counts, _ = np.histogram(np.clip(scores, edges[0], edges[-1]), edges)
    return Distribution(edges, counts.tolist(), np.quantile(scores, [0.25, 0.5, 0.75]).tolist())
