"""A predictor on disk: a folder with predictor.json and the weights that it names. docs/predictors.md has the keys."""

import dataclasses
import hashlib
import json
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load as unpack
from safetensors.numpy import save as pack

from dap.bank.records import Setup
from dap.errors import DapError
from dap.predictors import PREDICTORS
from dap.predictors.methods.portable import PORTABLE
from dap.predictors.trained import Trained
from dap.predictors.uncertainty.known import Known
from dap.storage.writing import write_bytes, write_json
from dap.text.languages import Pair
from dap.translators.recipe import Recipe

FORMAT = 1
MANIFEST = "predictor.json"
SHIPPED = Path(__file__).parent / "shipped"
_ARRAYS = ("sizes", "measured", "held_out", "traits")


def _weights_file(method: str, content: bytes) -> str:
    """Named after its content, so that damage shows and an interrupted save leaves the old predictor whole."""
    return f"weights-{hashlib.sha256(method.encode() + content).hexdigest()[:16]}.safetensors"


def _packed(trained: Trained) -> bytes:
    return pack({name: np.ascontiguousarray(values) for name, values in trained.weights.items()})


def fingerprint(trained: Trained) -> str:
    return hashlib.sha256(_packed(trained)).hexdigest()[:8]


def check_destination(path: Path) -> None:
    foreign = path.is_dir() and not (path / MANIFEST).exists() and any(path.glob("[!.w]*"))
    if path.is_file() or foreign:
        raise DapError(f"{path} exists and is not a predictor; choose a new folder")


def save(trained: Trained, path: Path) -> None:
    check_destination(path)
    content, setup = _packed(trained), trained.setup
    file = path / _weights_file(trained.method, content)
    manifest = {"format": FORMAT, "method": trained.method, "model": setup.model, "pair": str(setup.pair)}
    manifest |= {"recipe": dataclasses.asdict(setup.recipe), "sizes": trained.sizes, "weights": file.name}
    manifest["domains"] = [
        {"name": each.name, "family": each.family} | {name: getattr(each, name).round(6).tolist() for name in _ARRAYS}
        for each in trained.known
    ]
    write_bytes(file, content)
    write_json(path / MANIFEST, manifest)
    for older in set(path.glob("weights-*.safetensors")) - {file}:
        older.unlink()


def _known(stored: dict[str, Any]) -> Known:
    sizes, measured, held_out, traits = arrays = [np.array(stored[name], float) for name in _ARRAYS]
    whole = all(each.ndim == 1 and np.isfinite(each).all() for each in arrays)
    if not (whole and len(sizes) == len(measured) == len(held_out) > 1 and sizes[0] == 0 < np.diff(sizes).min()):
        raise ValueError(f"the curve of {stored['name']} is incomplete")
    return Known(str(stored["name"]), str(stored["family"]), sizes.astype(int), measured, held_out, traits)


def load(path: Path) -> Trained:
    folder = path.parent if path.name == MANIFEST else path
    if not (folder / MANIFEST).is_file():
        raise DapError(f"{path} is not a predictor: it has no {MANIFEST}; give a folder that 'dap train' wrote")
    try:
        stored = json.loads((folder / MANIFEST).read_bytes())
        if stored["format"] != FORMAT:
            raise DapError(f"{path} has predictor format {stored['format']}, and this DaP reads {FORMAT}; upgrade DaP")
        if stored["method"] not in PREDICTORS:
            raise DapError(f"{path} uses the method {stored['method']!r}, which this DaP lacks; upgrade DaP")
        content = (folder / Path(stored["weights"]).name).read_bytes()
        if _weights_file(stored["method"], content) != stored["weights"]:
            raise ValueError("its weights have changed since it was saved")
        known = tuple(map(_known, stored["domains"]))
        if len(np.stack([each.traits for each in known])) < 2:
            raise ValueError("it lists too few domains")
        setup = Setup(str(stored["model"]), Pair.parse(stored["pair"]), Recipe().changed(stored["recipe"]))
        return Trained(stored["method"], setup, unpack(content), known)
    except (OSError, ValueError, KeyError, TypeError, AttributeError, SafetensorError) as error:
        raise DapError(f"the predictor {path} is damaged ({error}); restore it, or run 'dap train' again") from error


def find(model: str | None, pair: Pair, path: Path | None) -> Trained | None:
    """The predictor at `path`, or else the shipped one for this model and pair, if any. None accepts any model."""
    folders = [path] if path else sorted(file.parent for file in SHIPPED.glob(f"*.{pair.base}/{MANIFEST}"))
    for each in map(load, folders):
        if each.setup.pair.base == pair.base and model in (None, each.setup.model):
            return each
        if path:
            held, wanted = f"{each.setup.model} {each.setup.pair}", f"{model} {pair}" if model else pair
            raise DapError(
                f"the predictor {path} holds for {held}, not {wanted}; correct --pair, --model or --predictor"
            )
    return None


def portable(model: str, pair: Pair) -> Trained:
    trained = load(SHIPPED / PORTABLE)
    return dataclasses.replace(trained, setup=Setup(model, pair, trained.setup.recipe))
