"""What is known of each sentence's link to what came before. Scores, weak links and reasons all read this."""

import re
from collections import Counter
from functools import cached_property
from itertools import compress
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rheme.analysis.layout import find_asides, find_titles
from rheme.analysis.spelling import plain
from rheme.document import LINK_KINDS, Document, Mention, Span
from rheme.representations.places import holders, layer

Values = NDArray[np.float64]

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


class Signs:
    """Of a document with sentences, mentions and links. Arrays have an entry for each sentence."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.sentences: list[Span] = layer(document, "sentences")
        self.texts = document.texts(self.sentences)

    @cached_property
    def titles(self) -> NDArray[np.bool_]:
        return np.array(find_titles(self.document))

    @cached_property
    def asides(self) -> NDArray[np.bool_]:
        return np.array(find_asides(self.document))

    @cached_property
    def untitled(self) -> Document:
        """The sentences and nouns of the text, without those of its titles."""
        mentions = layer(self.document, "mentions")
        prose = ~self.titles
        kept = prose[holders(self.sentences, [mention.start for mention in mentions])]
        sentences = list(compress(self.sentences, prose))
        return Document(self.document.text, sentences=sentences, mentions=list(compress(mentions, kept)))

    @cached_property
    def opening(self) -> int:
        """The first sentence that is no title."""
        return int(self.titles.argmin())

    @cached_property
    def chances(self) -> dict[str, Values]:
        """The link network's probability of each kind of link, with what the form of the text excuses made sound.

        A list may run in any order, and a heading licenses a jump. A reply leans on a question that we do not see.
        """
        chances = dict(zip(LINK_KINDS, layer(self.document, "links").T.astype(np.float64), strict=True))
        free = self.asides.copy()
        free[self.opening + 1 :] |= self.asides[self.opening : -1]
        reply = np.zeros_like(free)
        reply[self.opening] = bool(_REPLY.match(self.texts[self.opening]))
        for kind, excused in (("misplaced", free | reply), ("reference", reply), ("connective", reply)):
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
        """A title is not echoed: a first sentence often restates it."""
        latest: dict[tuple[str, ...], int] = {}
        echoes = []
        for index, trigrams in enumerate(self.trigrams):
            sources = Counter(latest[trigram] for trigram in trigrams if trigram in latest)
            source, count = sources.most_common(1)[0] if sources else (index, 0)
            # One trigram more in the divisor, since short sentences such as `I don't know` recur by chance.
            echoes.append(Echo(count / (len(trigrams) + 1), source))
            if not self.titles[index]:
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
        for mention, home in zip(mentions, holders(self.sentences, [m.start for m in mentions]).tolist(), strict=True):
            found[home].setdefault(mention.entity, mention)
        return found
