"""The network of `fast`: static vectors, soft counts of shared words, and two small convolutions.

It has the link network's inputs and outputs, at under a hundredth of its arithmetic.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional

from rheme.training.links.network import Head, Signals, Verdicts, pooled
from rheme.training.links.topics import FORM, TOPIC

_PHRASE, _SENTENCE = 96, 160
# Where another sentence may lie, as its least and greatest distance after a piece's own.
_PLACES = ((-999, -3), (-2, -2), (-1, -1), (0, 0), (1, 1), (2, 999))
_COUNTS = 3 * len(_PLACES)
_FIRST_WORD = 250  # the pieces before are bytes, and those after are numbered by frequency


def shifted(rows: Tensor, joined: Tensor | None) -> tuple[Tensor, Tensor]:
    """Each row's predecessor and successor. `joined` is 0 where two in turn belong to different windows."""
    before, after = (rows[:, :-1], rows[:, 1:]) if joined is None else (rows[:, :-1] * joined, rows[:, 1:] * joined)
    return functional.pad(before, (0, 0, 1, 0)), functional.pad(after, (0, 0, 0, 1))


class Neighbours(nn.Module):
    """A residual step in which each sentence reads the one before and the one after."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(width)
        self.mix = nn.Sequential(nn.Linear(4 * width, width), nn.ReLU(), nn.Linear(width, width))

    def forward(self, rows: Tensor, joined: Tensor | None) -> Tensor:
        own = self.norm(rows)
        before, after = shifted(own, joined)
        result: Tensor = rows + self.mix(torch.cat([before, own, after, before * own], -1))
        return result


class FastNetwork(nn.Module):
    places: Tensor

    def __init__(self, table: Tensor) -> None:
        """`table` holds the `static_vectors`, which stay frozen."""
        super().__init__()
        self.register_buffer("places", torch.tensor(_PLACES).T.float(), persistent=False)
        self.table = nn.Embedding.from_pretrained(table)
        self.signals = Signals(_PHRASE, 0.2)
        self.phrases = nn.Linear(TOPIC + 3 * FORM + 2 * _COUNTS + 1, _PHRASE)
        self.deeper = nn.Linear(_PHRASE, _PHRASE)
        self.gather = nn.Linear(3 * _PHRASE, _SENTENCE)
        whole = 2 * _COUNTS + 2 + 2 * len(_PLACES)
        self.shared = nn.Sequential(nn.Linear(whole, _SENTENCE), nn.ReLU(), nn.Linear(_SENTENCE, _SENTENCE))
        self.sentences = Neighbours(_SENTENCE)
        self.norm, self.head = nn.LayerNorm(_SENTENCE), Head(_SENTENCE, _SENTENCE)

    def forward(
        self, pieces: Tensor, marks: Tensor, roles: Tensor, pooling: Tensor, windows: Tensor | None = None
    ) -> Verdicts:
        """`windows` [rows, sentences] numbers each sentence's window, where a row holds several."""
        (topics, forms), means = self.table(pieces).split([TOPIC, FORM], -1), pooling[:, 1::3]
        # Only the rarer pieces say what a sentence is about.
        rarity = ((pieces[..., None].float() - _FIRST_WORD).clamp(min=1).log() / 4 - 0.9).clamp(0, 1)
        members = means.sign()
        places = self._places(members, windows)
        counts = self._counts(pieces, functional.normalize(topics, dim=-1) * rarity, members, places)
        evidence = torch.cat([counts, 4 * rarity * counts, rarity], -1)
        inside = None if windows is None else (marks > 0).float()[..., None]
        around = shifted(forms * 4, None if inside is None else inside[:, :-1].maximum(inside[:, 1:]))
        states = self.phrases(torch.cat([topics * 3, forms * 4, *around, evidence], -1)) + self.signals(marks, roles)
        states = states + self.deeper(states.relu())
        subjects = functional.normalize(means @ topics, dim=-1)
        cosines = subjects @ subjects.transpose(1, 2)
        placed = places * cosines[..., None]
        likeness = 4 * torch.cat([placed.sum(2) / places.sum(2).clamp(min=1), placed.amax(2)], -1)
        sizes = (members.sum(2, keepdim=True) + 1).log() - 3
        shared = self.shared(torch.cat([(means @ evidence + 0.01).sqrt() * 3, sizes, likeness], -1))
        joined = None if windows is None else (windows[:, 1:] == windows[:, :-1]).float()[..., None]
        rows = self.sentences(self.gather(pooled(states.relu(), pooling)) + shared, joined)
        verdicts: Verdicts = self.head(self.norm(rows))
        return verdicts._replace(pointers=verdicts.pointers + 12 * cosines)

    def _places(self, members: Tensor, windows: Tensor | None) -> Tensor:
        """[rows, own sentence, other sentence, _PLACES]: 1 where the other lies there, in the same window."""
        numbers = torch.ones_like(members[:, :, :1]).cumsum(1)
        distances, (nearest, furthest) = numbers[:, None] - numbers[:, :, None], self.places.unbind()
        places = ((distances >= nearest) & (distances <= furthest)).float()
        return places if windows is None else places * (windows[:, None] == windows[:, :, None])[..., None]

    def _counts(self, pieces: Tensor, topics: Tensor, members: Tensor, places: Tensor) -> Tensor:
        """[rows, pieces, _COUNTS]: how many pieces like each one stand in the sentences at each of `_PLACES`.

        Pieces are alike by a power of their cosine, or by being equal, alone or with the one before them.
        """
        cosines = (topics @ topics.transpose(1, 2)).relu()
        squares = cosines * cosines
        pairs = pieces * 65536 + functional.pad(pieces[:, :-1], (1, 0))
        equal = ((ids[:, None] == ids[:, :, None]).float() for ids in (pieces.int(), pairs.int()))
        likenesses = (squares * squares, *equal)
        found = torch.stack([like @ members.transpose(1, 2) for like in likenesses], 2)  # [rows, pieces, 3, other]
        own = members.transpose(1, 2) @ places.flatten(2)  # [rows, pieces, other * places]
        placed = found @ own.reshape(own.shape[0], own.shape[1], -1, len(_PLACES))
        return (placed.flatten(2) + 1).log()
