"""A predictor on disk: a folder with predictor.json and the weights that it names. docs/predictors.md has the keys."""

import dataclasses
import hashlib
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load as unpack
from safetensors.numpy import save as pack

from dap.errors import DapError
from dap.observations.bank.records import Setup
from dap.predictors.methods import VERSIONS
from dap.predictors.predictor import RANGES, Predictor
from dap.predictors.uncertainty.out_of_fold import OutOfFold
from dap.storage.versions import Format, Manifest
from dap.storage.writing import write_bytes
from dap.systems.recipe import Recipe
from dap.text.languages import Pair

MANIFEST = "predictor.json"
SHIPPED = Path(__file__).parent / "shipped"
_ARRAYS = ("sizes", "measured", "forecast_gains", "traits", "misses", "bleu")


def _to_format_2(manifest: Manifest) -> Manifest:
    """Format 1 has each method's first version, and stores forecast scores; those of `portable` start from 50."""
    method = VERSIONS[manifest["method"]][0]
    for domain in manifest["domains"]:
        start = domain["held_out"][0]
        domain["forecast_level"] = start if method.gives_level else None
        domain["forecast_gains"] = [score - start for score in domain["held_out"]]
        domain["misses"] = domain["bleu"] = []
    return manifest | {"method_version": 1, "ranges_version": 1, "features": method.features}


FORMAT = Format("predictor", [_to_format_2])


def _weights_file(method: str, content: bytes) -> str:
    """Named after its content, so that damage shows and an interrupted save leaves the old predictor whole."""
    return f"weights-{hashlib.sha256(method.encode() + content).hexdigest()[:16]}.safetensors"


def _packed(predictor: Predictor) -> bytes:
    return pack({name: np.ascontiguousarray(values) for name, values in predictor.weights.items()})


def fingerprint(predictor: Predictor) -> str:
    return hashlib.sha256(_packed(predictor)).hexdigest()[:8]


def check_folder(path: Path) -> None:
    foreign = path.is_dir() and not (path / MANIFEST).exists() and any(path.glob("[!.w]*"))
    if path.is_file() or foreign:
        raise DapError(f"{path} exists and is not a predictor; choose a new folder")


def save(predictor: Predictor, path: Path) -> None:
    check_folder(path)
    content, setup = _packed(predictor), predictor.setup
    file = path / _weights_file(predictor.name, content)
    manifest = {"method": predictor.name, "method_version": predictor.version, "features": predictor.features}
    manifest |= {"ranges_version": predictor.ranges_version, "model": setup.model, "pair": str(setup.pair)}
    manifest |= {"recipe": dataclasses.asdict(setup.recipe), "sizes": predictor.sizes, "weights": file.name}
    manifest["domains"] = [
        {"name": each.name, "family": each.family, "forecast_level": each.forecast_level}
        | {name: getattr(each, name).round(6).tolist() for name in _ARRAYS}
        for each in predictor.out_of_fold
    ]
    write_bytes(file, content)
    FORMAT.write(path / MANIFEST, manifest)
    for older in set(path.glob("weights-*.safetensors")) - {file}:
        older.unlink()


def _out_of_fold(stored: dict[str, Any]) -> OutOfFold:
    sizes, measured, gains, *rest = arrays = [np.array(stored[name], float) for name in _ARRAYS]
    whole = all(each.ndim == 1 and np.isfinite(each).all() for each in arrays)
    if not (whole and len(sizes) == len(measured) == len(gains) > 1 and sizes[0] == 0 < np.diff(sizes).min()):
        raise ValueError(f"the curve of {stored['name']} is incomplete")
    level = None if stored["forecast_level"] is None else float(stored["forecast_level"])
    return OutOfFold(str(stored["name"]), str(stored["family"]), sizes.astype(int), measured, level, gains, *rest)


def load(path: Path) -> Predictor:
    folder = path.parent if path.name == MANIFEST else path
    if not (folder / MANIFEST).is_file():
        raise DapError(f"{path} is not a predictor: it has no {MANIFEST}; give a folder that 'dap train' wrote")
    try:
        stored = FORMAT.read(folder / MANIFEST)
        if not 0 < stored["method_version"] <= len(VERSIONS.get(stored["method"], ())):
            raise DapError(f"{path} uses a method {stored['method']!r} that this DaP lacks; upgrade DaP")
        if not 0 < stored["ranges_version"] <= len(RANGES):
            raise DapError(f"{path} has a kind of range that this DaP lacks; upgrade DaP")
        content = (folder / Path(stored["weights"]).name).read_bytes()
        if _weights_file(stored["method"], content) != stored["weights"]:
            raise ValueError("its weights have changed since it was saved")
        errors = tuple(map(_out_of_fold, stored["domains"]))
        if len(np.stack([each.traits for each in errors])) < 2:
            raise ValueError("it lists too few domains")
        setup = Setup(str(stored["model"]), Pair.parse(stored["pair"]), Recipe().changed(stored["recipe"]))
        method, features = (stored["method"], stored["method_version"]), tuple(stored["features"])
        return Predictor(*method, setup, features, unpack(content), errors, stored["ranges_version"])
    except (OSError, ValueError, LookupError, TypeError, AttributeError, SafetensorError) as error:
        raise DapError(f"the predictor {path} is damaged ({error}); restore it, or run 'dap train' again") from error


def shipped(pair: Pair) -> list[Predictor]:
    """Those for this pair, each of another model."""
    return [load(file.parent) for file in sorted(SHIPPED.glob(f"*.{pair.base}/{MANIFEST}"))]


def portable() -> Predictor:
    return load(SHIPPED / "portable")
