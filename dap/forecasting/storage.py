"""A predictor on disk: a folder with predictor.json and the arrays that it names. docs/model.md has the keys."""

import dataclasses
import hashlib
from dataclasses import replace
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load as unpack
from safetensors.numpy import save as pack

from dap.errors import DapError
from dap.forecasting.predictor import NAMES, Predictor, joined, task_of
from dap.model.effects import FEATURES
from dap.model.posterior import CurveModel
from dap.model.probe import Probe
from dap.observations import rows
from dap.observations.bank.records import Setup
from dap.observations.rows import Observation
from dap.research.methods import METHODS
from dap.research.methods.base import Weights
from dap.storage.versions import Format, Manifest
from dap.storage.writing import write_bytes
from dap.systems.recipe import Recipe
from dap.text.languages import Pair

MANIFEST = "predictor.json"
SHIPPED = Path(__file__).parent / "shipped"
_OF_TEXT = {"repetition", "length"}
_OF_MODEL = {"entropy", "clustering", "encoder"}
_WITH_FEATURES = 3  # the first format that holds its curves' features
_WITH_CLUSTERING = 4  # earlier ones measured it in another way
# What forecasts usually know. Spreads for any other set of features are fitted when they are needed.
_USUALLY_KNOWN = ((), {"misses"}, _OF_TEXT, _OF_TEXT | {"misses"}, _OF_TEXT | _OF_MODEL, FEATURES)


def _to_format_2(manifest: Manifest) -> Manifest:
    return manifest | {"features": METHODS[manifest["method"]].features if manifest["method"] in METHODS else []}


def _to_format_3(manifest: Manifest) -> Manifest:
    """Format 2 holds one setup. A curve of a bank with another is named like "erp, t5-base en-de"."""
    setups = [{key: manifest[key] for key in ("model", "pair", "recipe")}]
    curves = []
    names = [f"{manifest['model'].split('/')[-1]} {manifest['pair']}"]
    for each in manifest["domains"]:
        domain, _, bank = each["name"].partition(", ")
        if bank and bank not in names:
            model, _, pair = bank.rpartition(" ")
            names.append(bank)
            setups.append({"model": model, "pair": pair, "recipe": {}})
        curve = {"domain": domain, "family": each["family"], "sizes": each["sizes"], "scores": each["measured"]}
        curves.append(curve | {"setup": names.index(bank) if bank else 0})
    return manifest | {"setups": setups, "curves": curves, "spreads": {}}


def _to_format_4(manifest: Manifest) -> Manifest:
    """Format 3's spreads are those of other effects, so they are fitted again."""
    return manifest | {"spreads": {}}


FORMAT = Format("predictor", [_to_format_2, _to_format_3, _to_format_4])


def _weights_file(method: str, content: bytes) -> str:
    """Named after its content, so that damage shows and an interrupted save leaves the old predictor whole."""
    return f"weights-{hashlib.sha256(method.encode() + content).hexdigest()[:16]}.safetensors"


def _banked(predictor: Predictor) -> list[Observation]:
    """Its rows, without the published ones."""
    return [row for row in predictor.model.observations if not row.task.is_published]


def _packed(predictor: Predictor) -> bytes:
    arrays = dict(predictor.weights)
    for setup, probe in predictor.probes.items():
        arrays |= {f"probe.{predictor.setups.index(setup)}.{name}": each for name, each in vars(probe).items()}
    for at, task in enumerate(rows.by_task(_banked(predictor))):
        arrays |= {f"curve.{at}.{name}": each.astype(np.float32) for name, each in task.features.items()}
    return pack({name: np.array(values, order="C") for name, values in arrays.items()})


def fingerprint(predictor: Predictor) -> str:
    return hashlib.sha256(_packed(predictor)).hexdigest()[:8]


def check_folder(path: Path) -> None:
    foreign = path.is_dir() and not (path / MANIFEST).exists() and any(path.glob("[!.w]*"))
    if path.is_file() or foreign:
        raise DapError(f"{path} exists and is not a predictor; choose a new folder")


def save(predictor: Predictor, path: Path) -> None:
    check_folder(path)
    for known in _USUALLY_KNOWN[: 1 if predictor.method else None]:
        predictor.model.process(known)
    predictor.model.level_process()
    content = _packed(predictor)
    labels = [task_of(setup).setup for setup in predictor.setups]
    file = path / _weights_file(predictor.name, content)
    setups = [
        vars(each) | {"pair": str(each.pair), "recipe": dataclasses.asdict(each.recipe)} for each in predictor.setups
    ]
    curves = [
        {"setup": labels.index(task.setup), "domain": task.domain, "family": task.family}
        | {"sizes": list(scores), "scores": [round(score, 4) for score in scores.values()]}
        for task, scores in rows.by_task(_banked(predictor)).items()
    ]
    write_bytes(file, content)
    manifest = {"method": predictor.name, "features": predictor.features, "weights": file.name, "setups": setups}
    FORMAT.write(path / MANIFEST, manifest | {"spreads": predictor.model.spreads, "curves": curves})
    for older in set(path.glob("weights-*.safetensors")) - {file}:
        older.unlink()


