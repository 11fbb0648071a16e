"""Our Table 4 of Feng, Lin and Hirst beside theirs, under our protocol and theirs, and the effect of each relation.

python benchmarks/role_matrices.py DATA
"""

import json
import re
import tempfile
from itertools import islice
from pathlib import Path

import typer
from corpus import print_table, write_rows
from experiment import ELLIPSE, cell, evaluate, print_notes

from rheme.formats.inputs import read_inputs

_SOURCES = ("wikinews", "onestop")
_RUN = 8  # words
_THEIR_SETTINGS = ("--set", "power=1", "--set", "cost=1")


def shingles(text):
    words = re.findall(r"[a-z]+", text.lower())
    return set(zip(*(words[start:] for start in range(_RUN)), strict=False))


def unseen_news(data, longest):
    """GUM holds Wikinews articles too. A text is left out if a tenth of its runs of eight words are in GUM."""
    gum = set()
    for path in (data / "gum/dep").glob("*.conllu"):
        gum |= shingles(" ".join(re.findall(r"^# text = (.*)", path.read_text(encoding="utf-8"), re.MULTILINE)))
    assert gum, "there is no GUM to compare with"
    kept = []
    for source in _SOURCES:
        rows = [json.loads(line) for line in (data / f"prose/{source}.jsonl").read_bytes().splitlines()]
        unseen = [row for row in rows if 10 * len((own := shingles(row["text"])) & gum) <= len(own)]
        short = [row for row in unseen if len(row["text"].split()) <= longest]
        print(f"{source}: {len(rows) - len(unseen)} texts are in GUM, and {len(unseen) - len(short)} too long")
        kept += [row | {"source": source} for row in short]
    return kept


def main(data: Path, longest: int = 2000, ablate: bool = True, jobs: int = 2):
    ellipse = data / "rated/ellipse.csv"
    with tempfile.TemporaryDirectory() as folder:
        news = write_rows(unseen_news(data, longest), Path(folder, "news.jsonl"))
        # As many essays and pairs as the paper has, since learning essays by heart depends on the pairs of each.
        few = [row.fields for row in islice(read_inputs([str(ellipse)]), 1003)]
        like_icle = (write_rows(few, Path(folder, "few.jsonl")), "--pairs", 22_362)
        ranking, ordering = (*ELLIPSE, "--task", "ranking", "--jobs", jobs), ("--task", "ordering", "--jobs", jobs)
        tasks = {"ordering": (news, *ordering), "essays": (ellipse, "--pairs", 15_000, *ranking)}
        for task, theirs in (("ordering", tasks["ordering"]), ("essays", (*like_icle, *ranking))):
            runs = {
                "default": tasks[task],
                "their settings": (*theirs, *_THEIR_SETTINGS),
                "and folds over pairs": (*theirs, *_THEIR_SETTINGS, "--protocol", "pairs"),
            }
            if task == "ordering":
                runs |= {source: (*theirs, "--where", f"source={source}") for source in _SOURCES}
            columns = []
            for title, arguments in runs.items():
                columns.append(evaluate(*arguments, "--method", "roles"))
                print_notes(f"{task}, {title}", columns[-1])
            rows = []
            for name, result in columns[0]["results"].items():
                cells = [cell(column, name, interval=column is columns[0]) for column in columns]
                rows.append([name, *cells, result["published"].get("accuracy", "")])
            print_table([task, *runs, "paper"], rows)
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
