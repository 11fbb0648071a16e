"""A network as a folder of ONNX files and a tokenizer, run on ONNX Runtime."""

import threading
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from rheme.parallel import in_order

Floats = NDArray[np.float32]

SHIPPED = Path(__file__).parent.parent / "weights"


class Networks(Protocol):
    """What the decoders need. Training supplies the same from torch, to check a network as it learns."""

    @property
    def tokenizer(self) -> Tokenizer: ...

    def run(self, name: str, **inputs: NDArray[Any]) -> list[Floats]: ...


class OnnxNetworks:
    """Each file is loaded when it is first run. A run takes one core, and threads may share the sessions."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._sessions: dict[str, Any] = {}
        self._loading = threading.Lock()

    @cached_property
    def tokenizer(self) -> Tokenizer:
        return Tokenizer.from_file(str(self.folder / "tokenizer.json"))

    def run(self, name: str, **inputs: NDArray[Any]) -> list[Floats]:
        outputs: list[Floats] = (self._sessions.get(name) or self._load(name)).run(None, inputs)
        return outputs

    def _load(self, name: str) -> Any:
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 3
        with self._loading:
            if name not in self._sessions:
                path = str(self.folder / f"{name}.onnx")
                self._sessions[name] = onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
        return self._sessions[name]


def run_windows(networks: Networks, name: str, windows: Iterable[NamedTuple], threads: int) -> Iterator[list[Floats]]:
    """The outputs for each window. Windows run alone and unpadded, since int8 scales by the whole of its input."""

    def run(window: NamedTuple) -> list[Floats]:
        return networks.run(name, **window._asdict())

    if threads == 1:
        yield from map(run, windows)
    else:
        with ThreadPoolExecutor(threads) as pool:
            yield from in_order(pool, run, windows, 2 * threads)
