"""The rule, on invented curves. A segment is ten words at 0.10, so a sum of money is a number of segments."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dap.curves.budget import BillableUnits
from dap.curves.curve import SIZES, Curve
from dap.decision.question import Question, Terms
from dap.decision.recommendation import Footing, Prices, Reason, recommend

SPREAD = np.linspace(-1.25, 1.25, 201)[:, None]  # its 80% range is -1 to 1
LAW = np.log1p(SIZES / 100) / np.log(11)  # 1 at 1,000, 1.43 at 3,000 and 1.92 at 10,000


def curve(gain, doubt=0.0, level_doubt=0.0):
    """From a score of 50, 1,000 segments gain `gain`, with an 80% range of `doubt` to either side."""
    draws = 50 + level_doubt * SPREAD + (gain + doubt * SPREAD) * LAW
    return Curve.of_scores(np.vstack([50 + gain * LAW, draws]), 10_000)


def ask(curve, text=20_000, rate=0.1, test_sentences=None, footing=None, **question):
    tested = 500 if test_sentences is None else test_sentences
    prices = Prices(BillableUnits.of([10] * text, 10), BillableUnits.of([10] * tested, 10))
    asked = Question.of(Terms(rate, test_sentences=test_sentences), **question)
    return recommend(curve, prices, asked, Footing(3000, **(footing or {})))


def bought(chosen):
    return chosen.action, chosen.sentences, chosen.test_sentences


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ({}, ("buy", 3000, 500)),
        ({"rate": None}, ("buy", 3000, 500)),
        ({"sentences": [200, 5000]}, ("buy", 5000, 500)),
        ({"text": 800}, ("buy", 800, 500)),
        ({"budget": 2000}, ("buy", 1500, 500)),
        ({"budget": 900}, ("buy", 600, 300)),
        ({"budget": 900, "test_sentences": 400}, ("buy", 500, 400)),
        ({"budget": 390, "test_sentences": 400}, ("buy", 260, 130)),
        ({"budget": 120}, ("buy", 70, 50)),
        ({"budget": 50}, ("dont_buy", 0, 0)),
        ({"budget": 900, "footing": {"scored": 0}}, ("buy", 900, 0)),
        ({"budget": 9000, "target": "+5"}, ("buy", 1000, 500)),
        ({"budget": 1e6, "text": 10**6}, ("pilot", 300, 500)),
        ({"budget": 1e6, "text": 10**6, "footing": {"scored": 300}}, ("buy", 100_000, 0)),
        ({"footing": {"calibrated": False}}, ("pilot", 300, 500)),
        ({"footing": {"calibrated": False, "scored": 300}}, ("buy", 3000, 0)),
    ],
)
def test_a_sure_gain_is_bought_as_far_as_the_question_allows(question, expected):
    assert bought(ask(curve(5.000001, 1), **question)) == expected


def test_buying_stops_where_a_further_point_costs_more_than_it_is_worth():
    # At n, a point takes (100 + n) ln(11) / 5 segments, which is 2,000 at 4,070.
    chosen = ask(curve(5, 1), max_cost_per_point=2000, budget=9000)
    assert (chosen.action, chosen.limit, chosen.sentences) == ("buy", "price", pytest.approx(4070, rel=0.1))


@pytest.mark.parametrize("sentences", [1000, 9000])
@pytest.mark.parametrize(
    ("low", "high", "action"), [(0.1, 0.95, "dont_buy"), (0.1, 1.05, "pilot"), (0.95, 4, "pilot"), (1.05, 4, "buy")]
)
def test_the_ends_of_the_range_decide_for_small_and_large_sums_alike(sentences, low, high, action):
    scale = 2 * curve(1).gain(sentences).value
    assert ask(curve((low + high) / scale, (high - low) / scale), sentences=sentences).action == action


@pytest.mark.parametrize(("limit", "action"), [(240, "dont_buy"), (260, "pilot"), (740, "pilot"), (760, "buy")])
def test_the_ends_of_the_range_decide_whether_a_point_is_too_dear(limit, action):
    # All of a gain of 2 to 6 comes with the 1,000th segment, and costs 1,500 with the test set.
    step = Curve.of_scores(50 + np.vstack([[4], 4 + 2 * SPREAD]) * (SIZES >= 1000), 10_000)
    assert ask(step, sentences=1000, max_cost_per_point=limit).action == action


def test_a_pilot_is_larger_where_the_usual_one_would_show_nothing():
    late = np.maximum(LAW - np.interp(300, SIZES, LAW), 0)
    hidden = Curve.of_scores(50 + np.vstack([[2], 2 + 5 * SPREAD]) * late, 10_000)
    assert bought(ask(hidden, sentences=5000)) == ("pilot", 1000, 500)
    assert bought(ask(curve(2, 5), sentences=5000)) == ("pilot", 300, 500)


def test_a_further_pilot_doubles_the_last_run_and_pays_for_no_test_set():
    assert bought(ask(curve(2, 4).after(3000), sentences=7000, footing={"scored": 3000})) == ("pilot", 3000, 0)


def test_a_likely_gain_is_bought_where_a_pilot_would_be_nearly_as_large():
    assert ask(curve(3, 3), sentences=350).reason is Reason.LIKELY_PAYS


def test_no_pilot_is_too_small_to_show_anything():
    assert bought(ask(curve(1, 20), sentences=20)) == ("pilot", 100, 500)
    assert ask(curve(1, 20), budget=70).reason is Reason.TOO_LITTLE_MONEY


def test_an_unmeasured_model_is_refused_on_stronger_evidence():
    actions = [ask(curve(gain), sentences=1000, footing={"calibrated": False}).action for gain in (0.45, 0.55)]
    assert actions == ["dont_buy", "pilot"]


def test_more_text_is_asked_for_only_if_it_could_pay():
    assert ask(curve(1, 0.2), text=150, sentences=5000).reason is Reason.TOO_LITTLE_TEXT
    assert ask(curve(0.1, 0.2), text=150, sentences=5000).reason is Reason.UNDER_A_POINT


def test_a_score_is_not_bought_on_a_guess_at_todays():
    unsure = curve(5.000001, 1, level_doubt=8)
    assert bought(ask(unsure, target=55)) == bought(ask(unsure, target=45)) == ("pilot", 100, 0)
    assert bought(ask(unsure, target=55, footing={"level_known": True})) == ("buy", 1000, 500)
    assert ask(unsure, target=41).reason is Reason.TARGET_MET


def test_a_target_that_the_budget_may_or_may_not_reach_gets_a_pilot():
    assert ask(curve(5, 2), target="+6", budget=1500).reason is Reason.TARGET_IN_DOUBT


def test_a_target_of_under_a_point_is_taken_at_its_word():
    assert bought(ask(curve(0.5000001, 0.1), target="+0.5"))[0] != "dont_buy"


@settings(max_examples=200)
@given(
    st.tuples(st.floats(-1, 8), st.floats(0, 5)),
    st.lists(st.integers(1, 40), min_size=1, max_size=5),
    st.sampled_from([0, 3, 150, 4000]),
    st.decimals("0.01", "20000", places=2),
    st.decimals("0.01", "0.5", places=3),
    st.none() | st.floats(10, 5000),
    st.sampled_from([0, 300, 3000]),
    st.sampled_from([None, 0, 300]),
)
def test_a_budget_is_never_passed_and_each_action_has_its_evidence(
    law, lengths, text, budget, rate, limit, have, scored
):
    counts, tests, forecast = (lengths * text)[:text], (lengths[::-1] * 500)[:500], curve(*law).after(have)
    prices = Prices(BillableUnits.of(counts, 10), BillableUnits.of(tests, 10))
    question = Question(Terms(float(rate)), budget=float(budget), max_cost_per_point=limit)
    chosen = recommend(forecast, prices, question, Footing(3000, scored=scored))

    def total(sentences, tested):
        return (sum(counts[:sentences]) + sum(tests[:tested])) * rate

    def needed(sentences, tested):
        return max(1, float(total(sentences, tested)) / (limit or np.inf))

    assert total(chosen.weighed * bool(chosen.sentences), chosen.test_sentences) <= budget
    assert chosen.sentences <= chosen.weighed <= text
    assert (chosen.action == "dont_buy") == (chosen.sentences == 0)
    assert scored is None or not chosen.test_sentences
    if chosen.action == "buy":
        gain = forecast.gain(chosen.sentences)
        assert (gain.low if chosen.reason is Reason.PAYS else gain.value) >= needed(*bought(chosen)[1:]) - 1e-9
    if chosen.reason in (Reason.UNDER_A_POINT, Reason.TOO_DEAR):
        tested = 500 * (scored is None)
        for size in range(1, text + 1, 97):
            assert total(size, tested) > budget or forecast.gain(size).high < 1.02 * needed(size, tested)
