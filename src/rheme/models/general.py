"""The shipped scorers, `general` and `essay`: the same analysis and weak links, and a formula each."""

import math
from abc import abstractmethod

from rheme.analysis.analyser import analyser
from rheme.document import Document, Score
from rheme.models.formula import Formula, shipped_formula
from rheme.models.scorer import Scorer
from rheme.models.signs import Signs
from rheme.models.weak_links import weak_links


class ShippedScorer(Scorer):
    @property
    def formula(self) -> Formula:
        return shipped_formula(self.name.split(":")[0])

    @staticmethod
    @abstractmethod
    def on_scale(value: float) -> float: ...

    def analyse(self, document: Document, threads: int = 1) -> Document:
        return analyser().analyse(document, self.formula.needs_relations, links=True, threads=threads)

    def judge(self, analysed: Document) -> Score:
        signs = Signs(analysed)
        score = round(self.on_scale(self.formula.value(signs)), 4)
        return Score(analysed.id, score, self.signature, weak_links(signs))


class General(ShippedScorer):
    name = "general:1"
    summary = "How well each sentence follows from those before it, from 0 to 1."
    scale = (0.0, 1.0)

    @staticmethod
    def on_scale(value: float) -> float:
        return 0.5 + 0.5 * math.tanh(value / 2)  # the logistic function, in a form that cannot overflow


class Essay(ShippedScorer):
    name = "essay:1"
    summary = "Cohesion from 1 to 5, as raters of English learners' essays judge it. It should not set a grade alone."
    scale = (1.0, 5.0)

    @staticmethod
    def on_scale(value: float) -> float:
        return min(5.0, max(1.0, value))
