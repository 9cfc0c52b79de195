"""The replay's accounts, on an invented domain. A segment is ten words, and so costs 1.20."""

import importlib
from pathlib import Path

import numpy as np
import pytest

from dap.model.curve import SIZES, Curve

MEASURED, SCORES = np.array([0, 300, 1000]), np.array([50.0, 50.0, 54.0])


@pytest.fixture
def decisions(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "experiments")
    return importlib.import_module("decisions")


def forecast(*gains):
    """Equally likely gains that come with the 1,000th segment, the central one first."""
    return Curve.of_scores(50 + np.array(gains)[:, None] * (SIZES >= 1000), 1000)


def test_regret_is_the_best_profit_less_the_rules(decisions):
    def misled(scored):
        assert scored in ((), (0, 300))
        return forecast(0, 0, 0) if scored else forecast(4, 0, 8)

    # The best is 1,000 segments and 500 to test on, for 1,800 and 4 points. A pilot wastes 300 and 500, for 960.
    rules = {"right": lambda scored: forecast(4, 4, 4), "misled": misled}
    regrets = decisions.regrets(decisions.Market.of(MEASURED, SCORES, 10), rules, budget=5000, value=1000)
    expected = {"right": 0, "misled": 2200 + 960, "buy nothing": 2200, "spend it all": 0, "buy 1,000": 0}
    assert regrets == pytest.approx(expected | {"buy 10,000": 0})


def test_a_pilot_counts_toward_the_batch_and_its_test_set_is_paid_for_once(decisions):
    market = decisions.Market.of(MEASURED, SCORES, 10)
    assert (
        decisions.follow(market, lambda scored: forecast(4, 4, 4) if scored else forecast(4, 0, 8), 1800, 1000) == 1000
    )
