"""The formulas of `general` and `essay`, fitted on the shipped networks' analyses."""

import logging
import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, logit
from scipy.stats import spearmanr

from rheme import damage
from rheme.document import Document
from rheme.experiments.cache import Cache, cache_folder
from rheme.formats.markup import prose_of
from rheme.models.evidence import GROUPS, evidence
from rheme.models.formula import Formula, text_vector
from rheme.models.signs import Values
from rheme.parallel import on_cores
from rheme.training import corpora

log = logging.getLogger(__name__)

GENERAL_GROUPS = ("links", "repetition", "topic", "transitions")
_FAULT_GROUPS = ("links", "repetition")  # more of these may never raise a score
_RATED = ("hanna", "summeval_op")
# Dev texts, since the link network knows the training texts too well. Dev news is kept for the published figures.
_PROSE = ("wikipedia", "squality", "fairytales", "chekhov", "speeches")
_SOUND, _SHUFFLED = 0.85, 0.25  # where the medians of edited prose and of its shuffles lie on the scale


@dataclass
class Sample:
    """Analysed texts, with a row of evidence for each."""

    documents: list[Document]
    names: list[str]
    evidence: Values

    @classmethod
    def of(cls, texts: Iterable[str]) -> "Sample":
        analyse = partial(Cache(cache_folder()).analyse, links=True)
        documents = list(on_cores(analyse, (prose_of(Document(text)) for text in texts), None))
        rows = [evidence(document) for document in documents]
        return cls(documents, list(rows[0]), np.array([list(row.values()) for row in rows]))

    def with_vectors(self) -> Values:
        return np.hstack([self.evidence, [text_vector(document) for document in self.documents]])


def spearman_within(scores: Values, labels: Values, groups: Values) -> float:
    """Spearman's correlation inside each group, averaged. A group whose scores are all equal counts as 0."""
    parts = ((scores[groups == group], labels[groups == group]) for group in np.unique(groups))
    return float(np.mean([spearmanr(ours, theirs).statistic if np.ptp(ours) else 0 for ours, theirs in parts]))


def general_formula(data: Path) -> Formula:
    """Fit `general`, and log how each group of evidence changes its agreement with readers."""
    rows = {name: corpora.rated(data, name) for name in (*_RATED, "summeval")}
    rated = {name: Sample.of(row["text"] for row in found) for name, found in rows.items()}
    labels, groups = ({name: np.array([r[key] for r in rows[name]]) for name in rows} for key in ("label", "group"))
    folds = {name: np.unique(groups[name], return_inverse=True)[1] % 5 for name in _RATED}
    prose = _damaged_prose(data)
    names = prose["sound"].names

    def fit(kept: Sequence[str], held_out: int | None = None) -> Values:
        rng = np.random.default_rng(0)
        terms = []
        for name in _RATED:
            one, other = rng.choice(np.flatnonzero(folds[name] != held_out), (2, 20_000))
            better = labels[name][one] > labels[name][other]
            terms.append((rated[name].evidence[one[better]] - rated[name].evidence[other[better]], 1.0))
        terms += [(prose["sound"].evidence - copy.evidence, 0.5) for kind, copy in prose.items() if kind != "sound"]
        return _ranking_weights(terms, names, kept)

    changes = {"as shipped": GENERAL_GROUPS, "every group": tuple(GROUPS)}
    for group in GROUPS:
        toggled = tuple(other for other in GROUPS if (other in GENERAL_GROUPS) != (other == group))
        changes[f"{'without' if group in GENERAL_GROUPS else 'with'} {group}"] = toggled
    for change, kept in changes.items():
        weights, by_fold = fit(kept), np.array([fit(kept, fold) for fold in range(5)])
        figures = [spearman_within(rated["summeval"].evidence @ weights, labels["summeval"], groups["summeval"])]
        figures += [spearmanr((rated[n].evidence * by_fold[folds[n]]).sum(1), labels[n]).statistic for n in _RATED]
        log.info("%s: summeval %.3f, hanna %.3f, summeval_op %.3f", change, *figures)

    weights = fit(GENERAL_GROUPS)
    sound, shuffled = (np.median(prose[kind].evidence @ weights) for kind in ("sound", "shuffle"))
    stretch = (logit(_SOUND) - logit(_SHUFFLED)) / (sound - shuffled)
    return Formula(float(logit(_SOUND) - stretch * sound), _named(names, stretch * weights))


