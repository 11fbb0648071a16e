"""What the formulas' recipes and benchmarks share."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
from scipy.stats import spearmanr

from rheme.scorers.cues import Values


def spearman_within(scores: Values, labels: Values, groups: Values) -> float:
    """Spearman's correlation inside each group, averaged. A group whose scores are all equal counts as 0."""
    parts = ((scores[groups == group], labels[groups == group]) for group in np.unique(groups))
    return float(np.mean([spearmanr(ours, theirs).statistic if np.ptp(ours) else 0 for ours, theirs in parts]))


def save_formula(formula: Any, path: Path) -> None:
    path.write_text(json.dumps(asdict(formula), indent=0) + "\n", encoding="utf-8")


def named(names: list[str], weights: Values) -> dict[str, float]:
    return {name: round(float(weight), 5) for name, weight in zip(names, weights, strict=False) if weight}
