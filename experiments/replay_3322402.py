# mypy: ignore-errors
"""Write results/decisions/3322402.csv: what that release's advice loses. Run it with the Python of a checkout of it."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path

import replay

import dap
from dap.bank.store import Bank
from dap.curves.budget import BillableUnits
from dap.forecasting.evidence.observed import ObservedScores
from dap.planning.question import Question, Terms
from dap.planning.recommendation import Footing, Prices, recommend
from dap.predictors import storage
from dap.predictors.predictor import independent, train

CURVES = Path(dap.__file__).resolve().parent.parent / "results" / "curves"
BANKS = (
    "t5-small.en-de",
    "flan-t5-small.de-en",
    "smollm2-135m.en-de",
    "t5-base.en-de",
    "t5-small.en-fr",
    "t5-small.en-ro",
)
MEASURED = {name: Bank.open(CURVES / name).measured() for name in BANKS}


def advice(case: replay.Case) -> replay.Advice:
    if case.bank in BANKS:
        [domain] = (each for each in MEASURED[case.bank] if each.name == case.domain)
        if case.group == "domain":
            predictor = train("default", independent(MEASURED[case.bank], domain))
        else:
            predictor = train(
                "portable", independent([each for bank in MEASURED.values() for each in bank], domain, True)
            )
        prior = predictor.curve(domain.profile)
    else:
        predictor, prior = storage.portable().without_text()
    totals = case.totals(len(case.scores) - 1)

    @cache
    def forecast(seen: tuple[tuple[int, float], ...]) -> object:
        return ObservedScores(dict(seen)).update(prior, predictor, None) if seen else prior

    def advise(have: int, seen: Mapping[int, float], tested: int, left: float, worth: float) -> tuple[int, bool]:
        parts = totals[have:] - totals[have], case.totals(replay.TEST_SEGMENTS)
        prices = Prices(*(BillableUnits(each, case.words) for each in parts))
        question = Question(Terms(replay.RATE), budget=left, max_cost_per_point=worth)
        footing = Footing(len(totals) - 1, case.group == "domain", bool(seen), max(seen, default=None))
        chosen = recommend(forecast(tuple(seen.items())).after(have), prices, question, footing)
        return chosen.sentences, chosen.action == "pilot"

    return advise


if __name__ == "__main__":
    replay.write_losses("3322402", advice)
