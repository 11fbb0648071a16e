"""Static piece vectors for `fast`. An encoder's own table says more of a word's grammar than of its subject."""

import random
from itertools import accumulate

import numpy as np
import torch
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn import functional

from rheme.training.links.corpus import Corpus

TOPIC, FORM = 80, 48
_RUNS, _RUN = 80, 6  # stretches in a step, and sentences in a stretch
_SHARPNESS = 12


def static_vectors(corpus: Corpus, tokenizer: Tokenizer, table: Tensor, steps: int, rng: random.Random) -> Tensor:
    """[pieces, TOPIC + FORM]. The last are the principal components of `table`.

    The first are learnt, so that their sum over a sentence is most like the sums over its two neighbours.
    """
    centred = functional.normalize(table - table.mean(0))
    components = centred @ torch.linalg.eigh(centred.T @ centred).eigenvectors
    bags = nn.EmbeddingBag.from_pretrained(components[:, -TOPIC:].clone(), freeze=False, mode="sum", sparse=True)
    optimiser = torch.optim.SparseAdam(bags.parameters())
    known: dict[int, list[np.ndarray]] = {}
    runs = torch.arange(_RUNS * _RUN)
    beside = ((runs[:, None] - runs).abs() == 1) & (runs[:, None] // _RUN == runs // _RUN)
    for step in range(steps):
        sentences: list[np.ndarray] = []
        while len(sentences) < len(runs):
            if len(text := corpus.texts[index := corpus.draw(rng)]) >= _RUN:
                if index not in known:
                    found = tokenizer.encode_batch_fast(text, add_special_tokens=False)
                    known[index] = [np.array(each.ids or [0]) for each in found]
                sentences += known[index][(start := rng.randint(0, len(text) - _RUN)) : start + _RUN]
        starts = torch.tensor([0, *accumulate(map(len, sentences[:-1]))])
        vectors = functional.normalize(bags(torch.from_numpy(np.concatenate(sentences)), starts))
        logs = (_SHARPNESS * vectors @ vectors.T).fill_diagonal_(-1e4).log_softmax(1)
        optimiser.param_groups[0]["lr"] = 0.006 * (1 - step / steps)
        optimiser.zero_grad()
        torch.autograd.backward(-logs[beside].mean())
        optimiser.step()
    topics = bags.weight.detach()
    return torch.cat([topics / topics.norm(dim=1).median(), functional.normalize(components[:, -FORM:])], 1)
