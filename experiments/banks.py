"""The project's committed banks, and the places that results go."""

from functools import cache
from pathlib import Path

from dap.observations.bank.records import MeasuredCurve
from dap.observations.bank.store import Bank
from dap.research.evaluation.running import Forecasts
from dap.research.evaluation.tables import read_curves

RESULTS = Path(__file__).parent.parent / "results"
MAIN = "t5-small.en-de"


def bank(name: str) -> Bank:
    return Bank.open(RESULTS / "curves" / name)


@cache
def domains(name: str) -> list[MeasuredCurve]:
    return bank(name).measured()


@cache
def read(experiment: str) -> Forecasts:
    """What `make refit` wrote."""
    return read_curves(RESULTS / "folds" / f"{experiment}.csv")
