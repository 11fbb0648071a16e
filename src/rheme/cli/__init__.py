"""The `rheme` command. Each subcommand imports its machinery when it runs, to keep start-up short."""

import gc
import os
import sys
from typing import Annotated

import typer

from rheme._version import __version__
from rheme.cli import cache, evaluate, features, filter, parse, report, score, serve, train, tune
from rheme.errors import RhemeError, UsageError

_INTERRUPTED = 130

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)
for command in (
    score.score,
    filter.filter,
    parse.parse,
    report.report,
    train.train,
    evaluate.evaluate,
    tune.tune,
    features.features,
    serve.serve,
    cache.cache,
):
    app.command()(command)


def _show_version(asked: bool) -> None:
    if asked:
        print(f"rheme {__version__}")
        raise typer.Exit


@app.callback()
def rheme(
    version: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    """Measure how well an English text hangs together, where it does not, and why."""


def main() -> None:
    # rheme spreads its own work over the cores, so numpy's threads would only spin beside it.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # typer checks options with pydantic, which would first search every installed package for plugins.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")
    gc.set_threshold(50_000)  # imports make many objects, and no garbage
    try:
        app(prog_name="rheme")
    except (RhemeError, OSError) as error:
        print(f"rheme: {error}", file=sys.stderr)
        sys.exit(2 if isinstance(error, UsageError) else 1)
    except SystemExit as ending:
        if ending.code == _INTERRUPTED:  # Python would first wait for the texts that threads are reading
            _flush()
            os._exit(_INTERRUPTED)
        raise
    finally:
        _flush()
        gc.freeze()  # or Python would search them all again as it exits


def _flush() -> None:
    """Output that can no longer be written is dropped, or Python would complain of it again as it exits."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
