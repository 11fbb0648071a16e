"""Examples packed into rows of one length, so that every batch has the same shape and no time goes on padding."""

import random
from collections.abc import Iterable, Iterator
from itertools import accumulate
from typing import NamedTuple

import numpy as np
import torch
from tokenizers import Tokenizer
from torch import Tensor
from torch.utils.data import Dataset

from rheme.analysis.links.inputs import LinkWindow, Role, link_window
from rheme.document import LINK_KINDS
from rheme.training.links.corpus import Corpus
from rheme.training.links.examples import Example, draw_example, retyped
from rheme.training.links.lessons import Lessons

WINDOW, LONGEST_SENTENCE, MOST_SENTENCES = 320, 128, 32
ENDS = (1, 2)  # DeBERTa's [CLS] and [SEP]


class Encoded(NamedTuple):
    window: LinkWindow
    targets: list[list[float]]
    others: list[int]
    judged: list[bool]
    """Whether a sentence has enough before it for a teacher's verdict to mean anything."""


class Batch(NamedTuple):
    """The first five are [rows, length], and the rest [rows, MOST_SENTENCES, ...]. Padding is window 0."""

    pieces: Tensor
    marks: Tensor
    roles: Tensor
    homes: Tensor
    windows: Tensor
    targets: Tensor
    others: Tensor
    judged: Tensor
    sentence_windows: Tensor

    def to(self, device: torch.device) -> "Batch":
        return Batch(*(part.to(device, non_blocking=True) for part in self))

    def pooling(self) -> Tensor:
        """`LinkWindow.pooling` for each row."""
        members = (self.homes[:, None] == torch.arange(MOST_SENTENCES, device=self.homes.device)[:, None]).float()
        seen, sizes = members.cumsum(2), members.sum(2, keepdim=True)
        weights = [members * (seen == 1), members / sizes.clamp(min=1), members * (seen == sizes)]
        return torch.stack(weights, 2).flatten(1, 2)


def encoded(example: Example, tokenizer: Tokenizer, rng: random.Random | None = None, length: int = WINDOW) -> Encoded:
    """As much of an example as a window holds. With `rng`, it is retyped first."""
    sentences = [line.sentence for line in example.lines]
    found = tokenizer.encode_batch_fast(retyped(sentences, rng) if rng else sentences, add_special_tokens=False)
    pieces = [each.ids[:LONGEST_SENTENCE] or [ENDS[1]] for each in found][:MOST_SENTENCES]
    lines = example.lines[: sum(total <= length - 2 for total in accumulate(map(len, pieces)))]
    roles = [line.role for line in lines]
    own = [at for at, role in enumerate(roles) if role not in (Role.PROMPT, Role.RECALLED, Role.HEADING)]
    judged = [at in (own if example.opens else own[1:]) for at in range(len(lines))]
    return Encoded(
        link_window(pieces[: len(lines)], roles, own[0] if example.opens and own else None, ENDS),
        [
            [(line.target or {}).get(kind, 0.0) * flag for kind in LINK_KINDS]
            for line, flag in zip(lines, judged, strict=True)
        ],
        example.others()[: len(lines)],
        judged,
    )


def packed(
    examples: Iterable[Encoded], rows: int, length: int = WINDOW, misses: int = 8
) -> tuple[Batch, list[tuple[int, slice]]]:
    """Each example in the fullest row that has room, until `misses` have found none; and where each one went."""
    by_piece = np.zeros((5, rows, length), dtype=np.int64)
    by_piece[3] = -1
    targets = np.zeros((rows, MOST_SENTENCES, len(LINK_KINDS)), dtype=np.float32)
    by_sentence = np.zeros((3, rows, MOST_SENTENCES), dtype=np.int64)
    by_sentence[0] = -1
    used, places = np.zeros((2, rows), dtype=int), []
    for number, (window, its_targets, others, judged) in enumerate(examples, 1):
        fits = (used[0] + len(window.pieces) <= length) & (used[1] + len(judged) <= MOST_SENTENCES)
        if not fits.any():
            if not (misses := misses - 1):
                break
            continue
        row = int(np.where(fits, used[0], -1).argmax())
        (start, first), used[:, row] = used[:, row].tolist(), used[:, row] + (len(window.pieces), len(judged))
        homes, numbers = np.where(window.homes < 0, -1, window.homes + first), np.full(len(window.pieces), number)
        by_piece[:, row, start : used[0, row]] = [*window[:3], homes, numbers]
        sentences = slice(first, used[1, row])
        targets[row, sentences] = its_targets
        by_sentence[:, row, sentences] = np.array(
            [[at + first * (at >= 0) for at in others], judged, numbers[: len(judged)]]
        )
        places.append((row, sentences))
    return Batch(*map(torch.from_numpy, [*by_piece, targets, *by_sentence])), places


class Batches(Dataset[Batch]):
    """The batch for a seed and a mix of lessons."""

    def __init__(self, corpus: Corpus, tokenizer: Tokenizer, rows: int, length: int = WINDOW) -> None:
        self.corpus, self.tokenizer, self.rows, self.length = corpus, tokenizer, rows, length

    def __getitem__(self, key: tuple[str, Lessons]) -> Batch:
        seed, lessons = key
        return packed(self._examples(lessons, random.Random(seed)), self.rows, self.length)[0]

    def _examples(self, lessons: Lessons, rng: random.Random) -> Iterator[Encoded]:
        while True:
            yield encoded(draw_example(self.corpus, lessons, rng), self.tokenizer, rng, self.length)
