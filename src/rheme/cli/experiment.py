"""What `train`, `evaluate` and `tune` share: their options, and from those their texts, methods and design."""

import inspect
import json
import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from typer import Argument, Exit, Option

from rheme.cli import options
from rheme.errors import InputError, UsageError

if TYPE_CHECKING:
    from rheme.experiments.dataset import Design
    from rheme.experiments.reader import Reader
    from rheme.formats.corpora import Part
    from rheme.formats.rows import Row
    from rheme.models.methods import Method

METHODS_HELP = (
    "combined; entity, pdtb, shallow-rst, rst, or one of the last three with +entity; "
    "gcn: or gat: with sentence, edu or connected-edu."
)
TASK_HELP = "What to learn from the labels. Ordering needs none: it ranks each text above its shuffles."
Task = Annotated[
    Literal["regression", "classification", "ranking", "ordering"] | None,
    Option("--task", help=TASK_HELP, show_default="regression for numbers, classification for words"),
]


def _option(name: str, help: str, metavar: str | None = None, **more: Any) -> Any:
    return Option(name, help=help, metavar=metavar, **more)


@dataclass
class Experiment:
    data: Annotated[
        list[str], Argument(metavar="DATA...", help="Labelled texts: files, folders, or - for standard input.")
    ]
    text_column: options.TextColumn = None
    id_column: options.IdColumn = None
    label_column: options.LabelColumn = None
    group_column: options.GroupColumn = None
    where: Annotated[list[str] | None, _option("--where", "Use only such rows.", "COLUMN=VALUE")] = None
    corpus: Annotated[
        Literal["gcdc", "toefl11", "icle"] | None, _option("--corpus", "DATA is this corpus's folder.")
    ] = None
    topics: Annotated[str | None, _option("--topics", "For ICLE: a table of id, topic and language.", "FILE")] = None
    cuts: Annotated[str | None, _option("--cuts", "Make classes of numbers: up to A, up to B, the rest.", "A,B")] = None
    classes: Annotated[str | None, _option("--classes", "Labels that are words, from lowest to highest.", "A,B,C")] = (
        None
    )
    pairs: Annotated[int, _option("--pairs", "The most pairs to learn from.", min=1, max=10**6)] = 25_000
    shuffles: Annotated[int, _option("--shuffles", "For ordering: shuffles of each text.", min=1, max=1000)] = 20
    min_sentences: Annotated[int, _option("--min-sentences", "For ordering: leave out shorter texts.", min=2)] = 20
    settings: Annotated[Path | None, _option("--settings", "Settings that `rheme tune` wrote.", "FILE")] = None
    changes: Annotated[list[str] | None, _option("--set", "Change a setting. May be repeated.", "NAME=VALUE")] = None
    vectors: Annotated[Path | None, _option("--vectors", "Lemma vectors for graphs, in GloVe's format.", "FILE")] = None
    seed: Annotated[int, _option("--seed", "Of the folds, pairs, shuffles and networks.", min=0, max=2**31)] = 0
    cache: Annotated[bool, _option("--cache/--no-cache", "Keep analyses on disk; see `rheme cache`.")] = True
    jobs: options.Jobs = None

    def __post_init__(self) -> None:
        self._failed = False

    def reader(self) -> "Reader":
        from rheme.cli.batch import with_progress
        from rheme.experiments.cache import Cache, cache_folder
        from rheme.experiments.reader import Reader

        return Reader(Cache(cache_folder()) if self.cache else None, self.jobs, with_progress)

    def design(self, task: Any, folds: int | None) -> "Design":
        from rheme.experiments.dataset import Design
        from rheme.models.labels import number

        cuts = [number(cut) for cut in _listed(self.cuts)]
        if None in cuts:
            raise UsageError(f"--cuts is {self.cuts!r}; give numbers with commas between, as in 2.5,3")
        task = task or {"gcdc": "classification", "icle": "ranking"}.get(str(self.corpus))
        return Design(
            task,
            [cut or 0.0 for cut in cuts],
            _listed(self.classes),
            folds,
            pairs=self.pairs,
            shuffles=self.shuffles,
            min_sentences=self.min_sentences,
            seed=self.seed,
        )

    def methods(self, names: Sequence[str]) -> "list[Method]":
        """Each with the settings of the file, and then with those of `--set` that have a bearing on it."""
        from rheme.models.methods import method, method_names
        from rheme.models.settings import Settings
        from rheme.representations.vectors import read_glove

        tuned, changes = self._tuned(), dict(_pair(change, "--set") for change in self.changes or ())
        found = [method(name, tuned.get(name)) for name in method_names(names)]
        Settings().changed(changes)
        if self.settings and not any(own.name in tuned for own in found):
            raise UsageError(f"{self.settings} has settings for {', '.join(tuned)}; give one of those to --method")
        for name in changes.keys() - {name for own in found for name in own.adjustable}:
            raise UsageError(f"none of the methods has the setting {name}")
        for own in found:
            own.learner()
        if self.vectors and not any(own.graph for own in found):
            raise UsageError("--vectors is for the graph methods, such as gcn:sentence")
        if self.vectors:
            found = [replace(own, vectors=read_glove(self.vectors)) for own in found]
        return [own.changed({name: changes[name] for name in changes if name in own.adjustable}) for own in found]

    def parts(self, test: Sequence[str] = (), test_where: str | None = None) -> "list[Part]":
        """The texts. Only GCDC has more than one part."""
        from rheme.formats import corpora

        if self.corpus and (len(self.data) > 1 or test):
            raise UsageError("--corpus takes one folder, and no --test")
        if self.topics and self.corpus != "icle":
            raise UsageError("--topics goes with --corpus icle")
        if test and test_where:
            raise UsageError("give --test or --test-where, and not both")
        match self.corpus:
            case "gcdc":
                parts = corpora.read_gcdc(Path(self.data[0]), self.label_column)
            case "toefl11":
                parts = corpora.read_toefl11(Path(self.data[0]), self.group_column)
            case "icle":
                parts = corpora.read_icle(Path(self.data[0]), self.topics, self.group_column)
            case _:
                parts = [corpora.Part("", self._rows(self.data), self._rows(test) if test else None)]
        for index, part in enumerate(parts):
            rows, tested = part.rows, part.test
            if test_where:
                tested, rows = _parted(rows, test_where, "--test-where")
            for condition in self.where or ():
                rows = _parted(rows, condition, "--where")[0]
            parts[index] = part._replace(rows=rows, test=tested)
        return parts

    def training_rows(self) -> "list[Row]":
        """Without a corpus's own test set."""
        return [row for part in self.parts() for row in part.rows]

    def finish(self) -> None:
        if self._failed:
            raise Exit(1)

    def _rows(self, inputs: Sequence[str]) -> "list[Row]":
        from rheme.formats.drawing import one_line
        from rheme.formats.inputs import Columns, Failure, read_inputs

        rows = []
        for row in read_inputs(inputs, Columns(self.text_column, self.id_column, self.label_column, self.group_column)):
            if isinstance(row, Failure):
                self._failed = True
                logging.getLogger("rheme").warning("rheme: %s: %s", one_line(row.place), one_line(row.cause))
            else:
                rows.append(row)
        return rows

    def _tuned(self) -> dict[str, dict[str, Any]]:
        if self.settings is None:
            return {}
        try:
            methods = json.loads(self.settings.read_bytes())["settings"]
            return {name: dict(settings) for name, settings in methods.items()}
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise InputError(f"{self.settings} is not as `rheme tune` writes it ({error})") from error


