"""Training examples for the link network: a window's sentences, each with its role and target."""

import random
from dataclasses import replace
from typing import NamedTuple

from rheme.analysis.links.inputs import Role
from rheme.analysis.links.recall import MOST_RECALLED
from rheme.text.damage import misspelt, same_connective
from rheme.training.links.corpus import Corpus, Edit, NumberedList, Planted
from rheme.training.links.corruptions import corrupted, unrelated
from rheme.training.links.forms import as_letter, as_list, courtesy, with_headings, with_prompt
from rheme.training.links.lessons import Lessons
from rheme.training.links.lines import SOUND, Line, excused, labelled, overlap, stretch

_NLI = {
    "contradiction": {"contradiction": 1.0},
    "entailment": {"repeat": 0.7, "follows": 0.3},
    "neutral": {"foreign": 0.4, "follows": 0.6},
}
_SMALL_WORDS = frozenset(["the", "a", "an", "to", "is", "are", "of", "that"])


class Example(NamedTuple):
    lines: list[Line]
    opens: bool
    """Whether the first sentence, after any prompt or heading, starts the text."""

    def others(self) -> list[int]:
        """For each line, the earlier one that it repeats or clashes with, or -1."""
        sentences = [line.sentence for line in self.lines]
        return [
            sentences.index(line.other) if line.other in sentences[:at] else -1 for at, line in enumerate(self.lines)
        ]


def draw_example(corpus: Corpus, lessons: Lessons, rng: random.Random) -> Example:
    sources = lessons.sources
    source = "planted" if rng.random() < lessons.planted else rng.choices(list(sources), list(sources.values()))[0]
    index, opens = corpus.draw(rng, lessons.news), rng.random() < 0.6
    if source == "planted":
        chosen, opens = rng.choice(corpus.planted), True
        index = chosen.text
        if (not lessons.written_faults or rng.random() < 0.15) and not any(chosen.roles):
            lines = corrupted(corpus, index, opens, lessons, rng)
        else:
            lines = with_edits(corpus, chosen, _some_edits(chosen, corpus.texts[index], rng))
    elif source == "continuation" and corpus.continuations:
        index, lines, opens = _with_continuation(corpus, rng)
    elif source == "pair" and corpus.pairs:
        return Example(_recalling(_with_pair(corpus, rng), [], rng, 0.4), False)
    elif source == "question" and corpus.questions:
        index, place = rng.choice(corpus.questions)
        answer = stretch(corpus.texts[index], place + 1, place + rng.randint(2, 7))
        return Example(with_prompt([replace(line, target=SOUND) for line in answer], corpus, index, rng), True)
    elif source == "steps" and corpus.lists:
        lines, opens = _reordered_items(rng.choice(corpus.lists), rng), True
    elif source == "alone":  # or a text of one sentence would always be one that was cut short
        text = corpus.texts[index]
        return Example([Line(rng.choice([text[0], text[0], min(text, key=len), courtesy(rng)]), 0, SOUND)], True)
    elif source == "unrelated":
        # Or the plain style of the planted texts would pass for a sign that all is well.
        lines = unrelated(corpus, rng.choice(corpus.planted).text if rng.random() < 0.6 else index, rng)
    else:
        lines = corrupted(corpus, index, opens, lessons, rng)
    return _in_some_form(labelled(lines, opens), opens, corpus, index, source, rng)


