"""The recipe of the two link networks.

On a CPU each learns the examples' labels. On a GPU a large teacher learns those, and both learn from it.
"""

import os
import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import NamedTuple

import torch
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.utils.data import DataLoader

from rheme.training.bases import LARGE, SMALL, Base, base_tokenizer, load_base
from rheme.training.export import export_pieces
from rheme.training.links.batches import WINDOW, Batch, Batches, encoded
from rheme.training.links.checks import Checks, Reader
from rheme.training.links.continuations import continuations
from rheme.training.links.corpus import Corpus, read_corpus
from rheme.training.links.examples import draw_example
from rheme.training.links.export import export_fast, export_links
from rheme.training.links.fast_network import FastNetwork
from rheme.training.links.lessons import BLATANT, EVERYTHING, MOSTLY_PROSE, ORDER, Lessons
from rheme.training.links.losses import label_loss, student_loss
from rheme.training.links.network import LinkNetwork, Verdicts
from rheme.training.links.topics import static_vectors
from rheme.training.loop import Network, Schedule, best_device, reduced_precision, train


class Stage(NamedTuple):
    name: str
    steps: int
    rows: int
    length: int
    rate: float
    lessons: tuple[Lessons, Lessons]
    """Before the last third of the steps, and in it."""


DEPTH, FROZEN = 9, 2
_STATIC_STEPS = 6000
_LONG = ORDER._replace(planted=0.02), EVERYTHING._replace(planted=0.25)
ALONE = Stage("links", 4000, 7, 208, 1.1e-4, (MOSTLY_PROSE, EVERYTHING))
SHALLOW = Stage("shallow", 7800, 9, 224, 1.3e-4, (ORDER, EVERYTHING))
FAST = Stage("fast", 24_000, 8, 224, 1.5e-3, (BLATANT, BLATANT))
TEACHER = Stage("teacher", 5000, 64, WINDOW, 7e-5, _LONG)
STUDENTS = Stage("students", 9000, 64, WINDOW, 2.5e-4, _LONG)


class Students(nn.Module):
    """The two shipped networks, which share each batch and the teacher's verdicts on it."""

    def __init__(self, base: Base, static: Tensor, teacher_width: int) -> None:
        super().__init__()
        self.links, self.fast = LinkNetwork(base, dropout=0.03).cut(DEPTH, 0), FastNetwork(static)
        widths = (3 * base.table.shape[1], self.fast.norm.weight.numel())
        self.foretell = nn.ModuleList(nn.Linear(width, 3 * teacher_width) for width in widths)


@dataclass
class Recipe:
    """Each stage keeps its checkpoint in a subfolder of `folder`. With `steps`, every stage is that long."""

    corpus: Corpus
    tokenizer: Tokenizer
    checks: Callable[[Reader], dict[str, float]]
    folder: Path
    steps: int | None = None
    seed: int = 0

    def from_labels(self, network: Network, stage: Stage) -> Network:
        def losses(batch: Batch) -> dict[str, Tensor]:
            return {"labels": label_loss(_verdicts(network, batch), batch)}

        return self._train(network, _rates(network, stage.rate), losses, stage)

    def from_teacher(self, students: Students, teacher: LinkNetwork, stage: Stage) -> Students:
        teacher.to(best_device()).eval().requires_grad_(False)

        def losses(batch: Batch) -> dict[str, Tensor]:
            with torch.no_grad():
                taught = _verdicts(teacher, batch)
            found = {}
            for name, foretell in zip(("links", "fast"), students.foretell, strict=True):
                own = _verdicts(getattr(students, name), batch)
                found[name] = student_loss(own, foretell(own.vectors.float()), taught, batch)
            return found

        rates = [*_rates(students.links, stage.rate), *_rates(students.fast, FAST.rate)]
        return self._train(students, [*rates, (list(students.foretell.parameters()), 8e-4)], losses, stage)

    def _train(
        self,
        network: Network,
        rates: list[tuple[list[nn.Parameter], float]],
        losses: Callable[[Batch], dict[str, Tensor]],
        stage: Stage,
    ) -> Network:
        schedule = Schedule(self.steps or stage.steps, 500, self.seed)
        batches: list[Iterator[Batch]] = []

        def at(step: int, _: random.Random) -> dict[str, Tensor]:
            if not batches:  # a run may resume at any step
                batches.append(self._batches(stage, schedule, step))
            return losses(next(batches[0]).to(best_device()))

        def check(averaged: nn.Module) -> dict[str, float]:
            parts = {
                name: part for name, part in averaged.named_modules() if isinstance(part, LinkNetwork | FastNetwork)
            }
            return self.checks(
                lambda batch: {name: _verdicts(part, batch.to(best_device())).logits for name, part in parts.items()}
            )

        return train(network, rates, at, check, schedule, self.folder / f"{stage.name}-run")

    def _batches(self, stage: Stage, schedule: Schedule, first: int) -> Iterator[Batch]:
        """Made on the other cores. A step's batch depends on its number alone."""
        keys = ((f"{stage.name}/{self.seed}/{n}", stage.lessons[3 * n > 2 * schedule.steps]) for n in count(first))
        workers = max(0, (os.cpu_count() or 1) - 2)
        loader = DataLoader(
            Batches(self.corpus, self.tokenizer, stage.rows, stage.length),
            batch_size=None,
            sampler=keys,
            num_workers=workers,
            pin_memory=best_device().type == "cuda",
            multiprocessing_context="fork" if workers else None,
        )
        return iter(loader)


