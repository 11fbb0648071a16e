"""Stretches of edited prose, reordered and damaged on the fly."""

import random
import re
from dataclasses import replace
from itertools import pairwise

from rheme.text.damage import garble, near_repeat, same_connective, swap_reference, wrong_connective
from rheme.training.links.corpus import Corpus
from rheme.training.links.lessons import Lessons
from rheme.training.links.lines import SOUND, Line

_OPPOSED = {
    " because ": " although ", " although ": " because ", " even though ": " because ", ", but ": ", so ",
    ", so ": ", but ", " unless ": " if ", " because of ": " despite ", " despite ": " because of ",
    "Although ": "Because ", "Because ": "Although ",
}  # fmt: skip
_AUXILIARY = re.compile(
    r"\b(?:is|are|was|were|can|could|will|would|should|must|(?:has|have|had)(?= (?:been|\w+ed)\b))\b"
    r"(?!')(?! not| no\b| never)"
)
_NEGATION = re.compile(
    r"\b(?:(is|are|was|were|could|would|should|must|has|have|had)(?: not|n't)|(will) not|(can)(?:not|'t))\b"
    r"|\b(?:do not|don't|never) "
)
_COUNTS = ("two", "three", "four", "five", "six", "seven", "eight", "ten")
_NAME_OR_NUMBER = re.compile(rf"(?<=[a-z,] )[A-Z][a-z]{{2,}}\b|\b\d{{2,}}\b|\b(?:{'|'.join(_COUNTS)})\b")


