"""Whole processes through every door, and how they grow with the input and with the cores.

python benchmarks/speed.py DATA [doors] [books] [rows] [cores] [server]
"""

import sys
import tempfile
from itertools import cycle, islice
from pathlib import Path
from typing import Annotated

import typer
from corpus import RHEME, print_table, write_rows
from timing import cost_of

from rheme.training import corpora

JOBS = {"`parse`": ("parse",), "`general`": ("score",), "`fast`": ("score", "--model", "fast")}


def rows_in(folder, texts):
    return write_rows(({"text": text} for text in texts), folder / "rows.jsonl")


def short_texts(data, count):
    """Two sentences each, and about 45 words."""
    texts = corpora.prose(data, "squality", "train")
    return islice(cycle(" ".join(text[at : at + 2]) for text in texts for at in range(0, len(text) - 1, 2)), count)


def book(data, words):
    stories = corpora.json_rows(data / "prose/fairytales.jsonl")
    return " ".join("\n\n".join(row["text"] for row in stories).split(" ", words)[:words])


def articles(data, count):
    return list(islice(cycle(row["text"] for row in corpora.json_rows(data / "prose/wikipedia.jsonl")), count))


def command(source, verb, *options):
    output = source.with_name("out.html" if verb == "report" else "out.jsonl")
    return cost_of(RHEME, verb, source, "-o", output, "--force", *options)


def through(door, model, source):
    return cost_of(sys.executable, Path(__file__).with_name("door.py"), door, model, source)


def doors(data, folder):
    """The doors all lead to one scorer, so `fast` shows best what each adds."""
    inputs = {
        "One short text": list(short_texts(data, 1)),
        "10,000 short texts": list(short_texts(data, 10_000)),
        "30,000 words": [book(data, 30_000)],
    }
    commands = JOBS | {"`report`, `fast`": ("report", "--model", "fast")}
    rows = [
        [name, *(command(rows_in(folder, t), *call).wall for t in inputs.values())] for name, call in commands.items()
    ]
    for door in ("library", "server", "server_list", "component", "estimator"):
        walls = (through(door, "fast", rows_in(folder, texts)).wall for texts in inputs.values())
        rows.append([f"The {door.replace('_list', ', in lists')}, `fast`", *walls])
    print_table(["Wall seconds", *inputs], rows)


def growth(title, sources, jobs):
    rows = []
    for name, call in jobs.items():
        small, large = (command(source(), *call) for source in sources)
        rows.append([name, small.cpu, small.mebibytes, large.cpu, large.mebibytes, large.cpu / small.cpu])
    print_table([title, "CPU s", "Peak MiB", "Ten times: CPU s", "Peak MiB", "Ratio of time"], rows)


def books(data, folder):
    growth("30,000 words", [lambda n=n: rows_in(folder, [book(data, n)]) for n in (30_000, 300_000)], JOBS)


def rows(data, folder):
    sources = [lambda n=n: rows_in(folder, short_texts(data, n)) for n in (10_000, 100_000)]
    growth("10,000 short rows", sources, {"`fast`": JOBS["`fast`"]})


def cores(data, folder):
    table = []
    for (name, call), count in zip(JOBS.items(), (400, 120, 4000), strict=True):
        one, two = (command(rows_in(folder, articles(data, count)), *call, "--jobs", jobs).wall for jobs in (1, 2))
        table.append([f"{name}, {count:,} articles", one, two, f"{one / two:.2f}"])
    print_table(["Wall seconds", "`--jobs 1`", "`--jobs 2`", "Ratio"], table)


def server(data, folder):
    """Whole processes, the clients among them. No text comes twice, since the link network remembers its windows."""
    table = []
    for model, name, texts in (
        ("fast", "1,000 articles", articles(data, 1000)),
        ("fast", "10,000 short texts", short_texts(data, 10_000)),
        ("general", "60 articles", articles(data, 60)),
    ):
        source = rows_in(folder, texts)
        own = command(source, "score", "--model", model).cpu
        shares = (own / through(door, model, source).cpu for door in ("server_list", "server"))
        table.append([f"`{model}`, {name}", own, *(f"{share:.2f}" for share in shares)])
    print_table(["", "The command, CPU s", "Of its speed: in lists", "A request each"], table)


PARTS = {part.__name__: part for part in (doors, books, rows, cores, server)}


def main(data: Path, parts: Annotated[list[str] | None, typer.Argument(show_default="all")] = None):
    with tempfile.TemporaryDirectory() as folder:
        for part in parts or PARTS:
            PARTS[part](data, Path(folder))


if __name__ == "__main__":
    typer.run(main)
