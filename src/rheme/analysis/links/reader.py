"""The link network's verdict on each sentence of a text."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from itertools import chain

import numpy as np

from rheme.analysis.links.inputs import LinkSettings, Role, Task, link_tasks
from rheme.analysis.links.recall import Recall
from rheme.analysis.networks import Floats, Networks, softmax
from rheme.analysis.pieces import equal_shares
from rheme.document import LINK_KINDS, Document
from rheme.formats.markup import without_markup
from rheme.running.cores import on_threads
from rheme.text.clauses import standalone
from rheme.text.emoji import blank_emoji
from rheme.text.layout import find_asides, find_paragraphs, find_titles
from rheme.text.sentences import find_sentences
from rheme.text.spelling import typeset

_LEFT_OUT = 40  # a blank of so many characters stands for code or a table
_PROMPT_READ = 20_000, 2_000  # characters at its end: for its markup, and for its sentences
_PROMPT_SENTENCES = 8
_LIKENESS = 20  # the pointer alone prefers a near sentence to a recalled one


def sentence_roles(document: Document, settings: LinkSettings) -> list[Role]:
    """After code or a table that a colon announced, a sentence may lean on what was left out: it counts as an item."""
    if not settings.reads_form:
        return [Role.HEADING if title else Role.PROSE for title in find_titles(document)]
    sentences, items = document.sentences or [], document.items or []
    if not document.asides:
        roles = [Role.PROSE] * len(sentences)
    else:
        roles, starts, opened = [], [item.start for item in items], -1
        for (start, end), title, aside in zip(sentences, find_titles(document), find_asides(document), strict=True):
            number = bisect_right(starts, end - 1) - 1
            if number >= 0 and start < items[number].end:
                roles.append(Role.PROSE if number == opened else Role.STEP if items[number].numbered else Role.ITEM)
                opened = number
            else:
                roles.append(Role.HEADING if title else Role.ITEM if aside else Role.PROSE)
    for index in range(1, len(sentences)):
        end = sentences[index - 1][1]
        if roles[index] is Role.PROSE and sentences[index][0] - end > _LEFT_OUT and document.text[end - 1] == ":":
            roles[index] = Role.ITEM
    return roles


class LinkReader:
    def __init__(self, networks: Networks) -> None:
        self.networks = networks

    @cached_property
    def settings(self) -> LinkSettings:
        return LinkSettings(**self.networks.settings)

    def read(self, document: Document, threads: int = 1) -> Document:
        """A copy with `links`, `link_others` and `link_vector`. A heading or title counts as sound.

        A very long sentence is read in parts, and gets their mean.
        """
        settings, texts = self.settings, document.texts(document.sentences)
        roles = sentence_roles(document, settings)
        parts, part_roles, homes = [], [], []
        for index, (text, role) in enumerate(zip(texts, roles, strict=True)):
            if settings.reads_form or role is not Role.HEADING:
                pieces = self._pieces(text)
                for start, stop in equal_shares(len(pieces), settings.sentence):
                    parts.append(pieces[start:stop])
                    part_roles.append(role)
                    homes.append(index)
        recall = Recall(parts, self._vectors) if settings.recalled else None
        tasks = link_tasks(parts, part_roles, self._prompt(document.context), settings, recall)
        sizes = np.array([len(part) for part in parts], dtype=np.float32)
        chances, others, total = [], [-1] * len(texts), np.zeros(1, dtype=np.float32)
        done = 0
        for its_chances, vectors, pointed in on_threads(self._judge, tasks, threads):
            total = total + sizes[done : done + len(vectors)] @ vectors
            chances.append(its_chances)
            for home, other in zip(homes[done : done + len(vectors)], pointed, strict=True):
                if other >= 0 and homes[other] < home:
                    others[home] = homes[other]
            done += len(vectors)
        links = np.zeros((len(texts), len(LINK_KINDS)), dtype=np.float32)
        np.add.at(links[:, : len(settings.kinds)], homes, np.concatenate(chances))
        links /= np.bincount(homes, minlength=len(texts)).clip(min=1)[:, None]
        links[[role is Role.HEADING for role in roles]] = np.arange(len(LINK_KINDS)) == 0
        return replace(document, links=links, link_others=others, link_vector=total / sizes.sum())

    def _judge(self, task: Task) -> tuple[Floats, Floats, list[int]]:
        """For the sentences that a window answers for: probabilities, vectors, and the sentences that they point at."""
        window, shown, judged, likeness = task
        inputs: dict[str, np.ndarray] = {"marks": window.marks, "pooling": window.pooling()}
        inputs |= {"pieces": window.pieces} if self.settings.own_table else {"vectors": self._vectors(window.pieces)}
        inputs |= {"roles": window.roles} if self.settings.reads_form else {}
        logits, vectors, *pointers = (output[-judged:] for output in self.networks.run("links", **inputs))
        pointed = [-1] * judged
        if pointers:
            numbers = np.array(shown)
            earlier = (numbers >= 0) & (numbers < numbers[-judged:, None])
            best = numbers[np.where(earlier, pointers[0] + _LIKENESS * likeness, -np.inf).argmax(axis=1)]
            pointed = np.where(earlier.any(axis=1), best, -1).tolist()
        return softmax(logits), vectors, pointed

    def _prompt(self, context: str | None) -> list[list[int]]:
        """As many of the context's last sentences as the network reads."""
        if not context or not self.settings.prompt:
            return []
        text = without_markup(Document(context[-_PROMPT_READ[0] :])).text.rstrip()[-_PROMPT_READ[1] :]
        spans = find_sentences(text, find_paragraphs(text)) if text.strip() else []
        found: list[list[int]] = []
        room = self.settings.prompt
        for start, end in spans[::-1][:_PROMPT_SENTENCES]:
            pieces = self._pieces(text[start:end])
            if found and len(pieces) > room:
                break
            found.insert(0, pieces[-room:])
            room -= len(found[0])
        return found

    def _pieces(self, sentence: str) -> list[int]:
        if self.settings.reads_form:
            spelt = standalone(blank_emoji(sentence))
        else:  # a missing full stop is put in, so that it neither hides nor fakes a break
            spelt = typeset(sentence).lower()
            spelt += "." * (not spelt or spelt[-1].isalnum())
        return list(chain.from_iterable(map(self._split, spelt.split(" ")))) or [self.settings.ends[1]]

    def _vectors(self, pieces: Sequence[int] | np.ndarray) -> Floats:
        return self.networks.run("pieces", ids=np.asarray(pieces, dtype=np.int64))[0]

    @cached_property
    def _split(self) -> Callable[[str], list[int]]:
        """A word to its pieces. The tokenizer is slow, and most words recur."""
        tokenizer = self.networks.tokenizer
        return lru_cache(maxsize=1 << 17)(lambda word: tokenizer.encode(word, add_special_tokens=False).ids)