def with_edits(corpus: Corpus, planted: Planted, edits: list[Edit]) -> list[Line]:
    text, chosen = corpus.texts[planted.text], {edit.place: edit for edit in edits}
    lines: list[Line] = []
    after_gap = False
    for place, (sentence, role) in enumerate(zip(text, planted.roles, strict=True)):
        edit = chosen.get(place)
        if not edit or edit.how == "insert":
            lines.append(Line(sentence, place, {"gap": 0.9, "follows": 0.1} if after_gap else SOUND, role=role))
        if edit and edit.how != "delete":
            # The data does not name the other sentence, but a clear likeness mostly does.
            nearest = max((line.sentence for line in lines), key=lambda s: overlap(s, edit.sentence), default="")
            other = (
                nearest if edit.kind in ("repeat", "contradiction") and overlap(nearest, edit.sentence) > 0.2 else None
            )
            target = SOUND if edit.kind == "ok" else {edit.kind: 1.0}
            lines.append(Line(edit.sentence, place, target, other=other, role=edit.role))
        after_gap = bool(edit and edit.how == "delete")
    return lines


def retyped(sentences: list[str], rng: random.Random) -> list[str]:
    """Changes that do no harm to coherence, and that the network must learn to pass over."""
    sentences = [same_connective(sentence, rng) if rng.random() < 0.3 else sentence for sentence in sentences]
    if rng.random() < 0.08:
        sentences = [_as_a_learner_types(sentence, rng) or sentence for sentence in sentences]
    if rng.random() < 0.6:  # an unclosed quotation would give a move away
        sentences = [s.replace('"', "") or s if s.count('"') % 2 else s for s in sentences]
    if rng.random() < 0.1:  # so a missing stop alone is no sign of a text that breaks off
        first = rng.choice([0, len(sentences) - 1, len(sentences) - 1])
        sentences[first:] = [sentence.rstrip(".") or sentence for sentence in sentences[first:]]
    return [sentence.capitalize() for sentence in sentences] if rng.random() < 0.18 else sentences


def _as_a_learner_types(sentence: str, rng: random.Random) -> str:
    words = [word for word in sentence.split() if word not in _SMALL_WORDS or rng.random() > 0.12]
    words = [word.rstrip(",") if rng.random() < 0.3 else word for word in words]
    return " ".join(misspelt(word, rng) if rng.random() < 0.05 else word for word in words)


def _some_edits(planted: Planted, text: list[str], rng: random.Random) -> list[Edit]:
    """Each edit was written to stand alone, so those of one example keep apart."""
    chosen: list[Edit] = []
    wanted = rng.choice([0, 1, 1, 2, 2, 3, 3, 4])
    for edit in rng.sample(planted.edits, len(planted.edits)):
        if len(chosen) < wanted and all(abs(edit.place - other.place) > 1 for other in chosen):
            # A rewording beside the line that it was to replace is a repeat, and a repeat may come later.
            if edit[1:3] == ("replace", "ok") and overlap(edit.sentence, text[edit.place]) > 0.3 > rng.random():
                edit = edit._replace(how="insert", kind="repeat")
            if edit.how == "insert" and edit.kind in ("repeat", "contradiction") and rng.random() < 0.25:
                later = edit._replace(place=rng.randrange(edit.place, len(text)))
                edit = later if all(abs(later.place - other.place) > 1 for other in chosen) else edit
            chosen.append(edit)
    return chosen


def _with_continuation(corpus: Corpus, rng: random.Random) -> tuple[int, list[Line], bool]:
    index, place, passage = rng.choice(corpus.continuations)
    text, start = corpus.texts[index], max(0, place - rng.randint(1, 4))
    written = [Line(sentence, place, {"loose": 1.0}) for sentence in passage[: rng.choice([1, 20, 20])]]
    if len(written) > 2 and rng.random() < 0.3:
        return index, written, False
    after = stretch(text, place + 1, place + rng.randint(1, 4)) if len(written) == 1 else []
    return index, [*stretch(text, start, place), *written, *after], start == 0


