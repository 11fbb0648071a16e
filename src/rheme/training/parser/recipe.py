"""The recipe of the parser. It learns from the treebanks and, with a GPU, from prose that larger networks label."""

import logging
import os
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count, islice
from pathlib import Path
from zlib import crc32

import torch
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.utils.data import DataLoader, Dataset

from rheme.analysis.pieces import Splitter, word_splitter
from rheme.training.bases import LARGE, SMALL, Base, base_tokenizer, load_base
from rheme.training.export import export_pieces
from rheme.training.loop import Schedule, best_device, train
from rheme.training.parser import lower, sources
from rheme.training.parser.batches import Arrays, Rows, Shape, filled, training_arrays
from rheme.training.parser.checks import check
from rheme.training.parser.examples import Example, labelled, unlabelled
from rheme.training.parser.export import READING, export_parser
from rheme.training.parser.losses import on_device, parser_losses
from rheme.training.parser.network import ParserNetwork
from rheme.training.parser.teaching import taught

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Stage:
    """One run of training. A batch holds `gum` documents, at times an excerpt of LitBank, and then EWT or prose."""

    name: str
    steps: int
    shape: Shape
    gum: int
    rate: float
    """At the encoder's top layer. The lowest layers learn at a third of it."""
    head_rate: float = 1e-3
    litbank_every: int = 1
    frozen: tuple[tuple[float, int], ...] = ()
    """From which share of the run on how many of the lowest layers stay as they are, to save time on a CPU."""


TEACHERS = (LARGE, "cross-encoder/nli-deberta-v3-large")
_WIDE = Shape(16, 448, 32)
_NARROW = Shape(100, READING.window + 2 * READING.margin + 2, READING.margin)
ALONE = Stage("alone", 2300, Shape(30, 176, 12), 1, 2.2e-4, litbank_every=6, frozen=((0.3, 6), (0.75, 8)))
TEACHER = Stage("teacher", 2000, _WIDE, 3, 4e-5)
STUDENT = Stage("student", 4000, _NARROW, 1, 4e-4, 1.2e-3)
FINISH = Stage("finish", 250, _NARROW, 6, 5e-5, 1.5e-4)
_LABELLING = _WIDE._replace(rows=96, margin=48)


@dataclass
class Batches(Dataset[Arrays]):
    """A step's batch depends on its number alone, so a run can resume."""

    stage: Stage
    banks: sources.Treebanks
    prose: Sequence[Example]
    split: Splitter
    seed: int

    def __getitem__(self, step: int) -> Arrays:
        rng, rows, (gum, ewt, litbank) = random.Random(f"{self.seed}/{step}"), Rows(self.stage.shape), self.banks
        for epoch, place in (divmod(step * self.stage.gum + index, len(gum)) for index in range(self.stage.gum)):
            rows.add(labelled(random.Random(f"{self.seed}:{epoch}").sample(gum, len(gum))[place], self.split, rng))
        if step % self.stage.litbank_every == 0:
            rows.add(labelled(rng.choice(litbank), self.split, rng))
        if self.prose:
            rows.add(labelled(rng.choice(ewt), self.split, rng))
        else:
            rows.close(spare=len(rows.examples) * 50)
        misses = 0
        while misses < 5:
            misses += not rows.add(rng.choice(self.prose) if self.prose else labelled(rng.choice(ewt), self.split, rng))
        return training_arrays(rows)

    def from_step(self, step: int) -> Iterator[Arrays]:
        workers = max(0, (os.cpu_count() or 1) - 2)
        context = "fork" if workers else None
        options = {"collate_fn": dict, "num_workers": workers, "multiprocessing_context": context}
        return iter(DataLoader(self, batch_size=None, sampler=count(step), **options))  # type: ignore[arg-type]


def make_parser(data: Path, folder: Path, steps: int | None, seed: int, commercial: bool, with_float: bool) -> None:
    """Writes `pieces` and `parser` into `folder`."""
    torch.manual_seed(seed)
    tokenizer, small = base_tokenizer(), load_base(SMALL)
    recipe = Recipe(data, folder / "parser-run", tokenizer, seed, commercial, steps)
    network = recipe.fit(small, list(map(load_base, TEACHERS)) if best_device().type == "cuda" else [])
    for place, int8 in [(folder, True), *[(folder / "float", False)] * with_float]:
        export_pieces(small.table, tokenizer, place)
        export_parser(network, place / "parser", recipe.banks.gum, recipe.dev, int8)


