"""Buying, for someone who has no post-edits to wait for."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dap.books.rates import millionths
from dap.decision.rule import standard_error
from dap.decision.split import split_budget


def test_a_sure_batch_stops_where_a_further_point_costs_what_it_is_worth(choices):
    found = choices(max_cost_per_point=2000).advise()  # 2,000 ln(1 + n) - n is greatest at 1,999
    assert (found.action, found.sentences) == ("buy", pytest.approx(1999, rel=0.03))


def test_a_budget_is_spent_to_the_last_segment_only_where_that_pays(choices):
    assert [choices(max_cost_per_point=each).advise(millionths(555.5)).sentences for each in (9000, 10)] == [555, 0]


def test_a_budget_alone_is_quoted_and_a_target_is_bought(choices):
    quoted = choices().advise(millionths(555.5))
    bought = replace(choices(), wanted=700, is_target=True).advise()
    assert [(each.action, each.sentences) for each in (quoted, bought)] == [("quote", 555), ("buy", 700)]


def test_a_size_that_is_asked_for_is_the_only_one_weighed(choices):
    found = [replace(choices(max_cost_per_point=200), wanted=size).advise() for size in (900, 9000)]
    assert [(each.action, each.weighed) for each in found] == [("buy", 900), ("dont_buy", 9000)]


def test_a_first_order_comes_only_where_its_result_would_change_the_purchase(choices):
    doubtful, sure = (choices(scales, max_cost_per_point=5000).advise() for scales in ([0, 1, 1], [1]))
    assert (doubtful.action, sure.action) == ("pilot", "buy")
    assert 3 * doubtful.sentences <= doubtful.planned


def test_a_first_orders_figures_allow_for_stopping_and_for_adapting_twice(choices):
    offer = choices([0, 1, 1], max_cost_per_point=9000, fixed_cost=100)
    found = offer.advise()
    flow = offer.cashflow(found)
    costs = flow.costs.sum(1)
    assert found.action == "pilot"
    assert costs.min() == found.sentences + 100
    assert costs.max() == found.sequels.max() + 200
    assert np.mean(flow.worth - costs) == pytest.approx(found.net, rel=0.001)
    assert found.net > offer.buying(found.planned, np.inf).net


def test_no_first_order_is_bought_whose_gain_its_test_set_could_not_measure(choices):
    weak = replace(choices([0, 0.2, 0.2], max_cost_per_point=50_000), tested=50)
    assert 0.2 * np.log(3001) < standard_error(50)
    assert weak.advise().action == "buy"


def test_a_gain_that_nobody_could_notice_is_not_bought_at_any_volume(choices):
    found = choices([0.02], words_per_year=1e10).advise()
    assert (found.action, found.reason) == ("dont_buy", "no_gain")


def test_untried_translations_come_before_any_purchase(choices):
    found = replace(choices(have=300, max_cost_per_point=9000), untried=True).advise()
    assert (found.action, found.reason, found.sentences, found.schedule) == ("dont_buy", "untried", 0, (300,))
    assert found.net == pytest.approx(9000 * np.log(301))
    assert found.planned


def test_untried_translations_are_not_adapted_on_at_a_loss(choices):
    found = replace(choices(have=3000, max_cost_per_point=100, fixed_cost=5000), untried=True).advise()
    assert (found.action, found.schedule, found.planned) == ("dont_buy", (), 0)


def test_the_fixed_cost_can_decide(choices):
    actions = [choices(max_cost_per_point=200, fixed_cost=each).advise().action for each in (800, 900)]
    assert actions == ["buy", "dont_buy"]  # 200 ln 200 - 199 = 861


def test_no_batch_is_smaller_than_the_product_takes(choices):
    offer = choices(least=10_000, max_cost_per_point=2000)
    assert offer.advise().sentences == 10_000
    assert offer.advise(millionths(9999)).reason == "least_pairs"


@given(st.integers(0, 6000), st.integers(0, 3000), st.integers(0, 500), st.integers(0, 900), st.floats(10, 1e5))
def test_both_stages_fit_the_budget_and_the_text(choices, budget, segments, tests, minimum, worth):
    offer = choices([0, 1, 2], None, segments, tests, minimum, max_cost_per_point=worth)
    found = offer.advise(millionths(budget))
    cost = offer.quote.job(found.sentences, found.tested).cost + offer.quote.later(found.sentences, found.planned).cost
    assert millionths(cost) == found.price <= millionths(budget)
    assert found.sentences <= found.planned <= segments
    assert found.tested <= tests


def test_a_line_that_would_pay_alone_is_told_that_the_money_went_elsewhere(choices):
    lines = [choices([scale], minimum=400, max_cost_per_point=2000) for scale in (1, 0.2)]
    (first, _), (second, _) = split_budget(lines, [0.5, 0.5], millionths(500))
    assert (first.sentences, second.sentences, second.reason) == (500, 0, "elsewhere")
