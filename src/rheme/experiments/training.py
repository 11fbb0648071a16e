"""Fitting a method to labelled texts."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict
from typing import Any

from rheme.document import Document
from rheme.errors import UsageError
from rheme.experiments.dataset import Dataset, Design, prepare, with_shuffles
from rheme.experiments.reader import Reader
from rheme.experiments.results import Evaluation
from rheme.formats.layers import checked
from rheme.formats.rows import Row
from rheme.models import methods
from rheme.models.labels import TASKS, Task
from rheme.models.trained import Scale, TrainedModel


def train(
    texts: Iterable[str | Document],
    labels: Iterable[Any] | None = None,
    groups: Iterable[Any] | None = None,
    *,
    method: str = "combined",
    task: Task | None = None,
    settings: Mapping[str, Any] | None = None,
    seed: int = 0,
    jobs: int | None = None,
    **design: Any,
) -> TrainedModel:
    """A scorer fitted to these labels. `design` takes `cuts`, `classes`, `pairs`, `shuffles` and `min_sentences`.

    Nothing is kept on disk until the model's `save` is called.
    """
    if task not in (None, *TASKS):
        raise UsageError(f"there is no task {task!r}; use one of {', '.join(TASKS)}")
    chosen = methods.method(method, settings)
    chosen.learner()
    dataset = prepare(rows_from(texts, labels, groups), Design(task, folds=None, seed=seed, **design))
    return fit_model(dataset, chosen, Reader(jobs=jobs))[0]


def rows_from(texts: Iterable[str | Document], labels: Iterable[Any] | None, groups: Iterable[Any] | None) -> list[Row]:
    if isinstance(texts, str):
        raise TypeError("expected many texts, and got one str")
    documents = list(texts)
    columns = [[None] * len(documents) if column is None else list(column) for column in (labels, groups)]
    for name, column in zip(("labels", "groups"), columns, strict=True):
        if len(column) != len(documents):
            raise UsageError(f"there are {len(documents)} texts and {len(column)} {name}")
    rows = []
    for index, (text, label, group) in enumerate(zip(documents, *columns, strict=True)):
        if not isinstance(text, str | Document):
            raise TypeError(f"text {index}: expected a str or a Document, and got {type(text).__name__}")
        document = Document(text) if isinstance(text, str) else checked(text)
        rows.append(Row(document, f"text {index}", label, None if group is None else str(group)))
    return rows


def fit_model(dataset: Dataset, method: methods.Method, reader: Reader) -> tuple[TrainedModel, Evaluation | None]:
    """The model of all the texts and, if the design has folds, how the method does on them beside length alone."""
    from rheme.experiments.evaluation import Entrants, evaluate_readings
    from rheme.experiments.folds import make_folds

    dataset = with_shuffles(dataset, reader)
    folds = make_folds(dataset) if dataset.design.folds else None
    compared = list({entrant.name: entrant for entrant in (method, methods.method("length"))}.values())
    readings = reader.read(compared, dataset.documents)
    about: dict[str, Any] = {"texts": len(set(dataset.target.texts.tolist())), "seed": dataset.design.seed}
    evaluation = evaluate_readings(dataset, folds, Entrants(compared), readings, reader) if folds else None
    if evaluation:
        about["cross_validated"] = {result.name: asdict(result)["figures"] for result in evaluation.results}
    table = readings.table(method)
    fitted = method.fit(table, dataset.target, reader.threads)
    return TrainedModel(method, table.vocabulary, fitted, Scale.of(dataset.target), about=about), evaluation
