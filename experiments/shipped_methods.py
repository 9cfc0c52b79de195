"""Write dap/forecasting/shipped/methods/: the errors from results/folds/ and, with --train, the weights."""

import argparse
import dataclasses

import banks
import errors
import numpy as np
from safetensors.numpy import save

from dap.forecasting import methods
from dap.forecasting.predictor import DEFAULT
from dap.progress import tracked
from dap.research.evaluation.held_out import HeldOut
from dap.research.methods import METHODS
from dap.storage.versions import Manifest
from dap.storage.writing import write_bytes

METHOD = "dap"
# Each bank, with the experiment that forecasts each of its domains from all its others.
EXPERIMENTS = {banks.MAIN: "all-domains", "flan-t5-small.de-en": "published"}


def in_points(curves: list[HeldOut]) -> dict[str, float]:
    found = methods.Errors(100 * errors.mean(curves, "rmse"), 100 * errors.mean(curves, "gain_rmse"))
    return {name: round(error, 2) for name, error in dataclasses.asdict(found).items()}


def entry(bank: str) -> Manifest:
    setup = banks.bank(bank).setup
    folds = banks.read(EXPERIMENTS[bank])
    own = folds[str(setup.pair), METHOD]
    return {
        "method": METHOD,
        "model": setup.model,
        "pair": str(setup.pair),
        "recipe": dataclasses.asdict(setup.recipe),
        "domains": len({held.domain for held in own}),
        "errors": in_points(own),
        "default_errors": in_points(folds[str(setup.pair), DEFAULT]),
    }


def train() -> None:
    for bank in tracked(EXPERIMENTS, f"Training {METHOD}"):
        weights = METHODS[METHOD].fit(banks.domains(bank), seed=0)
        content = save({name: np.array(values, order="C") for name, values in weights.items()})
        write_bytes(methods.weights_file(METHOD, banks.bank(bank).setup), content)


def main() -> None:
    methods.FORMAT.write(methods.MANIFEST, {"methods": [entry(bank) for bank in EXPERIMENTS]})


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--train", action="store_true", help="train the method again from the committed banks")
    if parser.parse_args().train:
        train()
    main()
