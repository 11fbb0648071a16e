from itertools import pairwise, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rheme.analysis.confidence import boundary_doubts
from rheme.analysis.coreference import join_entities
from rheme.analysis.labels import MENTION_REACH, NEIGHBOUR_LABELS, REACH, RST_LABELS, Settings
from rheme.analysis.pieces import Pieces, windows
from rheme.analysis.shallow import best_arguments, inner_relations, sense_priors
from rheme.analysis.tree import HEAT, labelled_nodes, split_text
from rheme.document import BinaryNode

generators = st.integers(0, 10**6).map(np.random.default_rng)


@given(st.integers(1, 12), generators)
def test_splitting_by_depth_equals_plain_recursion(size, rng):
    table = rng.random((size + 1,) * 3)

    def recurse(start, stop):
        if stop - start < 2:
            return []
        cut = max(range(start + 1, stop), key=lambda middle: table[start, middle, stop])
        return [[start, cut, stop], *recurse(start, cut), *recurse(cut, stop)]

    found = split_text(np.zeros(size + 1, dtype=int), lambda cuts: table[tuple(cuts.T)]).cuts
    assert sorted(found.tolist()) == sorted(recurse(0, size))


@given(st.integers(2, 7), generators)
def test_looking_ahead_finds_the_tree_with_the_most_nodes_expected_right(size, rng):
    table = rng.normal(size=(size + 1,) * 3).astype(np.float32)

    def trees(start, stop):
        """Every tree's spans, with its chance."""
        if stop - start < 2:
            yield frozenset(), 1.0
        odds = np.exp(table[start, start + 1 : stop, stop] / HEAT)
        for cut, chance in enumerate(odds / odds.sum(), start + 1):
            for (left, one), (right, other) in product(trees(start, cut), trees(cut, stop)):
                yield left | right | {(start, stop)}, chance * one * other

    def expected(spans):
        return sum(chance * len(spans & other) for other, chance in every)

    every = list(trees(0, size))
    cuts = split_text(np.zeros(size + 1, dtype=int), lambda cuts: table[tuple(cuts.T)], explored=1e-9).cuts
    best = max(expected(spans) for spans, _ in every)
    assert expected({(start, stop) for start, _, stop in cuts.tolist()}) == pytest.approx(best, abs=5e-3)


@given(st.integers(2, 9), generators)
def test_a_spans_risk_is_what_higher_spans_gave_to_the_cuts_inside_it(size, rng):
    table = rng.normal(size=(size + 1,) * 3).astype(np.float32)
    cuts, chances, risks = split_text(np.zeros(size + 1, dtype=int), lambda cuts: table[tuple(cuts.T)])

    def chance(start, middle, stop):
        return np.exp(table[start, middle, stop]) / np.exp(table[start, start + 1 : stop, stop]).sum()

    for (start, middle, stop), own, risk in zip(cuts.tolist(), chances, risks, strict=True):
        higher = [(low, high) for low, _, high in cuts.tolist() if low <= start and stop <= high]
        passed = [chance(low, cut, high) for low, high in higher[:-1] for cut in range(start + 1, stop)]
        assert [own, risk] == pytest.approx([chance(start, middle, stop), sum(passed)], abs=1e-5)


@given(st.lists(st.floats(-20, 20, width=32), max_size=12))
def test_doubts_of_boundaries_equal_a_plain_loop(logits):
    boundary = np.array([np.inf, *logits], dtype=np.float32)
    starts = np.append(np.flatnonzero(boundary > 0), len(boundary))
    doubt = [1 / (1 + np.exp(abs(logit) / 2.5)) for logit in boundary]
    false, missed = boundary_doubts(starts, boundary)
    assert false == pytest.approx([*(doubt[start] for start in starts[:-1]), 0], abs=1e-6)
    inside = [max(doubt[start + 1 : stop], default=0) for start, stop in pairwise(starts)]
    assert missed == pytest.approx([0, *inside, 0], abs=1e-6)


def test_a_mention_joins_the_entity_whose_mentions_together_are_likeliest():
    chances = np.zeros((4, MENTION_REACH + 1), dtype=np.float32)
    chances[:, -4:] = [[0, 0, 0, 1], [0, 0, 0.9, 0.1], [0, 0.2, 0.2, 0.6], [0.25, 0.25, 0.3, 0.2]]
    join_entities(entities := [], chances)
    assert entities == [0, 0, 2, 0]


def test_a_connective_leans_to_its_usual_sense_and_an_unknown_one_to_none():
    known, unknown = sense_priors(["Even\nThough", "whence"], {"even though": {"Comparison.Concession": 4}})
    assert known == pytest.approx([np.log(3), *[0] * 16]) and not unknown.any()


def test_inside_a_sentence_the_satellite_is_arg2_on_either_side():
    logits = np.log([[0.6 if label == "Contingency.Purpose" else 0.02 for label in NEIGHBOUR_LABELS]] * 2)
    nodes = [BinaryNode(0, 1, 0, nuclearity, "purpose-goal") for nuclearity in ("NS", "SN")]
    found = inner_relations([(0, 4), (5, 9)], nodes, logits).relations
    assert [relation.arg2 for relation in found] == [((5, 9),), ((0, 4),)]


def test_a_book_that_wants_to_branch_right_stays_shallow_and_is_cut_at_paragraphs():
    calls = []
    levels = np.where(np.arange(5001) % 10 == 0, 2, 0)
    cuts = split_text(levels, lambda cuts: calls.append(len(cuts)) or -cuts[:, 1]).cuts
    assert sorted(cuts[:, 1]) == list(range(1, 5000))
    assert len(calls) < 320
    assert (levels[cuts[cuts[:, 2] - cuts[:, 0] > 300, 1]] == 2).all()


def test_the_likeliest_class_wins_over_the_likeliest_relation():
    chances = {("NN", "joint-list"): 0.25, ("NN", "joint-other"): 0.35, ("NS", "causal-cause"): 0.4}
    logits = np.log([[chances.get(label, 1e-9) for label in RST_LABELS]])
    assert labelled_nodes(np.array([[0, 1, 2]]), logits)[0][0].relation == "joint-other"


@given(st.integers(1, 5), generators)
def test_arguments_equal_brute_force(size, rng):
    pointers = np.full((1, 2 * REACH + 1, 4), -1e4, dtype=np.float32)
    places = range(REACH - 2, REACH - 2 + size)
    pointers[0, places] = rng.normal(size=(size, 4))
    valid = [(a, b, c, d) for a, b, c, d in product(places, repeat=4) if a <= b < c <= d or c <= d < a <= b]
    found, possible = best_arguments(pointers)
    assert possible[0] == bool(valid)
    if valid:
        assert tuple(found[0]) == max(valid, key=lambda path: pointers[0, path, range(4)].sum())


@given(st.lists(st.integers(1, 30), min_size=1, max_size=40))
def test_the_parsers_windows_answer_for_every_word_once(sizes):
    ids = np.arange(sum(sizes)) + 1000
    firsts = np.cumsum([0, *sizes[:-1]])
    found = windows(Pieces(ids, ids, firsts), Settings(window=20, margin=4))
    assert np.concatenate([window.ids[window.kept] for window in found]).tolist() == ids[firsts].tolist()
    assert max(len(window.ids) for window in found) <= 20 + 2 * 4 + 2
