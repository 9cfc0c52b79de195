"""The replay's accounts, on an invented domain. A segment is ten words, and so costs 1.20."""

import importlib
from pathlib import Path

import numpy as np
import pytest


@pytest.fixture
def replay(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "experiments")
    return importlib.import_module("replay")


@pytest.fixture
def case(replay):
    return replay.Case("domain", "bank", "invented", 10, 12, "0=50 300=50 1000=54")


def test_a_loss_is_the_best_profit_less_the_rules(replay, case, monkeypatch):
    monkeypatch.setattr(replay, "BUDGETS", [5000])
    monkeypatch.setattr(replay, "WORTHS", [1000])
    # The best is 1,000 segments and 500 to test on, for 1,800 and 4 points. Buying 300 wastes those and 500, for 960.
    losses = [replay.loss(case, lambda *_, size=size: size)[0] for size in (1000, 10_000, 0, 300)]
    assert losses == pytest.approx([0, 0, 2200, 2200 + 960])
    harmed = replay.Case("flat", "system", "invented", 10, 12, "0=50 1000=48")
    assert replay.loss(harmed, lambda *_: 1000) == pytest.approx([1800 + 2000, 1800])


def test_a_first_order_counts_toward_the_batch_and_is_measured_with_its_error(replay, case):
    asked = []

    def advise(have, seen, tested, left, worth):
        asked.append((have, dict(seen), left))
        return (700, False) if seen else (300, True)

    assert replay.follow(case, advise, 1800, 1000) == 1000
    have, seen, left = asked[1]
    assert (have, seen[0], left) == (300, 50, 1800 - 960)
    assert 0 < abs(seen[300] - 50) < 3 * np.hypot(12 / np.sqrt(500), 0.3)


def test_a_schedules_accounts_worked_by_hand(replay, case):
    # 1,000 pairs arrive after 10,000 of the 120,000 words, which is two months, and gain 4 points.
    team = importlib.import_module("replay_schedules").Team(case, 60_000, 100)
    per_word = 0.084 * 0.4 * (1 - np.exp(-0.13))
    assert team.in_months([12, 18]) == pytest.approx(60_000 * per_word - 100)
    assert team.at_sizes([1000]) == pytest.approx(110_000 * per_word - 100)
    assert team.at_sizes([1000], bought=1000) == pytest.approx(120_000 * per_word - 100 - 1200)
    assert team.at_sizes([300, 1000]) == pytest.approx(team.at_sizes([1000]) - 100)
    assert team.best == pytest.approx(team.at_sizes([1000]))
