"""The formula of `fast`, fitted to put sound texts above their damaged copies."""

import random
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import logit

from rheme.document import Document
from rheme.scorers.cues import LinkCues, Values
from rheme.scorers.fast import OF_ORDER, Fast, Weights, fast_evidence, heeded
from rheme.text import damage
from rheme.training.corpora import json_rows
from rheme.training.formulas.general import calibrate_marks, sound_prose
from rheme.training.formulas.samples import named, save_formula
from rheme.training.links.corpus import paragraphs_of

_SHARES = {"shuffle": 3.0, "foreign": 1.0, "loop": 1.0, "near repeat": 5.0, "unrelated": 1.0, "salad": 1.0}
# Readers mind a repetition that the damage does not have. SummEval guided this bound.
_AT_LEAST = {"words.recent": 10.0}
_PENALTY = 3e-4
_SOUND, _UNRELATED = 0.87, 0.26  # where their medians lie on the scale


def fit_fast(data: Path, folder: Path) -> None:
    """Writes the formula, and the trust in each fault into the settings of the scorer's network."""
    rng = random.Random(0)
    texts = [[s for paragraph in paragraphs_of(text) for s in paragraph] for text in sound_prose(data)]
    texts += [row["lines"] for row in json_rows(data / "written/planted.jsonl") if row["split"] == "train"][::25]
    texts = [text for text in texts if len(text) >= 4]
    copies, cues = [_copies(text, texts, rng) for text in texts], _read(texts)
    calibrate_marks(cues, folder / "student")
    evidence = list(map(fast_evidence, cues))
    usual = {name: round(float(np.mean([row[name] for row in evidence])), 3) for name in OF_ORDER}
    names = [name for name in evidence[0] if name.startswith("doubt.") == name.endswith(".garbled")]
    scales = np.array([0.1 if name.startswith("odds.") else 1 for name in names])

    def table(read: list[LinkCues]) -> Values:
        rows = (heeded(fast_evidence(each), usual, int((~each.titles).sum())) for each in read)
        return np.array([scales * [row[name] for name in names] for row in rows])

    sound, damaged = table(cues), {kind: table(_read([copy[kind] for copy in copies])) for kind in _SHARES}

    def loss(costs: Values) -> float:
        margins = (np.logaddexp(0, (sound - damaged[kind]) @ costs).mean() * share for kind, share in _SHARES.items())
        return float(sum(margins) + _PENALTY * costs @ costs)

    costs = minimize(loss, np.ones(len(names)), bounds=[(_AT_LEAST.get(name, 0), None) for name in names]).x
    middle, worst = np.median(sound @ costs), np.median(damaged["unrelated"] @ costs)
    stretch = (logit(_SOUND) - logit(_UNRELATED)) / (worst - middle)
    bias = round(float(logit(_SOUND) + stretch * middle), 5)
    edge = round(float(np.quantile([row["odds.foreign"] for row in evidence], 0.97)), 3)
    save_formula(Weights(bias, named(names, -stretch * costs * scales), usual, edge), folder / "fast.json")


def _copies(text: list[str], texts: list[list[str]], rng: random.Random) -> dict[str, list[str]]:
    words, at = " ".join(text).lower().replace(".", "").split(), rng.randint(2, min(len(text), 4))
    again = damage.near_repeat(rng.choice(text[:at]), rng.choice(text), rng)
    return damage.spoilt_copies(text, rng.choice(texts), rng) | {
        "near repeat": [*text[:at], again, *text[at:]],
        "unrelated": [rng.choice(other) for other in rng.sample(texts, len(text[:9]))],
        "salad": [" ".join(rng.sample(words, len(words)))],
    }


def _read(texts: list[list[str]]) -> list[LinkCues]:
    return [LinkCues(Fast().analyse(Document(" ".join(text)))) for text in texts]
