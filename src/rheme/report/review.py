"""Everything that the report says about one text: the scorer's verdict, and every layer of the analysis."""

from dataclasses import replace
from typing import NamedTuple

from rheme.analysis.analyser import analyser
from rheme.document import Document, Score
from rheme.models.scorer import Scorer
from rheme.models.weak_links import link_strengths, weak_links


class Review(NamedTuple):
    document: Document
    score: Score
    borrowed_links: bool = False
    """The scorer reads no links, so those of the shipped link network are shown beside its score."""


def review(scorer: Scorer, document: Document, threads: int = 1) -> Review:
    """The score is that of `scorer.score`. A text that the scorer refuses is left unanalysed."""
    if refusal := scorer.refusal(document):
        return Review(document, refusal)
    # The scorer goes first: a trained model must judge the layers of its own networks, not those of the shipped ones.
    analysed = scorer.analyse(document, threads)
    score = scorer.judge(analysed)
    if analysed.rst is None or analysed.pdtb is None:
        analysed = analyser().analyse(analysed, threads=threads)
    if analysed.links is not None:
        return Review(analysed, score)
    analysed = analyser().with_links(analysed, threads)
    return Review(analysed, replace(score, weak_links=weak_links(analysed, link_strengths(analysed))), True)
