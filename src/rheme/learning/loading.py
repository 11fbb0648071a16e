"""From what a user calls a model to its scorer."""

from os import PathLike
from pathlib import Path
from pkgutil import resolve_name

from rheme.errors import UsageError
from rheme.scorers.scorer import Scorer

# By name, so that a start imports only the one that it uses.
_PAPERS = {"roles": "rheme.learning.papers:Roles", "graph": "rheme.learning.papers:Graph"}
SHIPPED_SCORERS = {
    "general": "rheme.scorers.shipped:General",
    "essay": "rheme.scorers.essay.scorer:Essay",
    "fast": "rheme.scorers.fast:Fast",
    **_PAPERS,
}

Model = str | PathLike[str] | Scorer


def load_scorer(model: Model) -> Scorer:
    if isinstance(model, Scorer):
        return model
    # A user's own model of one of the papers may well have that name, and must not be passed over in silence.
    is_own = model in _PAPERS and Path(model, "model.json").is_file()
    if isinstance(model, str) and model in SHIPPED_SCORERS and not is_own:
        scorer: Scorer = resolve_name(SHIPPED_SCORERS[model])()
        return scorer
    if not Path(model).is_dir():
        shipped = ", ".join(SHIPPED_SCORERS)
        raise UsageError(f"there is no model {str(model)!r}; use {shipped}, or a folder that `rheme train` wrote")
    from rheme.learning.storage import open_model

    return open_model(Path(model))
