"""`rheme score`."""

import shutil
import sys
from functools import partial
from pathlib import Path
from typing import Annotated, Literal

from typer import Option

from rheme.cli import options
from rheme.errors import InputError, UsageError


def score(
    inputs: options.Inputs,
    model: options.Model = "general",
    format: Annotated[
        Literal["table", "jsonl", "csv", "parquet"] | None,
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
    ray: Annotated[
        str | None, Option("--ray", metavar="ADDRESS", help="Score on this Ray cluster. -o is then Parquet by default.")
    ] = None,
) -> None:
    """Score how well each text hangs together, and show its weakest links."""
    from rheme.cli.batch import Batch, opened
    from rheme.cli.journal import Keeping
    from rheme.formats import scores
    from rheme.formats.inputs import Columns, Failure, read_inputs
    from rheme.formats.outputs import is_folder
    from rheme.formats.records import score_from_record, score_record
    from rheme.models.loading import load_scorer
    from rheme.parallel import on_cores

    chosen = format or _format_of(output, "parquet" if ray and not by else "table")
    if chosen == "parquet" and (by or output is None):
        raise UsageError("Parquet holds the scores of texts in a file; give -o a name, and leave out --by")
    if ray and output and is_folder(str(output), by_default=True):
        output.mkdir(exist_ok=True)
        output /= f"scores.{chosen}"
    scorer = load_scorer(model)
    columns = Columns(text_column, id_column, group=group_column, keep=(by,) if by else tuple(keep or ()))
    spread = partial(on_cores, quick=scorer.quick)
    if ray:
        from rheme.integrations.ray import on_cluster

        spread = partial(on_cluster, ray, quick=scorer.quick)
    batch = Batch(Keeping(scorer.fingerprint, score_record, score_from_record))
    outcomes = batch.run(scorer.score, read_inputs(inputs, columns), jobs, spread)
    results = (scores.scored(outcome, scorer.signature) for outcome in outcomes)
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
        elif chosen == "parquet":
            from rheme.formats.arrow import write_parquet

            write_parquet(results, file.buffer)
        else:
            scores.write_table(results, file, shutil.get_terminal_size((100, 0)).columns)
    batch.finish()


def _format_of(output: Path | None, otherwise: str) -> str:
    endings = {".jsonl": "jsonl", ".ndjson": "jsonl", ".csv": "csv", ".parquet": "parquet", ".pq": "parquet"}
    return endings.get(output.suffix.lower(), otherwise) if output else "table"
