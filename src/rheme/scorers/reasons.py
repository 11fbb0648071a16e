"""Why a link is weak, in one plain sentence.

The link network names the kind of fault. A reason quotes only what the words of the text bear out.
"""

import re
from collections import Counter
from collections.abc import Mapping
from functools import cached_property
from typing import NamedTuple

from rheme.scorers.advice import quoted
from rheme.scorers.cues import LinkCues, homes_of
from rheme.text.connectives import INNER, SENSES
from rheme.text.stops import ends_sentence
from rheme.text.words import content_words, stem

UNKNOWN = "The link to what came before is weak."

_LEADS = {sense.promise: "|".join(sense.telling) for sense in SENSES}
_PERSONS = ({"he", "him", "his"}, {"she", "her", "hers"}, {"they", "them", "their"})
_PRONOUN = re.compile(r"(?i)\b(?:he|him|his|she|her|they|them|their)\b")
_POINTER = re.compile(r"(?i)\b(this|these|those|that|such|the|both)\s+(?:(?:other|same|second|third|latter)\s+)?(\w+)")
_BARE_POINTER = re.compile(r"(?i)\W*(it|this|that|these|those)\b")
_RECENT = 2  # how many sentences back a reader looks for what a pronoun means
_NEARBY = 30  # and how far away a better place is sought
_VERBATIM = 0.6  # of a sentence's trigrams
_QUOTED = 16  # words


class Said(NamedTuple):
    kind: str
    reason: str
    other: int | None = None
    """The earlier sentence that it clashes with or repeats."""


