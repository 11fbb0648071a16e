"""The recipe of the link network."""

import random
from pathlib import Path

from tokenizers import Tokenizer
from torch import Tensor
from torch.nn import functional

from rheme.training.link_network import LinkNetwork
from rheme.training.loop import Schedule, train
from rheme.training.syllabus import judge, syllabus_and_exam

BASE = "albert/albert-base-v2"
STEPS = 3200

build = LinkNetwork


def fit(
    network: LinkNetwork, tokenizer: Tokenizer, data: Path, folder: Path, schedule: Schedule, commercial: bool
) -> LinkNetwork:
    syllabus, check = syllabus_and_exam(tokenizer, data, folder, schedule, commercial)

    def losses(step: int, rng: random.Random) -> dict[str, Tensor]:
        return {"links": functional.cross_entropy(*judge(network, syllabus.batch(rng)))}

    fresh = [*network.marks.parameters(), *network.head.parameters()]
    rates = [(list(network.upper.parameters()), 5e-5), (fresh, 6e-4)]
    return train(network, rates, losses, check, schedule, folder)
