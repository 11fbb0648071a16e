"""What is known of each sentence's link to what came before. Scores, weak links and reasons all read this."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cached_property
from itertools import compress
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rheme.analysis.analyser import link_settings
from rheme.analysis.links.inputs import Role
from rheme.analysis.links.reader import sentence_roles
from rheme.document import LINK_KINDS, Document, Mention, Span
from rheme.representations.places import layer, unit_indices
from rheme.text.layout import find_asides
from rheme.text.spelling import plain

Values = NDArray[np.float64]

_NEARBY = 30  # sentences
_MARGIN = 0.75
_QUESTION = re.compile(r"\?[^\w?]{0,3}$")
_ASKING = re.compile(r"(?i)\W*(?:do|does|should|would|can) (?:you|we)\b")
_WORD = re.compile(r"[^\W_]+")
_REPLY = re.compile(
    r"\W*(?:yes|no|yeah|yep|nope|sure|certainly|of course|absolutely|definitely|exactly|right|correct|true|indeed|ok|"
    r"okay|well|maybe|probably|not (?:really|quite|exactly|necessarily|at all)|sorry|unfortunately|thanks|thank you|"
    r"(?:good|great) (?:question|point))\s*[,.!:;—–-]|\W*(?:it|that) depends\b|\W*(?:thanks|thank you) for\b",
    re.IGNORECASE,
)


class Echo(NamedTuple):
    """The share of a sentence's word trigrams that one earlier sentence holds, and which sentence that is."""

    share: float
    source: int


def homes_of(sentences: Iterable[Iterable[str]]) -> dict[str, list[int]]:
    """For each key, the numbers of the sentences that hold it."""
    homes = defaultdict(list)
    for index, keys in enumerate(sentences):
        for key in keys:
            homes[key].append(index)
    return homes


