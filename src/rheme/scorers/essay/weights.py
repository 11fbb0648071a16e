"""Everything that `essay` learnt, as its file holds it."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from rheme.analysis.networks import SHIPPED
from rheme.scorers.essay.roles import dot


@dataclass(frozen=True)
class WeightedSum:
    bias: float
    weights: Mapping[str, float]

    def __call__(self, features: Mapping[str, float]) -> float:
        return self.bias + dot(features, self.weights)


@dataclass(frozen=True)
class ParagraphWeights:
    rarity: Mapping[str, float]
    """The inverse document frequency of the commoner lemmas."""
    rarest: float
    """That of all others."""
    opening: WeightedSum
    """The log-odds of an opening against a middle paragraph."""
    ending: WeightedSum
    stray: WeightedSum
    """The log-odds that a paragraph comes from another essay."""


@dataclass(frozen=True)
class EssayWeights:
    paragraphs: ParagraphWeights
    formula: WeightedSum
    """By the names of the evidence."""
    vector: list[float]
    """On the link network's vector of the text."""
    cuts: list[float]
    """The least score of each band above the first."""


@cache
def essay_weights(path: Path = SHIPPED / "essay.json") -> EssayWeights:
    def typed(fields: dict[str, Any]) -> Any:
        kinds = (WeightedSum, ParagraphWeights, EssayWeights)
        return next((kind(**fields) for kind in kinds if fields.keys() == kind.__dataclass_fields__.keys()), fields)

    weights: EssayWeights = json.loads(path.read_text(encoding="utf-8"), object_hook=typed)
    return weights
