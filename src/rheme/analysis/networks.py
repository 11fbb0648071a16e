"""A network as a folder of ONNX files and a tokenizer, run on ONNX Runtime."""

import json
import os
import threading
from functools import cached_property
from pathlib import Path
from typing import Any, Protocol, TypeVar
from weakref import WeakValueDictionary

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from rheme.analysis.memory import MEMORY

Floats = NDArray[np.float32]
Precision = TypeVar("Precision", bound=np.floating[Any])

SETTINGS = "network.json"
SHIPPED = Path(__file__).parent.parent / "weights"

# ONNX Runtime reports its use to its maker unless this is set before it is imported.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")


def softmax(logits: NDArray[Precision]) -> NDArray[Precision]:
    """Each row of logits as probabilities."""
    odds = np.exp(logits - logits.max(axis=1, keepdims=True))
    chances: NDArray[Precision] = odds / odds.sum(axis=1, keepdims=True)
    return chances


class Networks(Protocol):
    """What the decoders need. Training supplies the same from torch, to check a network as it learns."""

    @property
    def tokenizer(self) -> Tokenizer: ...

    @property
    def settings(self) -> dict[str, Any]: ...

    def run(self, name: str, **inputs: NDArray[Any]) -> list[Floats]: ...


class OnnxNetworks:
    """Each file is loaded when it is first run. A run takes one core, and threads may share the sessions.

    Callers run each window alone and unpadded: int8 scales by the whole of its input, so a batch would make a
    text's result depend on its neighbours.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._sessions: dict[str, Any] = {}
        self._loading = threading.Lock()

    @cached_property
    def settings(self) -> dict[str, Any]:
        """What its reader must know of this network. Those of a trained model of format 1 say nothing."""
        return dict(json.loads(path.read_bytes())) if (path := self.folder / SETTINGS).exists() else {}

    @cached_property
    def folders(self) -> list[Path]:
        """Its own, and then the one that holds its tokenizer and piece table, if it shares those."""
        shared = self.settings.get("pieces")
        return [self.folder, self.folder.parent / Path(shared).name] if shared else [self.folder]

    @cached_property
    def tokenizer(self) -> Tokenizer:
        return self._shared.tokenizer if self._shared else Tokenizer.from_file(str(self.folder / "tokenizer.json"))

    @cached_property
    def _shared(self) -> "OnnxNetworks | None":
        if len(self.folders) == 1:
            return None
        return _IN_USE.setdefault(self.folders[1], OnnxNetworks(self.folders[1]))

    def run(self, name: str, **inputs: NDArray[Any]) -> list[Floats]:
        if name == "pieces" and self._shared:
            return self._shared.run(name, **inputs)
        if name != "pieces" and (memory := MEMORY.get()):  # looking pieces up costs less than remembering them
            return memory.result(str(self.folder / name), inputs, lambda: self._run(name, inputs))
        return self._run(name, inputs)

    def _run(self, name: str, inputs: dict[str, NDArray[Any]]) -> list[Floats]:
        outputs: list[Floats] = (self._sessions.get(name) or self._load(name)).run(None, inputs)
        return outputs

    def _load(self, name: str) -> Any:
        import onnxruntime

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 3
        if self.settings.get("fused"):
            options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        with self._loading:
            if name not in self._sessions:
                path = str(self.folder / f"{name}.onnx")
                self._sessions[name] = onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
        return self._sessions[name]


_IN_USE: WeakValueDictionary[Path, OnnxNetworks] = WeakValueDictionary()
