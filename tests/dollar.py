"""The dollar example of Feng, Lin and Hirst (2014), Figures 1 and 2, and random documents, built without a parser."""

import itertools
import re

from hypothesis import strategies as st

from rheme import BinaryNode, Document, Mention, PdtbRelation, RstTree

# A mention is [words/role] or [words/role/entity].
_SENTENCES = [
    [
        "The [dollar/S] finished lower [yesterday/X],",
        "after tracking another rollercoaster [session/O] on [Wall Street/X].",
    ],
    [
        "[Concern/S/concern] about the volatile U.S. stock [market/X] had faded in recent [sessions/X],",
        "and [traders/S] appeared content to let the [dollar/S] languish in a narrow [range/X] until [tomorrow/X],",
        "when the preliminary [report/S] on third-quarter U.S. [gross national product/X/GNP] is released.",
    ],
    [
        "But seesaw [gyrations/S] in the [Dow Jones Industrial Average/X/DJIA] [yesterday/X] put [Wall Street/O] "
        "back in the [spotlight/X]",
        "and inspired market [participants/O] to bid the U.S. [unit/S/dollar] lower.",
    ],
]


def dollar():
    text, sentences, edus, mentions = "", [], [], []
    for sentence in _SENTENCES:
        first = len(text)
        for edu in sentence:
            start = len(text)
            for index, part in enumerate(re.split(r"\[(.*?)\]", edu)):
                words, *marks = part.split("/")
                if index % 2:
                    mentions.append(Mention(len(text), len(text) + len(words), (marks[1:] or [words])[0], marks[0]))
                text += words
            edus.append((start, len(text)))
            text += " "
        sentences.append((first, len(text) - 1))
    tree = RstTree.from_binary(
        [
            BinaryNode(0, 6, 1, "SN", "Background"),
            BinaryNode(0, 1, 0, "NS", "Temporal"),
            BinaryNode(2, 6, 4, "SN", "Contrast"),
            BinaryNode(2, 4, 2, "NN", "List"),
            BinaryNode(3, 4, 3, "NS", "Condition"),
            BinaryNode(5, 6, 5, "SN", "Cause"),
        ]
    )
    (conjunction, _), (contrast, end) = edus[3], sentences[2]
    pdtb = [
        PdtbRelation("EntRel", "EntRel", (), (sentences[0],), (sentences[1],)),
        PdtbRelation(
            "Explicit",
            "Expansion.Conjunction",
            ((conjunction, conjunction + 3),),
            (edus[2],),
            ((conjunction + 4, edus[4][1]),),
        ),
        PdtbRelation(
            "Explicit", "Comparison.Contrast", ((contrast, contrast + 3),), (sentences[1],), ((contrast + 4, end),)
        ),
    ]
    return Document(text.strip(), "dollar", None, sentences, edus, mentions, tree, pdtb)


@st.composite
def documents(draw, most_edus=12):
    """Each EDU is three words of one letter. The tree pays no heed to sentences, as a treebank's may not."""
    size = draw(st.integers(1, most_edus))
    edus = [(6 * index, 6 * index + 5) for index in range(size)]
    firsts = [0, *(index for index in range(1, size) if draw(st.booleans())), size]
    sentences = [(edus[a][0], edus[b - 1][1]) for a, b in itertools.pairwise(firsts)]
    words = [draw(st.sampled_from("abcdefg...")) for _ in range(3 * size)]
    roles = st.sampled_from("SOX")
    mentions = [Mention(2 * at, 2 * at + 1, word, draw(roles)) for at, word in enumerate(words) if word != "."]
    nodes, spans = [], [(0, size - 1)]
    for first, last in spans:
        if first < last:
            split = draw(st.integers(first, last - 1))
            relation = draw(st.sampled_from(["joint-list", "causal-cause", "causal-result"]))
            nodes.append(BinaryNode(first, last, split, draw(st.sampled_from(["NS", "SN", "NN"])), relation))
            spans += [(first, split), (split + 1, last)]
    arguments = st.lists(st.sampled_from(edus), min_size=1, max_size=2, unique=True).map(lambda s: tuple(sorted(s)))
    senses = st.sampled_from(["EntRel", "Contingency.Cause.Reason", "Comparison.Contrast"])
    pdtb = draw(st.lists(st.builds(PdtbRelation, st.just("Implicit"), senses, st.just(()), arguments, arguments)))
    return Document(" ".join(words), None, None, sentences, edus, mentions, RstTree.from_binary(nodes), pdtb)
