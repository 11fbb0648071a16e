"""`rheme score`."""

import shutil
import sys
from typing import Annotated, Literal

from typer import Option

from rheme.cli import options


def score(
    inputs: options.Inputs,
    model: options.Model = "general",
    format: Annotated[
        Literal["table", "jsonl", "csv"] | None,
        Option("--format", help="How to write the scores.", show_default="by the ending of -o, else table"),
    ] = None,
    by: Annotated[
        str | None, Option("--by", metavar="COLUMN", help="Compare the systems in this column, in place of the texts.")
    ] = None,
    output: options.Output = None,
    jobs: options.Jobs = None,
    text_column: options.TextColumn = None,
    id_column: options.IdColumn = None,
    group_column: options.GroupColumn = None,
    keep: options.Keep = None,
) -> None:
    """Score how well each text hangs together, and show its weakest links."""
    from rheme.cli.batch import Batch, opened
    from rheme.document import Score
    from rheme.errors import InputError
    from rheme.formats import scores
    from rheme.formats.inputs import Columns, Failure, read_inputs
    from rheme.models.loading import load_scorer

    scorer = load_scorer(model)
    columns = Columns(text_column, id_column, group=group_column, keep=(by,) if by else tuple(keep or ()))
    batch = Batch()
    outcomes = batch.run(scorer.score, read_inputs(inputs, columns), jobs)
    results = (
        (Score(outcome.id or outcome.place, None, scorer.signature, note=outcome.cause), outcome.kept)
        if isinstance(outcome, Failure)
        else (outcome[1], outcome[0].kept)
        for outcome in outcomes
    )
    chosen = format or (output.suffix.lower()[1:] if output else "")
    with opened(output, inputs, batch) as file:
        if by:
            from rheme.experiments.systems import compare_systems
            from rheme.formats.estimates import write_estimates

            done = (outcome for outcome in outcomes if not isinstance(outcome, Failure))
            found = [(row.kept.get(by), row.group, result.score) for row, result in done]
            usable = [(str(name), group, x) for name, group, x in found if name not in (None, "") and x is not None]
            if not usable:
                raise InputError(f"no text has both a score and a value in the column {by!r}")
            if left := len(found) - len(usable):
                print(f"rheme: left out for want of a score or of a value in {by!r}: {left}", file=sys.stderr)
            write_estimates([each._asdict() for each in compare_systems(usable)], scorer.signature, chosen, file)
        elif chosen == "jsonl":
            scores.write_jsonl(results, file)
        elif chosen == "csv":
            scores.write_csv(results, file)
        else:
            scores.write_table(results, file, shutil.get_terminal_size((100, 0)).columns)
    batch.finish()