def make_links(data: Path, folder: Path, steps: int | None, seed: int, with_float: bool) -> None:
    """Writes `pieces`, `links` and `student` into `folder`."""
    torch.manual_seed(seed)
    tokenizer, small, rng = base_tokenizer(), load_base(SMALL), random.Random(seed)
    gpu = best_device().type == "cuda"
    corpus, dev = (read_corpus(data, split, tokenizer, small.table.to(best_device())) for split in ("train", "dev"))
    batches, size = (42, 1024) if gpu else (32, 96)
    corpus.continuations = continuations(corpus, min(batches, steps or batches), size, rng)
    static = static_vectors(corpus, tokenizer, small.table, steps or _STATIC_STEPS, rng)
    recipe = Recipe(corpus, tokenizer, Checks(dev, data, tokenizer, None if gpu else 4), folder, steps, seed)
    if gpu:
        torch.backends.cuda.enable_cudnn_sdp(False)
        teacher = LinkNetwork(load_base(LARGE), dropout=0.1)
        teacher.encoder.compile_layers()
        teacher, students = recipe.from_labels(teacher, TEACHER), Students(small, static, teacher.table.shape[1])
        for network in (teacher, students.links):
            network.encoder.compile_layers()
        students = recipe.from_teacher(students, teacher, STUDENTS)
        links, fast = students.links, students.fast
    else:
        links = recipe.from_labels(recipe.from_labels(LinkNetwork(small), ALONE).cut(DEPTH, FROZEN), SHALLOW)
        fast = recipe.from_labels(FastNetwork(static), FAST)
    samples = [encoded(draw_example(dev, MOSTLY_PROSE, rng), tokenizer, rng).window for _ in range(24)]
    for place, int8 in [(folder, True), *[(folder / "float", False)] * with_float]:
        export_pieces(small.table, tokenizer, place)
        export_links(links, samples, place / "links", int8)
    export_fast(fast, samples[0], folder / "student")


def _verdicts(network: nn.Module, batch: Batch) -> Verdicts:
    pooling, fast = batch.pooling(), isinstance(network, FastNetwork)
    inputs = (*batch[:3], pooling, batch.sentence_windows) if fast else (batch, pooling)
    with reduced_precision(best_device(), not fast):
        verdicts: Verdicts = network(*inputs)
    return verdicts


def _rates(network: nn.Module, rate: float) -> list[tuple[list[nn.Parameter], float]]:
    """What is not pretrained learns faster than an encoder."""
    if not isinstance(network, LinkNetwork):
        return [(list(network.parameters()), rate)]
    return [
        (list(network.encoder.parameters()), rate),
        ([*network.signals.parameters(), *network.head.parameters()], 4e-4),
    ]
