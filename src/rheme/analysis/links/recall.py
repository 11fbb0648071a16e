"""The far sentences that are most like those of a window, so that a repeat or a clash pages apart is seen."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np

from rheme.analysis.networks import Floats

MOST_RECALLED = 4
_COMMON = 2000  # pieces are numbered by frequency, and those under this say less of a sentence's subject
_RECENT = 192  # sentences, which are all compared
_BY_PIECE = 3  # and before those, the first and the latest few that share a rare piece
_TIED, _LEAST_GAIN = 0.08, -0.1  # in cosines


def subjects(sentences: Sequence[Sequence[int]], vectors_of: Callable[[Sequence[int]], Floats]) -> Floats:
    """A unit vector for each sentence, from its rarer pieces. None may be empty."""
    pieces, starts = np.concatenate(sentences), np.cumsum([0, *map(len, sentences[:-1])])
    weights = np.minimum(pieces.astype(np.float32) / _COMMON, 1) ** 2
    totals: Floats = np.add.reduceat(weights[:, None] * vectors_of(pieces.tolist()), starts)
    totals /= np.linalg.norm(totals, axis=1, keepdims=True) + 1e-9
    return totals


class Recall:
    """A window is compared with a bounded number of sentences, so the time is linear in the text's length."""

    def __init__(self, sentences: Sequence[Sequence[int]], vectors_of: Callable[[Sequence[int]], Floats]) -> None:
        self._sentences, self._vectors_of = sentences, vectors_of
        self._vectors: list[Floats] = []
        self._homes: dict[int, list[int]] = defaultdict(list)
        self._indexed = 0

    def most_like(self, judged: range, before: int, room: int) -> list[int]:
        """A few sentences ahead of `before`, in order, that have at most `room` pieces together.

        One counts by how much more it is like a judged sentence than anything in the window is. By likeness alone,
        the subject at hand would fill the room.
        """
        new = self._sentences[len(self._vectors) : judged.stop]
        self._vectors += list(subjects(new, lambda pieces: self._vectors_of(pieces) - self._centre))
        candidates = self._candidates(judged, before)
        far, window = self.cosines(judged, candidates), self.cosines(judged, range(before, judged.stop))
        near = np.tril(window, judged.start - before - 1).max(axis=1, keepdims=True)
        gains = np.where(far >= far.max(axis=1, keepdims=True) - _TIED, far - near, -np.inf).max(axis=0)
        chosen: list[int] = []
        for rank in np.argsort(-gains, kind="stable")[: 2 * MOST_RECALLED].tolist():
            size = len(self._sentences[candidates[rank]])
            if gains[rank] >= _LEAST_GAIN and size <= room and len(chosen) < MOST_RECALLED:
                chosen.append(candidates[rank])
                room -= size
        return sorted(chosen)

    def cosines(self, these: Sequence[int], those: Sequence[int]) -> Floats:
        """Of sentences up to the last that `most_like` has judged."""
        rows, columns = (np.array([self._vectors[index] for index in each]) for each in (these, those))
        found: Floats = rows @ columns.T
        return found

    def _candidates(self, judged: range, before: int) -> list[int]:
        recent = max(0, before - _RECENT)
        for index in range(self._indexed, recent):
            for piece in self._rare(index):
                self._homes[piece].append(index)
        self._indexed = recent
        lists = (self._homes.get(piece, []) for index in judged for piece in self._rare(index))
        far = {home for homes in lists for home in (*homes[:1], *homes[-_BY_PIECE:])}
        return [*sorted(far), *range(recent, before)]

    def _rare(self, index: int) -> set[int]:
        return {piece for piece in self._sentences[index] if piece >= _COMMON}

    @cached_property
    def _centre(self) -> Floats:
        """What all the rarer pieces have in common."""
        centre: Floats = self._vectors_of(range(_COMMON, 4 * _COMMON, 16)).mean(axis=0)
        return centre
