"""CoNLL-U in: the text, paragraphs, sentences, nouns with their roles, and GUM's EDU starts."""

from itertools import pairwise

import conllu

from rheme.document import Document, Mention, Role, Span

_ROLES: dict[str, Role] = {"nsubj": "S", "obj": "O", "iobj": "O"}
# The later words of a name and the later members of a list play the role of the first.
_INHERITING = ("flat", "conj")


def read_conllu(source: str, id: str | None = None) -> Document:
    """Read one document. Its text is rebuilt from the word forms, with a blank line between paragraphs."""
    text = ""
    tokens: list[Span] = []
    mentions: list[Mention] = []
    paragraph_starts, sentence_starts, edu_starts = [], [], []
    for sentence in conllu.parse(source):
        if not tokens or any(key.split()[0] == "newpar" for key in sentence.metadata):
            paragraph_starts.append(len(tokens))
            text = text.rstrip() + "\n\n" * bool(tokens)
        elif not text.endswith(" "):
            text += " "
        sentence_starts.append(len(tokens))
        words = {word["id"]: word for word in sentence if isinstance(word["id"], int)}
        joined = _joined_words(sentence)
        for number, word in words.items():
            span = (len(text), len(text) + len(word["form"]))
            if "Discourse" in (word["misc"] or {}):
                edu_starts.append(len(tokens))
            if word["upos"] in ("NOUN", "PROPN"):
                lemma = word["form"] if word["lemma"] == "_" else word["lemma"]
                mentions.append(Mention(*span, lemma.lower(), _role(word, words)))
            tokens.append(span)
            text += word["form"] + " " * (number not in joined)

    def spans(starts: list[int]) -> list[Span]:
        return [(tokens[start][0], tokens[stop - 1][1]) for start, stop in pairwise([*starts, len(tokens)])]

    return Document(
        text.rstrip(),
        id,
        paragraphs=spans(paragraph_starts),
        sentences=spans(sentence_starts),
        edus=spans(edu_starts) or None,
        mentions=mentions,
        tokens=tokens,
    )


def _joined_words(sentence: conllu.TokenList) -> set[int]:
    """The ids of the words that no space follows, such as `do` in `don't`."""
    joined: set[int] = set()
    for word in sentence:
        first, mark, last = word["id"] if isinstance(word["id"], tuple) else (word["id"], "-", word["id"])
        if mark == "-":
            joined.update(range(first, last + ((word["misc"] or {}).get("SpaceAfter") == "No")))
    return joined


def _role(word: conllu.Token, words: dict[int, conllu.Token]) -> Role:
    for _ in words:  # bounded, since a faulty file may hold a cycle
        relation = (word["deprel"] or "").split(":")[0]
        if relation not in _INHERITING or word["head"] not in words:
            break
        word = words[word["head"]]
    return _ROLES.get(relation, "X")