class LinkCues:
    """Of a document with sentences and links. Arrays have an entry for each sentence."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.settings = link_settings(document.link_network)
        self.sentences: list[Span] = layer(document, "sentences")
        self.texts = document.texts(self.sentences)

    @cached_property
    def titles(self) -> NDArray[np.bool_]:
        """The sentences that the network did not judge."""
        return np.array([role is Role.HEADING for role in self.roles])

    @cached_property
    def roles(self) -> list[Role]:
        return sentence_roles(self.document, self.settings)

    @cached_property
    def asides(self) -> NDArray[np.bool_]:
        return np.array(find_asides(self.document))

    @cached_property
    def untitled(self) -> Document:
        """The sentences and nouns of the text, without those of its titles."""
        mentions = layer(self.document, "mentions")
        prose = ~self.titles
        kept = prose[unit_indices(self.sentences, [mention.start for mention in mentions])]
        sentences = list(compress(self.sentences, prose))
        return Document(self.document.text, sentences=sentences, mentions=list(compress(mentions, kept)))

    @cached_property
    def opening(self) -> int:
        """The first sentence that is no title."""
        return int(self.titles.argmin())

    @cached_property
    def answers(self) -> NDArray[np.bool_]:
        """The statements that follow a question and take up three of its words in a row."""
        asks = np.array([bool(_QUESTION.search(text[-5:]) or _ASKING.match(text)) for text in self.texts])
        answers = np.append(False, asks[:-1] & ~asks[1:])
        for index in np.flatnonzero(answers).tolist():
            answers[index] = not set(self.trigrams[index - 1]).isdisjoint(self.trigrams[index])
        return answers

    @cached_property
    def returns_to_opening(self) -> list[int]:
        """In a text of three paragraphs or more, the sentences of the last that the network ties to the first."""
        paragraphs, others = self.document.paragraphs or [], self.document.link_others or []
        body = [span for span in paragraphs if span[1] > self.sentences[self.opening][0]]
        if len(body) < 3:
            return []
        ending = range(bisect_left(self.sentences, (body[-1][0], 0)), len(others))
        return [index for index in ending if others[index] >= 0 and self.sentences[others[index]][1] <= body[0][1]]

    @cached_property
    def chances(self) -> dict[str, Values]:
        """The link network's probability of each kind of link, with what the form of the text excuses made sound.

        Unnumbered items may run in any order, and a heading licenses a jump. A reply leans on a question that we do
        not see, and an answer may take up the words of its question.
        """
        chances = dict(zip(LINK_KINDS, layer(self.document, "links").T.astype(np.float64), strict=True))
        if self.settings.reads_form:
            free = np.array([role is Role.ITEM for role in self.roles])
        else:
            free = self.asides.copy()
            free[self.opening + 1 :] |= self.asides[self.opening : -1]
        reply = np.zeros_like(free)
        reply[self.opening] = bool(_REPLY.match(self.texts[self.opening]))
        excuses = dict.fromkeys(("misplaced", "gap"), free | reply) | dict.fromkeys(("reference", "connective"), reply)
        for kind, excused in (excuses | {"repeat": self.answers}).items():
            if excused.any():
                chances["follows"] += chances[kind] * excused
                chances[kind] *= ~excused
        return chances

    @cached_property
    def words(self) -> list[list[str]]:
        return [_WORD.findall(plain(text).lower()) for text in self.texts]

    @cached_property
    def trigrams(self) -> list[list[tuple[str, ...]]]:
        return [list(zip(words, words[1:], words[2:], strict=False)) for words in self.words]

    @cached_property
    def echoes(self) -> list[Echo]:
        """A title is not echoed, and nor is a question by its answer: both are often restated."""
        latest: dict[tuple[str, ...], int] = {}
        echoes, answers, titles = [], self.answers.tolist(), self.titles.tolist()
        for index, trigrams in enumerate(self.trigrams):
            sources = list(map(latest.__getitem__, filter(latest.__contains__, trigrams)))
            if answers[index]:
                sources = [source for source in sources if source != index - 1]
            source, count = Counter(sources).most_common(1)[0] if sources else (index, 0)
            # One trigram more in the divisor, since short sentences such as `I don't know` recur by chance.
            echoes.append(Echo(count / (len(trigrams) + 1), source))
            if not titles[index]:
                latest.update(dict.fromkeys(trigrams, index))
        return echoes

    @cached_property
    def stutters(self) -> Values:
        """The share of a sentence's trigrams that it has already used itself."""
        return np.array([1 - len(set(trigrams)) / len(trigrams) if trigrams else 0 for trigrams in self.trigrams])

    @cached_property
    def nouns(self) -> list[dict[str, Mention]]:
        """The first mention of each entity in the sentence."""
        mentions = sorted(layer(self.document, "mentions"))
        found: list[dict[str, Mention]] = [{} for _ in self.sentences]
        for mention, home in zip(
            mentions, unit_indices(self.sentences, [m.start for m in mentions]).tolist(), strict=True
        ):
            found[home].setdefault(mention.entity, mention)
        return found

    @cached_property
    def homes(self) -> dict[str, list[int]]:
        """The sentences that mention each entity."""
        return homes_of(self.nouns)

    def better_place(self, index: int) -> int | None:
        """A sentence nearby that shares clearly more, or rarer, nouns with this one than its neighbours do."""
        pull: dict[int, float] = defaultdict(float)
        for entity in self.nouns[index]:
            homes = self.homes[entity]
            low, high = (bisect_left(homes, bound) for bound in (index - _NEARBY, index + _NEARBY))
            for other in homes[low:high]:
                if other != index and not self.asides[other]:
                    pull[other] += 1 / (high - low - 1)  # a noun that is everywhere points nowhere
        best = max(pull, key=lambda other: (pull[other], -abs(other - index)), default=None)
        if best is None or abs(best - index) == 1 or pull[best] < _MARGIN + max(pull[index - 1], pull[index + 1]):
            return None
        return best
