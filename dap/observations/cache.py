"""Features kept in the user's cache folder, so that another question about a text loads no model. It holds no text."""

import hashlib
import os
import zipfile
import zlib
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np
from platformdirs import user_cache_path

from dap.errors import DapError
from dap.observations.bank import arrays
from dap.storage.writing import write_bytes
from dap.systems.hub import revision
from dap_features.profile import VERSION


def folder() -> Path:
    return Path(os.environ.get("DAP_CACHE") or user_cache_path("dap")) / "features"


def entries() -> list[Path]:
    return sorted(folder().glob("*.npz"))


def _entry(models: Sequence[str], content: Iterable[str]) -> Path | None:
    revisions = [revision(model) for model in models]
    if None in revisions:
        return None
    sha = hashlib.sha256(repr((VERSION, models, revisions)).encode())
    for part in content:
        sha.update(f"{part}\n".encode())
    return folder() / f"{sha.hexdigest()[:32]}.npz"


def get(models: Sequence[str], content: Sequence[str]) -> arrays.Arrays | None:
    """None for a missing entry and for a damaged one, which the archive's checksums give away."""
    if entry := _entry(models, content):
        damage = (OSError, EOFError, ValueError, RuntimeError, zipfile.BadZipFile, zlib.error)
        with suppress(*damage), entry.open("rb") as file, np.load(file, allow_pickle=False) as stored:
            return dict(stored)
    return None


def put(models: Sequence[str], content: Sequence[str], features: arrays.Arrays) -> None:
    """A cache that cannot be written only costs time."""
    if entry := _entry(models, content):
        with suppress(DapError):
            write_bytes(entry, arrays.pack(features))
