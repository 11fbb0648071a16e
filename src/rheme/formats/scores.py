"""Scores as a table for people, as JSON Lines, and as CSV."""

import csv
import json
import textwrap
from collections.abc import Iterable
from typing import Any, TextIO

from rheme.document import Score
from rheme.formats.drawing import one_line
from rheme.formats.records import score_record

_LINKS_SHOWN = 5


def json_line(record: dict[str, Any]) -> str:
    return json.dumps(record) + "\n"


def write_jsonl(scores: Iterable[Score], output: TextIO) -> None:
    output.writelines(json_line(score_record(score)) for score in scores)


def write_csv(scores: Iterable[Score], output: TextIO) -> None:
    """A row for each text, with its count of weak links and the weakest of them."""
    writer = csv.writer(output, lineterminator="\n")
    writer.writerow(["id", "score", "label", "model", "weak_links", "weakest_text", "weakest_reason", "note"])
    for score in scores:
        weakest = (one_line(score.weak_links[0].text), score.weak_links[0].reason) if score.weak_links else ("", "")
        cells = [score.id, score.score, score.label, score.model, len(score.weak_links), *weakest, score.note]
        writer.writerow(map(inert, cells))


def inert(cell: Any) -> Any:
    """A cell that a spreadsheet would run as a formula gets a leading apostrophe, which keeps it text."""
    return "'" + cell if isinstance(cell, str) and cell.lstrip()[:1] in ("=", "+", "-", "@") else cell


def write_table(scores: Iterable[Score], output: TextIO, width: int = 100) -> None:
    """A line for each text, and under it the weakest links."""

    def line(lead: str, text: str) -> None:
        output.write(
            textwrap.fill(one_line(text), width, initial_indent=lead, subsequent_indent=" " * len(lead)) + "\n"
        )

    output.write("score  weak  text\n")
    for score in scores:
        value = "-" if score.score is None else f"{score.score:.2f}"
        remarks = "".join(f" ({remark})" for remark in (score.label, score.note) if remark is not None)
        output.write(f"{value:>5}  {len(score.weak_links):>4}  {one_line(f'{score.id}{remarks}')}\n")
        for link in score.weak_links[:_LINKS_SHOWN]:
            line(f"{link.strength:>11.2f}  ", f"> {textwrap.shorten(link.text, 300, placeholder=' ...')}")
            line(" " * 13, link.reason)
        if (more := len(score.weak_links) - _LINKS_SHOWN) > 0:
            line(" " * 13, f"and {more} more, which --format jsonl lists")
