"""Our Table 4 of Feng, Lin and Hirst beside theirs, under our protocol and theirs, and the effect of each relation.

python benchmarks/role_matrices.py DATA
"""

import json
import re
import tempfile
from pathlib import Path

import typer
from corpus import print_table, write_rows
from experiment import ELLIPSE, cell, evaluate, print_notes

_RUN = 8  # words
_AS_PUBLISHED = ("--protocol", "pairs", "--set", "power=1", "--set", "cost=1")


def runs(text):
    words = re.findall(r"[a-z]+", text.lower())
    return set(zip(*(words[start:] for start in range(_RUN)), strict=False))


def unseen_news(data, longest):
    """GUM holds Wikinews articles too. A text is left out if a tenth of its runs of eight words are in GUM."""
    gum = set()
    for path in (data / "gum/dep").glob("*.conllu"):
        gum |= runs(" ".join(re.findall(r"^# text = (.*)", path.read_text(encoding="utf-8"), re.MULTILINE)))
    kept = []
    for source in ("wikinews", "onestop"):
        rows = [json.loads(line) for line in (data / f"prose/{source}.jsonl").read_bytes().splitlines()]
        unseen = [row for row in rows if 10 * len((own := runs(row["text"])) & gum) <= len(own)]
        short = [row for row in unseen if len(row["text"].split()) <= longest]
        print(f"{source}: {len(rows) - len(unseen)} texts are in GUM, and {len(unseen) - len(short)} too long")
        kept += short
    return kept


def main(data: Path, longest: int = 2000, pairs: int = 15_000, ablate: bool = True, jobs: int = 2):
    with tempfile.TemporaryDirectory() as folder:
        news = write_rows(unseen_news(data, longest), Path(folder, "news.jsonl"))
        tasks = {
            "ordering": (news, "--task", "ordering", "--jobs", jobs),
            "essays": (data / "rated/ellipse.csv", *ELLIPSE, "--task", "ranking", "--pairs", pairs, "--jobs", jobs),
        }
        columns = {}
        for task, arguments in tasks.items():
            for title, options in ((task, ()), (f"{task}, as published", _AS_PUBLISHED)):
                columns[title] = evaluate(*arguments, "--method", "roles", *options)
                print_notes(title, columns[title])
        rows = []
        for name in columns["ordering"]["results"]:
            rows.append([name])
            for task in tasks:
                paper = columns[task]["results"][name]["published"].get("accuracy", "")
                rows[-1] += [
                    cell(columns[task], name),
                    cell(columns[f"{task}, as published"], name, interval=False),
                    paper,
                ]
        print_table(["method", *(title for task in tasks for title in (task, "as published", "paper"))], rows)
        if ablate:
            found = {task: evaluate(*arguments, "--method", "rst", "--ablate") for task, arguments in tasks.items()}
            names = [name for name in found["ordering"]["results"] if name != "length"]
            print_table(["method", *found], [[name, *(marked(own, name) for own in found.values())] for name in names])


def marked(evaluation, name):
    """With a star where the difference from `rst` is significant."""
    star = any(
        {test["better"], test["worse"]} == {"rst", name} and test["p"] < 0.05 for test in evaluation["comparisons"]
    )
    return cell(evaluation, name, interval=False) + " *" * star


if __name__ == "__main__":
    typer.run(main)
