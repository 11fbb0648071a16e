"""`general`, the default scorer: the mean strength of a text's links."""

import numpy as np

from rheme.analysis.analyser import analyser
from rheme.document import Document, Score
from rheme.models.scorer import Scorer
from rheme.models.signs import Signs
from rheme.models.weak_links import link_strengths, weak_links


class General(Scorer):
    name = "general:1"
    summary = "How well each sentence follows from those before it, from 0 to 1."
    scale = (0.0, 1.0)

    def analyse(self, document: Document, threads: int = 1) -> Document:
        return analyser().analyse(document, relations=False, links=True, threads=threads)

    def judge(self, analysed: Document) -> Score:
        strengths = link_strengths(analysed)
        return Score(analysed.id, round(float(np.mean(strengths)), 4), self.signature, weak_links(Signs(analysed)))
