"""`rheme cache`."""

from typing import Annotated

from typer import Option


def cache(clear: Annotated[bool, Option("--clear", help="Delete all that it holds.")] = False) -> None:
    """Show or clear the analyses and studies that `train`, `evaluate` and `tune` keep on disk."""
    from rheme.experiments.cache import LIMIT, Cache, cache_folder

    kept = Cache(cache_folder())
    if clear:
        kept.clear()
    analyses, studies, size = kept.contents()
    print(
        f"{kept.folder}\nanalyses: {analyses:,}\nstudies: {studies:,}\nsize: {size / 2**20:,.1f} of {LIMIT >> 20:,} MiB"
    )
