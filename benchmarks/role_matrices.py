"""Our Table 4 of Feng, Lin and Hirst beside theirs, the learning curve, and the effect of each relation.

python benchmarks/role_matrices.py DATA [--only ordering|curve|essays|ablation|shipped] [--shuffles N]
"""

import tempfile
from pathlib import Path

import typer
from corpus import print_table, write_rows
from experiment import ELLIPSE, cell, evaluate, first_essays, news_to_order, print_notes

_THEIR_SETTINGS = [f"--set={change}" for change in ("power=1", "cost=1", "backoff=false", "unit_pairs=false")]
_CURVE = (30, 100, 300, 600)


def table(task, runs):
    """Only the first column has intervals. A run is the methods and then the other arguments."""
    columns = []
    for title, (methods, *arguments) in runs.items():
        columns.append(evaluate(*arguments, *(f"--method={name}" for name in methods)))
        print_notes(f"{task}, {title}", columns[-1], [("rst+entity", "entity"), ("rst", "entity")])
    rows = []
    for name, result in columns[0]["results"].items():
        cells = [cell(column, name, interval=column is columns[0]) for column in columns]
        rows.append([name, *cells, result["published"].get("accuracy", "")])
    print_table([task, *runs, "paper"], rows)


def main(data: Path, only: str = "", shuffles: int = 2, jobs: int = 2):
    with tempfile.TemporaryDirectory() as folder:
        ordering = ("--task", "ordering", "--shuffles", shuffles, "--jobs", jobs)
        news = (write_rows(news_to_order(data, "prose2/news", 20), Path(folder, "news.jsonl")), *ordering)
        every, three = ["roles"], ["entity", "rst", "rst+entity"]
        if only in ("", "ordering"):
            runs = {
                "default": (every, *news),
                "coreference": (every, *news, "--set", "entities=coreference"),
                "their settings": (every, *news, *_THEIR_SETTINGS),
                "and folds over pairs": (every, *news, *_THEIR_SETTINGS, "--protocol", "pairs"),
            }
            table("ordering", runs)
        if only in ("", "curve"):
            pool = news_to_order(data, "prose2/news", 15, 19)
            fixed = (*ordering, "--test", news[0], "--min-sentences", 15)
            parts = [pool[:size] for size in _CURVE]
            sizes = {str(len(own) * 4 // 5): write_rows(own, Path(folder, f"{len(own)}.jsonl")) for own in parts}
            table("curve", {title: (three, path, *fixed) for title, path in sizes.items()})
        if only in ("", "essays"):
            # As many essays and pairs as the paper has, since learning essays by heart depends on the pairs of each.
            few = first_essays(data, 1003, Path(folder, "few.jsonl"))
            essays = (three, few, *ELLIPSE, "--where", "split=train", "--task", "ranking", "--jobs", jobs)
            theirs = (*essays, "--pairs", 22_362, *_THEIR_SETTINGS)
            runs = {"default": (*essays, "--pairs", 3000), "their settings": theirs}
            table("essays", runs | {"and folds over pairs": (*theirs, "--protocol", "pairs")})
        if only in ("", "shipped"):
            other = write_rows(news_to_order(data, "prose/wikinews", 20), Path(folder, "other.jsonl"))
            found = evaluate(other, *ordering, "--model", "roles")
            print(found["summary"], "roles:", cell(found, "roles"))
        if only in ("", "ablation"):
            found = evaluate(*news, "--method", "rst", "--ablate", "--set", "backoff=false", "--set", "cost=1")
            print_table(["method", "ordering"], [[name, marked(found, name)] for name in found["results"]])


def marked(evaluation, name):
    """With a star where the difference from `rst` is significant."""
    star = any(
        {test["better"], test["worse"]} == {"rst", name} and test["p"] < 0.05 for test in evaluation["comparisons"]
    )
    return cell(evaluation, name, interval=False) + " *" * star


if __name__ == "__main__":
    typer.run(main)
