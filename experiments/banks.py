"""The project's committed banks, and the places that results go."""

from functools import cache
from pathlib import Path

from dap.observations.bank.records import MeasuredCurve
from dap.observations.bank.store import Bank
from dap.research.evaluation.running import Forecasts
from dap.research.evaluation.tables import read_curves

RESULTS = Path(__file__).parent.parent / "results"
MAIN = "t5-small.en-de"
FINE_TUNED = (MAIN, "flan-t5-small.de-en", "smollm2-135m.en-de", "t5-base.en-de", "t5-small.en-fr", "t5-small.en-ro")
MATCHED = ("smollm2-360m-matches.en-de", "smollm2-1.7b-matches.en-de")


def bank(name: str) -> Bank:
    return Bank.open(RESULTS / "curves" / name)


@cache
def domains(*names: str) -> list[MeasuredCurve]:
    return bank(names[0]).measured() if len(names) == 1 else [each for name in names for each in domains(name)]


@cache
def read(experiment: str) -> Forecasts:
    """What `make refit` wrote."""
    return read_curves(RESULTS / "folds" / f"{experiment}.csv")
