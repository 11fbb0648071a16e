"""Running a command over its inputs: progress, failures, and where the results go."""

import io
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, TextIO, TypeVar

import typer

from rheme.errors import InputError
from rheme.formats.drawing import one_line
from rheme.formats.inputs import Failure, Row
from rheme.formats.outputs import Sources, replacing
from rheme.parallel import on_cores

Result = TypeVar("Result")

_QUIET_SECONDS = 1.0


class Batch:
    """A failure is named on standard error and the rest are still done. `finish` then exits with 1."""

    def __init__(self) -> None:
        self.done = 0
        self.failures = 0

    def run(
        self, work: Callable[..., Result], rows: Iterable[Row | Failure], jobs: int | None
    ) -> Iterator[tuple[Row, Result] | Failure]:
        """`work(document, threads=...)` for each row, in order."""
        for outcome in with_progress(on_cores(partial(_attempt, work), rows, jobs)):
            if isinstance(outcome, Failure):
                self.failures += 1
                print(f"rheme: {one_line(outcome.place)}: {one_line(outcome.cause)}", file=sys.stderr)
            else:
                self.done += 1
            yield outcome

    def finish(self) -> None:
        if self.failures:
            raise typer.Exit(1)


def _attempt(work: Callable[..., Result], row: Row | Failure, threads: int) -> tuple[Row, Result] | Failure:
    if isinstance(row, Failure):
        return row
    try:
        return row, work(row.document, threads=threads)
    except InputError as error:
        return Failure(row.place, str(error), row.document.id, row.kept)


def with_progress(items: Iterable[Result], total: int | None = None, unit: str = "texts") -> Iterator[Result]:
    """The items, with a progress bar on standard error if that is a terminal and the work takes a while."""
    if not sys.stderr.isatty():
        yield from items
        return
    from threading import Timer

    from rich import progress
    from rich.console import Console

    count = progress.TextColumn("{task.completed}" + (f"/{total}" if total else "") + f" {unit}")
    # Results that go to the same terminal are printed above the bar.
    bar = progress.Progress(
        progress.BarColumn(),
        count,
        progress.TimeElapsedColumn(),
        console=Console(stderr=True, soft_wrap=True),
        transient=True,
        redirect_stdout=sys.stdout.isatty(),
    )
    task = bar.add_task("", total=total)
    timer = Timer(_QUIET_SECONDS, bar.start)
    timer.start()
    try:
        for item in items:
            bar.advance(task)
            yield item
    finally:
        timer.cancel()
        timer.join()
        if bar.live.is_started:
            bar.stop()


class _StandardOutput:
    """Whatever `sys.stdout` is at each write, since a progress bar takes it over while it shows."""

    def __getattr__(self, name: str) -> Any:
        return getattr(sys.stdout, name)


@contextmanager
def opened(output: Path | None, inputs: Iterable[str], batch: Batch | None = None) -> Iterator[TextIO]:
    """Standard output, or a file that is none of the inputs.

    An old file is replaced only when the run has ended well, and not if every text of the `batch` failed.
    """
    if output is None:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
        yield _StandardOutput()  # type: ignore[misc]
        return
    if output.exists():
        Sources(inputs).protect(output)
    with replacing(output, lambda: batch is None or batch.done > 0) as file:
        yield file
