import itertools
from decimal import Decimal

import numpy as np
import pytest
import simulated
from hypothesis import given
from hypothesis import strategies as st

from dap.curves.allocation import split
from dap.curves.budget import BillableUnits, affordable, cost, knee, last_point, last_worthwhile

COUNTS = st.lists(st.integers(1, 40), max_size=30)
LOG = simulated.curve(lambda n: 2 * np.log1p(n))
TENS = BillableUnits.of([10] * 5000, 10)


def test_money_is_decimal():
    assert (affordable(0.3, 0.1), cost(3, 0.1)) == (3, 0.3)


@given(COUNTS, st.decimals("0.01", "500", places=2), st.decimals("0.001", "2", places=3))
def test_a_budget_buys_the_largest_batch_that_it_covers(counts, budget, rate):
    billable = BillableUnits.of(counts, 10)
    bought = billable.within(affordable(float(budget), float(rate)))
    assert sum(counts[:bought]) * rate <= budget
    assert bought == len(counts) or sum(counts[: bought + 1]) * rate > budget
    assert Decimal(repr(cost(billable.units(bought), float(rate)))) == sum(counts[:bought]) * rate


def test_text_yet_to_be_found_is_priced_at_the_mean_length():
    assert BillableUnits.of([3, 4], 2.5).units(6) == 17


@given(COUNTS, st.integers(0, 3000))
def test_a_sum_covers_the_most_segments_that_it_can_past_the_text_too(counts, units):
    billable = BillableUnits.of(counts, 10)
    assert billable.units(billable.covered(units)) <= units < billable.units(billable.covered(units) + 1)


def test_the_last_point_is_what_the_batch_costs_beyond_one_that_gains_a_point_less():
    # 2 ln(1 + n) is a point lower at 1,001 / sqrt(e) - 1 = 606.1 segments.
    assert last_point(LOG, TENS, 1000) == 10 * (1000 - 606)
    assert last_point(simulated.curve(lambda n: np.minimum(n, 500) / 1000), TENS, 500) == 10_000
    assert last_point(simulated.curve(lambda n: -np.log1p(n)), TENS, 500) is last_point(LOG, TENS, 0) is None


def test_returns_diminish_where_a_further_point_costs_more_than_it_is_worth():
    # At n, a point takes (1 + n) / 2 segments of ten words.
    assert last_worthwhile(LOG, TENS, units_a_point=2000) == 399
    assert last_worthwhile(LOG, TENS, units_a_point=1) == 0


def test_the_knee_is_where_a_further_point_costs_more_than_the_average_one():
    assert knee(LOG, TENS) == pytest.approx(5000 / np.log(5001) - 1, abs=1)
    assert knee(simulated.curve(lambda n: -np.log1p(n)), TENS) == 0


def test_a_dip_does_not_hide_a_good_buy_behind_it():
    dipping = simulated.curve(lambda n: np.interp(n, [0, 100, 1000], [0, -1, 9]))
    assert last_worthwhile(dipping, TENS, units_a_point=2000) == 1000


@given(st.lists(st.lists(st.integers(-3, 20), min_size=6, max_size=6), min_size=1, max_size=4))
def test_a_split_is_as_good_as_trying_every_one(values):
    def worth(shares):
        return sum(own[share] for own, share in zip(values, shares, strict=True)) if sum(shares) <= 5 else -np.inf

    shares, totals = split(np.array(values))
    assert worth(shares) == totals[-1] == max(map(worth, itertools.product(range(6), repeat=len(values))))


def test_like_curves_share_a_large_budget_by_their_weights():
    assert split(np.outer([0.75, 0.25], np.log1p(100 * np.arange(401))))[0] == [300, 100]
