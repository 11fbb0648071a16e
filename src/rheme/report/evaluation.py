"""The report of an evaluation: each figure with its interval, the tests between methods, and confusion matrices."""

import math
from collections.abc import Sequence

from rheme.experiments.results import FIGURE_NAMES, PERCENTAGES, SIGNIFICANT, Evaluation
from rheme.report.markup import page, render


def evaluation_html(evaluations: Evaluation | Sequence[Evaluation]) -> str:
    """A whole page, with a section for each evaluation."""
    listed = [evaluations] if isinstance(evaluations, Evaluation) else evaluations
    sections = [(evaluation, _axis(evaluation)) for evaluation in listed]
    body = render("evaluation.html", sections=sections, names=FIGURE_NAMES, written=_written, significant=SIGNIFICANT)
    return page("Evaluation", body, ("evaluation.css",))


def _written(value: float, figure: str) -> str:
    text = f"{value:z.{1 if figure in PERCENTAGES else 2}f}" if math.isfinite(value) else "?"
    return text.replace("-", "−")


def _axis(evaluation: Evaluation) -> tuple[float, float] | None:
    """The range that holds every interval of the figure on which the methods are compared."""
    figures = [result.figures.get(evaluation.figures[0]) for result in evaluation.results]
    ends = [end for figure in figures if figure for end in (figure.low, figure.value, figure.high)]
    finite = list(filter(math.isfinite, ends))
    return (min(finite), max(finite)) if finite else None
