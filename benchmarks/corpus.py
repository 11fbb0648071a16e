"""What the benchmarks share: the installed command, and a table of figures."""

import json
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path
from typing import Annotated

import typer

RHEME = str(Path(sysconfig.get_path("scripts"), "rheme"))


def write_rows(rows, path):
    with path.open("w", encoding="utf-8") as file:
        file.writelines(json.dumps(row) + "\n" for row in rows)
    return path


def through_command(verb, rows, *options):
    """The JSON records that `rheme score` or `rheme parse` writes for the rows."""
    with tempfile.TemporaryDirectory() as folder:
        source = write_rows(rows, Path(folder, "rows.jsonl"))
        command = [RHEME, verb, source, "--format", "jsonl", *options]
        output = subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout
    return [json.loads(line) for line in output.splitlines()]


def print_table(header, rows):
    for row in (header, ["---"] * len(header), *rows):
        print("|", " | ".join(f"{cell:.1f}" if isinstance(cell, float) else str(cell) for cell in row), "|")
    print()
    sys.stdout.flush()


def run_parts(parts):
    """The command line of a benchmark whose parts each take the data folder."""

    def main(data: Path, names: Annotated[list[str] | None, typer.Argument(show_default="all")] = None):
        for name in names or parts:
            parts[name](data)

    typer.run(main)
