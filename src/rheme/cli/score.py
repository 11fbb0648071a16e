"""`rheme score`."""

import shutil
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
    output: options.Output = None,
    jobs: options.Jobs = None,
    text_column: options.TextColumn = None,
    id_column: options.IdColumn = None,
) -> None:
    """Score how well each text hangs together, and show its weakest links."""
    from rheme.cli.batch import Batch, opened
    from rheme.document import Score
    from rheme.formats import scores
    from rheme.formats.inputs import Columns, Failure, read_inputs
    from rheme.models.loading import load_scorer

    scorer = load_scorer(model)
    batch = Batch()
    results = (
        Score(outcome.id or outcome.place, None, scorer.signature, note=outcome.cause)
        if isinstance(outcome, Failure)
        else outcome[1]
        for outcome in batch.run(scorer.score, read_inputs(inputs, Columns(text_column, id_column)), jobs)
    )
    with opened(output, inputs) as file:
        match format or (output.suffix.lower()[1:] if output else ""):
            case "jsonl":
                scores.write_jsonl(results, file)
            case "csv":
                scores.write_csv(results, file)
            case _:
                scores.write_table(results, file, shutil.get_terminal_size((100, 0)).columns)
    batch.finish()
