"""The fixed outputs of the parser's networks, whose order stored networks depend on, and what differs between them."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from rheme.document import Nuclearity
from rheme.text.relations import MONONUCLEAR, MULTINUCLEAR


class Settings(NamedTuple):
    """A parser's `network.json`. Trained models of format 1 have none, and the defaults are theirs."""

    pieces: str | None = None
    """The folder beside its own that holds the tokenizer and the piece table."""
    special: Sequence[int] = (101, 102, 100)
    """The pieces that open and close a window, and the unknown one."""
    space: str | None = None
    """The mark of a space before a word, if the tokenizer has one."""
    window: int = 224
    margin: int = 16
    """In pieces: the most that a window answers for, and its context on either side."""
    text_rules: int = 1
    """Under 1, emoji are read and nouns are named by `dictionary_lemma`."""
    coreference: bool = False
    inner_relations: bool = False
    """Whether it knows implicit relations inside a sentence."""
    heads: Sequence[str] = ("",)
    """What the files of each set of heads for relations start with. Each set reads word vectors of its own."""
    fused: bool = False
    """Whether its graphs are run as they stand, which starts sooner."""
    explored: float | None = None
    """The least chance of a span that is looked into before a cut is chosen. With `None`, the best cut is taken."""
    usual_senses: Mapping[str, Mapping[str, int]] = {}
    """How often each connective had each sense in training. The network is too sure of the rare ones."""
    calibration: Mapping[str, Sequence[float]] = {}


# The columns of the encoder's `tags`: logits for each word. A parser without coreference has the first ten.
SENTENCE, EDU = 0, 1
NOUN = slice(2, 7)
CONNECTIVE = slice(7, 10)
MENTION = 10
ROLE = slice(11, 14)
TAGS = 14
NOUN_TAGS = ("none", "S", "O", "X", "inside")
CONNECTIVE_TAGS = ("none", "start", "inside")

RST_LABELS: tuple[tuple[Nuclearity, str], ...] = (
    *(("NS", relation) for relation in MONONUCLEAR),
    *(("SN", relation) for relation in MONONUCLEAR),
    *(("NN", relation) for relation in MULTINUCLEAR),
)

SENSES = tuple(
    """
    Comparison.Concession Comparison.Contrast Comparison.Similarity Contingency.Cause Contingency.Condition
    Contingency.Negative-condition Contingency.Purpose Expansion.Conjunction Expansion.Disjunction
    Expansion.Equivalence Expansion.Exception Expansion.Instantiation Expansion.Level-of-detail Expansion.Manner
    Expansion.Substitution Temporal.Asynchronous Temporal.Synchronous
    """.split()  # noqa: SIM905
)
NEIGHBOUR_LABELS = (*SENSES, "EntRel", "none")

EDGE_PARTS = 384
"""The columns of the table `parts` from here on are running sums."""

REACH = 12
"""How many EDUs from its connective an argument may start or end."""

MENTION_REACH = 256
"""How many mentions back an antecedent may lie."""
