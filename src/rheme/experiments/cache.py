"""Analyses kept on disk by text and network, so that many methods cost one parse."""

import hashlib
import json
import os
import shutil
import sqlite3
import zlib
from base64 import b64decode, b64encode
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from rheme._version import __version__
from rheme.analysis.analyser import analyser
from rheme.document import Child, Document, Mention, PdtbRelation, RstTree, Span
from rheme.errors import InputError

LIMIT = 2**30
"""In bytes. Beyond it, the analyses that were used longest ago are dropped."""
_PARTS = ("analyses", "studies")
_LINKS = ("links", "link_vector")


def cache_folder() -> Path:
    from platformdirs import user_cache_path

    return Path(os.environ.get("RHEME_CACHE") or user_cache_path("rheme", appauthor=False)).expanduser()


class Cache:
    """It writes only into its own two subfolders, which no other user can read."""

    def __init__(self, folder: Path, limit: int = LIMIT) -> None:
        self.folder, self.limit = folder, limit
        self._store: Any = None

    def __reduce__(self) -> tuple[Any, ...]:
        return _shared, (self.folder, self.limit)

    def private(self, part: str) -> Path:
        path = self.folder / part
        path.mkdir(mode=0o700, parents=True, exist_ok=True)
        path.chmod(0o700)
        return path

    def open(self) -> Any:
        import diskcache

        if self._store is None:
            try:
                folder = self.private("analyses")
                self._store = diskcache.Cache(folder, size_limit=self.limit, eviction_policy="least-recently-used")
            except (OSError, sqlite3.Error) as error:
                advice = "run `rheme cache --clear`, set RHEME_CACHE to another folder, or give --no-cache"
                raise InputError(f"the cache in {self.folder} cannot be used ({error}); {advice}") from error
        return self._store

    def analyse(self, document: Document, links: bool = False, threads: int = 1) -> Document:
        """As `Analyser.analyse`. The link network's part is kept apart, since only some methods need it."""
        given = _packed(replace(document, id=None))
        parsed = self._kept("parser", given, document, lambda: analyser().analyse(document, threads=threads))
        if not links:
            return parsed
        key = _packed(replace(parsed, id=None))
        return self._kept("links", key, parsed, lambda: analyser().with_links(parsed, threads), _LINKS)

    def _kept(
        self, network: str, given: bytes, start: Document, make: Callable[[], Document], only: tuple[str, ...] = ()
    ) -> Document:
        key = hashlib.sha256(_version(network) + given).hexdigest()
        if isinstance(stored := self.open().get(key), bytes):
            return _unpacked(zlib.decompress(stored), start)
        made = make()
        layers = only or tuple(vars(made).keys() - {"text", "id"})
        self.open().set(key, zlib.compress(_packed(made, layers), 1))
        return made

    def contents(self) -> tuple[int, int, int]:
        """How many analyses and studies it holds, and its size in bytes."""
        analyses = len(self.open()) if (self.folder / "analyses").is_dir() else 0
        files = [path for part in _PARTS for path in (self.folder / part).rglob("*") if path.is_file()]
        return analyses, sum(path.suffix == ".study" for path in files), sum(path.stat().st_size for path in files)

    def clear(self) -> None:
        if self._store is not None:
            self._store.close()
            self._store = None
        # The names are common ones, so a folder that holds no cache is left alone.
        if (self.folder / "analyses/cache.db").exists():
            shutil.rmtree(self.folder / "analyses")
        for study in (self.folder / "studies").glob("*.study"):
            study.unlink()


@cache
def _shared(folder: Path, limit: int) -> Cache:
    """A worker process opens the store once."""
    return Cache(folder, limit)


@cache
def _version(network: str) -> bytes:
    return f"{__version__} {network} {analyser().fingerprint(network)}".encode()


def _packed(document: Document, layers: tuple[str, ...] = ()) -> bytes:
    def plain(value: Any) -> Any:
        if isinstance(value, np.ndarray):
            return {"shape": value.shape, "float32": b64encode(value.astype("<f4").tobytes()).decode()}
        return value.nodes if isinstance(value, RstTree) else int(value)

    kept = {name: layer for name, layer in vars(document).items() if not layers or name in layers}
    return json.dumps(kept, default=plain, separators=(",", ":"), check_circular=False).encode()


def _unpacked(packed: bytes, document: Document) -> Document:
    def spans(items: Any) -> tuple[Span, ...]:
        return tuple(map(tuple, items))

    readers: dict[str, Callable[[Any], Any]] = {
        "mentions": lambda items: list(map(Mention._make, items)),
        "rst": lambda rows: RstTree(tuple(tuple(map(Child._make, row)) for row in rows)),
        "pdtb": lambda items: [PdtbRelation(kind, sense, *map(spans, parts)) for kind, sense, *parts in items],
    }
    layers = json.loads(packed)
    for name, layer in layers.items():
        if isinstance(layer, dict):
            layers[name] = np.frombuffer(b64decode(layer["float32"]), "<f4").reshape(layer["shape"])
        elif layer is not None:
            layers[name] = readers[name](layer) if name in readers else list(spans(layer))
    return replace(document, **layers)
