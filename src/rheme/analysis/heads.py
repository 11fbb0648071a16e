"""The heads that read a text's EDUs. However long the text, each call gets a bounded part of it."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rheme.analysis.labels import EDGE_PARTS, REACH
from rheme.analysis.networks import Floats, Networks
from rheme.analysis.pieces import Indices, equal_shares
from rheme.analysis.tree import Splits, split_text
from rheme.analysis.units import Units

STRETCH = 1024
MARGIN = 64
"""In EDUs: the most that one run of the BiLSTM answers for, and its context on either side."""
_BATCH = 256  # rows for one call of a head. A cut takes far less memory to score than to name.


class Heads:
    """One set of heads or several, whose logits are averaged. `names` are what their files start with.

    `edus` holds [3, sets * width] for each EDU: its first, mean and last word vectors, for one set after another.
    """

    def __init__(self, networks: Networks, names: Sequence[str], units: Units, edus: Sequence[Floats]) -> None:
        self.networks, self.units = networks, units
        width, layout = edus[0].shape[1] // len(names), {"levels": units.levels, "counts": units.counts()}
        self._columns = {name: slice(index * width, (index + 1) * width) for index, name in enumerate(names)}
        self._tables: dict[str, dict[str, NDArray[Any]]] = {}
        for name, columns in self._columns.items():
            states, sums, parts = _in_context(networks, name, [edu[:, columns] for edu in edus], units.levels)
            self._tables[name] = {"states": states, "sums": sums, "parts": parts} | layout

    def split(self, explored: float | None) -> Splits:
        """The cuts of the tree. It is for calling once, since the largest tables are then dropped."""

        def score(cuts: Indices) -> Floats:
            return self._on_cuts("cuts", "parts", cuts, 8 * _BATCH)[0]

        splits = split_text(self.units.levels, score, explored)
        for tables in self._tables.values():
            del tables["parts"]
        return splits

    def labels(self, cuts: Indices) -> list[Floats]:
        """The logits of the RST relation across each cut, and of the PDTB one."""
        return self._on_cuts("relations", "states", cuts, _BATCH)

    def connectives(self, vectors: Floats, homes: Indices) -> list[Floats]:
        """The logits of each connective's sense and of its arguments. `homes` holds the EDU of each."""

        def run(name: str, rows: slice) -> list[Floats]:
            low, high = max(0, homes[rows].min() - REACH), homes[rows].max() + REACH + 2
            tables = {table: self._tables[name][table][low:high] for table in ("states", "counts")}
            own = vectors[rows, self._columns[name]]
            return self.networks.run(f"{name}connectives", connectives=own, homes=homes[rows] - low, **tables)

        return self._averaged(run, len(homes), _BATCH)

    def _on_cuts(self, head: str, table: str, every: Indices, size: int) -> list[Floats]:
        def run(name: str, batch: slice) -> list[Floats]:
            # A head copies the tables that it is given, so it gets only the rows of its cuts and those just before.
            rows: Indices | slice = slice(None)
            cuts = every[batch]
            if len(self.units.levels) > STRETCH:
                rows = np.union1d(cuts, cuts[:, 1:] - 1)
                cuts = np.searchsorted(rows, cuts)
            tables = {own: self._tables[name][own][rows] for own in (table, "sums", "levels", "counts")}
            return self.networks.run(name + head, cuts=cuts, **tables)

        return self._averaged(run, len(every), size)

    def _averaged(self, run: Callable[[str, slice], list[Floats]], count: int, size: int) -> list[Floats]:
        batches = [slice(start, start + size) for start in range(0, count, size)]
        sets = (map(np.concatenate, zip(*(run(name, rows) for rows in batches), strict=True)) for name in self._tables)
        return [np.mean(same, axis=0) for same in zip(*sets, strict=True)]


def _in_context(networks: Networks, name: str, edus: Sequence[Floats], levels: Indices) -> list[Floats]:
    """The tables `states`, `sums` and `parts`, with a row for each boundary, from equal stretches of the text."""
    tables: list[Floats] = []
    for start, stop in equal_shares(len(edus), STRETCH):
        low, high = max(0, start - MARGIN), stop + MARGIN
        stretch = np.array(edus[low:high])
        found = networks.run(f"{name}units", edus=stretch.reshape(len(stretch), -1), levels=levels[low : high + 1])
        tables = tables or [np.zeros((len(levels), table.shape[1]), dtype=np.float32) for table in found]
        for table, own, running in zip(tables, found, (slice(0), slice(None), slice(EDGE_PARTS, None)), strict=True):
            # Running sums go on from where the stretch before left them.
            own[:, running] += table[start, running] - own[start - low, running]
            table[start : stop + 1] = own[start - low : stop + 1 - low]
    return tables
