"""The mixes of examples that a link network learns from. Each number is a weight among those of its table."""

from typing import NamedTuple


class Lessons(NamedTuple):
    planted: float
    """The share of texts with model-written faults. They are few, and soon learnt by heart."""
    sources: dict[str, float]
    """Of the other examples."""
    orders: dict[str, float]
    """How a stretch of prose is reordered."""
    edits: dict[str, float]
    """How it is damaged, where its order is `edit` or `extract`."""
    written_faults: bool = True
    """Without them, the planted texts are damaged like any prose."""
    news: float = 0.0
    """A further share of the prose that is news, whose order shows most plainly in its words."""


EVERYTHING = Lessons(
    0.45,
    {"prose": 83, "continuation": 10, "pair": 4.5, "question": 3, "unrelated": 13, "steps": 4, "alone": 2},
    {"sound": 24, "shuffle": 10, "blocks": 3, "paragraphs": 2, "reverse": 1, "extract": 15, "edit": 45},
    {
        "move": 2.8, "drop": 2.5, "jump": 0.8, "stray": 1.5, "foreign": 1.3, "twin": 2.2, "twin_instead": 1.0,
        "new_text": 0.6, "foreign_opening": 0.4, "repeat": 3.0, "loop": 0.2, "garbled": 2.2, "salad": 0.15,
        "cut_short": 0.6, "connective": 1.5, "reference": 2.0, "flip": 1.8, "flipped_repeat": 1.0,
        "second_mention": 2.0,
    },
)  # fmt: skip
MOSTLY_PROSE = EVERYTHING._replace(planted=0.12)
ORDER = EVERYTHING._replace(
    planted=0.2,
    sources=EVERYTHING.sources | {"continuation": 7, "steps": 1},
    orders={"sound": 16, "shuffle": 14, "blocks": 14, "paragraphs": 1, "reverse": 2, "extract": 22, "edit": 28},
)
BLATANT = Lessons(
    0.1,
    {"prose": 80, "unrelated": 14, "alone": 6},
    {"sound": 28, "scatter": 24, "shuffle": 5, "extract": 10, "edit": 33},
    {
        "stray": 5.0,
        "jump": 1.5,
        "foreign": 3.0,
        "repeat": 3.5,
        "salad": 1.0,
        "garbled": 1.0,
        "cut_short": 0.5,
        "loop": 0.3,
    },
    written_faults=False,
    news=0.4,
)
"""Damage that shows in the words alone, for a network that sees no sense."""
