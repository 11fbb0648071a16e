"""`fast`. Its network is seldom sure of one link, so its score weighs each kind of doubt over the whole text."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from itertools import chain, pairwise

import numpy as np

from rheme.analysis.networks import SHIPPED
from rheme.document import LINK_KINDS
from rheme.scorers.cues import LinkCues
from rheme.scorers.evidence import said_lately
from rheme.scorers.formula import logistic
from rheme.scorers.shipped import ShippedScorer
from rheme.scorers.weak_links import Links

_ARTICLES = frozenset(("a", "an", "the"))
_NEVER_AFTER_AN_ARTICLE = _ARTICLES | frozenset(
    """of to and in is was are were for that it he she they we you i with on at by from but or as be has have had this
    his her their my will would not if so which when""".split()  # noqa: SIM905
)
_KINDS = ("misplaced", "foreign", "gap", "repeat", "garbled")
_COLUMNS = [LINK_KINDS.index(kind) for kind in _KINDS]
_NAMES = [f"{measure}.{kind}" for measure in ("doubt", "odds") for kind in _KINDS]
OF_ORDER = ("odds.misplaced", "odds.foreign", "odds.gap")
_HALF_HEEDED = 15  # sentences
_PAST_THE_EDGE, _SURE = 1.5, 5  # what foreign sentences cost there, and from how many links on in full


@dataclass(frozen=True)
class Weights:
    bias: float
    weights: Mapping[str, float]
    """By the names of `fast_evidence`. None is positive."""
    usual: Mapping[str, float]
    """The evidence `OF_ORDER` in sound prose."""
    edge: float
    """The `odds.foreign` that 97% of sound texts stay under."""


@cache
def _weights() -> Weights:
    return Weights(**json.loads((SHIPPED / "fast.json").read_bytes()))


def fast_evidence(cues: LinkCues) -> dict[str, float]:
    """Means over the sentences, with nothing excused. In log odds, what a sentence has in any order cancels out."""
    assert cues.document.links is not None
    chances = cues.document.links[~cues.titles].astype(np.float64)
    doubts = chances[:, _COLUMNS]
    means = doubts.mean(axis=0).tolist(), np.log((doubts + 1e-4) / (chances[:, :1] + 0.01)).mean(axis=0).tolist()
    evidence = dict(zip(_NAMES, chain(*means), strict=True))
    words = list(chain.from_iterable(cues.words))
    after = [second in _NEVER_AFTER_AN_ARTICLE for first, second in pairwise(words) if first in _ARTICLES]
    return evidence | {
        "words.echo": sum(echo.share for echo in cues.echoes) / len(cues.echoes),
        "words.recent": said_lately(words, 20),
        "words.disorder": sum(after) / (len(after) + 2),
    }


def heeded(evidence: dict[str, float], usual: Mapping[str, float], sentences: int) -> dict[str, float]:
    """The signs of order are faint, so those of a short text are drawn towards the `usual`."""
    share = sentences / (sentences + _HALF_HEEDED)
    return evidence | {name: share * (evidence[name] - value) for name, value in usual.items()}


class Fast(ShippedScorer):
    name = "fast:2"
    summary = "A rough and much quicker estimate of `general`, from 0 to 1, for whole corpora."
    network = "student"
    quick = True

    @property
    def formula(self) -> Weights:
        return _weights()

    def value(self, links: Links) -> tuple[float, dict[str, float]]:
        evidence = fast_evidence(links.cues)
        if len(strengths := links.strengths[~links.cues.titles]) == 1:  # with no link, it can only be garbled
            return float(strengths[0]) * (1 - evidence["words.disorder"]) ** 4, evidence
        terms = heeded(evidence, self.formula.usual, len(strengths))
        total = self.formula.bias + sum(weight * terms[name] for name, weight in self.formula.weights.items())
        past = max(0.0, evidence["odds.foreign"] - self.formula.edge)
        total -= _PAST_THE_EDGE * past * min(1, (len(strengths) - 1) / _SURE) ** 3
        return logistic(total), evidence