def _reordered_items(numbered: NumberedList, rng: random.Random) -> list[Line]:
    """Its items as written, reversed, shuffled, or with two swapped. A quarter of the lists lose their numbers."""
    items = [place for place, (_, role) in enumerate(numbered.lines) if role is Role.STEP]
    one, other = rng.sample(items, 2)
    swapped = [{one: other, other: one}.get(place, place) for place in items]
    order = rng.choices([items, items[::-1], rng.sample(items, len(items)), swapped], [5, 2, 2, 1])[0]
    moved = dict(zip(items, order, strict=True))
    shown = Role.STEP if rng.random() < 0.75 else Role.PROSE if numbered.ordered else Role.ITEM
    lines = []
    for at in range(len(numbered.lines)):
        sentence, role = numbered.lines[place := moved.get(at, at)]
        target = None if numbered.ordered and at in moved else SOUND
        lines.append(Line(sentence, place if numbered.ordered else at, target, role=shown if at in moved else role))
    return lines


def _with_pair(corpus: Corpus, rng: random.Random) -> list[Line]:
    """A premise in the place of the sentence most like it, and its hypothesis a little later. Only that is judged."""
    index, place, premise, hypothesis, label = rng.choice(corpus.pairs)
    text = corpus.texts[index]
    before = text[max(0, place - rng.randint(0, 3)) : place]
    between = text[place + 1 : place + 1 + rng.choice([0, 0, 1, 2, 3, 5])]
    after = text[place + 1 + len(between) :][: rng.randint(0, 1)]
    other = max(premise, key=lambda sentence: overlap(sentence, hypothesis)) if label != "neutral" else None
    judged = Line(hypothesis, None, _NLI[label], other=other)
    return [*map(Line, [*before, *premise, *between]), judged, *map(Line, after)]


def _recalling(lines: list[Line], earlier: list[str], rng: random.Random, rate: float) -> list[Line]:
    """At this `rate`, the lines as a later window has them: after a few far sentences that are like them.

    Those come from the `earlier` text, or from the first of the lines, of which the rest are then left out.
    """
    if rng.random() >= rate:
        return lines
    cut = rng.randrange(len(lines) - 1) if len(lines) > 2 and (not earlier or rng.random() < 0.6) else 0
    far, near = list(dict.fromkeys([*earlier[-25:], *(line.sentence for line in lines[:cut])])), lines[cut:]
    needed = {line.other for line in near}
    ranked = sorted(far, key=lambda s: 2 * (s in needed) + max(overlap(s, line.sentence) for line in near[:9]))
    kept = set(ranked[-rng.randint(1, MOST_RECALLED) :])
    shown = kept | {line.sentence for line in near}
    found = [Line(sentence, role=Role.RECALLED) for sentence in far if sentence in kept]
    for at, line in enumerate(near):
        # A fault that may lean on what was left out has no sure label.
        unsure = cut and line.other not in shown and not {"repeat", "contradiction"}.isdisjoint(line.target or ())
        found.append(replace(line, target=None) if unsure or not at else line)
    return found


def _in_some_form(
    lines: list[Line], opens: bool, corpus: Corpus, index: int, source: str, rng: random.Random
) -> Example:
    text, chance = corpus.texts[index], rng.random() / (4 if source == "unrelated" else 1)
    if opens and source not in ("unrelated", "steps") and rng.random() < 0.22:
        lines = with_prompt(lines, corpus, index, rng)
    elif chance < 0.1 and not any(line.role for line in lines):
        lines = as_list(lines, rng) if chance < 0.06 else with_headings(lines, rng)
    if source != "unrelated" and lines[0].role is not Role.PROMPT:
        earlier = text[: min((line.place for line in lines if line.place is not None), default=0)]
        rate = 0.25 if source == "planted" else 0.1 if opens else 0.5
        recalling = _recalling(lines, [] if opens else earlier, rng, rate)
        lines, opens = recalling, opens and recalling is lines
        if rng.random() < 0.04 and "garbled" not in (lines[-1].target or ()):
            lines = as_letter(lines, opens, corpus.texts[corpus.draw(rng)], rng)
    free = [replace(x, target=excused(x.target, "misplaced")) if x.role is Role.ITEM else x for x in lines]
    return Example(free, opens)
