"""`rheme parse`."""

from __future__ import annotations

import shutil
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal, TypeVar

from typer import Option

from rheme._version import __version__
from rheme.cli import options
from rheme.document import Document
from rheme.errors import UsageError

if TYPE_CHECKING:
    from rheme.formats.files import Format
    from rheme.formats.inputs import Failure, Row

Result = TypeVar("Result")


def parse(
    inputs: options.Inputs,
    format: Annotated[
        Literal["tree", "jsonl", "rs3", "dis", "rsd", "pdtb"] | None,
        Option("--format", help="How to write the parses.", show_default="by the ending of -o, else tree"),
    ] = None,
    output: options.OutputPlace = None,
    jobs: options.Jobs = None,
    text_column: options.TextColumn = None,
    id_column: options.IdColumn = None,
) -> None:
    """Find each text's sentences, nouns, EDUs, RST tree and PDTB relations. Annotation in the input is kept."""
    from rheme.cli.batch import Batch, opened
    from rheme.cli.journal import Keeping
    from rheme.formats import files
    from rheme.formats.inputs import Columns, Failure, read_inputs
    from rheme.formats.outputs import OutputNames, Sources, is_folder
    from rheme.formats.pdtb import written_text_file

    path = Path(output) if output else None
    format = format or (path and files.format_of(path)) or "tree"
    one_to_a_file = format not in files.MANY_TO_A_FILE
    folder = path if output and is_folder(output, by_default=one_to_a_file) else None
    rows = _rendered(read_inputs(inputs, Columns(text_column, id_column), exclude=folder))
    if one_to_a_file and not folder:
        rows = _single(rows, format)
    width = shutil.get_terminal_size((100, 0)).columns
    batch = Batch(Keeping(partial(_maker, format, width)))

    def done(work: Callable[..., Result]) -> Iterator[tuple[Row, Result]]:
        return (outcome for outcome in batch.run(work, rows, jobs) if not isinstance(outcome, Failure))

    parsed = done(partial(_completed, format))
    if folder:
        names = OutputNames(folder, files.ENDINGS[format], inputs)
        for row, document in parsed:
            files.write(document, names.path_for(row), format)
    elif path and format == "pdtb":
        for written in (path, written_text_file(path)):
            Sources(inputs).protect(written)
        for _, document in parsed:
            files.write(document, path, format)
    else:
        with opened(path, inputs, batch) as file:
            file.writelines(text for _, text in done(partial(_written, format, width)))
    batch.finish()


def _completed(format: Format, document: Document, threads: int) -> Document:
    """Converting needs no parser, and does not load it."""
    from rheme.formats.files import can_write

    if format != "jsonl" and can_write(document, format):
        return document
    from rheme.analysis.analyser import analyser

    return analyser().analyse(document, threads=threads)


def _written(format: Format, width: int, document: Document, threads: int) -> str:
    from rheme.formats.files import written

    return written(_completed(format, document, threads), format, width)


def _maker(format: Format, width: int) -> str:
    from rheme.analysis.analyser import analyser

    return f"{format} {width * (format == 'tree')} {__version__} {analyser().fingerprint('parser')}"


def _rendered(rows: Iterable[Row | Failure]) -> Iterator[Row | Failure]:
    """A Markdown file is parsed as its page reads, so that no EDU holds markup."""
    from rheme.formats.inputs import SUFFIXES, Row

    for row in rows:
        if isinstance(row, Row) and SUFFIXES.get(Path(row.place).suffix.lower()) == "markdown":
            from rheme.formats.markup import without_markup

            yield replace(row, document=without_markup(row.document))
        else:
            yield row


def _single(rows: Iterator[Row | Failure], format: Format) -> Iterator[Row | Failure]:
    """The rows, if no more than one of them is a text."""
    from rheme.formats.inputs import Row

    every, texts = [], 0
    for row in rows:
        every.append(row)
        if (texts := texts + isinstance(row, Row)) > 1:
            raise UsageError(f"a file in the format {format} holds one text, and there are more; give -o a folder")
    return iter(every)
