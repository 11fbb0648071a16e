"""One counter of role transitions for the entity grid and all three role matrices."""

import numpy as np

from rheme.analysis.pieces import Indices
from rheme.representations.features import WIDTH, Features
from rheme.representations.roles import RoleMatrix

SALIENT = 2
"""An entity with this many mentions is salient."""


def transitions(matrix: RoleMatrix, *, split: bool = True) -> Features:
    """The relative frequency of each transition, called by its set and its roles.

    A role matrix has four sets (roles within or across sentences, of salient entities or others) and transitions of
    length 2 and 3, of which the all-nil ones are left out. The entity grid has two sets and lengths 1 to 3, and keeps
    its all-absent ones. A count is divided by the number of transitions of its length in its set, nil included.
    Without `split` there is one set.
    """
    grid = matrix.kind == "entity"
    scopes = [" within", " across"] if split and not grid else [""]
    ranks = [" other", " salient"] if split else [""]
    sets = [matrix.kind + scope + rank for rank in ranks for scope in scopes]
    names = (*sets, matrix.nil, *matrix.roles)
    nil, base = len(sets) + 1, len(names) + 1

    # An entity has a column in each scope. Spare rows between columns keep a transition from running into the next.
    salient = (np.array(matrix.mentions, dtype=np.int64) >= SALIENT) & split
    set_of = (salient[:, None] * len(scopes) + np.arange(len(scopes))).ravel()
    entity, sentence, role, across = matrix.entries.T
    height = matrix.sentences + WIDTH
    cell = (entity * len(scopes) + across * (len(scopes) - 1)) * height + sentence
    cells, roles = np.divmod(_distinct(cell * base + role + nil + 1), base)

    codes, shares = [np.empty(0, np.int64)], [np.empty(0)]
    for length in range(1 if grid else 2, min(3, matrix.sentences) + 1):
        starts = _distinct(cells[:, None] - np.arange(length))
        starts = starts[starts % height <= matrix.sentences - length]
        start_sets = set_of[starts // height]
        found, counts = np.unique(_spelt(starts, start_sets + 1, length, cells, roles, nil, base), return_counts=True)
        # Runs of empty cells are most of a matrix, so they are counted and never listed.
        empty = np.bincount(set_of, minlength=len(sets)) * (matrix.sentences - length + 1)
        empty -= np.bincount(start_sets, minlength=len(sets))
        totals = empty + np.bincount(found // base**length - 1, counts, minlength=len(sets))
        if grid:
            have = np.flatnonzero(empty)
            found = np.append(found, (have + 1) * base**length + nil * sum(base**step for step in range(length)))
            counts = np.append(counts, empty[have])
        shares.append(counts / totals[found // base**length - 1])
        codes.append(found * base ** (WIDTH - 1 - length))
    rows = np.concatenate(codes)[:, None] // base ** np.arange(WIDTH)[::-1] % base
    return Features(names, rows.astype(np.uint16), np.concatenate(shares).astype(np.float32))


def _spelt(
    starts: Indices, codes: Indices, length: int, cells: Indices, roles: Indices, nil: int, base: int
) -> Indices:
    """Every way to take one role from each of `length` cells from each start, as digits appended to its code."""
    choices = np.append(roles, nil)
    owners = np.arange(len(starts))
    for step in range(length):
        low, high = np.searchsorted(cells, starts + step), np.searchsorted(cells, starts + step, side="right")
        firsts, sizes = np.where(high > low, low, len(roles))[owners], np.maximum(high - low, 1)[owners]
        picks = np.repeat(firsts - np.cumsum(sizes) + sizes, sizes) + np.arange(sizes.sum())
        codes, owners = np.repeat(codes, sizes) * base + choices[picks], np.repeat(owners, sizes)
    return codes


def _distinct(numbers: Indices) -> Indices:
    """As `np.unique`, whose hashing is several times slower than a sort."""
    ordered = np.sort(numbers, axis=None)
    return ordered[np.diff(ordered, prepend=ordered[:1] - 1) > 0]
