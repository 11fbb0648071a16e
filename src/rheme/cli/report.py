"""`rheme report`."""

import sys
from pathlib import Path

from rheme.cli import options
from rheme.errors import UsageError


def report(
    inputs: options.Inputs,
    model: options.Model = "general",
    output: options.OutputPlace = None,
    jobs: options.Jobs = None,
    text_column: options.TextColumn = None,
    id_column: options.IdColumn = None,
) -> None:
    """Write an HTML report, with each text's score, weak links and structure. It needs no network."""
    from functools import partial

    from rheme.cli.batch import Batch, opened
    from rheme.formats.inputs import Columns, read_inputs
    from rheme.formats.outputs import OutputNames, Sources, is_folder
    from rheme.models.loading import load_scorer
    from rheme.report import collection

    if output is None and sys.stdout.isatty():
        raise UsageError("say where the report goes, as in -o report.html, or -o reports/ for a file for each text")
    scorer = load_scorer(model)
    path = None if output is None else Path(output)
    folder = path if output is not None and is_folder(output, by_default=True) else None
    rows = read_inputs(inputs, Columns(text_column, id_column), exclude=folder)
    batch = Batch()
    outcomes = batch.run(partial(collection.packed_entry, scorer), map(collection.without_folders, rows), jobs)
    if folder:
        path = collection.write_folder(outcomes, scorer, OutputNames(folder, ".html", inputs))
    else:
        if path and collection.is_someone_elses(path):
            Sources(inputs).protect(path)
            raise UsageError(f"{path} is there already, and is not a report; give -o another name")
        with opened(path, inputs, batch) as file:
            file.write(collection.one_page(outcomes, scorer))
    if path and batch.done:
        print(f"rheme: open {path} in a browser", file=sys.stderr)
    batch.finish()
