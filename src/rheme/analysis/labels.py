"""The fixed outputs of the parser's networks. Stored networks depend on their order."""

from rheme.document import Nuclearity

# The columns of the encoder's `tags`: logits for each word.
SENTENCE, EDU = 0, 1
NOUN = slice(2, 7)
CONNECTIVE = slice(7, 10)
TAGS = 10
NOUN_TAGS = ("none", "S", "O", "X", "inside")
CONNECTIVE_TAGS = ("none", "start", "inside")

_MONONUCLEAR = """
    adversative-antithesis adversative-concession attribution-negative attribution-positive causal-cause causal-result
    context-background context-circumstance contingency-condition elaboration-additional elaboration-attribute
    evaluation-comment explanation-evidence explanation-justify explanation-motivation mode-manner mode-means
    organization-heading organization-phatic organization-preparation purpose-attribute purpose-goal
    restatement-partial topic-question topic-solutionhood
""".split()  # noqa: SIM905
_MULTINUCLEAR = """
    adversative-contrast joint-disjunction joint-list joint-other joint-sequence restatement-repetition same-unit
""".split()  # noqa: SIM905
RST_LABELS: tuple[tuple[Nuclearity, str], ...] = (
    *(("NS", relation) for relation in _MONONUCLEAR),
    *(("SN", relation) for relation in _MONONUCLEAR),
    *(("NN", relation) for relation in _MULTINUCLEAR),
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
