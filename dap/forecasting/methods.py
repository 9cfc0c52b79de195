"""The published methods that DaP ships trained, and how far they erred on domains that were left out.

Only a method's own weights are shipped. Its ranges are those of the default predictor, so they follow when that is
trained again. experiments/shipped_methods.py writes the files.
"""

from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from safetensors.numpy import load_file

from dap.errors import DapError
from dap.forecasting import storage
from dap.forecasting.predictor import DEFAULT, NAMES, Predictor
from dap.observations.bank.records import Setup
from dap.research.methods import METHODS
from dap.storage.settings import Rule
from dap.storage.versions import Format
from dap.systems import known_model, model_name
from dap.systems.recipe import Recipe
from dap.text.languages import Pair

MANIFEST = storage.SHIPPED / "methods" / "methods.json"
FORMAT = Format("list of methods")


@dataclass(frozen=True)
class Errors:
    """RMSE in chrF points, as a mean over domains that were each forecast from the bank's others."""

    score: float
    gain: float  # at sizes of 1,000 and more


@dataclass(frozen=True)
class ShippedMethod:
    name: str
    setup: Setup
    domains: int  # that it was trained on, and that the errors are of
    errors: Errors
    default_errors: Errors  # of the default predictor, on the same folds


def weights_file(method: str, setup: Setup) -> Path:
    return MANIFEST.with_name(f"{method}.{setup.model.split('/')[-1]}.{setup.pair}.safetensors")


@cache
def shipped_methods() -> list[ShippedMethod]:
    return [
        ShippedMethod(
            each["method"],
            Setup(each["model"], Pair.stored(each["pair"]), Recipe().changed(each["recipe"])),
            each["domains"],
            Errors(**each["errors"]),
            Errors(**each["default_errors"]),
        )
        for each in FORMAT.read(MANIFEST)["methods"]
    ]


def shipped_method(method: str, model: str | None, pair: Pair) -> ShippedMethod:
    """Without a model, the one that the method is shipped for in this pair."""
    Rule(str, choices=NAMES).check(method, "⟦method⟧")
    trained = [each for each in shipped_methods() if each.name == method]
    weights = model and model_name(model)
    name = weights and (known_model(weights) or weights)
    for each in trained:
        if each.setup.pair == pair.base and name in (None, each.setup.model):
            return each
    setups = " and ".join(f"{each.setup.model} {each.setup.pair}" for each in trained)
    lacking = f"only for {setups}" if trained else "for no model"
    raise DapError(
        f"⟦method={method}⟧ comes trained {lacking}; to train it for {model or 'your model'} {pair}, measure two "
        f"domains or more with 'dap measure', run 'dap train' on that bank with ⟦method={method}⟧, and give the "
        "result as ⟦predictor⟧"
    )


def predictor_for(method: str, model: str | None, pair: Pair) -> Predictor:
    """As if it had been given as a folder: its first setup is the one that it holds for."""
    default = storage.shipped()
    if method == DEFAULT:
        return default
    own = shipped_method(method, model, pair).setup
    return replace(
        default,
        name=method,
        setups=list(dict.fromkeys([own, *default.setups])),
        probes={},
        weights=load_file(weights_file(method, own)),
        features=METHODS[method].features,
    )
