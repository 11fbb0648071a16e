"""What the manual promises of `general` and `fast`, with the shipped weights."""

import json

import pytest
import recorded

import rheme

SOUND = [
    "The old mill shut in June after the owners lost their largest customer.",
    "Since then, most of its workers have had to look for jobs in the city.",
    "The bus to the city runs only twice a day, so many of them arrive late.",
    "These workers have now asked the council for an earlier bus.",
    "The council has promised to decide before the winter.",
]
UNRELATED = [
    "Penguins huddle together to keep their eggs warm.",
    "The central bank raised its rates again on Monday.",
    "My uncle never learnt to play the trumpet well.",
    "Basalt cools quickly when it reaches the sea.",
    "The striker was sent off just before the whistle.",
    "Stir in the flour and bake for half an hour.",
]
FORMS = {
    "prose": " ".join(UNRELATED),
    "bullets": "\n".join(f"- {sentence}" for sentence in UNRELATED),
    "bullets with no stops": "\n".join(f"- {sentence[:-1]}" for sentence in UNRELATED),
    "headings": "\n\n".join(f"## Part {number}\n\n{sentence}" for number, sentence in enumerate(UNRELATED, 1)),
    "semicolons": "; ".join(sentence[:-1] for sentence in UNRELATED) + ".",
}


def with_last(sentence):
    return rheme.score(" ".join([*SOUND, sentence]))


def test_scores_are_those_recorded():
    recorded.check()


def test_sound_prose_is_clear_and_unmarked():
    result = rheme.score(" ".join(SOUND))
    assert result.score > 0.8
    assert result.weak_links == ()


@pytest.mark.parametrize("model", ["general", "fast"])
@pytest.mark.parametrize("form", FORMS)
def test_no_form_hides_unrelated_sentences(model, form):
    result = rheme.score(FORMS[form], model)
    assert result.score < 0.5 < rheme.score(" ".join(SOUND), model).score
    assert result.weak_links
    assert len(result.sentences) == len(UNRELATED)


@pytest.mark.parametrize("model", ["general", "fast"])
@pytest.mark.parametrize("text", ["Yes.", "I am sorry, but I cannot help with that request."])
def test_saying_nothing_is_middling(model, text):
    assert 0.4 < rheme.score(text, model).score < 0.65


@pytest.mark.parametrize(
    ("sentence", "kind", "other"),
    [
        ("The mill has never closed and still employs all of them.", "contradiction", SOUND[0]),
        ("There are just two buses to the city each day.", "repeat", SOUND[2]),
        (UNRELATED[0], "foreign", None),
        ("Until it does, the workers will have to wait for the", "garbled", None),
    ],
)
def test_a_fault_is_marked_with_its_kind_and_its_other_sentence(sentence, kind, other):
    result = with_last(sentence)
    link = result.weak_links[0]
    assert (link.text, link.kind) == (sentence, kind)
    assert (link.other and " ".join(SOUND)[slice(*link.other)]) == other
    assert result.score < rheme.score(" ".join(SOUND)).score - 0.15


def test_reversed_steps_are_a_fault_and_reversed_tips_are_not():
    def kinds(lead, items):
        text = "\n".join([lead, *(f"{number}. {item}" for number, item in enumerate(items, 1))])
        return {link.kind for link in rheme.score(text).weak_links}

    steps = [
        "Fork the repository on GitHub.",
        "Clone your fork to your computer.",
        "Create a branch and make your changes.",
        "Commit the changes and push the branch.",
    ]
    tips = ["Cook at home more often.", "Compare energy suppliers once a year.", "Buy second-hand where you can."]
    assert kinds("Here is how to contribute:", steps) == kinds("Some ways to save money:", tips[::-1]) == set()
    assert kinds("Here is how to contribute:", steps[::-1]) == {"misplaced"}


def test_a_fault_is_tied_to_its_source_two_pages_back(essay):
    tale = "\n\n".join([essay, *json.loads(recorded.PATH.read_bytes())["texts"][:4]])
    text = f"{SOUND[2]}\n\n{tale}\n\nThe bus to the city runs every ten minutes, so nobody arrives late."
    link = max(rheme.score(text).weak_links, key=lambda link: link.start)
    assert (link.end, link.other) == (len(text), (0, len(SOUND[2])))


@pytest.mark.parametrize(
    "text", ["Yeast gives off gas. The gas swells the dough.", "The pump failed. The cellar flooded."]
)
def test_faint_doubts_do_not_sink_two_plain_sentences(text):
    result = rheme.score(text)
    assert result.score > 0.5
    assert result.weak_links == ()


def test_an_ending_may_return_to_the_opening(essay):
    assert [link.kind for link in rheme.score(essay).weak_links] == ["foreign"]


def test_a_greeting_a_sign_off_and_citation_marks_are_no_faults():
    body = " ".join(f"{sentence[:-1]} [{number}]." for number, sentence in enumerate(SOUND, 1))
    assert rheme.score(f"Dear Sir or Madam,\n\n{body}\n\nKind regards,\nThe workers").weak_links == ()


def test_an_answer_on_another_subject_than_its_prompt_is_marked():
    text = " ".join(SOUND)
    right, wrong = (rheme.score(text, context=f"What happened to {it}?") for it in ("the mill", "the Apollo rocket"))
    assert right.weak_links == ()
    assert [(link.start, link.kind) for link in wrong.weak_links] == [(0, "foreign")]
    assert wrong.score < 0.3 < 0.8 < right.score
