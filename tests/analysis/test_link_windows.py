from dataclasses import replace

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from rheme.analysis.links.inputs import LinkSettings, Role, link_tasks, link_window
from rheme.analysis.links.reader import sentence_roles
from rheme.analysis.links.recall import Recall
from rheme.document import Document
from rheme.formats.markup import prose_of
from rheme.text.clauses import find_clauses, standalone
from rheme.text.layout import find_paragraphs
from rheme.text.sentences import find_sentences

SETTINGS = LinkSettings(window=320, sentence=128, prompt=128, recalled=48, most_sentences=32, reads_form=True)
TABLE = np.random.default_rng(0).standard_normal((9000, 200)).astype(np.float32)


def recall_of(sentences):
    return Recall(sentences, lambda pieces: TABLE[list(pieces)])


def test_a_window_marks_each_sentence_and_pools_its_first_mean_and_last_piece():
    window = link_window([[7], [8, 9], [5, 5]], [Role.PROMPT, Role.PROSE, Role.ITEM], 1, (1, 2))
    assert window.pieces.tolist() == [1, 7, 8, 9, 5, 5, 2]
    assert window.marks.tolist() == [0, 3, 6, 5, 3, 1, 0]
    assert window.roles.tolist() == [0, 4, 0, 0, 2, 2, 0]
    assert window.pooling()[3:6].tolist() == [[0, 0, 1, 0, 0, 0, 0], [0, 0, 0.5, 0.5, 0, 0, 0], [0, 0, 0, 1, 0, 0, 0]]


@given(st.lists(st.sampled_from([1, 2, 9, 25, 60, 128]), min_size=1, max_size=90), st.integers(0, 128))
def test_every_sentence_is_judged_once_after_its_predecessor_in_a_window_that_fits(sizes, prompt):
    sentences = [[3000 + size] * size for size in sizes]
    lead = [[5] * prompt] * bool(prompt)
    judged = []
    for window, shown, count, _ in link_tasks(
        sentences, [Role.PROSE] * len(sizes), lead, SETTINGS, recall_of(sentences)
    ):
        assert len(window.pieces) <= SETTINGS.window
        assert window.homes.max() + 1 == len(shown) <= SETTINGS.most_sentences
        assert shown == sorted(set(shown))
        assert not judged or shown[-count - 1] == judged[-1]
        judged += shown[-count:]
    assert judged == list(range(len(sizes)))


def test_a_like_sentence_is_recalled_from_any_distance():
    sentences = [list(range(2000 + 10 * n, 2010 + 10 * n)) for n in range(600)]
    sentences[590] = [*sentences[3][:6], 8500, 8501]
    tasks = link_tasks(sentences, [Role.PROSE] * 600, [], SETTINGS, recall_of(sentences))
    window, shown, *_ = next(task for task in tasks if 590 in task.shown[-task.judged :])
    assert shown[0] == 3
    assert set(window.roles[window.homes == 0]) == {Role.RECALLED}


def test_the_subject_at_hand_does_not_crowd_out_a_far_source():
    sentences = [[*range(5000, 5018), 6000 + n, 7000 + n] for n in range(60)]
    sentences[2], sentences[58] = list(range(3000, 3020)), [*range(3000, 3008), *range(8000, 8012)]
    tasks = link_tasks(sentences, [Role.PROSE] * 60, [], SETTINGS, recall_of(sentences))
    assert 2 in next(task for task in tasks if 58 in task.shown[-task.judged :]).shown


def roles_in(text, settings=SETTINGS):
    prose = prose_of(Document(text))
    return [
        role.name
        for role in sentence_roles(
            replace(prose, sentences=find_sentences(prose.text, prose.paragraphs or find_paragraphs(prose.text))),
            settings,
        )
    ]


def test_headings_items_and_steps_are_told_apart():
    text = "# Tea\n\nYou need these.\n\n- Leaves\n- A pot. Warm it.\n\n1. Boil water\n2. Pour it.\n\nDrink it."
    assert roles_in(text) == ["HEADING", "PROSE", "ITEM", "ITEM", "PROSE", "STEP", "STEP", "PROSE"]


def test_long_clauses_are_parted_at_semicolons_and_short_or_bracketed_ones_are_not():
    def clauses(text):
        return [standalone(text[start:end]) for start, end in find_clauses(text, [(0, len(text))])]

    assert clauses("The ferry was late; the wind had risen [2].") == ["The ferry was late.", "The wind had risen."]
    for whole in (
        "Bring these things: tea; milk; and a big spoon.",
        "It is so (as Ann once said; as Bo said too) now.",
    ):
        assert clauses(whole) == [whole]
