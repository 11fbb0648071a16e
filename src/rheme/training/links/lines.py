"""A training example while it is being made: sentences that know where they came from, and their labels."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache

from rheme.analysis.links.inputs import Role
from rheme.text.words import FUNCTION_WORDS, stem

Target = dict[str, float] | None
"""A share for each kind of link, or `None` for a sentence that is only context."""

SOUND: Target = {"follows": 1.0}
# A reader often cannot tell that a sentence or two were left out, so short skips are partly sound.
_SOUND_AFTER_SKIP = {1: 0.35, 2: 0.2}


@dataclass(frozen=True)
class Line:
    """One with no `place` in the text interrupts it, and one with a `target` is labelled already."""

    sentence: str
    place: int | None = None
    target: Target = None
    origin: int | None = None
    """The place that it was moved from."""
    other: str | None = None
    """The earlier sentence that it repeats or clashes with."""
    role: Role = Role.PROSE


def stretch(text: list[str], start: int, stop: int) -> list[Line]:
    return [Line(text[place], place) for place in range(max(0, start), min(stop, len(text)))]


def labelled(lines: list[Line], opens: bool) -> list[Line]:
    """Labels from the order of the places. The sentence after an interruption is sound, so it takes no blame."""
    present = {line.place for line in lines} | {line.origin for line in lines}
    found: list[Line] = []
    previous = -1 if opens else None
    for line in lines:
        if line.target or line.place is None or previous is None:
            target = line.target if opens or found else None
        elif (skip := line.place - previous - 1) == 0:
            target = SOUND
        else:
            kind = "misplaced" if skip < 0 or not present.isdisjoint(range(previous + 1, line.place)) else "gap"
            sound = _SOUND_AFTER_SKIP.get(skip, 0.0)
            target = {"follows": sound, kind: 1 - sound}
        found.append(replace(line, target=target))
        previous = previous if line.place is None else line.place
    return found


def excused(target: Target, *kinds: str) -> Target:
    """The target with the shares of `kinds` counted as sound."""
    if target is None:
        return None
    rest = {kind: share for kind, share in target.items() if kind not in (*kinds, "follows")}
    return rest | {"follows": 1 - sum(rest.values())}


def overlap(one: str, other: str) -> float:
    """The cosine of two sentences' sets of word stems."""
    first, second = _stems(one), _stems(other)
    return float(len(first & second) / ((len(first) + 1) * (len(second) + 1)) ** 0.5)


@lru_cache(maxsize=512)
def _stems(sentence: str) -> frozenset[str]:
    return frozenset(stem(word) for word in re.findall(r"\w+", sentence.lower()) if word not in FUNCTION_WORDS)
