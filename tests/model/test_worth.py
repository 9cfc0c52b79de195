import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dap.model.curve import SIZES, Curve
from dap.model.worth import Lead, Worth

LEAD = Lead(2.0, 0.3, 10_000, "toy en-de")
LENGTHS = st.lists(st.integers(1, 40), max_size=60)


def worth(lengths, drawn=0, lead=LEAD):
    return Worth(drawn, np.cumsum([0, *lengths]), lead)


def test_half_of_the_words_at_twice_the_worth_are_three_quarters_of_the_text():
    own = worth([5] * 200 + [10] * 100, drawn=50)
    assert own.random_sizes(np.array([20, 50, 250, 350, 400]), np.array([2.0])).tolist() == [[20, 50, 275, 350, 400]]
    assert own.price_ratio(50, 200).value == pytest.approx(1.5)
    assert own.price_ratio(0, 50).value == own.price_ratio(50, 300).value == own.price_ratio(50, 0).value == 1


@given(LENGTHS, st.integers(0, 20), st.floats(0.3, 5))
def test_more_is_never_worth_less_and_the_whole_text_is_worth_itself(lengths, drawn, lead):
    [sizes] = worth(lengths, drawn).random_sizes(np.arange(100), np.array([lead]))
    assert (np.diff(sizes) > -1e-9).all() and sizes[0] == 0
    assert sizes[drawn + len(lengths) :] == pytest.approx(np.arange(drawn + len(lengths), 100))


def test_a_chosen_curve_is_the_random_one_at_its_worth_with_a_wider_range():
    random = Curve(np.tile(np.log1p(SIZES), (2001, 1)), 10_000)
    chosen = worth([5] * 100_000).curve(random)
    gain = chosen.gain(1000)
    assert gain.value == pytest.approx(np.log1p(100_000 * (1 - 0.99**2)))
    assert gain.high - gain.low == pytest.approx(2 * 1.2816 * 0.3, rel=0.1)
    assert chosen.extrapolated(5200) and not chosen.extrapolated(5000)  # 10,000 random ones are worth 5,132
