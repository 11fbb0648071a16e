"""What the benchmarks of the two papers share: running `rheme evaluate`, and writing its figures."""

import json
import subprocess

from corpus import RHEME

ELLIPSE = ("--id-column", "text_id", "--label-column", "cohesion")


def evaluate(*arguments):
    """The evaluation, with its results by name."""
    command = [RHEME, "evaluate", *map(str, arguments), "--format", "jsonl"]
    found = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)
    return found | {"results": {result["name"]: result for result in found["results"]}}


def cell(evaluation, name, figure="accuracy", interval=True):
    found = evaluation["results"].get(name, {}).get("figures", {}).get(figure)
    if not found:
        return ""
    digits = 1 if figure in ("accuracy", "macro_f1") else 2
    value, low, high = (f"{found[key]:z.{digits}f}" for key in ("value", "low", "high"))
    return f"{value} [{low}, {high}]" if interval else value


def print_notes(title, evaluation):
    findings = (note for note in evaluation["notes"] if "(p " in note)
    print(f"{title}: {evaluation['summary']}", *findings, "\n", flush=True)