class Recipe:
    """Each stage keeps its checkpoint in a subfolder of `folder`. With `steps`, every stage is that long."""

    def __init__(
        self, data: Path, folder: Path, tokenizer: Tokenizer, seed: int, commercial: bool, steps: int | None = None
    ) -> None:
        self.data, self.folder, self.seed, self.steps = data, folder, seed, steps
        self.banks, self.dev = sources.treebanks(data, commercial), sources.gum(data, "dev", commercial)
        self.split = word_splitter(tokenizer, READING)

    def fit(self, base: Base, teachers: Sequence[Base]) -> ParserNetwork:
        network = self.first_heads(base, teachers)
        self.lower_heads(network)
        return network

    def lower_heads(self, network: ParserNetwork) -> None:
        steps = self.steps or lower.STEPS
        schedule = Schedule(steps, max(1, steps // 2), self.seed)
        lower.add_lower_heads(network, self.banks.gum, self.split, ALONE.shape, schedule, self.folder / "lower")

    def first_heads(self, base: Base, teachers: Sequence[Base]) -> ParserNetwork:
        """With the encoder under them."""
        if not teachers:
            return self.run(ALONE, ParserNetwork(base, _NARROW.length))
        panel = []
        for index, larger in enumerate(teachers):
            stage = replace(TEACHER, name=f"teacher-{index}")
            panel.append(self.run(stage, ParserNetwork(larger, stage.shape.length)))
        prose = self._labelled_prose(panel)
        del panel
        student = self.run(STUDENT, ParserNetwork(base, STUDENT.shape.length, dropout=0.35), prose)
        return self.run(FINISH, student, prose)

    def run(self, stage: Stage, network: ParserNetwork, prose: Sequence[Example] = ()) -> ParserNetwork:
        device, seed = best_device(), crc32(f"{self.seed} {stage.name}".encode())
        batches, running = Batches(stage, self.banks, prose, self.split, seed), None
        dev = list(filled((labelled(document, self.split, None) for document in self.dev), stage.shape))

        steps = self.steps or stage.steps

        def losses(step: int, _: object) -> dict[str, Tensor]:
            nonlocal running
            for since, lowest in stage.frozen:
                if step > since * steps:
                    _freeze(network, lowest)
            running = running or batches.from_step(step)
            return parser_losses(network, on_device(next(running), device))

        schedule = Schedule(steps, max(1, steps // 4), seed)
        return train(
            network, _rates(network, stage), losses, lambda own: check([own], dev), schedule, self.folder / stage.name
        )

    def _labelled_prose(self, teachers: Sequence[ParserNetwork]) -> list[Example]:
        rng = random.Random(self.seed)
        texts = (unlabelled(text, self.split, rng) for text in sources.prose(self.data, self.banks, rng))
        batches = islice(filled(texts, _LABELLING), self.steps)
        prose = [example for rows in batches for example in taught(teachers, rows)]
        log.info("the teachers labelled %d words", sum(len(example.tags) for example in prose))
        return prose


def _rates(network: ParserNetwork, stage: Stage) -> list[tuple[list[nn.Parameter], float]]:
    """Lower layers hold what pretraining taught, and move more slowly."""
    encoder = network.words.encoder
    rates = dict.fromkeys(network.parameters(), stage.head_rate) | dict.fromkeys(encoder.parameters(), stage.rate / 3)
    for below_top, layer in enumerate(reversed(encoder.layers)):
        rates |= dict.fromkeys(layer.parameters(), stage.rate / 3 ** (below_top / len(encoder.layers)))
    return [([own for own in rates if rates[own] == rate], rate) for rate in dict.fromkeys(rates.values())]


def _freeze(network: ParserNetwork, lowest: int) -> None:
    """With everything below them, so that the backward pass stops there."""
    encoder = network.words.encoder
    encoder.positions.requires_grad_(False)
    for module in (network.words.shapes, encoder.norm, encoder.position_norm, *encoder.layers[:lowest]):
        module.requires_grad_(False).eval()
