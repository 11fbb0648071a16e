"""Our Table 1 of Lambropoulos and Ishihara with its controls, ordering, and the spread over seeds.

python benchmarks/graph_networks.py DATA [--only ellipse|hanna|ordering|seeds|motifs|shipped]
"""

import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import typer
from corpus import print_table, write_rows
from experiment import ELLIPSE, cell, evaluate, first_essays, news_to_order, print_notes
from sklearn.metrics import f1_score

from rheme.api.experiment import Experiment
from rheme.experiments.dataset import prepare
from rheme.learning.methods import GRAPH_METHODS, method

_CUTS = ("--cuts", "2.75,3.25")  # ELLIPSE is rated in halves and HANNA in thirds, so the middle class is 3
_PAIRS = [*((name, "vectors") for name in (*GRAPH_METHODS, "gnn:rst")), ("gnn:rst", "gnn:rewired")]


def table(title, methods, arguments):
    found = evaluate(*arguments, *(f"--method={name}" for name in methods))
    print_notes(title, found, _PAIRS)
    figures = found["figures"]
    print_table(
        ["method", *figures], [[name, *(cell(found, name, own) for own in figures)] for name in found["results"]]
    )


def seeds(ellipse, jobs, count=10, size=1000):
    """Macro-F1 on the dev essays, of models of the first training essays that differ only in their seeds."""
    experiment = Experiment(ellipse, id_column="text_id", label_column="cohesion", cuts=(2.75, 3.25), jobs=jobs)
    (part,) = experiment.parts(test_where="split=dev")
    dataset = prepare(part.rows[:size], experiment.design(None, None), part.test)
    methods = {name: method(name) for name in (*GRAPH_METHODS, "gnn:rst", "vectors")}
    methods["gat:connected-edu, idf"] = method("gat:connected-edu", {"weighting": "idf"})
    extracted, dev, rows = experiment.reader().read(list(methods.values()), dataset.documents), dataset.fixed, []
    for name, own in methods.items():
        features, found = extracted.table(own), []
        for seed in range(count):
            fitted = own.fit(features[~dev], replace(dataset.target[~dev], seed=seed))
            guesses = fitted.predict(features[dev]).argmax(axis=1)
            found.append(100 * f1_score(dataset.target.values[dev], guesses, average="macro"))
        rows.append([name, np.median(found), min(found), max(found)])
    print_table(["method", "median", "worst", "best"], rows)


def motifs(essays):
    """The settings of the graphs, for the motifs alone, on the training essays."""
    trials = [("sentence", f"threshold={value}") for value in (0.1, 0.2, 0.3, 0.5, 0.995)]
    rows = []
    for graph, change in (*trials, ("connected-edu", "window=8"), ("connected-edu", "window=20")):
        found = evaluate(*essays, "--where", "split=train", "--method", f"motifs:{graph}", "--set", change)
        rows.append([graph, change, cell(found, f"motifs:{graph}", "macro_f1")])
    print_table(["graph", "setting", "macro-F1"], rows)


def main(
    data: Path,
    only: str = "",
    essays: int = 3268,
    folds: int = 3,
    weighting: str = "standardised",
    trials: int = 0,
    shuffles: int = 2,
    jobs: int = 2,
):
    run = ("--folds", folds, "--trials", trials, "--set", f"weighting={weighting}")
    with tempfile.TemporaryDirectory() as folder:
        ellipse = first_essays(data, essays, Path(folder, "essays.jsonl"))
        rated = (ellipse, *ELLIPSE, *_CUTS, "--jobs", jobs)
        if only in ("", "ellipse"):
            table("ELLIPSE", ["graphs", "gnn:rst"], (*rated, "--test-where", "split=dev", *run))
        if only in ("", "hanna"):
            table("HANNA", ["graphs", "gnn:rst"], (data / "rated/hanna.jsonl", *_CUTS, "--jobs", jobs, *run))
        if only in ("", "ordering"):
            news = write_rows(news_to_order(data, "prose2/news", 20), Path(folder, "news.jsonl"))
            ordering = (news, "--task", "ordering", "--shuffles", shuffles, "--jobs", jobs)
            table("Ordering", ["gcn:sentence", "gat:sentence"], (*ordering, *run))
        if only in ("", "seeds"):
            seeds(ellipse, jobs)
        if only in ("", "motifs"):
            motifs(rated)
        if only in ("", "shipped"):
            found = evaluate(data / "rated/summeval.jsonl", "--model", "graph", "--jobs", jobs)
            print(found["summary"], *(f"{name}: {cell(found, name, 'spearman')}" for name in found["results"]))


if __name__ == "__main__":
    typer.run(main)
