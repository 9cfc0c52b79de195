"""Numbers kept in the user's cache folder, under a digest of all that they follow from. It holds no text."""

import hashlib
import os
import zipfile
import zlib
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from platformdirs import user_cache_path

from dap.errors import DapError
from dap.storage.writing import replacing

Arrays = Mapping[str, Any]

WORTH_CACHING = 10_000  # segments. Work on fewer that loads nothing is quick enough to do again.
_FORMAT = 1  # a part of every key, so that entries of another format are never found
_AT_ONCE = 10_000  # strings
_REMEMBERED = 64  # entries that a process does not read twice
_DAMAGE = (OSError, EOFError, ValueError, RuntimeError, zipfile.BadZipFile, zlib.error)


def folder() -> Path:
    return Path(os.environ.get("DAP_CACHE") or user_cache_path("dap")) / "features"


def entries() -> list[Path]:
    return sorted(folder().glob("*.npz"))


def digest(settings: object, *texts: Sequence[str]) -> str:
    """A key. `settings` count by their `repr`, and should name the work and its version. The texts' order counts."""
    sha = hashlib.sha256(repr((_FORMAT, settings, [len(text) for text in texts])).encode())
    for text in texts:
        for start in range(0, len(text), _AT_ONCE):
            part = text[start : start + _AT_ONCE]
            sha.update(np.fromiter(map(len, part), "<i8").tobytes())
            sha.update("".join(part).encode(errors="surrogatepass"))
    return sha.hexdigest()[:32]


@lru_cache(_REMEMBERED)
def _read(entry: Path, _written: tuple[int, int]) -> Arrays:
    with entry.open("rb") as file, np.load(file, allow_pickle=False) as stored:
        return dict(stored)


def get(key: str) -> Arrays | None:
    """None for a missing entry and for a damaged one, which the archive's checksums give away."""
    entry = folder() / f"{key}.npz"
    with suppress(*_DAMAGE):
        status = entry.stat()
        return {name: array.copy() for name, array in _read(entry, (status.st_mtime_ns, status.st_size)).items()}
    return None


def put(key: str, arrays: Arrays) -> None:
    """A cache that cannot be written only costs time."""
    with suppress(DapError, OSError), replacing(folder() / f"{key}.npz", durable=False) as temporary:
        np.savez_compressed(temporary, **arrays)


def cached(key: str, compute: Callable[[], Any]) -> np.ndarray:
    """The array, or the number as an array, that `compute` gives or once gave."""
    if stored := get(key):
        return stored["value"]
    value = np.asarray(compute())
    put(key, {"value": value})
    return value
