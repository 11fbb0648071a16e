"""The link network: an encoder over a window of sentences, with a verdict on each and a pointer to an earlier one."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from rheme.analysis.links.inputs import MARKS, Role
from rheme.document import LINK_KINDS
from rheme.training.bases import Base
from rheme.training.encoder import Encoder
from rheme.training.links.batches import WINDOW, Batch

_POINTER = 64


class Verdicts(NamedTuple):
    logits: Tensor
    """[rows, sentences, LINK_KINDS]"""
    vectors: Tensor
    """[rows, sentences, any]"""
    pointers: Tensor
    """[rows, sentences, sentences]: logits of the sentence that each one would repeat or clash with."""


class Signals(nn.Module):
    """The vector that a piece's mark and role add to its own."""

    def __init__(self, width: int, scale: float) -> None:
        super().__init__()
        self.marks = nn.Parameter(torch.randn(MARKS, width) * scale)
        self.roles = nn.Parameter(torch.randn(len(Role), width) * scale)

    def forward(self, marks: Tensor, roles: Tensor) -> Tensor:
        if not self.training:
            return self.marks[marks] + self.roles[roles]
        # The gradient of a look-up in so few rows is slow on a GPU.
        flags = torch.cat([functional.one_hot(marks, MARKS), functional.one_hot(roles, len(Role))], -1)
        return flags.float() @ torch.cat([self.marks, self.roles])


class Head(nn.Module):
    def __init__(self, width: int, hidden: int) -> None:
        super().__init__()
        self.hidden = nn.Sequential(nn.Linear(width, hidden), nn.GELU())
        self.kinds, self.pointer = nn.Linear(hidden, len(LINK_KINDS)), nn.Linear(hidden, 2 * _POINTER)

    def forward(self, vectors: Tensor) -> Verdicts:
        hidden = self.hidden(vectors)
        queries, keys = self.pointer(hidden).split(_POINTER, -1)
        return Verdicts(self.kinds(hidden).float(), vectors, (queries @ keys.transpose(1, 2)).float() / _POINTER**0.5)


def pooled(states: Tensor, pooling: Tensor) -> Tensor:
    """[rows, sentences, 3 * width]: each sentence's first, mean and last state side by side."""
    return (pooling @ states).reshape(states.shape[0], -1, 3 * states.shape[2])


class LinkNetwork(nn.Module):
    table: Tensor

    def __init__(self, base: Base, dropout: float = 0.0) -> None:
        super().__init__()
        width = base.table.shape[1]
        self.register_buffer("table", base.table, persistent=False)
        self.signals = Signals(width, 0.1 * float(base.table.std()))
        self.encoder = Encoder(width, WINDOW, base.depth, dropout)
        self.encoder.load_state_dict(base.encoder)
        self.head = Head(3 * width, 512)

    def cut(self, depth: int, frozen: int) -> "LinkNetwork":
        """Keeps the lowest `depth` layers. The lowest `frozen` stop learning, which spares most of their time."""
        self.encoder.layers = self.encoder.layers[:depth]
        if frozen:
            self.requires_grad_(False)
            nn.ModuleList([self.head, *self.encoder.layers[frozen:]]).requires_grad_(True)
        return self

    def forward(self, batch: Batch, pooling: Tensor) -> Verdicts:
        vectors = self.table[batch.pieces] + self.signals(batch.marks, batch.roles)
        verdicts: Verdicts = self.head(pooled(self.encoder(vectors, batch.windows), pooling))
        return verdicts
