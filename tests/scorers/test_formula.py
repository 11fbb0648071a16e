import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from rheme.scorers.fast import Fast
from rheme.scorers.formula import Formula, ceiling, shipped_formula
from rheme.scorers.weak_links import FAULTS

odds = arrays(float, st.tuples(st.integers(1, 12), st.just(9)), elements=st.floats(1e-4, 3))


def test_a_score_worked_out_by_arithmetic():
    one_repeat = np.zeros((4, 9))
    one_repeat[3, FAULTS.index("repeat")] = 15
    faint, link = 3 * (15 / 16) ** 0.25 / 4, 0.02 + 0.98 / 16
    wanted = (link**0.17 * (link / 0.4) ** 1.5) ** 0.25 / (1 + np.exp(2 * faint - 1))
    assert Formula(1, 2).value(one_repeat) == pytest.approx(wanted)


@given(odds, st.integers(0, 8))
def test_the_score_falls_when_any_fault_grows_likelier(links, fault):
    weaker = links.copy()
    weaker[0, fault] *= 2
    assert Formula(6, 1).value(weaker) < Formula(6, 1).value(links) <= 1
    assert shipped_formula().slope > 0


@given(odds)
def test_length_alone_moves_nothing(links):
    assert shipped_formula().value(np.tile(links, (7, 1))) == pytest.approx(shipped_formula().value(links))


def test_a_text_with_no_link_is_middling_at_best():
    assert [ceiling(1, words) for words in (0, 5, 10, 500)] == pytest.approx([0.6, 0.8, 1, 1])
    assert [ceiling(words, 0) for words in (8, 25, 500)] == pytest.approx([0.6, 0.78, 0.78])


def test_no_doubt_raises_a_fast_score():
    assert max(Fast().formula.weights.values()) < 0
