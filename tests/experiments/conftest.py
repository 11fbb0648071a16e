import json
import random

import pytest
from typer.testing import CliRunner

from rheme.cli import app

TOPICS = {
    "low": ("bank", "loan", "market", "price", "tax", "fund"),
    "medium": ("cat", "dog", "horse", "bird", "fox", "goat"),
    "high": ("storm", "cloud", "wind", "river", "frost", "rain"),
}


@pytest.fixture(scope="session")
def records():
    """36 short texts in 6 groups. The topic gives the label away, and the length says nothing."""
    rng = random.Random(0)
    found = []
    for index in range(36):
        level = list(TOPICS)[index % 3]
        text = "The {} was near the {} because the {} came. But the {} left.".format(*rng.sample(TOPICS[level], 4))
        found.append({"id": f"t{index}", "text": text, "label": index % 3 + 1, "level": level, "set": index // 6})
    return found


@pytest.fixture
def write(tmp_path):
    def written(rows, name="data.jsonl"):
        (tmp_path / name).write_text("".join(json.dumps(row) + "\n" for row in rows))
        return tmp_path / name

    return written


@pytest.fixture
def data(write, records):
    return write(records)


@pytest.fixture(scope="session")
def run():
    """Runs the command in this process, so that torch and the networks load once. rheme's errors are raised."""

    def invoke(command, *arguments, status=0):
        jobs = ["--jobs", "1"] * (command != "cache")
        result = CliRunner().invoke(app, [command, *map(str, arguments), *jobs], catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result.stdout

    return invoke


@pytest.fixture(scope="session")
def results(run):
    """The rows of an evaluation, by name."""

    def evaluate(*arguments):
        found = json.loads(run("evaluate", *arguments, "--format", "jsonl"))
        return {result["name"]: result for result in found["results"]}

    return evaluate


@pytest.fixture
def no_parsing(monkeypatch):
    monkeypatch.setattr("rheme.experiments.reader.Reader.run", lambda *_: pytest.fail("a text was parsed"))
