"""rheme scores how well an English text hangs together, shows the weak places and says why."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from rheme._version import __version__
from rheme.document import BinaryNode, Child, Document, Mention, PdtbRelation, RstTree, Score, WeakLink
from rheme.errors import InputError, RhemeError, UsageError

if TYPE_CHECKING:
    from rheme.api import parse, parse_many, read, score, score_many, write
    from rheme.experiments.training import train

__all__ = [
    "BinaryNode",
    "Child",
    "Document",
    "InputError",
    "Mention",
    "PdtbRelation",
    "RhemeError",
    "RstTree",
    "Score",
    "UsageError",
    "WeakLink",
    "__version__",
    "parse",
    "parse_many",
    "read",
    "score",
    "score_many",
    "train",
    "write",
]


def __getattr__(name: str) -> Any:
    """The functions load numpy and the tokenizers, so they are imported on first use."""
    if name in __all__:
        return getattr(import_module("rheme.experiments.training" if name == "train" else "rheme.api"), name)
    raise AttributeError(f"module 'rheme' has no attribute {name!r}")
