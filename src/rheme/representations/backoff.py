"""Coarser views of a role matrix. A few hundred texts show most full transitions once, and coarse ones often."""

from bisect import bisect_left
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from rheme.document import BinaryNode, Document
from rheme.representations.roles import DiscourseRole, RoleMatrix, tree_matrix

ANY = "*"
"""Stands for what a view leaves out."""
_CONFIDENCES = (0.2, 0.45)  # between unsure, doubtful and sure
_SIZES = (2, 7, 22)  # in EDUs


def backed_off(matrix: RoleMatrix) -> list[RoleMatrix]:
    """The matrix with each role's side alone (nuclearity or argument), its relation alone, and neither; and with
    all entities in one column, which leaves the roles of each sentence. The entity grid has no such views.
    """
    if matrix.kind == "entity":
        return []
    column = matrix.entries * np.array([0, 1, 1, 1])
    return [
        _renamed(matrix, "side", lambda role: role._replace(relation=ANY)),
        _renamed(matrix, "relation", lambda role: role._replace(side=ANY)),
        _renamed(matrix, "presence", lambda role: DiscourseRole(ANY, ANY)),
        replace(matrix, kind=f"{matrix.kind} sentence", entities=(ANY,), mentions=(2,), entries=column),
    ]


def tree_views(kind: str, document: Document) -> list[RoleMatrix]:
    """For `rst` and `shallow-rst`, the matrix with each node's confidence in place of its relation, and with its
    nuclearity and size. A parser builds a tree for any order of sentences, but is less sure of a poor one's.

    A node that the input gave counts as sure.
    """

    def confidence(node: BinaryNode) -> str:
        return ANY + ("unsure", "doubtful", "sure")[bisect_left(_CONFIDENCES, document.confidence.get(node, 1))]

    def size(node: BinaryNode) -> str:
        edus = node.last - node.first + 1
        return f"{ANY}{node.nuclearity}-" + ("pair", "short", "long", "vast")[bisect_left(_SIZES, edus)]

    views = {"confidence": confidence, "size": size} if kind in ("rst", "shallow-rst") else {}
    return [replace(tree_matrix(kind, document, name), kind=f"{kind} {view}") for view, name in views.items()]


def _renamed(matrix: RoleMatrix, view: str, rename: Callable[[DiscourseRole], DiscourseRole]) -> RoleMatrix:
    names = [rename(role).name for name in matrix.roles if (role := DiscourseRole.named(name))]
    roles = sorted(set(names))
    entries = matrix.entries.copy()
    entries[:, 2] = np.array([roles.index(name) for name in names], dtype=np.int64)[entries[:, 2]]
    return replace(matrix, kind=f"{matrix.kind} {view}", roles=tuple(roles), entries=entries)
