"""`general`, and what it shares with `fast`: a formula on the links of one network, with no parser."""

from abc import abstractmethod

import numpy as np

from rheme.analysis.analyser import analyser, fingerprints
from rheme.analysis.networks import SHIPPED
from rheme.document import Document, Score
from rheme.scorers.cues import LinkCues
from rheme.scorers.formula import Formula, ceiling, on_subject, shipped_formula
from rheme.scorers.scorer import Band, Scorer
from rheme.scorers.weak_links import KINDS, Links

LOW = 0.5
"""A text under this always has a marked place."""


class ShippedScorer(Scorer):
    network: str
    scale = (0.0, 1.0)
    bands: tuple[Band, ...] = (
        Band("Needs work", 0.0, "In at least one place, a reader may lose track of your ideas."),
        Band("Mostly clear", LOW, "A reader can follow you, but may have to stop and think in places."),
        Band("Clear", 0.8, "A reader can follow you from one sentence to the next."),
    )

    @property
    @abstractmethod
    def formula(self) -> object: ...

    @abstractmethod
    def value(self, links: Links) -> tuple[float, dict[str, float]]:
        """From 0 to 1, with the evidence behind it."""

    def learnt(self) -> tuple[str, ...]:
        return repr(self.formula), *fingerprints(SHIPPED, self.network)

    def analyse(self, document: Document, threads: int = 1) -> Document:
        return analyser().with_links(document, threads, self.network)

    def judge(self, analysed: Document) -> Score:
        cues = LinkCues(analysed)
        links, judged = Links(cues), np.flatnonzero(~cues.titles)
        value, evidence = self.value(links)
        linked = judged[1:]
        if analysed.context and cues.settings.prompt:
            linked, value = judged, value * on_subject(links.odds[cues.opening])
        most = ceiling(len(cues.words[cues.opening]), sum(len(cues.words[index]) for index in linked))
        score = round(value * most, 4)
        weak = links.weak() or links.marked([int(judged[links.strengths[judged].argmin()])] * (score < LOW))
        return Score(analysed.id, score, self.signature, weak, sentences=links.judged(), evidence=evidence)


class General(ShippedScorer):
    name = "general:2"
    summary = "How well each sentence follows from those before it, from 0 to 1."
    network = "links"

    @property
    def formula(self) -> Formula:
        return shipped_formula()

    def value(self, links: Links) -> tuple[float, dict[str, float]]:
        judged = ~links.cues.titles
        odds, strengths = links.odds[judged], links.strengths[judged]
        shares = (odds * strengths[:, None]).mean(axis=0).round(4).tolist()
        value = self.formula.value(odds, sum(map(len, links.cues.words)))
        return value, {f"doubt.{k}": share for k, share in zip(KINDS, shares, strict=True)}
