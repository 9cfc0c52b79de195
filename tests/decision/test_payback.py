import numpy as np
import pytest

from dap.decision.payback import Cashflow, measured_payback
from dap.decision.savings import assumed_of, time_saved
from dap.model.curve import KEPT
from dap.project import Prices, Stakes


def flow(cost, per_word, words=0):
    per_word = np.array(per_word, float)[:, None]
    return Cashflow(np.zeros(1), np.full(per_word.shape, cost), per_word, words * per_word[:, 0])


def paid_back(found, **stakes):
    return found.payback(Stakes(**stakes), assumed_of(Prices(rate=0.1), Stakes()))


def test_the_saving_starts_at_its_rate_and_levels_off():
    assert time_saved(np.array([0.01, 1000]), 1.3) == pytest.approx([0.00013, 0.4], rel=1e-3)


def test_a_payback_worked_by_hand():
    stakes = Stakes(words_per_year=1e6, saving_per_point=2, fixed_cost=500)
    found = measured_payback(Prices(rate=0.1), stakes, 1000, 10, 0, on_new_documents=True)
    per_word = 0.07 * 0.4 * (1 - np.exp(-0.5))
    assert (found.words[0], found.months[0]) == (pytest.approx(1500 / per_word), pytest.approx(1.634, abs=1e-3))
    assert (found.net.value, found.chance) == (pytest.approx(2e6 * per_word - 1500), 1)


def test_a_gain_on_the_documents_that_were_trained_on_counts_in_part():
    stakes = Stakes(editing_cost=1, saving_per_point=1)
    same, new = (measured_payback(Prices(), stakes, 0, 0.1, 0, on_new_documents=each) for each in (False, True))
    assert same.per_word.value / new.per_word.value == pytest.approx(KEPT, abs=0.02)


def test_a_system_that_got_worse_saves_nothing():
    found = measured_payback(Prices(rate=0.1), Stakes(words_per_year=1e6), 1000, -3, 0)
    assert (found.net.value, found.words) == (-1000, (None, None, None))


def test_the_borrowed_saving_carries_its_doubt():
    saved = measured_payback(Prices(), Stakes(editing_cost=1), 0, 0.1, 0, on_new_documents=True).per_word
    assert [1000 * saved.low, 1000 * saved.high] == pytest.approx([1.3 - 1.28 * 0.8, 1.3 + 1.28 * 0.8], abs=0.08)


def test_breaking_even_is_the_median_and_may_never_come():
    found = paid_back(flow(100, [0, 0.0001, 0.001, 0.01, 0.1], 2e5), words_per_year=1e5)
    assert found.words == (100_000, 1000, None)  # the mean saving would claim 4,500
    assert found.chance == 0.6


def test_several_purchases_break_even_together():
    whole = flow(100, [0.01], 20_000).as_share(0.25) + flow(50, [0]).as_share(0.75)
    found = paid_back(whole, words_per_year=40_000)
    assert (found.words[0], found.months[0], found.net.value) == (60_000, 18, 50)


@pytest.mark.parametrize(
    ("prices", "stakes", "cost", "source"),
    [
        ({"rate": 0.2}, {}, 0.14, "rate"),
        ({"rate": 0.2, "post_editing": 0.1}, {}, 0.1, "post_editing"),
        ({}, {"editing_cost": 0.05}, 0.05, "given"),
    ],
)
def test_the_cost_of_editing_says_where_it_is_from(prices, stakes, cost, source):
    assumed = assumed_of(Prices(**prices), Stakes(**stakes))
    assert (assumed.editing_cost, assumed.editing_cost_from) == (pytest.approx(cost), source)
