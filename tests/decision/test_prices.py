import itertools
from decimal import Decimal

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from dap.books.rates import millionths, money
from dap.decision.prices import Quote, RunningTotal, money_left
from dap.decision.split import knapsack
from dap.project import Prices

COUNTS = st.lists(st.integers(1, 40), max_size=30)


def test_money_is_decimal():
    assert Quote.typical(Prices(rate=0.1), 3, words=1).batch(3).cost == 0.3
    assert money_left(0.3, 0.1) == millionths(0.2)


@given(COUNTS, st.decimals("0.01", "500", places=2), st.decimals("0.001", "2", places=3))
def test_a_budget_buys_the_largest_batch_that_it_covers(counts, budget, rate):
    prices = RunningTotal.of(np.array(counts) * millionths(float(rate)), 10)
    bought = int(prices.within(money_left(float(budget))))
    assert sum(counts[:bought]) * rate <= budget
    assert bought == len(counts) or sum(counts[: bought + 1]) * rate > budget
    assert Decimal(repr(money(prices.at(bought)))) == sum(counts[:bought]) * rate


def test_text_yet_to_be_found_is_priced_at_the_mean_length():
    assert RunningTotal.of(np.array([3, 4]), 2.5).at(6) == 17


def test_a_test_set_is_a_third_of_the_job_at_most_and_from_50_to_all_of_it():
    quote = Quote.typical(Prices(rate=0.1), 5000, words=10)
    assert quote.tested_with(np.array([0, 60, 400, 5000])).tolist() == [0, 50, 200, 500]
    assert quote.job(400, 200).cost == 600


def test_a_chosen_test_set_is_cut_only_if_it_would_take_the_whole_budget():
    quote = Quote.typical(Prices(rate=0.1, test_sentences=300), 5000, tested=300, words=10)
    assert [quote.within(millionths(budget)).tested_with(100) for budget in (301, 300)] == [300, 50]


@given(st.lists(st.lists(st.integers(-3, 20), min_size=6, max_size=6), min_size=1, max_size=4))
def test_a_split_is_as_good_as_trying_every_one(values):
    def worth(shares):
        return sum(own[share] for own, share in zip(values, shares, strict=True)) if sum(shares) <= 5 else -np.inf

    assert worth(knapsack(np.array(values))) == max(map(worth, itertools.product(range(6), repeat=len(values))))


def test_like_curves_share_a_large_budget_by_their_weights():
    assert knapsack(np.outer([0.75, 0.25], np.log1p(100 * np.arange(401)))) == [300, 100]
