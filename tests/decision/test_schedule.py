"""When to adapt, as post-edits arrive.

The curve worked by hand gains 5 points at 1,000 pairs and 10 at 10,000. A point saves 2% of 0.1 a word, levelling off
at 40%, so a word saves 0.04 (1 - e^-0.25) = 0.008848 after the first step, and 0.04 (1 - e^-0.5) = 0.015739 after the
second. Ten words bring a pair, so of 200,000 words in two years the steps come at 10,000 and at 100,000. The first
saves 190,000 x 0.008848 = 1,681.1, and the second 100,000 x 0.006891 = 689.1 more. Alone it would save 1,573.9.
"""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dap.books.rates import millionths
from dap.model.curve import SIZES

STAIRS = 5.0 * (SIZES >= 1000) + 5.0 * (SIZES >= 10_000)


@pytest.fixture
def stairs(choices):
    return lambda **more: choices(shape=STAIRS, pace=0.1, words_per_year=100_000, saving_per_point=2, **more)


def payback(offer):
    return offer.cashflow(offer.advise()).payback(offer.savings.stakes, offer.savings.assumed)


@pytest.mark.parametrize(
    ("fixed_cost", "action", "schedule", "net"),
    [
        (0, "wait", (1000, 10_000), 2370.2),
        (500, "wait", (1000, 10_000), 1370.2),
        (700, "wait", (1000,), 981.1),
        (1700, "dont_buy", (), 0),
    ],
)
def test_a_schedule_worked_by_hand(stairs, fixed_cost, action, schedule, net):
    offer = stairs(fixed_cost=fixed_cost)
    found = offer.advise()
    assert (found.action, found.sentences, found.schedule) == (action, 0, schedule)
    assert payback(offer).net.value == pytest.approx(net, abs=0.1)


def test_it_breaks_even_only_once_the_last_step_is_paid_for(stairs):
    # At 100,000 words it has saved 90,000 x 0.008848 = 796.3 and paid 1,000; the rest takes 203.7 / 0.015739 words.
    found = payback(stairs(fixed_cost=500))
    assert found.words[0] == pytest.approx(112_941, abs=2)
    assert found.months[0] == pytest.approx(13.553, abs=0.001)
    assert found.per_word.value == pytest.approx(2370.2 / 200_000, rel=1e-4)


def test_a_purchase_is_worth_what_it_adds_to_the_schedule(stairs):
    # 1,000 pairs cost 1,000, and bring both steps forward by 10,000 words: 10,000 x 0.015739 = 157.4.
    offer = stairs()
    flow = offer.added_cashflow(offer.buying(1000, np.inf), np.inf)
    assert np.mean(flow.worth - flow.costs.sum(1)) == pytest.approx(157.4 - 1000, abs=0.1)


def test_pairs_are_bought_where_editing_costs_far_more_than_translating(stairs):
    assert stairs(editing_cost=1).advise().action == "buy"  # a word bought saves 0.157, and costs 0.1


def test_what_is_owned_is_adapted_on_now_and_brings_the_later_step_nearer(stairs):
    offer = stairs(have=2000)
    found = offer.advise()
    assert found.schedule == (2000, 10_000)
    assert offer.cashflow(found).at.tolist() == [0, 0, 80_000]


@pytest.mark.parametrize(
    ("have", "last"), [(2000, 10_000), (9000, 18_000), (10_000, 20_000), (70_000, 100_000), (100_000, 100_000)]
)
def test_a_team_near_the_largest_measured_size_still_gets_its_next_step(choices, have, last):
    """The curve was measured to 10,000."""
    found = choices(scales=(2,), have=have, pace=0.1, words_per_year=10_000_000).advise()
    assert (found.sentences, found.schedule[-1]) == (0, last)


def test_nobody_waits_for_a_few_more_pairs_unless_the_product_needs_them(choices):
    asked = {"have": 599, "pace": 0.1, "words_per_year": 20_000, "fixed_cost": 1}
    assert [choices(least=least, **asked).advise().schedule[0] for least in (1, 600)] == [599, 600]


def test_a_schedule_keeps_within_the_products_limits(stairs):
    offer = stairs(least=3000)
    assert offer.advise().schedule == (3000, 10_000)
    assert replace(offer, schedules=replace(offer.schedules, most=8000)).advise().schedule == (3000,)


def test_a_test_set_is_bought_once_within_the_budget_and_counts_in_the_payback(stairs):
    offer = stairs(tests=500)
    found = offer.advise()
    assert (found.action, found.price) == ("wait", millionths(found.tested))
    assert payback(offer).net.value == pytest.approx(2370.2 - found.tested, abs=0.1)
    assert [offer.advise(millionths(budget)).tested for budget in (60, 40)] == [60, 0]


@settings(max_examples=30)
@given(st.lists(st.floats(0, 3), min_size=6, max_size=6), st.floats(20, 3000), st.floats(3e4, 3e5))
def test_no_other_steps_save_more(choices, rises, fixed_cost, yearly):
    sizes = (100, 300, 1000, 2000, 5000, 10_000)
    shape = np.array(rises) @ (np.array(sizes)[:, None] <= SIZES)
    offer = choices(shape=shape, pace=0.1, words_per_year=yearly, saving_per_point=2, fixed_cost=fixed_cost)

    def net(steps):
        gains = np.interp([0, *steps], SIZES, shape)
        saved = np.diff(0.04 * (1 - np.exp(-gains / 20))) @ (2 * yearly - 10 * np.array(steps))
        return saved - fixed_cost * len(steps) if all(np.diff(gains) >= 0.5 - 1e-9) else -np.inf

    best = max(net(steps) for count in range(7) for steps in combinations(sizes, count))
    assert net(offer.without(np.inf).schedule) >= best - 1e-6


@given(st.floats(0.1, 3), st.floats(1e4, 1e9), st.sampled_from([0, 100, 5000]))
def test_whoever_can_train_on_post_edits_does_not_buy_at_the_usual_prices(choices, scale, yearly, fixed_cost):
    offer = choices([scale], pace=0.1, words_per_year=yearly, editing_cost=0.07, fixed_cost=fixed_cost)
    found = offer.advise()
    assert found.sentences == 0
    assert all(np.diff(scale * np.log1p([0, *found.schedule])) >= 0.5)
    assert max(found.schedule, default=0) <= 10_000
