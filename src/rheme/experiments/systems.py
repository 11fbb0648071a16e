"""Comparing the systems that wrote some texts: the mean score of each, and their differences, with intervals."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

LEVEL = 0.95


class Estimate(NamedTuple):
    """The mean of `system`, or that mean less the mean of `against`. One score gives no interval."""

    system: str
    against: str | None
    n: int
    """How many independent scores or, where `paired`, pairs of scores it rests on."""
    paired: bool
    mean: float
    low: float | None
    high: float | None


def compare_systems(scores: Iterable[tuple[str, str | None, float]]) -> list[Estimate]:
    """From (system, group, score): each system, best first, and then each difference.

    A system's texts in one group count once, as their mean. Two systems that share two groups or more are compared on
    those alone, in pairs, and others by Welch's method. The intervals of the differences are widened (Bonferroni), so
    that all of them together hold at `LEVEL`.
    """
    cells: dict[str, dict[Hashable, list[float]]] = defaultdict(lambda: defaultdict(list))
    for index, (system, group, score) in enumerate(scores):
        cells[system][index if group is None else group].append(score)
    units = {name: {group: float(np.mean(found)) for group, found in groups.items()} for name, groups in cells.items()}
    samples = {name: list(groups.values()) for name, groups in units.items()}
    order = sorted(units, key=lambda name: -np.mean(samples[name]))
    estimates = [Estimate(name, None, len(samples[name]), False, *_interval([samples[name]], LEVEL)) for name in order]
    pairs = list(combinations(order, 2))
    for one, other in pairs:
        shared = [value - units[other][group] for group, value in units[one].items() if group in units[other]]
        paired = len(shared) > 1
        terms = [shared] if paired else [samples[one], [-value for value in samples[other]]]
        level = 1 - (1 - LEVEL) / len(pairs)
        estimates.append(Estimate(one, other, sum(map(len, terms)), paired, *_interval(terms, level)))
    return estimates


def _interval(samples: Sequence[Sequence[float]], level: float) -> tuple[float, float | None, float | None]:
    """The sum of the means of independent samples, and its t interval."""
    mean = float(sum(np.mean(sample) for sample in samples))
    sizes = np.array([len(sample) for sample in samples])
    if sizes.min() < 2:
        return mean, None, None
    variances = np.array([np.var(sample, ddof=1) for sample in samples]) / sizes
    if not variances.any():
        return mean, mean, mean
    freedom = variances.sum() ** 2 / (variances**2 / (sizes - 1)).sum()
    reach = _student(level, freedom) * float(np.sqrt(variances.sum()))
    return mean, mean - reach, mean + reach


def _student(level: float, freedom: float) -> float:
    """The two-sided quantile of Student's t, since scoring does without scipy.

    With t = sqrt(freedom) tan(angle), the density of the angle is cos(angle) ** (freedom - 1).
    """
    angles = np.linspace(0, min(np.pi / 2, 12 / np.sqrt(freedom)), 4001)
    mass = np.append(0, np.cumsum(np.cos((angles[1:] + angles[:-1]) / 2) ** (freedom - 1)))
    return float(np.sqrt(freedom) * np.tan(np.interp(level * mass[-1], mass, angles)))