class Reasons:
    def __init__(self, cues: LinkCues) -> None:
        self.cues = cues

    def explain(self, index: int, odds: Mapping[str, float]) -> Said | None:
        """From the odds of each kind. A network of format 1 is believed at an opening only where words agree."""
        kind = max(odds, key=odds.__getitem__)
        share, source = self.cues.echoes[index]
        if kind != "contradiction" and (
            share >= _VERBATIM or (share and self.cues.words[index] == self.cues.words[source])
        ):
            kind = "repeat"
        if index == self.cues.opening:
            if not self.cues.settings.reads_form and not (self._stutter(index) or self._dangling(index)):
                return None
            if kind not in ("garbled", "weak"):
                return self._opening(index, kind)
        if kind in ("contradiction", "repeat"):
            return self._against_another(index, kind)
        if stutter := self._stutter(index):
            return Said("garbled", stutter)
        explain = {
            "foreign": self._new_topic,
            "connective": self._connective,
            "reference": self._reference,
            "misplaced": self._out_of_order,
            "garbled": self._garbled,
            "gap": lambda _: "A step seems to be missing before this: it leans on something that has not been said.",
            "weak": lambda _: UNKNOWN,
        }
        return Said(kind, explain[kind](index))

    def _opening(self, index: int, kind: str) -> Said:
        if kind == "foreign":
            what = "what was asked" if self.cues.document.context else "the rest of the text"
            return Said(kind, f"This opening has little to do with {what}.")
        if dangling := self._dangling(index):
            return Said("reference", dangling)
        if self.cues.document.context:
            return Said("gap", "This does not follow from what was said before the answer.")
        return Said("gap", "The text seems to start in the middle: this leans on something that has not been said.")

    def _against_another(self, index: int, kind: str) -> Said:
        share, source = self.cues.echoes[index]
        pointed = (self.cues.document.link_others or {index: -1})[index]
        other = source if share >= 0.3 and kind == "repeat" else pointed if pointed >= 0 else self._most_like(index)
        words = self.cues.texts[other].split()
        quote = quoted([" ".join(words[:_QUOTED]) + " ..." * (len(words) > _QUOTED)])
        again = "repeats" if share >= _VERBATIM else "says much the same as"
        verb = "seems to clash with" if kind == "contradiction" else again
        return Said(kind, f"This {verb} sentence {other + 1}: {quote}", other)

    def _most_like(self, index: int) -> int:
        earlier = range(index - 1, max(-1, index - _NEARBY), -1)
        return max(earlier, key=lambda other: len(self._stems[index].keys() & self._stems[other].keys()))

    def _stutter(self, index: int) -> str | None:
        trigrams = self.cues.trigrams[index]
        if len(set(trigrams)) >= 0.85 * len(trigrams):
            return None
        trigram, count = Counter(trigrams).most_common(1)[0]
        found = re.search(r"\W+".join(trigram), self.cues.texts[index], re.IGNORECASE)
        times = "twice" if count == 2 else f"{count} times"
        return found and f"This sentence goes round in circles: it says {quoted([found[0]])} {times}."

    def _garbled(self, index: int) -> str:
        if index == len(self.cues.texts) - 1 and not ends_sentence(self.cues.texts[index]):
            return "The text breaks off in the middle of a sentence."
        return self._stutter(index) or "It is hard to make sense of this sentence as it is written."

    def _connective(self, index: int) -> str:
        text = self.cues.texts[index]
        for start, choices in ((r"\W*", _LEADS), (r".*?\b", INNER)):
            for promise, connectives in choices.items():
                if found := re.match(rf"(?is){start}({connectives})\b(?! (?:far|many|much|that|to)\b)", text[:600]):
                    return f"{quoted([found[1]])} promises {promise}, but that is hard to see here."
        return "The words that link this to what came before do not fit what it says."

    def _reference(self, index: int) -> str:
        if reason := self._dangling(index):
            return reason
        if pronoun := _PRONOUN.search(self.cues.texts[index]) or _BARE_POINTER.match(self.cues.texts[index]):
            return f"It is not clear who or what is meant here. Check {quoted([pronoun[pronoun.lastindex or 0]])}."
        return "This speaks of someone or something as known, and the text has not introduced them."

    def _dangling(self, index: int) -> str | None:
        """A pronoun of a person that has not been about lately, or a phrase that points back at nothing."""
        text, first = self.cues.texts[index], index == self.cues.opening
        lately = {word for words in self.cues.words[max(0, index - _RECENT) : index] for word in words}
        for pronoun in _PRONOUN.finditer(text):
            forms = next(forms for forms in _PERSONS if pronoun[0].lower() in forms)
            if lately.isdisjoint(forms) and not (first and content_words(text[: pronoun.start()])):
                where = ", since the text starts here" if first else ""
                return f"It is not clear who or what {quoted([pronoun[0]])} refers to{where}."
        for pointer in _POINTER.finditer(text):
            if first and (pointer.start() > 1 or pointer[1].lower() in ("the", "this")):
                break
            if (named := content_words(pointer[2])) and self._homes[stem(named[0])][:1] == [index]:
                return f"It is not clear what {quoted([pointer[0]])} refers to, since nothing before it says so."
        return None

    def _new_topic(self, index: int) -> str:
        new = [word for key, word in self._stems[index].items() if self._homes[key][0] == index]
        if len(new) < max(2, len(self._stems[index]) / 2):
            return "This leaves the line of the text, and does not say how it bears on it."
        # With no parser at hand, capitals, plurals and length are the best signs of a noun.
        nouns = sorted(new, key=lambda w: (w.endswith(("ed", "ly")), not (w.istitle() or w.endswith("s")), -len(w)))[:3]
        topic = quoted([word for word in new if word in nouns])
        return f"This turns to a new topic, {topic}, with no bridge from the sentence before."

    def _out_of_order(self, index: int) -> str:
        """It names a better place if one sentence shares clearly more words with this one than its neighbours do."""
        own, near = self._stems[index], range(max(0, index - _NEARBY), min(len(self._stems), index + _NEARBY))
        shared = {other: [w for key, w in own.items() if key in self._stems[other]] for other in near if other != index}
        best = max(shared, key=lambda other: len(shared[other]))
        if len(shared[best]) < 2 + max(len(shared.get(index + step, ())) for step in (-1, 1)):
            return "This seems to be out of order here."
        return f"This may fit better beside sentence {best + 1}, which also has {quoted(shared[best][:2])}."

    @cached_property
    def _stems(self) -> list[dict[str, str]]:
        """Each sentence's content words, under their stems."""
        return [{stem(word): word for word in content_words(text)} for text in self.cues.texts]

    @cached_property
    def _homes(self) -> dict[str, list[int]]:
        return homes_of(self._stems)
