"""`rheme evaluate`."""

from collections.abc import Iterable
from dataclasses import asdict, replace
from pathlib import Path
from typing import Annotated, Literal

from typer import Option

from rheme.cli import options
from rheme.cli.experiment import METHODS_HELP, TASK_HELP, Experiment, with_experiment
from rheme.errors import UsageError
from rheme.extras import needs_extra

_FAMILIES_HELP = " `roles` is the seven role-matrix methods, and `graphs` the six networks. May be repeated."


@with_experiment
def evaluate(
    experiment: Experiment,
    method: Annotated[
        list[str] | None, Option("--method", help=METHODS_HELP + _FAMILIES_HELP, show_default="combined")
    ] = None,
    model: Annotated[list[str] | None, Option("--model", help="A shipped scorer or a trained model, as it is.")] = None,
    scores: Annotated[
        list[str] | None, Option("--scores", metavar="FILE", help="Another tool's id and score for each text.")
    ] = None,
    task: Annotated[
        Literal["regression", "classification", "ranking", "ordering", "parsing"] | None,
        Option("--task", help=TASK_HELP + " Parsing compares the parser with annotated files."),
    ] = None,
    test: Annotated[list[str] | None, Option("--test", metavar="DATA", help="Test each fold's model on these.")] = None,
    test_where: Annotated[str | None, Option("--test-where", metavar="COLUMN=VALUE", help="Or on these rows.")] = None,
    folds: Annotated[
        int | None, Option("--folds", min=2, show_default="5, or 10 with a network", help="How many folds.")
    ] = None,
    fold_column: Annotated[str | None, Option("--fold-column", help="Take each text's fold from this column.")] = None,
    protocol: Annotated[
        Literal["texts", "pairs"],
        Option(
            "--protocol", help="Keep each text on one side of a fold or, as Feng, Lin and Hirst do, only each pair."
        ),
    ] = "texts",
    trials: Annotated[int, Option("--trials", min=0, help="Add rows that are tuned with this many trials.")] = 0,
    ablate: Annotated[bool, Option("--ablate", help="Add a row without each type of relation.")] = False,
    format: Annotated[
        Literal["table", "jsonl", "html"] | None,
        Option("--format", help="How to write the results.", show_default="by the ending of -o, else table"),
    ] = None,
    output: options.Output = None,
) -> None:
    """Compare methods, scorers and other tools on the same folds of labelled texts."""
    from rheme.cli.batch import opened
    from rheme.models.loading import load_scorer

    ending = output.suffix.lower()[1:] if output else ""
    written = format or {"json": "jsonl", "htm": "html"}.get(ending, ending)
    given = [str(path) for path in (experiment.settings, experiment.vectors, experiment.topics) if path]
    with opened(output, [*experiment.data, *(test or ()), *(scores or ()), *given]) as file:
        if task == "parsing":
            if method or model or scores or test or written == "html":
                raise UsageError("--task parsing tests the shipped parser on DATA, and writes a table or jsonl")
            file.writelines(_parsing(experiment, written))
            return
        methods = experiment.methods(method or ["combined"] * (not model and not scores))
        with needs_extra("train", "evaluating"):
            from rheme.experiments import evaluation
        from rheme.experiments.dataset import prepare

        scorers = {name: load_scorer(name) for name in model or ()}
        entrants = evaluation.Entrants(methods, scorers, scores or (), experiment.id_column, trials, ablate)
        design = experiment.design(task, folds or (10 if any(own.network for own in methods) else 5))
        design = replace(design, protocol=protocol, fold_column=fold_column)
        datasets = {
            part.title: prepare(part.rows, design, part.test) for part in experiment.parts(test or (), test_where)
        }
        found = []
        for title, dataset in datasets.items():
            done = evaluation.evaluate(dataset, entrants, experiment.reader())
            found.append(
                replace(done, title=title, notes=done.notes + _caveats(experiment.settings, bool(dataset.fixed.any())))
            )
        if written == "html":
            from rheme.report import evaluation_html

            file.write(evaluation_html(found))
        elif written == "jsonl":
            from rheme.formats.scores import json_line

            file.writelines(json_line(asdict(done)) for done in found)
        else:
            from rheme.experiments.tables import report_lines

            file.writelines(f"{line}\n" for line in report_lines(found))


def _caveats(settings: Path | None, fixed: bool) -> list[str]:
    caveat = "If the settings were tuned on these texts, the figures are optimistic. --trials tunes inside each fold."
    return [caveat] if settings and not fixed else []


def _parsing(experiment: Experiment, written: str) -> Iterable[str]:
    from rheme.experiments.parsing import evaluate_parsing
    from rheme.experiments.tables import parsing_lines
    from rheme.formats.scores import json_line

    results = evaluate_parsing(experiment.training_rows(), experiment.reader())
    if written == "jsonl":
        return [json_line({"from": given, **figures}) for given, figures in results.items()]
    return [f"{line}\n" for line in parsing_lines(results)]
