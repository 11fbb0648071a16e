"""`rheme parse`."""

import shutil
from typing import Annotated, Literal

from typer import Option

from rheme.cli import options


def parse(
    inputs: options.Inputs,
    format: Annotated[
        Literal["tree", "jsonl"] | None,
        Option("--format", help="How to write the parses.", show_default="by the ending of -o, else tree"),
    ] = None,
    output: options.Output = None,
    jobs: options.Jobs = None,
    text_column: options.TextColumn = None,
    id_column: options.IdColumn = None,
) -> None:
    """Find each text's sentences, nouns, EDUs, RST tree and PDTB relations."""
    from rheme.analysis.analyser import analyser
    from rheme.cli.batch import Batch, opened
    from rheme.formats.drawing import draw_tree, one_line
    from rheme.formats.inputs import Columns, Failure, read_inputs
    from rheme.formats.records import parse_record
    from rheme.formats.scores import json_line

    batch = Batch()
    width = shutil.get_terminal_size((100, 0)).columns
    with opened(output, inputs) as file:
        for outcome in batch.run(analyser().analyse, read_inputs(inputs, Columns(text_column, id_column)), jobs):
            if isinstance(outcome, Failure):
                continue
            document = outcome[1]
            if (format or (output.suffix.lower()[1:] if output else "")) == "jsonl":
                file.write(json_line(parse_record(document)))
            else:
                file.writelines(f"{line}\n" for line in (one_line(str(document.id)), *draw_tree(document, width)))
    batch.finish()
