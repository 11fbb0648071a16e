"""A second set of heads for relations, on the frozen states of a lower layer.

The top layers have learnt the training documents by heart, so new heads on them repeat the first heads' mistakes.
Heads on a lower layer are nearly as good and make other mistakes, and the mean of the two is better than either.
"""

import random
from collections.abc import Sequence
from pathlib import Path

import torch

from rheme.analysis.pieces import Splitter
from rheme.document import Document
from rheme.training.loop import Schedule, best_device, train
from rheme.training.parser.batches import Rows, Shape, filled, training_arrays
from rheme.training.parser.examples import Example, labelled, with_other_spans
from rheme.training.parser.losses import RelationReading, Tensors, encoded, on_device, relation_losses
from rheme.training.parser.network import ParserNetwork, RelationHeads

STEPS, RATE = 1400, 1e-3
"""A step reads one document."""


def add_lower_heads(
    network: ParserNetwork, gum: Sequence[Document], split: Splitter, shape: Shape, schedule: Schedule, folder: Path
) -> None:
    """They learn from each document as it is and retyped once. The rest of `network` stays as it is."""
    device, rng = best_device(), random.Random(schedule.seed)
    copies = (labelled(document, split, noise) for noise in (None, rng) for document in gum)
    examples = [example for example in copies if example.discourse]

    def alone(example: Example) -> Rows:
        return next(iter(filled([example], shape)))

    with torch.no_grad():
        states = [encoded(network.eval(), on_device(alone(own).arrays(), device))[2].half() for own in examples]
        sample = torch.cat(states[::8]).float()
        centre, scale = network.words.lower_scaling.copy_(torch.stack([sample.mean(0), sample.std(0)]))

    def losses(step: int, rng: random.Random) -> Tensors:
        epoch, place = divmod(step, len(examples))
        index = random.Random(f"{schedule.seed}:{epoch}").sample(range(len(examples)), len(examples))[place]
        batch = on_device(training_arrays(alone(with_other_spans(examples[index], rng))), device)
        return relation_losses(RelationReading(heads, (states[index] - centre) / scale), batch)

    heads = RelationHeads(len(centre))
    network.lower = train(heads, [(list(heads.parameters()), RATE)], losses, lambda _: {}, schedule, folder)
