"""From what a user calls a model to its scorer."""

from os import PathLike

from rheme.errors import UsageError
from rheme.models.general import General
from rheme.models.scorer import Scorer

SHIPPED_SCORERS: dict[str, type[Scorer]] = {"general": General}

Model = str | PathLike[str] | Scorer


def load_scorer(model: Model) -> Scorer:
    if isinstance(model, Scorer):
        return model
    if isinstance(model, str) and model in SHIPPED_SCORERS:
        return SHIPPED_SCORERS[model]()
    raise UsageError(f"there is no model {str(model)!r}; use {' or '.join(SHIPPED_SCORERS)}")
