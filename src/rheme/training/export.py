"""From torch to the shipped files: ONNX graphs with int8 weights, and the piece table that the networks share."""

import json
import math
import re
import tempfile
import warnings
from collections.abc import Mapping
from inspect import signature
from pathlib import Path

import onnx
import onnxruntime
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from tokenizers import Tokenizer
from torch import Tensor, nn

from rheme.analysis.networks import SETTINGS
from rheme.training.bases import in_eight_bits

SHARED = "pieces"
_FEWEST_WEIGHTS = 50_000  # a smaller product saves no time or room as int8


class PieceTable(nn.Module):
    """A vector for each piece, stored in eight bits."""

    codes: Tensor
    scales: Tensor

    def __init__(self, table: Tensor) -> None:
        super().__init__()
        for name, part in zip(("codes", "scales"), in_eight_bits(table.detach().cpu()), strict=True):
            self.register_buffer(name, part)

    def forward(self, ids: Tensor) -> Tensor:
        return self.codes[ids].float() * self.scales[ids]


def export_pieces(table: Tensor, tokenizer: Tokenizer, weights: Path) -> None:
    """Into the folder `SHARED` of `weights`."""
    folder = weights / SHARED
    folder.mkdir(parents=True, exist_ok=True)
    export_graph(PieceTable(table), {"ids": torch.arange(3)}, ["vectors"], folder / "pieces.onnx", int8=False)
    tokenizer.save(str(folder / "tokenizer.json"), pretty=False)


def save_settings(settings: Mapping[str, object], folder: Path) -> None:
    """What a network's reader must know of it, one setting to a line."""
    folder.mkdir(parents=True, exist_ok=True)
    lines = (f" {json.dumps(name)}: {json.dumps(value)}" for name, value in settings.items())
    (folder / SETTINGS).write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")


def export_graph(
    module: nn.Module, inputs: Mapping[str, Tensor], outputs: list[str], path: Path, int8: bool, in_float: str = "$^"
) -> None:
    """The first axis of each input may vary. `in_float` matches the names of the nodes that int8 spares."""
    order = [name for name in signature(module.forward).parameters if name in inputs]
    axes = {name: {0: f"{name}_rows"} for name in [*inputs, *outputs]}
    for name in axes.keys() & {"pooling", "pointers"}:
        axes[name][1] = f"{name}_columns"
    with tempfile.TemporaryDirectory() as scratch, warnings.catch_warnings(action="ignore"):
        draft = Path(scratch, path.name)
        # The tracing exporter, since the newer one fixes the length of an LSTM's input.
        torch.onnx.export(
            module,
            tuple(inputs[name] for name in order),
            draft,
            input_names=order,
            output_names=outputs,
            dynamic_axes=axes,
            opset_version=20,
            dynamo=False,
        )
        if int8:
            _quantise(draft, re.compile(in_float))
        _tidy(draft, path)


def _quantise(path: Path, in_float: re.Pattern[str]) -> None:
    # The quantiser turns each Gemm into a MatMul, with this ending on its name.
    model = onnx.load(path)
    small = {weights.name for weights in model.graph.initializer if math.prod(weights.dims) < _FEWEST_WEIGHTS}
    kept = [
        node.name + "_MatMul" * (node.op_type == "Gemm")
        for node in model.graph.node
        if node.op_type in ("MatMul", "Gemm") and (node.input[1] in small or in_float.search(node.name))
    ]
    quantize_dynamic(
        model,
        path,
        op_types_to_quantize=["MatMul", "LSTM"],
        nodes_to_exclude=kept,
        per_channel=True,
        reduce_range=True,  # seven bits a weight, since eight saturate on processors without VNNI
        weight_type=QuantType.QInt8,
        extra_options={"DefaultTensorType": onnx.TensorProto.FLOAT},
    )


def _tidy(draft: Path, path: Path) -> None:
    """Fold and fuse what every start would otherwise. No fusion at this level depends on the processor."""
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_EXTENDED
    options.optimized_model_filepath, options.log_severity_level = str(path), 3
    # Folding would widen the int8 tables, and some releases run a fused Add and LayerNormalization ten times as slowly.
    spared = ["ConstantFolding", "MatMulAddFusion", "SkipLayerNormFusion"]
    onnxruntime.InferenceSession(draft, options, providers=["CPUExecutionProvider"], disabled_optimizers=spared)
    model = onnx.load(path)
    used = {node.domain for node in model.graph.node}
    opsets = [opset for opset in model.opset_import if opset.domain in used]
    del model.opset_import[:], model.graph.value_info[:]
    model.opset_import.extend(opsets)
    onnx.save(model, path)
