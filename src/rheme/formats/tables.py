"""JSON, JSON Lines, Excel and Parquet to records."""

import json
import re
import warnings
from collections.abc import Iterable, Iterator
from datetime import datetime, time
from itertools import chain, islice
from typing import Any, BinaryIO

from rheme.errors import InputError
from rheme.extras import needs_extra
from rheme.formats.decoding import LARGEST_FILE, office_archive
from rheme.formats.header import Cells, records_of
from rheme.formats.rows import Failure, Record, column_in

_PARQUET_ROWS = 256


def read_json(lines: Iterable[str], name: str) -> Iterator[Record | Failure]:
    """JSON Lines, as a stream, or else one JSON value. The first line tells which, whatever the file is called."""
    rest = ((number, line) for number, line in enumerate(lines, 1) if line.strip())
    first = next(rest, None)
    if first is None:
        return
    opening = first[1].strip()
    by_line = name.lower().endswith((".jsonl", ".ndjson"))
    if opening == "{" or opening.startswith("[") or (opening.endswith(("{", "[", ",")) and not by_line):
        yield from _values(_joined(chain([first], rest)), name)
        return
    try:
        wraps_rows = _unwrapped(json.loads(opening, strict=False)) is not None
    except (ValueError, RecursionError):
        wraps_rows = False
    second = list(islice(rest, 1)) if wraps_rows else []  # only a file's one value is unwrapped
    for number, line in chain([first], second, rest):
        try:
            value = json.loads(line, strict=False)
        except (ValueError, RecursionError) as error:
            yield Failure(f"{name}:{number}", f"the line is not JSON: {_json_fault(error)}")
        else:
            yield from _records(value, f"{name}:{number}", unwrap=wraps_rows and not second)


def _joined(lines: Iterable[tuple[int, str]]) -> str:
    """The lines again, with the empty ones back in their places."""
    parts, size, last = [], 0, 0
    for number, line in lines:
        if (size := size + len(line)) > LARGEST_FILE:
            raise InputError(f"the JSON is longer than {LARGEST_FILE // 2**20} MiB; JSON Lines has no such limit")
        parts.append("\n" * (number - last - 1) + line)
        last = number
    return "".join(parts)


def _values(source: str, name: str) -> Iterator[Record | Failure]:
    """One value, or several in a row as `jq` prints them."""
    decoder, space = json.JSONDecoder(strict=False), re.compile(r"\S")
    position, line, counted = 0, 1, 0
    while start := space.search(source, position):
        try:
            value, position = decoder.raw_decode(source, start.start())
        except (ValueError, RecursionError) as error:
            raise InputError(f"line {getattr(error, 'lineno', line)} is not JSON: {_json_fault(error)}") from error
        line += source.count("\n", counted, start.start())
        alone = not counted and not space.search(source, position)
        yield from _records(value, name if alone else f"{name}:{line}", unwrap=alone or isinstance(value, list))
        counted = start.start() or 1


def _json_fault(error: Exception) -> str:
    return f"{error.msg}, column {error.colno}" if isinstance(error, json.JSONDecodeError) else str(error)


def _records(value: Any, place: str, unwrap: bool) -> Iterator[Record | Failure]:
    rows = _unwrapped(value) if unwrap else None
    for here, row in [(place, value)] if rows is None else [(f"{place}#{n}", row) for n, row in enumerate(rows, 1)]:
        if isinstance(row, dict | str):
            yield Record(here, row if isinstance(row, dict) else {"text": row})
        else:
            yield Failure(here, 'the row is neither a text nor an object such as {"text": "..."}')


def _unwrapped(value: Any) -> list[Any] | None:
    """The rows in a list, in an object around one list, or in an object of columns. `None` for a single row."""
    if not isinstance(value, dict):
        return value if isinstance(value, list) else None
    cells = list(value.values())
    if cells and all(isinstance(cell, dict) for cell in cells):
        if all(column_in(cell, "text") for cell in cells):
            return [{"id": id} | cell for id, cell in value.items()]
        if all(key.isdecimal() for key in cells[0]):  # as pandas writes by default
            return [{name: column.get(key) for name, column in value.items()} for key in cells[0]]
    if any(isinstance(cell, str) and " " in cell.strip() and len(cell) > 80 for cell in cells):
        return None
    lists = [cell for cell in cells if isinstance(cell, list) and cell]
    if isinstance(value.get(column_in(value, "text")), str) or not lists:
        return None
    if len(lists) == 1 and isinstance(lists[0][0], dict):
        return lists[0]
    if len(lists) == len(cells) and len(set(map(len, lists))) == 1:
        return [dict(zip(value, row, strict=True)) for row in zip(*lists, strict=True)]
    return None


def read_sheets(stream: BinaryIO, name: str, expected: set[str]) -> Iterator[tuple[str, Iterator[Record | Failure]]]:
    """The name and the records of each sheet of a workbook that is not hidden."""
    with needs_extra("excel", "reading Excel"):
        import openpyxl

    archive = office_archive(stream, ".xlsx")
    with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which are not read
        book = openpyxl.load_workbook(archive, read_only=True, data_only=True)
    sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
    for sheet in sheets:
        table = f"{name}:{sheet.title}" if len(sheets) > 1 else name
        yield table, records_of(_sheet_lines(sheet, table), expected)


def _sheet_lines(sheet: Any, table: str) -> Iterator[tuple[str, Cells]]:
    sheet.reset_dimensions()  # some programs declare a size that leaves rows out
    rows = [(number, [_shown(cell) for cell in row]) for number, row in enumerate(sheet.iter_rows(), 1) if row]
    width = max((len(cells) for _, cells in rows), default=0)
    return ((f"{table}:{number}", cells + [""] * (width - len(cells))) for number, cells in rows)


def _shown(cell: Any) -> str:
    """A cell as CSV would hold it, with the leading zeros that its format shows."""
    from openpyxl.utils.escape import unescape

    value = cell.value
    if isinstance(value, str):
        return str(unescape(value))
    if isinstance(value, datetime) and value.time() == time():
        return str(value.date())
    if isinstance(value, int | float) and not isinstance(value, bool) and value == int(value):
        return str(int(value)).zfill(len(cell.number_format) if set(cell.number_format) == {"0"} else 0)
    return "" if value is None else str(value)


def read_parquet(stream: BinaryIO, name: str) -> Iterator[Record]:
    """A few rows at a time, however large the file's row groups are."""
    with needs_extra("parquet", "reading Parquet"):
        from pyarrow.parquet import ParquetFile

    if not stream.seekable():
        raise InputError("Parquet cannot be read from a pipe; give the file's name")
    batches = ParquetFile(stream, buffer_size=2**20, pre_buffer=False).iter_batches(_PARQUET_ROWS, use_threads=False)
    rows = chain.from_iterable(batch.to_pylist() for batch in batches)
    return (Record(f"{name}:{number}", fields) for number, fields in enumerate(rows, 1))
