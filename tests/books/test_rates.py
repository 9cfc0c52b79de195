import pytest

from dap.books.rates import Rates
from dap.project import Prices
from dap.text.matching import Memory

JOB = [
    "Tighten the 6 screws on the cover.",  # 7 words at 100%
    "Loosen the 4 screws on the cover.",  # 7 at 85%
    "Wait 5 minutes.",  # 3 without a match
    "Wait 10 minutes.",  # 3 that repeat those
]


@pytest.mark.parametrize(
    ("terms", "cost"),
    [
        ({}, 20 * 0.2),
        ({"matches": {100: 0.1, 85: 0.6}}, 7 * 0.02 + 7 * 0.12 + 6 * 0.2),
        ({"matches": {95: 0.3}}, 7 * 0.06 + 13 * 0.2),
        ({"repetitions": 0.01}, 17 * 0.2 + 3 * 0.01),
        ({"matches": {85: 0.5}, "post_editing": 0.13, "repetitions": 0}, 14 * 0.1 + 3 * 0.13),
    ],
)
def test_prices_worked_by_hand(terms, cost):
    rates = Rates(Prices(rate=0.2, **terms))
    assert rates.job(JOB, [], Memory(["Tighten the 4 screws on the cover."])).cost == round(cost, 6)


def test_no_match_costs_more_than_a_post_edited_word_and_a_test_set_is_priced_from_scratch():
    rates = Rates(Prices(rate=0.2, post_editing=0.1, matches={75: 0.8}))
    memory = Memory(["Tighten the 4 screws on the cover."])
    assert rates.job(JOB[1:2], [], memory).cost == 0.7
    assert rates.job([], JOB[1:], memory).cost == 2.6
