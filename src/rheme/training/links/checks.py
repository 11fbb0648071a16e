"""The figures that a link network shows on dev data while it learns."""

import re
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from sklearn.metrics import roc_auc_score
from tokenizers import Tokenizer
from torch import Tensor

from rheme.document import LINK_KINDS
from rheme.text.clauses import standalone
from rheme.training.corpora import json_rows
from rheme.training.formulas.samples import spearman_within
from rheme.training.links.batches import Batch, Batches, encoded, packed
from rheme.training.links.corpus import Corpus
from rheme.training.links.examples import Example, with_edits
from rheme.training.links.lessons import EVERYTHING
from rheme.training.links.lines import Line

Reader = Callable[[Batch], dict[str, Tensor]]
"""A batch to the logits of each network."""

_ROWS = 32
_PROSE = EVERYTHING._replace(planted=0.0)


class Checks:
    def __init__(self, dev: Corpus, data: Path, tokenizer: Tokenizer, most: int | None = None) -> None:
        self._tokenizer = tokenizer
        self._damaged = [Batches(dev, tokenizer, _ROWS)[f"dev/{number}", _PROSE] for number in range(most or 16)]
        cases = [(planted, edit) for planted in dev.planted[: most and 10 * most] for edit in planted.edits]
        self._edits = [edit for _, edit in cases]
        self._planted = self._packed([with_edits(dev, planted, [edit]) for planted, edit in cases])
        self._summaries = json_rows(data / "rated/summeval.jsonl")[: most and 64 * most]
        sentences = [re.split(r"(?<= [.!?]) (?!'')", row["text"]) for row in self._summaries]
        self._rated = self._packed([[Line(standalone(sentence)) for sentence in text] for text in sentences])

    def __call__(self, read: Reader) -> dict[str, float]:
        figures: dict[str, float] = {}
        targets = torch.cat([batch.targets for batch in self._damaged])
        outputs, known = [read(batch) for batch in self._damaged], targets.sum(2) > 0
        planted, rated = self._doubts(self._planted, read), self._doubts(self._rated, read)
        for name in outputs[0]:
            logs = torch.cat([output[name] for output in outputs]).cpu()[known].log_softmax(1)
            own = {"loss": -float((logs * targets[known]).sum(1).mean())}
            kinds, doubts = targets[known].argmax(1).numpy(), -logs[:, 0].numpy()
            for number, kind in enumerate(LINK_KINDS):
                if number and (kinds == number).any():
                    chosen = np.isin(kinds, [0, number])
                    own[f"auc.{kind}"] = roc_auc_score(kinds[chosen] > 0, doubts[chosen])
            own |= self._found(planted[name]) | {"summeval": self._agreement(rated[name])}
            figures |= {f"{name}:{key}": value for key, value in own.items()}
        return figures

    def _packed(self, texts: list[list[Line]]) -> list[tuple[Batch, list[tuple[int, slice]]]]:
        examples = [encoded(Example(lines, True), self._tokenizer) for lines in texts]
        return [packed(examples[at : at + _ROWS], _ROWS) for at in range(0, len(examples), _ROWS)]

    @staticmethod
    def _doubts(
        batches: list[tuple[Batch, list[tuple[int, slice]]]], read: Reader
    ) -> dict[str, list[NDArray[np.float32]]]:
        found: dict[str, list[NDArray[np.float32]]] = defaultdict(list)
        for batch, places in batches:
            for name, logits in read(batch).items():
                doubts = (1 - logits.softmax(2)[..., 0]).cpu().numpy()
                found[name] += [doubts[place] for place in places]
        return found

    def _found(self, doubts: list[NDArray[np.float32]]) -> dict[str, float]:
        """The share of planted faults that is found when 2% of sound sentences are reported."""
        cases = list(zip(self._edits, doubts, strict=True))
        limit = np.quantile(np.concatenate([its for edit, its in cases if edit.kind == "ok"]), 0.98)
        hits = defaultdict(list)
        for edit, its in cases:
            if edit.kind != "ok" and (at := edit.place + (edit.how == "insert")) < len(its):
                hits["found"].append(its[at] > limit)
                hits[f"found.{edit.kind}"].append(its[at] > limit)
        return {name: float(np.mean(each)) for name, each in sorted(hits.items())}

    def _agreement(self, doubts: list[NDArray[np.float32]]) -> float:
        scores = np.array([-np.sqrt(its).mean() for its in doubts])
        labels, groups = (np.array([row[key] for row in self._summaries]) for key in ("label", "group"))
        return spearman_within(scores, labels, groups)