def _damaged_prose(data: Path) -> dict[str, Sample]:
    """The starts of some edited texts as `sound`, and the same under the name of each way of spoiling them."""
    rng = random.Random(0)
    versions = []
    for source in _PROSE:
        texts = [text for text in corpora.prose(data, source, "dev") if len(text) >= 10]
        for text in rng.sample(texts, min(len(texts), 22)):
            start = text[: rng.randint(6, 14)]
            other = rng.choice([other for other in texts if other is not text])
            versions.append({"sound": start} | damage.spoilt_copies(start, other, rng))
    return {kind: Sample.of(" ".join(version[kind]) for version in versions) for kind in versions[0]}


def _ranking_weights(terms: list[tuple[Values, float]], names: list[str], kept: Sequence[str]) -> Values:
    """Logistic regression on differences, better less worse. Each set of them has a weight of its own."""
    columns = [index for index, name in enumerate(names) if name.split(".")[0] in kept]
    differences = np.vstack([rows for rows, _ in terms])[:, columns]
    shares = np.concatenate([np.full(len(rows), weight / len(rows)) for rows, weight in terms])
    # All evidence is on one scale already. Standardising it would give the rare faults weights that swamp a score.
    spread = np.array([0.1 if names[index].split(".")[0] in _FAULT_GROUPS else 0.4 for index in columns])
    scaled = differences / spread

    def loss(weights: Values) -> tuple[float, Values]:
        margins = scaled @ weights
        value = shares @ np.logaddexp(0, -margins) + 0.02 * weights @ weights
        return value, 0.04 * weights - (shares * expit(-margins)) @ scaled

    bounds = [(None, 0 if names[index].split(".")[0] in _FAULT_GROUPS else None) for index in columns]
    weights = np.zeros(len(names))
    weights[columns] = minimize(loss, np.zeros(len(columns)), jac=True, bounds=bounds).x / spread
    return weights


def _named(names: list[str], weights: Values) -> dict[str, float]:
    return {name: round(float(weight), 5) for name, weight in zip(names, weights, strict=False) if weight}


def essay_formula(data: Path) -> Formula:
    """Ridge regression on ELLIPSE's cohesion, with further rows that put a damaged essay below its original."""
    rows = corpora.ellipse(data, "train")
    dev_rows = corpora.ellipse(data, "dev")
    train, dev = (Sample.of(row["full_text"] for row in part) for part in (rows, dev_rows))
    labels, dev_labels = (np.array([float(row["cohesion"]) for row in part]) for part in (rows, dev_rows))
    table, dev_table, rng = train.with_vectors(), dev.with_vectors(), random.Random(0)

    good = np.flatnonzero(labels >= 3)
    drops, targets = [], []
    for spoil, count, drop in ((damage.shuffled_text, 200, 0.6), (damage.written_twice, 40, 0.8)):
        chosen = rng.sample(good.tolist(), count)
        copies = Sample.of(spoil(train.documents[index], rng) for index in chosen)
        drops.append(table[chosen] - copies.with_vectors())
        targets += [drop] * count

    # The few named numbers are shrunk less than the many vector columns, so they carry what they can.
    design = np.vstack([table - table.mean(0), *drops])
    spread = design.std(0) + 1e-6
    spread[: len(train.names)] /= 4
    design /= spread
    values, basis = np.linalg.eigh(design.T @ design)
    pull = basis.T @ (design.T @ np.concatenate([labels - labels.mean(), targets]))
    candidates: list[tuple[float, Values, float]] = []
    for penalty in (1e3, 2e3, 4e3, 8e3, 16e3, 32e3):
        weights = basis @ (pull / (values + penalty)) / spread
        bias = labels.mean() - table.mean(0) @ weights
        scores = dev_table @ weights + bias
        error = float(np.sqrt(np.mean((scores - dev_labels) ** 2)))
        log.info("penalty %d: dev RMSE %.3f, Spearman %.3f", penalty, error, spearmanr(scores, dev_labels).statistic)
        candidates.append((error, weights, bias))
    _, weights, bias = min(candidates, key=lambda candidate: candidate[0])
    vector = [float(f"{weight:.6g}") for weight in weights[len(train.names) :]]
    return Formula(float(bias), _named(train.names, weights), vector)
