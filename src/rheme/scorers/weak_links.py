"""The strength of each sentence's link to what came before, and the weak ones with their kinds and reasons."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property

import numpy as np

from rheme.analysis.links.inputs import Role
from rheme.document import LINK_KINDS, Document, JudgedSentence, Score, WeakLink
from rheme.scorers.cues import LinkCues, Values

WEAK = 0.4
"""A link below this strength is reported."""

FAULTS = LINK_KINDS[1:]
KINDS = tuple("weak" if fault == "loose" else fault for fault in FAULTS)
"""What users are told of each fault. A loose sentence is fluent, and wanders in a way that has no name."""
_UNMARKED = 0.2  # the most odds of a fault that its place excuses
_TRUST_IN_STEPS = 0.5  # in their order, since half of those that the network learnt from were reordered
_LEANING = [fault not in ("foreign", "garbled", "loose") for fault in FAULTS]


class Links:
    """The links of one text."""

    def __init__(self, cues: LinkCues) -> None:
        self.cues = cues

    @cached_property
    def odds(self) -> Values:
        """[sentences, FAULTS]: each fault's odds against a sound link, scaled by how far it can be trusted."""
        cues, settings = self.cues, self.cues.settings
        odds = np.stack([settings.trust.get(fault, 0) * cues.chances[fault] for fault in FAULTS], axis=1)
        odds /= np.maximum(cues.chances["follows"], 1e-4)[:, None]
        odds[cues.opening, _LEANING] *= settings.trust_at_opening
        loose = cues.opening, FAULTS.index("loose")
        odds[loose] = min(odds[loose], _UNMARKED)  # an opening has not wandered yet, whatever comes after it
        odds[[role is Role.STEP for role in cues.roles], FAULTS.index("misplaced")] *= _TRUST_IN_STEPS
        ending = cues.returns_to_opening, FAULTS.index("repeat")  # an ending should come back to the start
        odds[ending] *= _UNMARKED / (10 + odds[ending])
        # A repeat in the same words is sure, however far back its source lies.
        echo, repeat = np.array([echo.share for echo in cues.echoes]), odds[:, FAULTS.index("repeat")]
        np.maximum(repeat, (echo / (1.01 - echo)) ** 3, out=repeat)
        if settings.trust_in_better_place != 1 and cues.document.mentions is not None:
            for index in np.flatnonzero(cues.chances["misplaced"] > cues.chances["follows"]).tolist():
                if index != cues.opening and cues.better_place(index) is not None:
                    odds[index, FAULTS.index("misplaced")] *= settings.trust_in_better_place
        odds[cues.titles if settings.reads_form else cues.asides] = 0
        return odds

    @cached_property
    def strengths(self) -> Values:
        """From 0 to 1 for each sentence. The first says how well the first sentence opens a text."""
        strengths: Values = 1 / (1 + self.odds.sum(axis=1))
        return strengths

    def judged(self) -> tuple[JudgedSentence, ...]:
        """Every sentence but the headings."""
        shares = (self.odds * self.strengths[:, None]).round(4).tolist()
        rows = zip(self.cues.sentences, self.strengths.round(4).tolist(), shares, self.cues.titles, strict=True)
        return tuple(
            JudgedSentence(*span, strength, dict(zip(KINDS, its, strict=True)))
            for span, strength, its, title in rows
            if not title
        )

    def weak(self, under: float = WEAK) -> tuple[WeakLink, ...]:
        """The weakest first."""
        return self.marked(np.flatnonzero(self.strengths < under).tolist())

    def marked(self, indices: Iterable[int]) -> tuple[WeakLink, ...]:
        if not (weakest := sorted(indices, key=self.strengths.__getitem__)):
            return ()
        from rheme.scorers.reasons import Reasons

        cues, reasons, found = self.cues, Reasons(self.cues), []
        for index in weakest:
            if said := reasons.explain(index, dict(zip(KINDS, self.odds[index].tolist(), strict=True))):
                other = None if said.other is None else cues.sentences[said.other]
                strength = round(float(self.strengths[index]), 4)
                found.append(
                    WeakLink(*cues.sentences[index], cues.texts[index], strength, said.reason, said.kind, other)
                )
        return tuple(found)


def with_weak_links(score: Score, analysed: Document) -> Score:
    links = Links(LinkCues(analysed))
    return replace(score, weak_links=links.weak(), sentences=links.judged())
