"""`rheme train`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from rheme.cli.experiment import METHODS_HELP, Experiment, Task, with_experiment
from rheme.errors import UsageError


@with_experiment
def train(
    experiment: Experiment,
    output: Annotated[Path, Option("--output", "-o", metavar="DIR", help="The folder to save the model in.")],
    method: Annotated[str, Option("--method", help=METHODS_HELP)] = "combined",
    task: Task = None,
    folds: Annotated[int, Option("--folds", min=0, help="For the figure that it ends with. 0 leaves that out.")] = 5,
) -> None:
    """Fit a scorer to your own labels, and show how well it does on texts that it has not seen."""
    from rheme.cli.batch import opened
    from rheme.experiments.dataset import prepare
    from rheme.experiments.tables import evaluation_lines
    from rheme.experiments.training import fit_model
    from rheme.models.storage import check_destination

    if folds == 1:
        raise UsageError("--folds is 1; give 2 or more, or 0 for no cross-validation")
    check_destination(output)
    chosen, *others = experiment.methods([method])
    if others:
        raise UsageError(f"{method} is several methods, and a model has one, such as {chosen.name}")
    dataset = prepare(experiment.training_rows(), experiment.design(task, folds or None))
    model, evaluation = fit_model(dataset, chosen, experiment.reader())
    model.save(output)
    with opened(None, ()) as file:
        file.write(f"Saved {model.name} in {output}.\n")
        file.writelines(f"{line}\n" for line in (evaluation_lines(evaluation) if evaluation else ()))
