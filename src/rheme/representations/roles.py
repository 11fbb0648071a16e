"""The entity grid and the three discourse role matrices of Feng, Lin and Hirst (2014), sections 4.1 to 4.4."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest
from typing import NamedTuple

import numpy as np

from rheme.analysis.pieces import Indices
from rheme.document import BinaryNode, Document, Mention, RstTree, coarse
from rheme.representations.places import layer, unit_indices

NILS = {"-", "nil"}
_Role = tuple[str, bool]
"""A role's name, and whether its relation reaches across sentences."""


class DiscourseRole(NamedTuple):
    """One side of a relation. Its name, such as `Contrast.N`, is what matrices show and trained models store."""

    relation: str
    side: str

    @property
    def name(self) -> str:
        return f"{self.relation}.{self.side}"

    @classmethod
    def named(cls, name: str) -> "DiscourseRole | None":
        relation, stop, side = name.rpartition(".")
        return cls(relation, side) if stop else None


@dataclass(frozen=True, eq=False, repr=False)
class RoleMatrix:
    """A row for each sentence and a column for each entity. A cell holds the entity's roles in that sentence."""

    kind: str
    """`entity`, `pdtb`, `shallow-rst` or `rst`."""
    sentences: int
    entities: tuple[str, ...]
    """In the order of their first mentions."""
    mentions: tuple[int, ...]
    """How often each entity is mentioned."""
    roles: tuple[str, ...]
    entries: Indices
    """[roles in cells, 4]: the entity, the sentence, the role, and 1 if its relation reaches across sentences."""

    @property
    def nil(self) -> str:
        """How an empty cell is written."""
        return "-" if self.kind == "entity" else "nil"

    def cells(self) -> dict[tuple[int, str], list[str]]:
        """The roles under (sentence from 0, entity). Empty cells are left out."""
        found = defaultdict(set)
        for entity, sentence, role, _ in self.entries.tolist():
            found[sentence, self.entities[entity]].add(self.roles[role])
        return {place: sorted(roles) for place, roles in found.items()}

    def only(self, entities: Sequence[str]) -> "RoleMatrix":
        """A fragment with these columns."""
        kept = [self.entities.index(entity) for entity in entities]
        columns = np.full(len(self.entities), -1)
        columns[kept] = np.arange(len(kept))
        entries = np.column_stack([columns[self.entries[:, 0]], self.entries[:, 1:]])
        mentions = tuple(self.mentions[index] for index in kept)
        return replace(self, entities=tuple(entities), mentions=mentions, entries=entries[entries[:, 0] >= 0])

    def during(self, sentences: range) -> "RoleMatrix":
        """A fragment with these rows."""
        entries = self.entries[(self.entries[:, 1] >= sentences.start) & (self.entries[:, 1] < sentences.stop)]
        return replace(self, sentences=len(sentences), entries=entries - np.array([0, sentences.start, 0, 0]))

    def __repr__(self) -> str:
        cells = self.cells()
        lines = [("", *self.entities)]
        for sentence in range(self.sentences):
            row = (cells.get((sentence, entity), [self.nil]) for entity in self.entities)
            lines += zip_longest([f"S{sentence + 1}"], *row, fillvalue="")
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        return "\n".join("  ".join(map(str.ljust, line, widths)).rstrip() for line in lines)


def entity_grid(document: Document) -> RoleMatrix:
    """Each noun's grammatical role. Where an entity has several in one sentence, S wins over O, and O over X."""
    mentions = _mentions(document)
    best: dict[tuple[str, int], int] = {}
    for index, sentence in enumerate(_sentences_of(document, mentions)):
        cell = mentions[index].entity, sentence
        if cell not in best or "SOX".index(mentions[index].role) < "SOX".index(mentions[best[cell]].role):
            best[cell] = index
    return _matrix("entity", document, mentions, ((index, (mentions[index].role, False)) for index in best.values()))


def pdtb_matrix(document: Document) -> RoleMatrix:
    """A Level-2 sense with `Arg1` or `Arg2`, for each entity in that argument. `EntRel` counts as a sense."""
    mentions = _mentions(document)
    starts = [mention.start for mention in mentions]
    relations = [found for found in layer(document, "pdtb") if found.type != "NoRel" and found.arg1 and found.arg2]
    extents = [(min(r.arg1 + r.arg2)[0], max(r.arg1 + r.arg2)[1] - 1) for r in relations]
    ends = unit_indices(layer(document, "sentences"), [end for extent in extents for end in extent]).reshape(-1, 2)
    played = (
        (index, (DiscourseRole(relation.level2.split(".")[-1] or relation.type, side).name, first != last))
        for relation, (first, last) in zip(relations, ends.tolist(), strict=True)
        for side, spans in (("Arg1", relation.arg1), ("Arg2", relation.arg2))
        for start, end in spans
        for index in range(bisect_left(starts, start), bisect_left(starts, end))
    )
    return _matrix("pdtb", document, mentions, played)


