"""On invented curves, with segments of ten words at 0.1 a word: each costs 1."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dap.decision.payback import Payback, Savings, Stakes, time_saved
from dap.decision.prices import Quote, Terms
from dap.decision.rule import Choices, standard_error, supposed_words
from dap.model.curve import SIZES, Curve


def choices(slopes, segments=20_000, tested=0, minimum=0, **stakes):
    """Each draw gains its slope for each unit of ln(1 + n)."""
    slopes = np.resize(np.array(slopes, float), 200)
    curve = Curve(50 + np.outer(np.r_[np.median(slopes), slopes], np.log1p(SIZES)), 10_000)
    quote = replace(Quote.typical(Terms(0.1), segments, tested, words=10), minimum=minimum)
    return Choices(quote, Savings(curve, curve, Stakes(**stakes), 0.07), tested=500)


def test_a_sure_batch_stops_where_a_further_point_costs_what_it_is_worth():
    found = choices([1], max_cost_per_point=2000).recommend(None)  # 2,000 ln(1 + n) - n is greatest at 1,999
    assert (found.action, found.sentences) == ("buy", pytest.approx(1999, rel=0.03))


def test_a_budget_is_spent_to_the_last_segment_only_where_that_pays():
    assert [choices([1], max_cost_per_point=each).recommend(5555).sentences for each in (9000, 10)] == [555, 0]


def test_a_pilot_comes_first_only_where_its_result_would_change_the_purchase():
    doubtful, sure = (choices(slopes, max_cost_per_point=5000).recommend(None) for slopes in ([0, 1, 1], [1]))
    assert (doubtful.action, sure.action) == ("pilot", "buy")
    assert 3 * doubtful.sentences <= doubtful.planned


def test_no_pilot_is_bought_whose_gain_its_test_set_could_not_measure():
    weak = replace(choices([0, 0.2, 0.2], max_cost_per_point=50_000), tested=50)
    assert 0.2 * np.log(3001) < standard_error(50) and weak.recommend(None).action == "buy"


def test_a_gain_that_nobody_could_notice_is_not_bought_at_any_volume():
    found = choices([0.02], words_per_year=1e10).recommend(None)
    assert (found.action, found.reason) == ("dont_buy", "no_gain")


def test_translations_that_are_untried_come_before_any_purchase():
    found = replace(choices([1], max_cost_per_point=2000), untried=True).recommend(None)
    assert (found.action, found.reason, found.sentences) == ("dont_buy", "untried", 0) and found.planned


def test_the_fixed_cost_can_decide():
    assert choices([1], max_cost_per_point=200, fixed_cost=900).recommend(None).action == "dont_buy"  # 200 ln 200 - 199


@given(st.integers(0, 60_000), st.integers(0, 3000), st.integers(0, 500), st.integers(0, 9000), st.floats(10, 1e5))
def test_both_stages_fit_the_budget_and_the_text(money, segments, tested, minimum, worth):
    offer = choices([0, 1, 2], segments, tested, minimum, max_cost_per_point=worth)
    found, quote = offer.recommend(money), offer.quote
    units = quote.job(found.sentences, found.test_sentences).units + quote.later(found.sentences, found.planned).units
    assert units <= money and found.sentences <= found.planned <= segments and found.test_sentences <= tested


def test_without_a_volume_the_size_is_for_a_million_words_or_the_fewest_that_pay():
    assert [supposed_words(lambda words, least=least: words >= least) for least in (1, 2e6, 1e9)] == pytest.approx(
        [1e6, 10**6.4, 1e7]
    )


def test_the_saving_starts_at_its_rate_and_levels_off():
    assert time_saved(np.array([-3, 0.01, 1000]), 1.3) == pytest.approx([0, 0.00013, 0.4], rel=1e-3)


def test_a_payback_worked_by_hand():
    savings = choices([10 / np.log(1001)], words_per_year=1e6, saving_per_point=2, fixed_cost=500).savings
    found, per_word = savings.payback(1000, 1000), 0.07 * 0.4 * (1 - np.exp(-0.5))
    assert found.words == pytest.approx(1500 / per_word) and found.months(found.words) == pytest.approx(1.634, abs=1e-3)
    assert (found.net.value, found.chance) == (pytest.approx(2e6 * per_word - 1500), 1)


def test_the_borrowed_saving_carries_its_doubt():
    low, high = np.quantile(choices([0.1 / np.log(1001)]).savings.payback(1000, 1).per_word / 0.007, [0.025, 0.975])
    assert low < 0.002 and 0.025 < high < 0.033


def test_several_purchases_break_even_together():
    parts = [Payback(100, np.array([0.01]), np.array([300.0]), 1000), Payback(50, np.zeros(1), np.zeros(1), 3000)]
    whole = Payback.of_all(parts, [0.25, 0.75])
    assert (whole.words, whole.months(whole.words), whole.net.value) == (60_000, 180, 150)
