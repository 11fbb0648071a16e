"""Files, folders and standard input to rows of texts."""

import json
import sys
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from rheme.document import Document
from rheme.errors import InputError
from rheme.formats.records import document_from_record

_SUFFIXES = (".txt", ".text", ".jsonl", ".ndjson")


@dataclass(frozen=True)
class Columns:
    """The columns that the user named. `None` means the usual name, where there is such a column."""

    text: str | None = None
    id: str | None = None
    label: str | None = None
    group: str | None = None


@dataclass(frozen=True)
class Row:
    """One text. `place` names its file and line for messages, and `fields` holds all of its table's columns."""

    document: Document
    place: str
    label: Any = None
    group: str | None = None
    fields: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Failure:
    """A file or row that could not be read or done."""

    place: str
    cause: str
    id: str | None = None


def read_inputs(inputs: Iterable[str], columns: Columns) -> Iterator[Row | Failure]:
    """The rows of every input, lazily and in order. A folder is read in the order of its files' names."""
    for name in inputs:
        for path in files_of(name):
            try:
                yield from _read(path, columns)
            except (OSError, InputError) as error:
                yield Failure(str(path), getattr(error, "strerror", None) or str(error))


def files_of(name: str) -> list[Path]:
    path = Path(name)
    if not path.is_dir():
        return [path]
    return sorted(file for file in path.rglob("*") if file.suffix.lower() in _SUFFIXES and file.is_file())


def decode(data: bytes) -> str:
    from bs4 import UnicodeDammit

    return UnicodeDammit(data, user_encodings=["utf-8", "cp1252"]).unicode_markup or ""


def _read(path: Path, columns: Columns) -> Iterator[Row | Failure]:
    text = decode(sys.stdin.buffer.read() if str(path) == "-" else path.read_bytes())
    if path.suffix.lower() not in (".jsonl", ".ndjson") and not (str(path) == "-" and text.lstrip().startswith('{"')):
        yield Row(Document(text, str(path)), str(path))
        return
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip():
            place = f"{path}:{number}"
            try:
                yield row_from_fields(json.loads(line), place, columns)
            except ValueError as error:
                yield Failure(place, str(error))


def row_from_fields(fields: Any, place: str, columns: Columns) -> Row:
    if not isinstance(fields, dict) or not isinstance(text := fields.get(columns.text or "text"), str):
        raise InputError(f"the row has no text in a field called {columns.text or 'text'!r}; see --text-column")
    id, group = fields.get(columns.id or "id"), fields.get(columns.group or "group")
    document = document_from_record(text, place if id is None else str(id), fields)
    return Row(document, place, fields.get(columns.label or "label"), None if group is None else str(group), fields)
