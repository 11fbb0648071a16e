"""The strength of each sentence's link to what came before, and the weak ones with their reasons."""

import numpy as np
from numpy.typing import NDArray

from rheme.document import Document, WeakLink

WEAK = 0.2
"""A link below this strength is reported."""


def link_strengths(document: Document) -> NDArray[np.float64]:
    """From 0 to 1 for each sentence. The first says how well the first sentence opens a text."""
    assert document.links is not None
    return document.links[:, 0].astype(np.float64)


def weak_links(document: Document, strengths: NDArray[np.float64]) -> tuple[WeakLink, ...]:
    """The weakest first."""
    assert document.sentences is not None
    found = []
    for index in np.argsort(strengths, kind="stable"):
        if strengths[index] < WEAK and index > 0:
            start, end = document.sentences[index]
            reason = "The link to what came before is weak."
            found.append(WeakLink(start, end, document.text[start:end], round(float(strengths[index]), 4), reason))
    return tuple(found)