def with_experiment(command: Callable[..., None]) -> Callable[..., None]:
    """Gives a command, whose first parameter is an `Experiment`, that class's fields as its options."""
    shared = inspect.signature(Experiment).parameters
    own = list(inspect.signature(command).parameters.values())[1:]
    parameters = [parameter.replace(kind=parameter.KEYWORD_ONLY) for parameter in (*own, *shared.values())]

    @wraps(command, assigned=("__name__", "__doc__"))
    def run(**given: Any) -> None:
        experiment = Experiment(**{name: given.pop(name) for name in shared})
        command(experiment, **given)
        experiment.finish()

    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run


def _listed(items: str | None) -> list[str]:
    return [item.strip() for item in (items or "").split(",") if item.strip()]


def _pair(given: str, option: str) -> tuple[str, str]:
    name, equals, value = given.partition("=")
    if not equals:
        raise UsageError(f"{option} is {given!r}; give a name, = and a value")
    return name.strip(), value.strip()


def _parted(rows: "list[Row]", condition: str, option: str) -> "tuple[list[Row], list[Row]]":
    """The rows that meet `COLUMN=VALUE`, and the others."""
    from rheme.formats.rows import column_in, folded

    column, value = _pair(condition, option)
    parts: tuple[list[Row], list[Row]] = ([], [])
    for row in rows:
        parts[folded(str(row.fields.get(column_in(row.fields, column) or column))) != folded(value)].append(row)
    if rows and not parts[0]:
        raise UsageError(f"{option}: no row has {value!r} in a column {column!r}")
    return parts
