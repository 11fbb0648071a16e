import random
import re
from dataclasses import replace
from itertools import pairwise

import pytest
import torch
from hypothesis import assume, given
from hypothesis import strategies as st

from rheme.analysis.links.inputs import Role
from rheme.training.links.batches import encoded, packed
from rheme.training.links.corruptions import corrupted, flipped
from rheme.training.links.examples import draw_example, with_edits
from rheme.training.links.lessons import EVERYTHING
from rheme.training.links.lines import SOUND, Line, labelled

MISPLACED, GAP = {"follows": 0.0, "misplaced": 1.0}, {"follows": 0.0, "gap": 1.0}
seeds = st.integers(0, 10**6).map(random.Random)


def targets(lines, opens=True):
    return [line.target for line in labelled(lines, opens)]


def test_a_skip_is_a_gap_unless_what_was_skipped_stands_elsewhere():
    assert targets([Line("", place) for place in (0, 1, 5, 6)]) == [SOUND, SOUND, GAP, SOUND]
    assert targets([Line("", place) for place in (0, 1, 5, 6, 2)]) == [SOUND, SOUND, MISPLACED, SOUND, MISPLACED]


def test_a_first_sentence_is_judged_only_if_it_is_offered_as_an_opening():
    assert targets([Line("", 7)]) == [GAP]
    assert targets([Line("", 7)], opens=False) == [None]


def test_the_sentence_that_resumes_after_a_foreign_one_is_sound():
    lines = [Line("", 0), Line("", None, {"foreign": 1.0}), Line("", 1)]
    assert targets(lines) == [SOUND, {"foreign": 1.0}, SOUND]


@given(seeds)
def test_two_sound_sentences_in_a_row_were_neighbours_in_their_text(link_corpus, rng):
    for before, here in pairwise(labelled(corrupted(link_corpus, 0, True, EVERYTHING, rng), True)):
        if before.target == here.target == SOUND:
            first, second = (re.search(r"told (\w+) .* (\d+)", line.sentence) for line in (before, here))
            assert (second[1], int(second[2])) == (first[1], int(first[2]) + 1)


@given(seeds)
def test_targets_are_shares_and_point_only_backwards(link_corpus, rng):
    example = draw_example(link_corpus, EVERYTHING, rng)
    for at, (line, other) in enumerate(zip(example.lines, example.others(), strict=True)):
        assert line.target is None or sum(line.target.values()) == pytest.approx(1)
        assert other < at
        assert line.role is not Role.ITEM or not (line.target or {}).get("misplaced")


def test_a_planted_edit_labels_its_own_line_and_a_deletion_the_next(link_corpus):
    planted = link_corpus.planted[0]
    inserted, deleted = (with_edits(link_corpus, planted, [edit]) for edit in planted.edits)
    assert inserted[0].role is Role.HEADING
    assert (inserted[2].sentence, inserted[2].target) == ("Ann told Bo nothing.", {"contradiction": 1.0})
    assert inserted[2].other == inserted[1].sentence
    assert [max(line.target, key=line.target.get) for line in deleted] == ["follows", "follows", "gap", "follows"]


@given(seeds)
def test_only_steps_that_were_moved_are_out_of_order(link_corpus, rng):
    numbered = rng.choice(link_corpus.lists)
    only = EVERYTHING._replace(planted=0, sources={"steps": 1})
    lines = draw_example(replace(link_corpus, lists=[numbered]), only, rng).lines
    written = [sentence for sentence, _ in numbered.lines]
    roles = {line.role for line in lines}
    assert Role.PROMPT not in roles  # it would be about some other text
    assume(roles.isdisjoint((Role.RECALLED, Role.ITEM)))
    shown = [line.sentence for line in lines if line.sentence in written]
    assume(len(shown) == len(written))
    assert any((line.target or {}).get("misplaced") for line in lines) == (numbered.ordered and shown != written)


def test_a_flip_denies_or_undoes_a_denial():
    assert flipped("It is late.", set(), {}, random.Random(0)) == "It is not late."
    assert flipped("It isn't late.", set(), {}, random.Random(0)) == "It is late."
    assert flipped("Take a young one.", set(), {"young": ["old"]}, random.Random(0)) == "Take an old one."


@given(seeds)
def test_packing_keeps_each_windows_pooling_and_targets(link_corpus, word_tokenizer, rng):
    examples = [encoded(draw_example(link_corpus, EVERYTHING, rng), word_tokenizer) for _ in range(4)]
    batch, places = packed(examples, 4)
    pooling = batch.pooling().unflatten(1, (-1, 3))
    for number, (example, (row, sentences)) in enumerate(zip(examples, places, strict=True), 1):
        own = pooling[row, sentences].flatten(0, 1)[:, batch.windows[row] == number]
        torch.testing.assert_close(own, torch.from_numpy(example.window.pooling()))
        torch.testing.assert_close(batch.targets[row, sentences], torch.tensor(example.targets))
