"""From torch to the shipped files: ONNX with fused attention and int8 weights."""

import json
import tempfile
import warnings
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from tokenizers import Tokenizer
from torch import nn

from rheme.analysis.links import link_window
from rheme.analysis.units import Units
from rheme.training.link_network import LinkNetwork
from rheme.training.parser_network import ParserNetwork


def export(network: ParserNetwork | LinkNetwork, tokenizer: Tokenizer, folder: Path, int8: bool = True) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    network.cpu().eval()
    if isinstance(network, ParserNetwork):
        _export_parser(network, folder, int8)
    else:
        window = link_window([[10, 11, 12], [13, 14]], opens=True)
        inputs = {name: torch.from_numpy(array) for name, array in window._asdict().items()}
        _export(network, inputs, ["logits", "vectors"], folder / "links.onnx", int8)
    _save_tokenizer(tokenizer, folder)


def _export_parser(network: ParserNetwork, folder: Path, int8: bool) -> None:
    width = network.words.shapes.embedding_dim
    units = Units(np.arange(0, 24, 3), np.array([3, 0, 1, 0, 2, 0, 1, 3]))
    edus, levels = torch.zeros(7, 3 * width), torch.tensor(units.levels)
    with torch.no_grad():
        states, sums, parts = network.units(edus, levels)
    counts = torch.tensor(units.counts())
    shape = {"sums": sums, "levels": levels, "counts": counts, "cuts": torch.tensor([[0, 1, 3], [0, 2, 7]])}
    graphs = {
        "pieces": ({"ids": torch.arange(9)}, ["vectors"]),
        "words": (
            {"vectors": torch.zeros(9, width), "shapes": torch.arange(9), "kept": torch.arange(1, 5)},
            ["words", "tags"],
        ),
        "units": ({"edus": edus, "levels": levels}, ["states", "sums", "parts"]),
        "cuts": ({"parts": parts} | shape, ["logits"]),
        "relations": ({"states": states} | shape, ["rst", "pdtb"]),
        "connectives": (
            {"states": states, "counts": counts, "connectives": torch.zeros(2, width), "homes": torch.tensor([1, 4])},
            ["senses", "pointers"],
        ),
    }
    for name, (inputs, outputs) in graphs.items():
        # The piece table is int8 already, and the two small heads would save little room and no time.
        wanted = int8 and name in ("words", "units", "relations")
        _export(getattr(network, name), inputs, outputs, folder / f"{name}.onnx", wanted)


def _export(module: nn.Module, inputs: dict[str, Any], outputs: list[str], path: Path, int8: bool) -> None:
    axes = {name: {0: f"{name}_rows"} for name in [*inputs, *outputs]}
    if "pooling" in axes:
        axes["pooling"][1] = "pieces_rows"
    order = [name for name in module.forward.__code__.co_varnames if name in inputs]
    with tempfile.TemporaryDirectory() as scratch, warnings.catch_warnings(action="ignore"):
        exact = Path(scratch, path.name) if int8 else path
        # The tracing exporter, since the newer one fixes the length of an LSTM's input.
        torch.onnx.export(
            module,
            tuple(inputs[name] for name in order),
            exact,
            input_names=order,
            output_names=outputs,
            dynamic_axes=axes,
            opset_version=20,
            dynamo=False,
        )
        if int8:
            # Seven bits a weight, since eight saturate on processors without VNNI.
            quantize_dynamic(
                exact,
                path,
                op_types_to_quantize=["MatMul", "LSTM"],
                per_channel=True,
                reduce_range=True,
                weight_type=QuantType.QInt8,
                extra_options={"DefaultTensorType": onnx.TensorProto.FLOAT},
            )


def _save_tokenizer(tokenizer: Tokenizer, folder: Path) -> None:
    """Without truncation, padding or special tokens, so that a literal `[SEP]` in a text is only text."""
    bare = json.loads(tokenizer.to_str()) | {"truncation": None, "padding": None, "added_tokens": []}
    Tokenizer.from_str(json.dumps(bare | {"post_processor": None})).save(str(folder / "tokenizer.json"), pretty=False)
