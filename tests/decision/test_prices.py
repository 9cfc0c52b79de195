import itertools
from decimal import Decimal

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from dap.decision.prices import BillableUnits, Quote, Terms, affordable, cost
from dap.decision.split import knapsack

COUNTS = st.lists(st.integers(1, 40), max_size=30)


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


def test_a_test_set_is_a_third_of_the_job_at_most_and_from_50_to_all_of_it():
    quote = Quote.typical(Terms(0.1), 5000, words=10)
    assert quote.tested(np.array([0, 60, 400, 5000])).tolist() == [0, 50, 200, 500]
    assert quote.job(400, 200).cost == 600


def test_a_chosen_test_set_is_cut_only_if_it_would_take_the_whole_budget():
    quote = Quote.typical(Terms(0.1, test_sentences=300), 5000, tested=300, words=10)
    assert [quote.within(budget).tested(np.array(100)) for budget in (301, 300)] == [300, 50]


@given(st.lists(st.lists(st.integers(-3, 20), min_size=6, max_size=6), min_size=1, max_size=4))
def test_a_split_is_as_good_as_trying_every_one(values):
    def worth(shares):
        return sum(own[share] for own, share in zip(values, shares, strict=True)) if sum(shares) <= 5 else -np.inf

    assert worth(knapsack(np.array(values))) == max(map(worth, itertools.product(range(6), repeat=len(values))))


def test_like_curves_share_a_large_budget_by_their_weights():
    assert knapsack(np.outer([0.75, 0.25], np.log1p(100 * np.arange(401)))) == [300, 100]
