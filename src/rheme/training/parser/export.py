"""The parser's files: an ONNX graph for each module, and the settings that its reader needs."""

import copy
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression
from tokenizers import Tokenizer

from rheme.analysis.confidence import Found, Relation
from rheme.analysis.labels import Settings
from rheme.analysis.metrics import right_relations
from rheme.analysis.networks import Floats, OnnxNetworks
from rheme.analysis.parser import Parser
from rheme.analysis.shallow import connective_name
from rheme.analysis.units import Units
from rheme.document import Document
from rheme.training.export import SHARED, export_graph, save_settings
from rheme.training.exported_encoder import ExportedEncoder
from rheme.training.parser.batches import END, START, UNKNOWN
from rheme.training.parser.network import ParserNetwork

READING = Settings(
    SHARED,
    (START, END, UNKNOWN),
    "▁",
    window=222,
    margin=16,
    text_rules=2,
    coreference=True,
    inner_relations=True,
    heads=("", "lower."),
    fused=True,
    explored=0.01,
)


@dataclass
class TorchNetworks:
    """Lets the parser's decoders run on a network that is not exported."""

    network: ParserNetwork
    tokenizer: Tokenizer
    settings: dict[str, Any] = field(default_factory=READING._asdict)

    @torch.no_grad()
    def run(self, name: str, **inputs: NDArray[Any]) -> list[Floats]:
        if name == "pieces":
            return [self.network.table.numpy()[inputs["ids"]]]
        result = self.network.get_submodule(name)(**{key: torch.as_tensor(value) for key, value in inputs.items()})
        return [output.numpy() for output in (result if isinstance(result, tuple) else [result])]


def export_parser(
    network: ParserNetwork, folder: Path, train: Sequence[Document], dev: Sequence[Document], int8: bool
) -> None:
    """The confidences are fitted on `dev`, through the exported files. The folder `pieces` must lie beside `folder`."""
    network = copy.deepcopy(network).cpu().eval()
    save_settings(READING._asdict(), folder)
    reader, samples = Parser(TorchNetworks(network, OnnxNetworks(folder).tokenizer)), [gold.text[:900] for gold in dev]
    exported = ExportedEncoder(
        network.words.encoder, lambda: [reader.parse(Document(text), False) for text in samples], int8
    )
    network.words.add_module("encoder", exported.eval())
    for name, (inputs, outputs) in _graphs(network).items():
        export_graph(network.get_submodule(name), inputs, outputs, folder / f"{name}.onnx", int8)
    calibrate(folder, train, dev)


def calibrate(folder: Path, train: Sequence[Document], dev: Sequence[Document]) -> None:
    usual: dict[str, Counter[str]] = defaultdict(Counter)
    for gold in train:
        for relation in gold.pdtb or ():
            if relation.type == "Explicit" and relation.connective:
                usual[connective_name(gold.texts(relation.connective)[0])][relation.level2.split("+")[0]] += 1
    settings = READING._replace(usual_senses=dict(sorted(usual.items())))
    save_settings(settings._asdict(), folder)
    save_settings(settings._replace(calibration=_regressions(Parser(OnnxNetworks(folder)), dev))._asdict(), folder)


@torch.no_grad()
def _graphs(network: ParserNetwork) -> dict[str, tuple[Mapping[str, Any], list[str]]]:
    """Inputs to trace each module with, and the names of its outputs."""
    vectors, numbers = network.table[1000:1021], torch.arange(21)
    units = Units(np.arange(0, 24, 3), np.array([3, 0, 1, 0, 2, 0, 1, 3]))
    edus, levels, counts = vectors.reshape(7, -1), torch.tensor(units.levels), torch.tensor(units.counts())
    states, sums, parts = network.units(edus, levels)
    shape = {"levels": levels, "counts": counts, "cuts": torch.tensor([[0, 1, 3], [0, 2, 7]])}
    connectives = {"states": states, "counts": counts, "connectives": vectors[:2], "homes": torch.tensor([1, 4])}
    heads = {
        "units": ({"edus": edus, "levels": levels}, ["states", "sums", "parts"]),
        "cuts": ({"sums": sums, "parts": parts} | shape, ["logits"]),
        "relations": ({"states": states, "sums": sums} | shape, ["rst", "pdtb"]),
        "connectives": (connectives, ["senses", "pointers"]),
    }
    return {
        "words": ({"vectors": vectors, "shapes": numbers % 2, "kept": numbers[1:-1]}, ["words", "tags", "lower"]),
        "antecedents": ({"mentions": vectors, "places": numbers[:, None].repeat(1, 4)}, ["logits"]),
        **{start + name: graph for start in READING.heads for name, graph in heads.items()},
    }


def _regressions(parser: Parser, dev: Sequence[Document]) -> dict[str, list[float]]:
    """For each kind of relation, the logistic regression from its evidence to whether gold has it, from raw text."""
    parts: list[Found[Any]] = []
    right: dict[str, list[bool]] = {}
    for gold in dev:
        parsed, found = parser.with_evidence(Document(gold.text), True, 1)
        verdicts: dict[Relation, tuple[bool, bool]] = right_relations(gold, parsed)
        for part in (part for part in found if part.relations):
            parts.append(part)
            right.setdefault(part.kind, []).extend(verdicts[relation][1] for relation in part.relations)
    weights = {}
    for kind, hits in right.items():
        if 0 < sum(hits) < len(hits):
            evidence = np.concatenate([part.evidence for part in parts if part.kind == kind])
            fitted = LogisticRegression(max_iter=1000).fit(evidence, hits)
            weights[kind] = np.append(fitted.coef_, fitted.intercept_).astype(float).round(3).tolist()
    return weights
