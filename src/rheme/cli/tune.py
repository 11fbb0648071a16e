"""`rheme tune`."""

import json
from typing import Annotated

from typer import Option

from rheme.cli import options
from rheme.cli.experiment import METHODS_HELP, Experiment, Task, with_experiment


@with_experiment
def tune(
    experiment: Experiment,
    method: Annotated[list[str], Option("--method", help=f"{METHODS_HELP} May be repeated.")],
    trials: Annotated[int, Option("--trials", min=1, help="In all, counting those of an earlier run.")] = 30,
    task: Task = None,
    output: options.Output = None,
) -> None:
    """Search for a method's best settings, which `train` and `evaluate` take with --settings."""
    from rheme.cli.batch import opened
    from rheme.experiments import tuning
    from rheme.experiments.dataset import prepare, with_shuffles

    with opened(output, experiment.data) as file:
        methods, reader = experiment.methods(method), experiment.reader()
        for own in methods:
            tuning.check_tunable(own)
        dataset = with_shuffles(prepare(experiment.training_rows(), experiment.design(task, 5)), reader)
        readings = reader.read(methods, dataset.documents)
        settings = {}
        for own in methods:
            best = own.changed(tuning.tune(own, readings.table(own), dataset.target, trials, reader))
            settings[own.name] = best.values()
        file.write(json.dumps({"format": 1, "settings": settings}, indent=1) + "\n")
