import numpy as np
import pytest
import simulated

from dap.decision.question import Goal, size_for
from dap.errors import DapError
from dap.model.curve import SIZES, Curve

CURVE = simulated.curve(np.log1p)  # the draws gain 0.5, 0.55, ... 1.5 times ln(1 + n)


def test_a_size_for_a_chance_worked_by_hand():
    # 17 of the 21 scales, which is the first share past 0.8, are 0.7 or more.
    sizes = [size_for(CURVE, Goal.parse("+5"), chance).sentences for chance in (0.5, 0.8)]
    assert sizes == [np.ceil(np.expm1(5)), np.ceil(np.expm1(5 / 0.7))]


def test_a_percentage_is_of_each_draws_own_start():
    starts = np.r_[50, np.linspace(30, 70, 101)]
    curve = Curve(starts[:, None] + np.log1p(SIZES), 1000)  # the gain is sure, and the start is not
    found = size_for(curve, Goal.parse("+10%"))
    assert [found.low, found.sentences, found.high] == pytest.approx(np.expm1([3.4, 5, 6.6]), rel=0.05)
    assert Goal.parse("+10%").chance(curve, found.sentences) == pytest.approx(0.5, abs=0.02)


def test_no_size_has_a_chance_that_the_draws_lack():
    curve = Curve(50 + np.outer([1, 0, 1, 1], np.log1p(SIZES)), 1000)
    assert size_for(curve, Goal.parse("+5"), 0.8).status == "not_within_range"


def test_a_gain_that_lost_its_sign_is_refused():
    with pytest.raises(DapError, match=r'write "\+5"'):
        Goal.parse("5")
