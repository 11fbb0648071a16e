"""The two link networks' files: a graph that reads one window, and the settings that its reader needs."""

import copy
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path

import torch
from torch import Tensor, nn

from rheme.analysis.links.inputs import LinkSettings, LinkWindow
from rheme.document import LINK_KINDS
from rheme.training.export import SHARED, PieceTable, export_graph, save_settings
from rheme.training.exported_encoder import ExportedEncoder
from rheme.training.links.batches import ENDS, LONGEST_SENTENCE, MOST_SENTENCES, WINDOW
from rheme.training.links.fast_network import FastNetwork
from rheme.training.links.network import LinkNetwork, pooled

READING = LinkSettings(
    kinds=LINK_KINDS,
    ends=ENDS,
    window=WINDOW,
    sentence=LONGEST_SENTENCE,
    context=56,
    prompt=LONGEST_SENTENCE,
    recalled=48,
    most_sentences=MOST_SENTENCES,
    reads_form=True,
    trust=dict.fromkeys(LINK_KINDS[1:], 1.0),
    trust_in_better_place=1.0,
    pieces=SHARED,
    own_table=False,
    fused=True,
)
"""The trust in each fault is fitted afterwards, with the scorer's formula."""

_OUTPUTS = ["logits", "sentences", "pointers"]


class _LinkGraph(nn.Module):
    def __init__(self, network: LinkNetwork) -> None:
        super().__init__()
        self.signals, self.head = network.signals, network.head
        self.encoder: nn.Module = network.encoder

    def forward(self, vectors: Tensor, marks: Tensor, roles: Tensor, pooling: Tensor) -> tuple[Tensor, ...]:
        states = self.encoder((vectors + self.signals(marks, roles))[None])
        logits, sentences, pointers = self.head(pooled(states, pooling[None]))
        return logits[0], sentences[0].chunk(3, 1)[1], pointers[0]


class _FastGraph(nn.Module):
    def __init__(self, network: FastNetwork) -> None:
        super().__init__()
        self.network = network
        self.network.table = PieceTable(network.table.weight)

    def forward(self, pieces: Tensor, marks: Tensor, roles: Tensor, pooling: Tensor) -> tuple[Tensor, ...]:
        return tuple(part[0] for part in self.network(pieces[None], marks[None], roles[None], pooling[None]))


def export_links(network: LinkNetwork, samples: Sequence[LinkWindow], folder: Path, int8: bool) -> None:
    """`samples` show the sizes of its activations."""
    network = copy.deepcopy(network).cpu().eval()
    graph = _LinkGraph(network).eval()
    inputs = [{"vectors": network.table[window.pieces]} | _signals(window) for window in samples]
    graph.encoder = ExportedEncoder(network.encoder, lambda: [graph(**each) for each in inputs], int8).eval()
    save_settings(asdict(READING), folder)
    export_graph(graph, inputs[0], _OUTPUTS, folder / "links.onnx", int8, in_float="^/head/")


def export_fast(network: FastNetwork, sample: LinkWindow, folder: Path) -> None:
    """In float, since its products are too small for int8 to save much."""
    inputs = {"pieces": torch.from_numpy(sample.pieces)} | _signals(sample)
    save_settings(asdict(replace(READING, recalled=0, own_table=True)), folder)
    export_graph(_FastGraph(copy.deepcopy(network).cpu()).eval(), inputs, _OUTPUTS, folder / "links.onnx", int8=False)


def _signals(window: LinkWindow) -> dict[str, Tensor]:
    arrays = {"marks": window.marks, "roles": window.roles, "pooling": window.pooling()}
    return {name: torch.from_numpy(array) for name, array in arrays.items()}
