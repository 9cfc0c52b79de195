"""Where an engine starts before anyone has scored it."""

import numpy as np
import pytest

from dap.forecasting import storage
from dap.model import start
from dap.observations import levels, rows
from dap.observations.levels import Start
from dap.observations.rows import Task


def scored(*scores):
    return [Start("news", f"system {at}", score) for at, score in enumerate(scores)]


KNOWN = {"en-de": scored(58, 59, 60, 61, 62), "en-fr": scored(70), "en-ja": scored(35)}
WITHIN = 10 / 4  # the variance of en-de's scores
BETWEEN = 50 * (1 + 1 / 2)  # that of the two Latin pairs' means, with the doubt in their own mean


@pytest.mark.parametrize(
    ("pair", "mean", "variance"),
    [("en-de", 60, WITHIN), ("en-it", 65, WITHIN + BETWEEN), ("en-fr", 67.5, WITHIN + BETWEEN)],
)
def test_a_start_by_pair_or_else_by_script_worked_by_hand(pair, mean, variance):
    level = start.of_engine(pair, 8, KNOWN)
    assert (level.mean, level.deviation) == pytest.approx((mean, np.sqrt(variance + 64)))


@pytest.mark.parametrize(("pair", "score"), [("en-de", 60), ("en-ja", 35), ("ko-en", 63), ("en-bg", 54)])
def test_an_untried_engine_has_a_wide_start(pair, score):
    found = storage.shipped().curve(Task("engine acme", pair)).score(0)
    assert found.value == pytest.approx(score, abs=1)
    assert found.high - found.low > 20


@pytest.mark.parametrize("task", [Task("engine acme", "en-km"), Task("someone/model", "en-de")])
def test_a_script_without_scores_and_a_model_that_is_no_engine_get_the_gain_alone(task):
    assert not storage.shipped().curve(task).has_level


def test_a_measured_start_is_not_drawn_to_the_usual_one():
    task = Task("engine acme", "en-de")
    pilot = rows.of_pilot(task, np.linspace(0, 40, 100))
    assert storage.shipped().curve(task, [pilot]).score(0).value == pytest.approx(20, abs=0.5)


def test_only_a_script_in_which_chrf_runs_much_lower_has_a_lower_scale():
    assert levels.lower_scale("en-ja") == pytest.approx(35 / 61, abs=0.01)
    assert [levels.lower_scale(pair) for pair in ("ja-en", "en-ru", "en-km")] == [None] * 3


def test_a_second_translators_score_is_judged_by_the_script():
    assert levels.is_near_human("en-ja", 35)
    assert not levels.is_near_human("en-de", 35)
    assert levels.is_near_human("en-de", 60)
