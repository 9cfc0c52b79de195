"""A model trained from scratch, on disk. docs/baselines.md lists the files."""

import dataclasses
import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from safetensors import SafetensorError

from dap.errors import DapError
from dap.storage.versions import Format
from dap.storage.writing import write_bytes, write_json
from dap.systems.scratch import MANIFEST
from dap.systems.scratch.design import Design
from dap.systems.scratch.vocabulary import Vocabulary
from dap.text.languages import Pair

FORMAT = Format("baseline")
_PIECES, _TOKENS, _WEIGHTS = "pieces.model", "tokens.json", "model.safetensors"


@contextmanager
def reading(folder: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError, KeyError, TypeError, RuntimeError, SafetensorError) as error:
        reason = str(error).partition("\n")[0]
        raise DapError(f"the model {folder} is damaged ({reason}); restore it, or train it again") from error


def read_manifest(folder: Path) -> dict[str, Any]:
    if not (folder / MANIFEST).is_file():
        raise DapError(f"{folder} has no {MANIFEST}; give a folder that 'dap baseline train' wrote")
    with reading(folder):
        return FORMAT.read(folder / MANIFEST)


def read_pair(folder: Path) -> Pair:
    with reading(folder):
        return Pair.stored(read_manifest(folder)["pair"])


def read_vocabulary(folder: Path) -> Vocabulary:
    with reading(folder):
        design = Design(**read_manifest(folder)["design"])
        design.check()
        pieces = (folder / _PIECES).read_bytes() if design.units == "pieces" else b""
        vocabulary = Vocabulary(design, pieces, **json.loads((folder / _TOKENS).read_bytes()))
        vocabulary.split("a", False)  # damaged pieces show here
        return vocabulary


def write_start(folder: Path, pair: Pair, vocabulary: Vocabulary, training: dict[str, Any]) -> None:
    """The manifest goes last, so a folder that has one has its vocabulary."""
    if vocabulary.pieces:
        write_bytes(folder / _PIECES, vocabulary.pieces)
    write_json(folder / _TOKENS, {name: getattr(vocabulary, name) for name in ("target_only", "outputs", "tokens")})
    manifest = {"pair": str(pair), "design": dataclasses.asdict(vocabulary.design)}
    FORMAT.write(folder / MANIFEST, manifest | {"training": training})


def is_own(file: Path) -> bool:
    """Whether an interrupted start could have left it."""
    return file.name in (_PIECES, _TOKENS) or file.name.startswith(".")


def write_weights(folder: Path, model: Any) -> None:
    from safetensors.torch import save

    write_bytes(folder / _WEIGHTS, save({name: weight.detach().cpu() for name, weight in model.named_parameters()}))


def read_weights(folder: Path, model: Any) -> None:
    from safetensors.torch import load_file

    with reading(folder):
        stored = load_file(folder / _WEIGHTS)
        for name, weight in model.named_parameters():
            weight.data.copy_(stored[name].view_as(weight))
