"""Calibrating `general` on sound prose. No rating and no planted fault is fitted."""

import logging
import random
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np
from scipy.special import logit

from rheme.analysis.analyser import analyser
from rheme.document import Document
from rheme.running.cores import on_cores
from rheme.scorers.cues import LinkCues
from rheme.scorers.formula import Formula, faint_doubt
from rheme.scorers.weak_links import FAULTS, WEAK, Links
from rheme.training import corpora
from rheme.training.export import save_settings
from rheme.training.formulas.samples import save_formula

log = logging.getLogger(__name__)

# Of a thousand sound sentences, how many may be reported for each fault.
_FALSE_ALARMS = {
    "misplaced": 1, "foreign": 3, "repeat": 2.5, "garbled": 1, "connective": 2.5,
    "reference": 2.5, "gap": 1.5, "contradiction": 6, "loose": 0.5,
}  # fmt: skip
_MOST_TRUST = dict.fromkeys(FAULTS, 1.5) | {"contradiction": 3.0, "repeat": 2.5, "connective": 2.0, "garbled": 2.0}
_TRUST_AT_OPENING = 0.1
_SOUND = {0.5: 0.95, 0.9: 0.72}  # the factor for faint doubts, at two quantiles of sound prose
_TEXTS_A_SOURCE, _WORDS = 16, (60, 300)
_MEASURED_ON = ("wikinews", "onestop")  # kept for the published figures


def calibrate(data: Path, folder: Path) -> None:
    """Writes the trust in each fault into the settings of the scorer's network, and its formula beside them."""
    cues = [LinkCues(document) for document in on_cores(analyser().with_links, map(Document, sound_prose(data)), None)]
    faint = [faint_doubt(links.odds[~links.cues.titles]) for links in calibrate_marks(cues, folder / "links")]
    slope, bias = np.polyfit(np.quantile(faint, list(_SOUND)), logit(list(_SOUND.values())), 1).round(3).tolist()
    save_formula(Formula(bias, -slope), folder / "general.json")


def calibrate_marks(sound: list[LinkCues], folder: Path) -> list[Links]:
    """Writes a network's settings, and returns the links of each text under them."""
    settings = replace(sound[0].settings, trust=trust_in_faults(sound), trust_at_opening=_TRUST_AT_OPENING)
    for each in sound:
        each.settings = settings
    links = list(map(Links, sound))
    strengths = [each.strengths[~each.cues.titles] for each in links]
    log.info("%.1f%% of the sound sentences are reported", 100 * (np.concatenate(strengths) < WEAK).mean())
    save_settings(asdict(settings), folder)
    return links


def sound_prose(data: Path) -> list[str]:
    """The first paragraphs of dev texts from every source, since the network knows the training texts too well."""
    rng, found = random.Random(0), []
    for path in sorted([*data.glob("prose/*.jsonl"), *data.glob("prose2/*.jsonl")]):
        texts = [row["text"] for row in corpora.json_rows(path) if row["split"] == "dev"]
        for text in rng.sample(texts, min(len(texts), _TEXTS_A_SOURCE * (path.stem not in _MEASURED_ON))):
            paragraphs = text.split("\n\n")
            totals = np.cumsum([len(paragraph.split()) for paragraph in paragraphs])
            count = int(np.searchsorted(totals, rng.randint(*_WORDS))) + 1
            if totals[:count][-1] <= 2 * _WORDS[1]:
                found.append("\n\n".join(paragraphs[:count]))
    return found


def trust_in_faults(cues: list[LinkCues]) -> dict[str, float]:
    """The scale on each fault's odds at which it alone reports its share of the sound sentences."""
    trust = {}
    for fault in FAULTS:
        odds = np.concatenate([(each.chances[fault] / each.chances["follows"].clip(1e-4))[1:] for each in cues])
        limit = np.quantile(odds, 1 - _FALSE_ALARMS[fault] / 1000)
        trust[fault] = float(f"{min(_MOST_TRUST[fault], (1 / WEAK - 1) / max(limit, 1e-9)):.2g}")
    return trust