def _under(prefix: str, arrays: Weights) -> Weights:
    """Takes those with the prefix out of `arrays`."""
    return {
        name.removeprefix(prefix): arrays.pop(name).astype(float) for name in sorted(arrays) if name.startswith(prefix)
    }


def _rows(curve: dict[str, Any], setup: Setup, features: Weights) -> list[Observation]:
    sizes = [int(size) for size in curve["sizes"]]
    scores = [float(score) for score in curve["scores"]]
    rising = len(sizes) > 1 and sizes[0] == 0 and all(one < other for one, other in pairwise(sizes))
    if not (rising and all(0 <= score <= 100 for score in scores)):
        raise ValueError(f"the curve of {curve['domain']} is incomplete")
    task = task_of(setup)
    task = replace(task, domain=str(curve["domain"]), family=str(curve["family"]), probe=task.setup, features=features)
    return rows.of_scores(task, dict(zip(sizes, scores, strict=True)))


def _completed(old: Predictor) -> Predictor:
    """Formats 1 and 2 hold no features of their curves. The shipped banks lend theirs, and teach what features mean."""
    new = shipped()
    own = old.setups[0]
    twins = {(each.model.split("/")[-1], each.pair): each for each in reversed(new.setups)}
    setups = {task_of(each).setup: twins.get((each.model, each.pair), each) for each in old.setups}
    lent = {(task.setup, task.domain): task for task in new.model.curves}
    observations = []
    for task, scores in rows.by_task(_banked(old)).items():
        named = replace(task_of(setups[task.setup]), domain=task.domain, family=task.family)
        observations += rows.of_scores(lent.get((named.setup, named.domain), named), scores)
    probes = {}
    if "level.slopes" in old.weights and own not in new.probes:
        probes[own] = Probe(old.weights["level.slopes"], old.weights["level.intercept"], np.zeros(0), np.ones(1))
    model = CurveModel([*observations, *rows.published()])
    whole = joined(replace(old, setups=list(setups.values()), model=model, probes=probes), new)
    whole.model.spreads.update(new.model.spreads)
    return whole


def load(path: Path) -> Predictor:
    folder = path.parent if path.name == MANIFEST else path
    if not (folder / MANIFEST).is_file():
        raise DapError(f"{path} is not a predictor: it has no {MANIFEST}; give a folder that 'dap train' wrote")
    try:
        stored = FORMAT.read(folder / MANIFEST)
        if stored["method"] not in NAMES:
            raise DapError(f"{path} uses a method {stored['method']!r} that this DaP lacks; upgrade DaP")
        content = (folder / Path(stored["weights"]).name).read_bytes()
        if _weights_file(stored["method"], content) != stored["weights"]:
            raise ValueError("its weights have changed since it was saved")
        arrays = unpack(content)
        observations = []
        setups = [
            Setup(str(each["model"]), Pair.stored(each["pair"]), Recipe().changed(each["recipe"]))
            for each in stored["setups"]
        ]
        probes = {setup: Probe(**own) for at, setup in enumerate(setups) if (own := _under(f"probe.{at}.", arrays))}
        if stored["format"] < _WITH_CLUSTERING:
            probes = {setup: each.without_clustering() for setup, each in probes.items()}
        for at, curve in enumerate(stored["curves"]):
            observations += _rows(curve, setups[curve["setup"]], _under(f"curve.{at}.", arrays))
        if not observations:
            raise ValueError("it lists no curve")
        spreads = {key: {name: float(each) for name, each in own.items()} for key, own in stored["spreads"].items()}
        model = CurveModel([*observations, *rows.published()], dict(spreads))
        predictor = Predictor(stored["method"], setups, model, probes, arrays, tuple(stored["features"]))
    except (OSError, ValueError, LookupError, TypeError, AttributeError, SafetensorError) as error:
        raise DapError(f"the predictor {path} is damaged ({error}); restore it, or run 'dap train' again") from error
    return predictor if stored["format"] >= _WITH_FEATURES else _completed(predictor)


@cache
def shipped() -> Predictor:
    """It serves every bank of the project."""
    return load(SHIPPED / "predictor")
