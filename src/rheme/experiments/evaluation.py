"""Methods, scorers and other tools' scores on the same folds, in one table."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations

import numpy as np

from rheme.errors import UsageError
from rheme.experiments import published
from rheme.experiments.dataset import Dataset, with_shuffles
from rheme.experiments.findings import best, findings, summary
from rheme.experiments.judges import file_judge, scorer_judge
from rheme.experiments.reader import Extracted, Reader
from rheme.experiments.results import Evaluation, Result
from rheme.experiments.stats.figures import Outcome, Prediction, compare, figure_names, outcome
from rheme.experiments.stats.folds import Fold, make_folds
from rheme.experiments.tuning import check_tunable, tune
from rheme.experiments.weightiest import effects, weightiest
from rheme.learning.labels import Numbers
from rheme.learning.methods import CONTROLS, GRAPH_METHODS, ROLE_METHODS, Method, method
from rheme.learning.table import Table
from rheme.learning.trained import Scale
from rheme.representations.backoff import ANY
from rheme.representations.roles import DiscourseRole
from rheme.scorers.scorer import Scorer

_STILL_COUNTED = (
    "A row without a relation still counts its roles in the back-off features that name no relation; "
    "--set backoff=false leaves those out."
)


@dataclass(frozen=True)
class Entrants:
    """What is compared."""

    methods: Sequence[Method] = ()
    scorers: Mapping[str, Scorer] = field(default_factory=dict)
    score_files: Sequence[str] = ()
    id_column: str | None = None
    trials: int = 0
    """Above 0, each method also gets a row with settings that were tuned on training texts alone."""
    ablate: bool = False
    """Whether each role-matrix method also gets a row for each type of relation, without its features."""
    explain: bool = False
    """Whether the best methods name the transitions and motifs that weigh most."""

    def check(self) -> None:
        """Before anything is parsed."""
        for entrant in (method("length"), *self.methods):
            entrant.learner()
            if self.trials and entrant.name not in CONTROLS:
                check_tunable(entrant)
        if self.ablate and not any(entrant.name in ROLE_METHODS[1:] for entrant in self.methods):
            raise UsageError("--ablate needs a method that reads relations, such as rst or pdtb")


def with_controls(methods: Sequence[Method], classifying: bool) -> list[Method]:
    """Text length always. A network also gets its vectors with no graph, and its motifs with no vectors.

    `gnn:rst` gets itself on edges that are rewired at random.
    """
    controls = [method("length"), *[method("majority")] * classifying]
    for network in sorted((own for own in methods if own.name in GRAPH_METHODS), key=lambda own: own.network == "gat"):
        for control in (method("vectors"), method(f"motifs:{network.graph}", None, network.vectors)):
            # A control has the network's settings, except that a GAT's width is that of one head.
            shared = set(control.adjustable) - ({"hidden"} if network.network == "gat" else set())
            controls.append(
                control.changed({name: value for name, value in network.values().items() if name in shared})
            )
    controls += [method("gnn:rewired", own.values()) for own in methods if own.name == "gnn:rst"]
    chosen: dict[str, Method] = {}
    for candidate in (*methods, *controls):
        chosen.setdefault(candidate.name, candidate)
    return list(chosen.values())


def evaluate(dataset: Dataset, entrants: Entrants, reader: Reader) -> Evaluation:
    entrants.check()
    for name in entrants.score_files:  # a fault in one is found before the long work
        file_judge(name, dataset, entrants.id_column)
    dataset = with_shuffles(dataset)
    folds = make_folds(dataset)
    methods = with_controls(entrants.methods, dataset.target.classes is not None)
    return evaluate_features(
        dataset,
        folds,
        replace(entrants, methods=methods, explain=True),
        reader.read(methods, dataset.documents),
        reader,
    )


def evaluate_features(
    dataset: Dataset, folds: list[Fold], entrants: Entrants, extracted: Extracted, reader: Reader
) -> Evaluation:
    """The same for texts that have been read already. No controls are added."""
    target = dataset.target
    outcomes: dict[str, Outcome] = {}
    results, ablated = [], {}
    weights: dict[str, list[Numbers]] = {}
    has_direction = target.classes is None or target.classes.ordered

    def enter(result: Result, predictions: Sequence[Prediction]) -> None:
        found = outcomes[result.name] = outcome(target, folds, predictions)
        results.append(replace(result, figures=found.figures, confusion=found.confusion))

    judges = {name: scorer_judge(scorer, dataset, reader) for name, scorer in entrants.scorers.items()}
    judges |= {name: file_judge(name, dataset, entrants.id_column) for name in entrants.score_files}
    for name, judge in judges.items():
        taken = any(name == entrant.name for entrant in entrants.methods)
        enter(Result(f"./{name}" if taken else name, {}), [judge.prediction(target, fold) for fold in folds])
    for entrant in entrants.methods:
        name, table = entrant.name, extracted.table(entrant)
        paper = {"accuracy": figure} if (figure := published.ACCURACY.get(target.task, {}).get(name)) else {}
        control = name in CONTROLS
        if entrants.explain and has_direction and name in (*ROLE_METHODS, *GRAPH_METHODS):
            weights[name] = []
        predictions = _fitted([entrant] * len(folds), table, folds, reader, weights.get(name))
        enter(Result(name, {}, published=paper, control=control), predictions)
        if entrants.trials and not control:
            # A fixed test set is apart from all training texts, so one study serves every fold.
            rounds = folds[:1] if dataset.fixed.any() else folds
            chosen = [tune(entrant, table[fold.learned], fold.target, entrants.trials, reader) for fold in rounds]
            tuned = [entrant.changed(settings) for settings in chosen] * (len(folds) // len(rounds))
            enter(Result(f"{name} tuned", {}, published=paper, settings=chosen), _fitted(tuned, table, folds, reader))
        for relation, roles in _relations(table) if entrants.ablate and name in ROLE_METHODS else ():
            ablated[f"{name} without {relation}"] = name
            predictions = _fitted([entrant] * len(folds), table.without(roles), folds, reader)
            enter(Result(f"{name} without {relation}", {}), predictions)
    pairs = [*combinations([name for name in outcomes if name not in ablated], 2), *ablated.items()]
    classes = [str(label) for label in target.classes.labels] if target.classes else []
    names = figure_names(target)
    found = Evaluation(
        target.task, summary(dataset, folds), names, results, compare(outcomes, pairs, names[0]), classes
    )
    if classes:
        found = replace(found, macro_f1_comparisons=compare(outcomes, pairs, "macro_f1"))
    for family in (ROLE_METHODS, GRAPH_METHODS):
        if among := {own.name: own for own in entrants.methods if own.name in family and own.name in weights}:
            chosen_one = among[best(found, list(among))]
            mean, at = np.mean(weights[chosen_one.name], axis=0), list(outcomes).index(chosen_one.name)
            shown = weightiest(chosen_one, mean, extracted.table(chosen_one), dataset, reader)
            results[at] = replace(results[at], weightiest=shown)
    backed_off = ablated and any(own.values().get("backoff") for own in entrants.methods)
    return replace(found, notes=[*findings(found, dataset), *[_STILL_COUNTED] * bool(backed_off), *dataset.notes])


def _fitted(
    methods: Sequence[Method], table: Table, folds: Sequence[Fold], reader: Reader, weights: list[Numbers] | None = None
) -> list[Prediction]:
    """`weights` takes the `effects` of each fold's model."""
    predictions = []
    for entrant, fold in reader.progress(zip(methods, folds, strict=True), len(folds), f"folds of {methods[0].name}"):
        fitted = entrant.fit(table[fold.learned], fold.target, reader.threads)
        outputs = np.zeros((len(table), fold.target.outputs))
        outputs[fold.tested] = fitted.predict(table[fold.tested])
        predictions.append(Prediction(Scale.of(fold.target).scores(outputs), outputs.argmax(axis=1)))
        if weights is not None:
            weights.append(effects(fitted, table[fold.learned], fold.target))
    return predictions


def _relations(table: Table) -> list[tuple[str, list[str]]]:
    """Each type of relation with the names of its roles."""
    roles = defaultdict(list)
    for name in table.vocabulary.names:
        if (role := DiscourseRole.named(name)) and not role.relation.startswith(ANY):
            roles[role.relation].append(name)
    return sorted(roles.items())
