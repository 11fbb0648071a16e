import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=60,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")

# The tests' networks are tiny, and torch's threads would spend more time waiting for each other than working.
os.environ.setdefault("OMP_NUM_THREADS", "1")

ROOT = Path(__file__).parent.parent


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RHEME_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session")
def essay():
    """The README's example. Its sentence on octopuses does not belong."""
    return (ROOT / "examples/essay.txt").read_text(encoding="utf-8")


@pytest.fixture(scope="session")
def rheme_command():
    """Runs the command in a process of its own."""

    def run(*arguments, stdin="", cwd=ROOT):
        command = [sys.executable, "-m", "rheme", *map(str, arguments)]
        return subprocess.run(command, input=stdin, cwd=cwd, capture_output=True, encoding="utf-8", check=False)

    return run
