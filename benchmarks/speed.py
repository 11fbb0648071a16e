"""Speed of the whole command, against its bare encoders reading the same texts once.

python benchmarks/speed.py DATA
"""

import os
import resource
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
import typer
from corpus import RHEME, print_table, write_rows

from rheme.analysis.links import WINDOW, link_window
from rheme.analysis.networks import SHIPPED, OnnxNetworks
from rheme.training import corpora


def command_cost(*arguments):
    """CPU seconds, wall seconds and peak MiB of one run of the command."""
    started = time.perf_counter()
    process = subprocess.Popen([RHEME, *map(str, arguments)], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"rheme {arguments[0]} failed")
    return usage.ru_utime + usage.ru_stime, time.perf_counter() - started, usage.ru_maxrss / 1024


def bare_cost(network, texts):
    """CPU seconds of an encoder alone, already loaded, on each text in equal windows that do not overlap."""
    networks = OnnxNetworks(SHIPPED / network)
    calls = []
    for text in texts:
        ids = np.array(networks.tokenizer.encode(" ".join(text.split())).ids)
        for part in np.array_split(ids, -(-len(ids) // (WINDOW - 2))):
            window = link_window([part], opens=True)
            if network == "links":
                calls.append(("links", window._asdict()))
            else:
                (vectors,) = networks.run("pieces", ids=window.pieces)
                calls.append(("words", {"vectors": vectors, "shapes": window.marks, "kept": np.array([1])}))
    networks.run(calls[0][0], **calls[0][1])
    started = resource.getrusage(resource.RUSAGE_SELF)
    for name, inputs in calls:
        networks.run(name, **inputs)
    ended = resource.getrusage(resource.RUSAGE_SELF)
    return ended.ru_utime + ended.ru_stime - started.ru_utime - started.ru_stime


def main(data: Path, book_words: int = 0):
    """With --book-words N, also one text of N words against one of a tenth of that."""
    essays = [row["full_text"] for row in corpora.ellipse(data, "dev")]
    with tempfile.TemporaryDirectory() as folder:
        # These go first: a child's peak memory starts from that of this process, which the encoders would raise.
        sources = {"one short text": Path(__file__).parent.parent / "examples/essay.txt"}
        stories = "\n\n".join(row["text"] for row in corpora.json_rows(data / "prose/chekhov.jsonl")).split(" ")
        for size in (book_words // 10, book_words) if book_words else ():
            sources[f"{size:,} words"] = Path(folder, f"{size}.txt")
            sources[f"{size:,} words"].write_text(" ".join(stories[:size]), encoding="utf-8")
        costs = (
            [f"`{verb}`, {name}", *(f"{value:.2f}" for value in cost[:2]), round(cost[2])]
            for verb in ("parse", "score")
            for name, source in sources.items()
            for cost in [command_cost(verb, source, "--format", "jsonl")]
        )
        print_table(["Job", "CPU s", "Wall s", "Peak MiB"], costs)

        rows = []
        for verb, count, encoders in (("parse", 200, ["parser"]), ("score", 50, ["parser", "links"])):
            texts = essays[:count]
            source = write_rows(({"text": text} for text in texts), Path(folder, "essays.jsonl"))
            cpu, _, _ = command_cost(verb, source, "--format", "jsonl", "--jobs", 1)
            bare = sum(bare_cost(network, texts) for network in encoders)
            words = sum(len(text.split()) for text in texts)
            rows.append([f"`{verb}`, {count} essays", cpu, bare, f"{cpu / bare:.2f}", f"{words / cpu:,.0f}"])
        print_table(["Job", "CPU s", "Bare encoders, CPU s", "Ratio", "Words a CPU-second"], rows)


if __name__ == "__main__":
    typer.run(main)
