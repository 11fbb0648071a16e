"""From the odds of faults in a text's links to its score."""

import json
import math
from dataclasses import dataclass
from functools import cache

import numpy as np

from rheme.analysis.networks import SHIPPED
from rheme.scorers.cues import Values
from rheme.scorers.weak_links import FAULTS, WEAK

_FLOOR = 0.02  # one link that is surely broken must not outweigh everything else
_DOUBT, _EXCESS = 0.17, 1.5
# Readers mind a hint of repetition most, and edited prose is full of small leaps.
_HEED = np.array([{"repeat": 3, "gap": 0.2, "reference": 0.2, "connective": 0.2}.get(fault, 1) for fault in FAULTS])
_MIDDLING, _ENOUGH = (0.6, 0.78), 10


@dataclass(frozen=True)
class Formula:
    """The product of two factors: one for faint doubts all through a text, and one for the links that are weak.

    Both are means, so the score does not move with length, and both fall whenever the odds of any fault rise.
    """

    bias: float
    slope: float

    def value(self, odds: Values, words: float = math.inf) -> float:
        """`odds` is [sentences, FAULTS]. The excess is the doubt beyond that at which a link is marked."""
        doubts = -np.log(_FLOOR + (1 - _FLOOR) / (1 + odds.sum(axis=1)))
        cost = _DOUBT * doubts + _EXCESS * np.maximum(doubts + np.log(WEAK), 0)
        heeded = float(np.interp(words, (12, 24), (0.2, 1)))  # in a dozen words, faint doubts are mostly chance
        return (1 - heeded * logistic(self.slope * faint_doubt(odds) - self.bias)) * math.exp(-cost.mean())


def faint_doubt(odds: Values) -> float:
    return float(((odds / (1 + odds)) ** 0.25 @ _HEED).mean())


def on_subject(opening: Values) -> float:
    """A factor from the odds of an answer's first sentence. An answer to some other prompt fails as a whole."""
    return float(min(1, 1 / (WEAK * (1 + opening[FAULTS.index("foreign")]))))


def logistic(value: float) -> float:
    """In a form that cannot overflow."""
    return 0.5 + 0.5 * math.tanh(value / 2)


@cache
def shipped_formula() -> Formula:
    return Formula(**json.loads((SHIPPED / "general.json").read_text(encoding="utf-8")))


def ceiling(opening_words: int, linked_words: int) -> float:
    """The most that a text may score with so many words in its first sentence, and after it. Too few show nothing.

    A long sentence has clauses that hang together, so it gets nearer to a clear text than "Yes." does.
    """
    alone = np.interp(opening_words, (8, 25), _MIDDLING)
    return float(np.interp(linked_words, (0, _ENOUGH), (alone, 1)))