def rst_matrix(document: Document, classes: Callable[[str], str] = coarse) -> RoleMatrix:
    """A relation's class with `N` or `S`, for each entity in the main EDUs of that side."""
    return tree_matrix("rst", document, lambda node: classes(node.relation).capitalize())


def shallow_rst_matrix(document: Document, classes: Callable[[str], str] = coarse) -> RoleMatrix:
    """`rst_matrix` with only the relations inside a sentence or between two adjacent ones."""
    return tree_matrix("shallow-rst", document, lambda node: classes(node.relation).capitalize())


def main_edus(tree: RstTree, first: int, last: int) -> list[int]:
    """The EDUs that nucleus branches lead to from the relation over EDUs `first` to `last`, on both of its sides."""
    nodes = tree.binary()
    if not any((node.first, node.last) == (first, last) for node in nodes):
        raise ValueError(f"no relation joins EDUs {first} to {last}")
    played = _edu_roles(nodes, lambda node: ("", False) if (node.first, node.last) == (first, last) else None)
    return sorted(edu for edu, roles in played.items() if roles)


def tree_matrix(kind: str, document: Document, name: Callable[[BinaryNode], str]) -> RoleMatrix:
    """The matrix `rst` or `shallow-rst`, with `name` in place of each node's relation."""
    mentions, edus, sentences = _mentions(document), layer(document, "edus"), layer(document, "sentences")
    most_sentences = 2 if kind == "shallow-rst" else len(sentences)
    opens = unit_indices(sentences, [start for start, _ in edus]).tolist()
    closes = unit_indices(sentences, [end - 1 for _, end in edus]).tolist()

    def relation(node: BinaryNode) -> _Role | None:
        size = closes[node.last] - opens[node.first] + 1
        return (name(node), size > 1) if size <= most_sentences else None

    roles = _edu_roles(layer(document, "rst").binary(), relation)
    homes = unit_indices(edus, [mention.start for mention in mentions]).tolist()
    return _matrix(kind, document, mentions, ((i, role) for i, edu in enumerate(homes) for role in roles.get(edu, ())))


def _edu_roles(nodes: list[BinaryNode], relation: Callable[[BinaryNode], _Role | None]) -> dict[int, set[_Role]]:
    """Each side takes a role from its own relation, and a nucleus also inherits the roles of the whole."""
    waiting: dict[tuple[int, int], set[_Role]] = {}
    for node in nodes:
        inherited = waiting.pop((node.first, node.last), set())
        own = relation(node)
        for span, mark in zip(((node.first, node.split), (node.split + 1, node.last)), node.nuclearity, strict=True):
            roles = {(DiscourseRole(own[0], mark).name, own[1])} if own else set()
            waiting[span] = roles | inherited if mark == "N" else roles
    return {edu: roles for (edu, _), roles in waiting.items()}


def _mentions(document: Document) -> list[Mention]:
    return sorted(layer(document, "mentions"))


def _sentences_of(document: Document, mentions: list[Mention]) -> list[int]:
    found: list[int] = unit_indices(layer(document, "sentences"), [mention.start for mention in mentions]).tolist()
    return found


def _matrix(kind: str, document: Document, mentions: list[Mention], played: Iterable[tuple[int, _Role]]) -> RoleMatrix:
    """`played` pairs the index of a mention with one of its roles."""
    counts = Counter(mention.entity for mention in mentions)
    columns = {entity: index for index, entity in enumerate(counts)}
    sentences = _sentences_of(document, mentions)
    found = {(columns[mentions[index].entity], sentences[index], name, across) for index, (name, across) in played}
    roles = {name: index for index, name in enumerate(sorted({name for _, _, name, _ in found}))}
    entries = sorted((entity, sentence, roles[name], across) for entity, sentence, name, across in found)
    size = len(layer(document, "sentences"))
    table = np.array(entries, dtype=np.int64).reshape(-1, 4)
    return RoleMatrix(kind, size, tuple(counts), tuple(counts.values()), tuple(roles), table)