def corrupted(corpus: Corpus, index: int, opens: bool, lessons: Lessons, rng: random.Random) -> list[Line]:
    """Some sentences of a text. Those offered as its opening mostly are."""
    orders, kinds = lessons.orders, lessons.edits
    text = corpus.texts[index]
    lengths = rng.choices([(2, 5), (5, 10), (10, 18)], [4, 4, 2] if opens else [1, 4, 5])[0]
    count = min(len(text), rng.randint(*lengths))
    start = 0 if opens and rng.random() < 0.78 else rng.randint(0, len(text) - count)
    if opens and start and rng.random() < 0.5:
        start = min(start, rng.randint(1, 4))
    order = rng.choices(list(orders), list(orders.values()))[0]
    places = _reordered(order, range(start, start + count), len(text), corpus.paragraphs[index], rng)
    lines = [Line(text[place], place) for place in places]
    edits = {"edit": rng.randint(1, 1 + count // 4), "extract": rng.randint(0, 1)}.get(order, 0)
    for edit in rng.choices(list(kinds), list(kinds.values()), k=edits):
        if whole := [at for at, line in enumerate(lines) if line.place is not None and line.target is None]:
            getattr(_Editor(lines, whole, corpus, index, rng), edit)()
    return lines


def unrelated(corpus: Corpus, index: int, rng: random.Random) -> list[Line]:
    """Sentences that have nothing to do with each other. Openings stand alone best, so they are drawn most."""
    near, openings = rng.random() < 0.75, rng.choice([0.2, 0.9])
    drawn = {rng.choice(corpus.neighbours[index]) if near else corpus.draw(rng) for _ in range(rng.randint(2, 9))}
    texts = [corpus.texts[number] for number in rng.sample(sorted(drawn), len(drawn))]
    first, *rest = [text[0] if rng.random() < openings else rng.choice(text) for text in texts]
    return [Line(first), *(Line(sentence, None, {"foreign": 1.0}) for sentence in rest)]


def flipped(sentence: str, before: set[str], antonyms: dict[str, list[str]], rng: random.Random) -> str:
    """The sentence with its sense reversed. A word that the text has used `before` is the likeliest to clash."""
    copies, weights = [], []
    for word in re.finditer(r"\b[a-z]+\b", sentence):
        if word[0] in antonyms:
            new = rng.choice(antonyms[word[0]])
            head = re.sub(r"\b([Aa])n? $", r"\1n " if new[0] in "aeiou" else r"\1 ", sentence[: word.start()])
            copies.append(head + new + sentence[word.end() :])
            weights.append(3.0 if word[0] in before else 1.0)
    if found := _NEGATION.search(sentence):
        copies.append(sentence[: found.start()] + "".join(filter(None, found.groups())) + sentence[found.end() :])
        weights.append(4.0)
    elif found := _AUXILIARY.search(sentence):
        copies.append(sentence[: found.end()] + ("not" if found[0] == "can" else " not") + sentence[found.end() :])
        weights.append(1.5)
    return rng.choices(copies, weights)[0] if copies else sentence


def _reordered(order: str, span: range, total: int, paragraphs: list[int], rng: random.Random) -> list[int]:
    count = len(span)
    if order == "shuffle":
        return rng.sample(range(span.start, min(total, span.start + rng.choice([count, count, 3 * count]))), count)
    if order == "scatter":
        return rng.sample(range(total), count)
    if order in ("blocks", "paragraphs"):
        cuts = [*span[:: rng.randint(2, 5)], span.stop] if order == "blocks" else [*paragraphs, total]
        blocks = [range(*ends) for ends in pairwise(cuts)]
        return [place for block in rng.sample(blocks, len(blocks)) for place in block][:count]
    if order == "extract":
        places = [span.start]
        while len(places) < count and (place := places[-1] + rng.choice([1, 1, 1, 2, 3, 4, 6, 9])) < total:
            places.append(place)
        if rng.random() < 0.4:
            places.insert(rng.randrange(len(places)), places.pop())
        return places
    return list(span[::-1] if order == "reverse" else span)


class _Editor:
    """Damages `lines` in place, near one of those that are still `whole`. An edit that does not fit does nothing."""

    def __init__(self, lines: list[Line], whole: list[int], corpus: Corpus, index: int, rng: random.Random) -> None:
        self.lines, self.whole, self.corpus, self.rng = lines, whole, corpus, rng
        self.at = rng.choice(whole)
        self.line = lines[self.at]
        self.later = rng.randint(self.at + 1, min(len(lines), self.at + rng.choice([1, 3, 10])))
        self.text = corpus.texts[index]
        self.other = corpus.texts[rng.choice(corpus.neighbours[index]) if rng.random() < 0.8 else corpus.draw(rng)]
        used = {line.place for line in lines} | {line.origin for line in lines}
        self.unused = [place for place in range(len(self.text)) if place not in used]
        twin_text, twin_place, cosine = corpus.twins[index][self.line.place].tolist()
        self.from_twin = corpus.texts[int(twin_text)][int(twin_place) :]
        self.same = min(1.0, max(0.0, (cosine - 0.8) / 0.15))  # how surely the twin says the same

    def _spoil(self, sentence: str, kind: str, at: int | None = None, other: str | None = None) -> None:
        at = self.at if at is None else at
        if sentence != self.lines[at].sentence:
            self.lines[at] = replace(self.lines[at], sentence=sentence, target={kind: 1.0}, other=other)

    def _say_again(self, sentence: str, **shares: float) -> None:
        self.lines.insert(self.later, Line(sentence, None, shares, other=self.line.sentence))

    def move(self) -> None:
        to = min(len(self.lines) - 1, max(0, self.at + self.rng.choice([-6, -4, -3, -2, -1, -1, 1, 1, 2, 3, 4, 6])))
        if to != self.at:
            self.lines.insert(to, Line(self.lines.pop(self.at).sentence, None, {"misplaced": 1.0}, self.line.place))

    def drop(self) -> None:
        if self.at + 1 < len(self.lines) > 2:
            del self.lines[self.at : min(len(self.lines) - 1, self.at + self.rng.choice([1, 1, 2, 3]))]

    def jump(self) -> None:
        if self.unused:
            places = self.unused[self.rng.randrange(len(self.unused)) :][: len(self.lines) - self.at]
            self.lines[self.at + 1 :] = [Line(self.text[place], place) for place in places]

    def stray(self) -> None:
        if self.unused:
            self.lines.insert(self.at + 1, Line(self.text[self.rng.choice(self.unused)], None, {"misplaced": 1.0}))

    def foreign(self) -> None:
        if self.other is not self.text:
            self.lines.insert(self.at + 1, Line(self.rng.choice(self.other), None, {"foreign": 1.0}))

    def foreign_opening(self) -> None:
        if self.other is not self.text and self.lines[0].place == 0 and len(self.lines) > 2:
            self.lines.insert(0, Line(self.rng.choice(self.other[:3]), None, {"foreign": 1.0}))

    def twin(self) -> None:
        self._say_again(self.from_twin[0], repeat=self.same, foreign=1 - self.same)

    def twin_instead(self) -> None:
        if self.at:
            target = {"follows": self.same, "foreign": 1 - self.same}
            self.lines[self.at] = Line(self.from_twin[0], self.line.place, target)

    def new_text(self) -> None:
        if self.other is not self.text:
            source = self.rng.choice([self.other, self.other[self.rng.randrange(len(self.other)) :], self.from_twin])
            first, *rest = source[: len(self.lines) - self.at]
            self.lines[self.at + 1 :] = [Line(first, None, {"foreign": 1.0}), *(Line(s, None, SOUND) for s in rest)]

    def repeat(self) -> None:
        self._say_again(near_repeat(self.line.sentence, self.rng.choice(self.text), self.rng), repeat=1.0)

    def loop(self) -> None:
        again = [line.sentence for line in self.lines[max(0, self.at - self.rng.randint(0, 2)) : self.at + 1]]
        self.lines[self.at + 1 :] = [Line(s, None, {"repeat": 1.0}, other=s) for s in again * self.rng.randint(1, 4)]

    def flipped_repeat(self) -> None:
        clauses = [part.rstrip(",.") + "." for part in self.line.sentence.split(", ") if part.count(" ") > 3]
        said = self.from_twin[0] if self.same == 1 else self.rng.choice([self.line.sentence, *clauses])
        if (denied := flipped(said, set(), self.corpus.antonyms, self.rng)) != said and denied:
            self._say_again(denied[0].upper() + denied[1:], contradiction=1.0)

    def flip(self) -> None:
        if self.at:
            before = {word for line in self.lines[: self.at] for word in re.findall(r"[a-z]+", line.sentence)}
            self._spoil(flipped(self.line.sentence, before, self.corpus.antonyms, self.rng), "contradiction")

    def second_mention(self) -> None:
        """Another name or number where the text says one for the second time."""
        again = [
            (at, word, earlier.sentence)
            for at in self.whole
            for word in _NAME_OR_NUMBER.findall(self.lines[at].sentence)
            for earlier in self.lines[:at]
            if word in earlier.sentence
        ]
        if not again:
            return
        at, word, other = self.rng.choice(again)
        if word.isdigit():
            new = str(int(word) + self.rng.choice([-7, -3, -2, 2, 3, 5, 10, 20]))
        else:
            names = [name for name in _NAME_OR_NUMBER.findall(" ".join(self.other[:30])) if name.istitle()]
            new = self.rng.choice(_COUNTS if word.islower() else names or [word])
        kind = "reference" if word.istitle() else "contradiction"
        self._spoil(re.sub(rf"\b{word}\b", new, self.lines[at].sentence), kind, at, other)

    def garbled(self) -> None:
        self._spoil(garble(self.line.sentence, self.rng.choice(self.text), self.rng), "garbled")

    def salad(self) -> None:
        """One sentence or all of them as words in no order: their own, or any that the two texts have."""
        words = re.findall(r"\w+", " ".join([*self.text[:30], *self.other[:30]]))
        pool = self.rng.choice([[], words, sorted(set(words))])
        for at in self.rng.choice([[self.at], self.whole]):
            if len(own := re.findall(r"\w+", self.lines[at].sentence)) > 4:
                drawn = self.rng.choices(pool, k=len(own)) if pool else self.rng.sample(own, len(own))
                self._spoil(" ".join(drawn).capitalize() + ".", "garbled", at)

    def cut_short(self) -> None:
        if len(words := self.line.sentence.split()) > 5:
            cut = " ".join(words[: self.rng.randint(2, len(words) - 2)])
            self._spoil(cut if self.rng.random() < 0.8 else cut.rstrip(",;:") + ".", "garbled")
            del self.lines[self.at + 1 :]

    def connective(self) -> None:
        # A sentence that has one teaches the most.
        led = [at for at in self.whole if at and same_connective(s := self.lines[at].sentence, self.rng) != s]
        at = self.rng.choice([*led, *led, self.at])
        sentence = self.lines[at].sentence
        if (inner := [own for own in _OPPOSED if own in sentence]) and self.rng.random() < 0.5:
            own = max(inner, key=len)
            self._spoil(sentence.replace(own, _OPPOSED[own], 1), "connective", at)
        else:
            self._spoil(wrong_connective(sentence, self.rng), "connective", at)

    def reference(self) -> None:
        self._spoil(swap_reference(self.line.sentence, [*self.text[:40], *self.other[:5]], self.rng), "reference")
