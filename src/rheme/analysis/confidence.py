"""The chance that an annotator has a relation too, in the same place and with the same label.

The heads' own probabilities know nothing of the mistakes before them, such as a span that a higher cut got wrong.
So a logistic regression on the evidence below, fitted on texts that the networks never saw, gives the confidence.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np

from rheme.analysis.networks import Floats
from rheme.analysis.pieces import Indices
from rheme.analysis.tree import Splits
from rheme.analysis.units import Units
from rheme.document import BinaryNode, PdtbRelation

Relation = BinaryNode | PdtbRelation
Kind = TypeVar("Kind", BinaryNode, PdtbRelation)

_BOUNDARY_HEAT = 2.5  # the tagger is too sure of new text


class Found(NamedTuple, Generic[Kind]):
    """Relations of one kind, with a row of evidence for each."""

    kind: str
    relations: list[Kind]
    evidence: Floats


def log_odds(chances: Floats) -> Floats:
    kept = chances.clip(1e-3, 1 - 1e-3)
    odds: Floats = np.log(kept / (1 - kept))
    return odds


def node_evidence(splits: Splits, label: Floats, units: Units, boundary: Floats) -> Floats:
    """`label` is the chance of each node's label, and `boundary` the logit that an EDU starts at each word."""
    (start, cut, stop), split, risk = splits.cuts.T, splits.chances, splits.risks
    columns = [log_odds(label), np.log(label), np.log(split + 1e-3), np.log(risk + 0.01), np.minimum(risk, 2)]
    columns += [np.log(stop - start), units.levels[cut] > 0]
    false, missed = boundary_doubts(units.starts, boundary)
    columns += [false[start] + false[stop], false[cut]]
    columns += [missed[start + 1] + missed[stop], missed[start] + missed[stop + 1], missed[cut] + missed[cut + 1]]
    return np.stack(columns, axis=1, dtype=np.float32)


def boundary_doubts(starts: Indices, boundary: Floats) -> tuple[Floats, Floats]:
    """How near each boundary came to being none, and how near each EDU came to being cut in two, from 0 to 0.5.

    The second has a 0 before the first EDU and after the last.
    """
    odds = np.exp(-np.abs(boundary) / _BOUNDARY_HEAT)
    doubts = odds / (1 + odds)
    return np.pad(doubts[starts[:-1]], (0, 1)), np.pad(np.maximum.reduceat(doubts * (boundary <= 0), starts[:-1]), 1)


def sense_evidence(sense: Floats, related: Floats) -> Floats:
    """The chances of a PDTB relation's sense, and that there is a relation."""
    return np.stack([log_odds(sense), log_odds(related)], axis=1)


def confidences(found: Iterable[Found[Any]], calibration: Mapping[str, Sequence[float]]) -> dict[Relation, float]:
    """`calibration` has each kind's weights, and then its bias. A kind that it lacks gets no confidence."""
    chances: dict[Relation, float] = {}
    for kind, relations, evidence in found:
        if kind in calibration and relations:
            *weights, bias = calibration[kind]
            values = 1 / (1 + np.exp(-bias - (evidence * weights).sum(axis=1)))
            chances.update(zip(relations, values.round(2).tolist(), strict=True))
    return chances
