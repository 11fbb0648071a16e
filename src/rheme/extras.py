"""Naming the extra that a missing library belongs to."""

from collections.abc import Iterator
from contextlib import contextmanager

from rheme.errors import RhemeError


class MissingExtraError(RhemeError, ImportError):
    """A feature whose libraries are not installed."""


@contextmanager
def needs_extra(extra: str, feature: str) -> Iterator[None]:
    """Wraps the imports of a feature, as in `with needs_extra("pdf", "reading PDF"): import pypdf`."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise MissingExtraError(
            f"{feature} needs {error.name}, which comes with the extra `{extra}`; "
            f'in your copy of rheme, run: pip install ".[{extra}]"'
        ) from error
