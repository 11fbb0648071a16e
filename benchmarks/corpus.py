"""What the benchmarks share: the installed command, and a table of figures."""

import json
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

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
