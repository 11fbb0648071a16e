"""The evidence of coherence in an analysed text, as a few named numbers."""

import numpy as np

from rheme.document import LINK_KINDS, Document


def evidence(document: Document) -> dict[str, float]:
    """The same names, in the same order, for every document that has all layers and `links`."""
    assert document.links is not None
    return dict(zip(LINK_KINDS, np.mean(document.links, axis=0).tolist(), strict=True))
