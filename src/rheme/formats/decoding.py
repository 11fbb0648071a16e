"""Bytes to text, and the limits on what is read."""

import io
import zipfile
from collections.abc import Iterator
from typing import BinaryIO

from rheme.errors import InputError

LARGEST_FILE = 200 * 2**20
"""In bytes: a file that is read whole, an archive once it is unpacked, or one line of a stream."""

OLD_OFFICE = b"\xd0\xcf\x11\xe0"
"""How .doc and .xls files start, and newer Office files that have a password."""


def decode(data: bytes) -> str:
    from bs4 import UnicodeDammit

    return (UnicodeDammit(data, user_encodings=["utf-8", "cp1252"]).unicode_markup or "") if data else ""


def glimpse(head: bytes) -> str:
    """The start of a file, which may break off inside a character. It is only for telling the file's kind."""
    from bs4.dammit import EncodingDetector

    rest, marked = EncodingDetector.strip_byte_order_mark(head)
    return rest.decode(marked or "latin-1", errors="replace")


def whole(stream: BinaryIO) -> bytes:
    data = bytearray()
    while block := stream.read(2**20):
        data += block
        _check_size(len(data), "the file has")
    return bytes(data)


def whole_text(stream: BinaryIO) -> str:
    return decode(whole(stream))


def text_lines(stream: io.BufferedReader) -> Iterator[str]:
    """The lines of a stream of any size, with their ends."""
    from bs4.dammit import EncodingDetector

    marked = EncodingDetector.strip_byte_order_mark(stream.peek(4)[:4])[1]
    # Latin-1 only carries the bytes of each line to `decode`, so one odd line does not spoil the others.
    carrier = marked if marked and marked != "utf-8" else "latin-1"
    lines = io.TextIOWrapper(stream, carrier, errors="replace", newline="")
    while line := lines.readline(LARGEST_FILE + 1):
        _check_size(len(line), "a line has")
        yield decode(line.encode(carrier)) if carrier == "latin-1" else line.removeprefix("\ufeff")


def office_archive(stream: BinaryIO, ending: str) -> io.BytesIO:
    """A Word or Excel file that is safe to unpack."""
    data = io.BytesIO(whole(stream))
    if data.getvalue().startswith(OLD_OFFICE):
        raise InputError(f"the file is locked with a password, or in an old format; save it as {ending} without one")
    try:
        with zipfile.ZipFile(data) as archive:
            # zipfile never yields more than the size that an entry declares.
            _check_size(sum(entry.file_size for entry in archive.infolist()), "the archive unpacks to")
            for entry in archive.infolist():
                with archive.open(entry) as part:
                    if entry.filename.endswith((".xml", ".rels")) and "<!DOCTYPE" in glimpse(part.read(2**16)):
                        raise InputError("the file declares XML entities, which are not expanded")
    except (zipfile.BadZipFile, RuntimeError) as error:
        raise InputError(f"the file is damaged, or is no {ending} file ({error})") from error
    return data


def _check_size(size: int, subject: str) -> None:
    if size > LARGEST_FILE:
        raise InputError(f"{subject} more than {LARGEST_FILE // 2**20} MiB, which is the limit; split it")
