"""Our Table 1 of Lambropoulos and Ishihara, untuned and tuned, with its controls, beside their figures on GCDC.

python benchmarks/graph_networks.py DATA [--only ellipse|hanna] [--thresholds]
"""

from pathlib import Path

import typer
from corpus import print_table
from experiment import ELLIPSE, cell, evaluate, print_notes

_CUTS = ("--cuts", "2.75,3.25")  # ELLIPSE is rated in halves and HANNA in thirds, so the middle class is 3


def main(data: Path, trials: int = 10, fold_trials: int = 3, thresholds: bool = False, only: str = "", jobs: int = 2):
    essays = (data / "rated/ellipse.csv", *ELLIPSE, *_CUTS, "--jobs", jobs)
    if thresholds:
        rows = []
        for threshold in (0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.995):
            options = ("--where", "split=train", "--method", "motifs:sentence", "--set", f"threshold={threshold}")
            rows.append([str(threshold), cell(evaluate(*essays, *options), "motifs:sentence", "macro_f1")])
        print_table(["threshold", "macro-F1"], rows)
        return
    corpora = {
        "ELLIPSE": (*essays, "--test-where", "split=dev", "--trials", trials),
        "HANNA": (data / "rated/hanna.jsonl", *_CUTS, "--trials", fold_trials, "--jobs", jobs),
    }
    for title, arguments in corpora.items():
        if only.upper() not in ("", title):
            continue
        found = evaluate(*arguments, "--method", "graphs")
        print_notes(title, found)
        rows = []
        for name, result in found["results"].items():
            if not name.endswith(" tuned"):
                figures = [cell(found, name, figure, figure in ("accuracy", "macro_f1")) for figure in found["figures"]]
                tuned = [cell(found, f"{name} tuned", figure, False) for figure in ("accuracy", "macro_f1")]
                rows.append([name, *figures, *tuned, result["published"].get("accuracy", "")])
        header = ["method", "accuracy", "macro-F1", "kappa", "Spearman", "tuned accuracy", "tuned macro-F1"]
        print_table([*header, "paper, GCDC"], rows)


if __name__ == "__main__":
    typer.run(main)
