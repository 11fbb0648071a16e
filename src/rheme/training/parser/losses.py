"""A batch through every head of the parser, and how far the result is from its targets."""

import torch
from torch import Tensor
from torch.nn import functional

from rheme.analysis import labels
from rheme.training.loop import reduced_precision
from rheme.training.parser.batches import Arrays
from rheme.training.parser.network import ParserNetwork, RelationHeads, rows_of

Tensors = dict[str, Tensor]


def on_device(arrays: Arrays, device: torch.device) -> Tensors:
    tensors = {name: torch.from_numpy(array) for name, array in arrays.items()}
    if device.type == "cuda":
        return {name: tensor.pin_memory().to(device, non_blocking=True) for name, tensor in tensors.items()}
    return tensors


class RelationReading:
    """One set of heads on the word vectors of a batch."""

    def __init__(self, heads: RelationHeads, words: Tensor) -> None:
        self.heads, self.words = heads, words.float()
        # Along the last axis, where a GPU sums in parallel. Centred, so that float32 keeps the differences.
        self._centre = self.words.detach().mean(0)
        self._sums = functional.pad((self.words - self._centre).T.contiguous().cumsum(1), (1, 0)).T.contiguous()

    def read_units(self, batch: Tensors) -> None:
        spans = batch["edus"]
        edus = [rows_of(self.words, spans[..., 0]), self._means(spans), rows_of(self.words, spans[..., 1] - 1)]
        tables = self.heads.units.several(torch.cat(edus, dim=2), batch["levels"].T, batch["mirror"])
        self.states, self.sums, self.parts = tables
        self.layout = batch["levels"].flatten(), batch["counts"]

    def splits(self, cuts: Tensor, owners: Tensor, spans: int) -> Tensor:
        """The log probability of each cut among those of its span."""
        logits = self.heads.cuts(self.sums, self.parts, *self.layout, cuts)
        logits = logits - logits.new_full((spans,), -1e9).scatter_reduce(0, owners, logits.detach(), "amax")[owners]
        totals = logits.new_zeros(spans).index_add(0, owners, logits.exp()).log().index_select(0, owners)
        logs: Tensor = logits - totals
        return logs

    def relations(self, cuts: Tensor) -> tuple[Tensor, Tensor]:
        logits: tuple[Tensor, Tensor] = self.heads.relations(self.states, self.sums, *self.layout, cuts)
        return logits

    def connectives(self, batch: Tensors) -> tuple[Tensor, Tensor]:
        """The senses, and pointers [connectives, 4, places]."""
        vectors, homes = self._means(batch["connectives"]), batch["homes"].unbind(1)
        senses, pointers = self.heads.connectives.within(self.states, self.layout[1], vectors, *homes)
        return senses, pointers.transpose(1, 2)

    def _means(self, spans: Tensor) -> Tensor:
        before, after = rows_of(self._sums, spans).unbind(-2)
        return (after - before) / (spans[..., 1:] - spans[..., :1]) + self._centre


class Reading(RelationReading):
    """One network's word vectors for a batch, and its own heads on them."""

    def __init__(self, network: ParserNetwork, batch: Tensors) -> None:
        words, tags, _ = encoded(network, batch)
        super().__init__(network, words)
        self.network, self.tags = network, tags.float()

    def antecedents(self, places: Tensor) -> Tensor:
        logits: Tensor = self.network.antecedents(rows_of(self.words, places[:, 0]), places)
        return logits


def encoded(network: ParserNetwork, batch: Tensors) -> tuple[Tensor, Tensor, Tensor]:
    with reduced_precision(network.table.device):
        return network.words.several(network.table[batch["ids"]], batch["shapes"], batch["kept"], batch["windows"])


def misfit(logits: Tensor, targets: Tensor, smoothing: float = 0.0) -> Tensor:
    """The mean cross-entropy of the rows with a target. Where a treebank allows several labels, any of them will do."""
    logs, targets = logits.log_softmax(-1), targets.float()
    loss = -(targets * logs).sum(-1)
    any_of = -logs.masked_fill(targets == 0, -1e4).logsumexp(-1)
    loss = torch.where(targets.sum(-1) > 1.5, any_of, loss)
    known = targets.amax(-1)
    if smoothing:  # a teacher's probabilities are smooth already
        loss = torch.where(known == 1, (1 - smoothing) * loss - smoothing * logs.mean(-1), loss)
    return (loss * (known > 0)).sum() / (known > 0).sum().clamp(min=1)


def parser_losses(network: ParserNetwork, batch: Tensors) -> Tensors:
    reading = Reading(network, batch)
    tags, wanted = reading.tags, batch["tags"].float()

    def flag(column: int) -> Tensor:
        known = ~wanted[:, column].isnan()
        loss = functional.binary_cross_entropy_with_logits(
            tags[:, column], wanted[:, column].nan_to_num(), reduction="none"
        )
        return (loss * known).sum() / known.sum().clamp(min=1)

    return relation_losses(reading, batch) | {
        "starts": 3 * flag(labels.SENTENCE) + 6 * flag(labels.EDU),
        "nouns": 3 * misfit(tags[:, labels.NOUN], wanted[:, labels.NOUN]),
        "roles": 0.3 * misfit(tags[:, labels.ROLE], wanted[:, labels.ROLE]),
        "connectives": 5 * misfit(tags[:, labels.CONNECTIVE], wanted[:, labels.CONNECTIVE]),
        "mentions": 1.5 * flag(labels.MENTION),
        "antecedents": misfit(reading.antecedents(batch["places"]), batch["antecedents"]),
    }


def relation_losses(reading: RelationReading, batch: Tensors) -> Tensors:
    reading.read_units(batch)
    splits = reading.splits(batch["candidates"], batch["owners"], len(batch["spans"]))
    relations, implicit = reading.relations(batch["cuts"])
    senses, pointers = reading.connectives(batch)
    return {
        "splits": -1.3 * (splits * batch["splits"]).sum() / len(batch["spans"]),
        "relations": misfit(relations, batch["relations"], 0.05),
        "implicit": 0.8 * misfit(implicit, batch["implicit"], 0.05),
        "explicit": 0.4 * misfit(senses, batch["senses"], 0.05),
        "arguments": 0.5 * misfit(pointers, batch["pointers"]),
    }
