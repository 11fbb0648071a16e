"""The link network's input: a window of whole sentences, each with its role."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rheme.analysis.links.recall import MOST_RECALLED, Recall
from rheme.document import LINK_KINDS

MARKS = 7
_FIRST_TRUST = {"misplaced": 0.15, "foreign": 1.5, "repeat": 1.0, "garbled": 0.3, "connective": 2.0, "reference": 1.5}


@dataclass(frozen=True)
class LinkSettings:
    """A link network's `network.json`. The defaults are those of the networks in trained models of format 1."""

    kinds: Sequence[str] = LINK_KINDS[:7]
    """The first so many of `LINK_KINDS`."""
    ends: Sequence[int] = (2, 3)
    """The pieces around a window."""
    window: int = 256
    """This and the next four are the most pieces that a window, or that part of one, may have."""
    sentence: int = 160
    context: int = 56
    prompt: int = 0
    recalled: int = 0
    most_sentences: int = 256
    reads_form: bool = False
    """Whether it reads letter case, closing stops, headings and each sentence's `Role`."""
    trust: Mapping[str, float] = field(default_factory=_FIRST_TRUST.copy)
    """What each fault's odds are scaled by, since some are false alarms far more often than others."""
    trust_at_opening: float = 1.0
    """And those by which a first sentence seems to lean on something, since we may not see its title or prompt."""
    trust_in_better_place: float = 4.0
    """And those of a misplaced sentence whose nouns stand elsewhere in the text."""
    pieces: str | None = None
    """The folder of the tokenizer and the piece table, if it shares them."""
    own_table: bool = True
    """Whether it takes the pieces themselves, and not their vectors from the shared table."""
    fused: bool = False
    """Whether its graph is run as it stands, which starts sooner and is the same in every release of the runtime."""


class Role(IntEnum):
    """What a sentence is to the text. The numbers are inputs of the network."""

    PROSE = 0
    HEADING = 1
    ITEM = 2
    """It opens an unnumbered list item, so its order is free."""
    STEP = 3
    """It opens a numbered one."""
    PROMPT = 4
    RECALLED = 5
    """It stands far back in the text, and is shown again since a later sentence is like it."""


class LinkWindow(NamedTuple):
    pieces: NDArray[np.int64]
    marks: NDArray[np.int64]
    """For each piece: 0 outside a sentence; 1 or 2 in odd and even sentences, and 3 or 4 at their first piece;
    5 in the text's opening sentence, and 6 at its first piece."""
    roles: NDArray[np.int64]
    homes: NDArray[np.int64]
    """For each piece, the number of its sentence, or -1."""

    def pooling(self) -> NDArray[np.float32]:
        """[3 * sentences, pieces]: weights that pick each sentence's first piece, its mean and its last piece."""
        inner = self.homes[1:-1]
        sizes = np.bincount(inner)
        numbers, stops = np.arange(len(sizes)), sizes.cumsum()
        weights = np.zeros((len(sizes), 3, len(self.pieces)), dtype=np.float32)
        weights[numbers, 0, stops - sizes + 1] = weights[numbers, 2, stops] = 1
        weights[inner, 1, np.arange(1, len(inner) + 1)] = 1 / sizes[inner]
        return weights.reshape(-1, len(self.pieces))


def link_window(
    sentences: Sequence[Sequence[int]], roles: Sequence[int], opening: int | None, ends: Sequence[int]
) -> LinkWindow:
    """`opening` is the sentence that starts the text, if it is here, and `ends` the pieces around a window."""
    sizes = np.array([1, *map(len, sentences), 1])
    pieces = np.fromiter(chain(ends[:1], *sentences, ends[1:]), np.int64)
    own = [5 if index == opening else 1 + index % 2 for index in range(len(sentences))]
    homes = [-1, *range(len(sentences)), -1]
    marks, its_roles, its_homes = np.array([[0, *own, 0], [0, *roles, 0], homes], dtype=np.int64).repeat(sizes, axis=1)
    marks[sizes.cumsum()[:-2]] = [6 if mark == 5 else mark + 2 for mark in own]
    return LinkWindow(pieces, marks, its_roles, its_homes)


class Task(NamedTuple):
    window: LinkWindow
    shown: list[int]
    """The number of each of its sentences in the text, or -1 for one of the prompt."""
    judged: int
    """How many of those, at the end, it answers for."""
    likeness: NDArray[np.float32] | float
    """[judged, shown]: their cosines, where any far sentence is shown, and otherwise 0."""


def link_tasks(
    sentences: Sequence[Sequence[int]],
    roles: Sequence[Role],
    prompt: Sequence[Sequence[int]],
    settings: LinkSettings,
    recall: Recall | None = None,
) -> Iterator[Task]:
    """Windows that judge every sentence once, after those just before them and any far ones that are like them."""
    sizes = [len(sentence) for sentence in sentences]
    opening = next((index for index, role in enumerate(roles) if role is not Role.HEADING), 0)
    start = 0
    while start < len(sentences):
        first = max(0, start - 1)
        while (
            first > max(0, start - settings.most_sentences // 3) and sum(sizes[first - 1 : start]) <= settings.context
        ):
            first -= 1
        room = settings.window - 2 - sizes[start]
        lead = list(prompt) if start == 0 else []
        near = [*(sentence[-room:] for sentence in sentences[first:start]), sentences[start]]
        free = settings.window - 2 - sum(map(len, chain(lead, near)))
        kept = min(free, settings.recalled) if recall and first else 0
        others = len(lead) + MOST_RECALLED * bool(kept)
        stop, most = start + 1, min(len(sentences), first + settings.most_sentences - others)
        while stop < most and sizes[stop] <= free - kept:
            near.append(sentences[stop])
            free -= sizes[stop]
            stop += 1
        far = recall.most_like(range(start, stop), first, min(free, kept * 3 // 2)) if recall and first else []
        own = opening + len(lead) if first == 0 and opening < stop else None
        its_roles = [*[Role.PROMPT] * len(lead), *[Role.RECALLED] * len(far), *roles[first:stop]]
        window = link_window([*lead, *(sentences[index] for index in far), *near], its_roles, own, settings.ends)
        shown = [*[-1] * len(lead), *far, *range(first, stop)]
        yield Task(window, shown, stop - start, recall.cosines(range(start, stop), shown) if recall and far else 0.0)
        start = stop
