"""The ranges of predictor format 1, past the sizes that enough domains reach."""

import numpy as np
import pytest

from dap.curves.curve import SIZES, Curve
from dap.predictors.uncertainty.first_ranges import FirstErrorModel
from dap.predictors.uncertainty.out_of_fold import OutOfFold, drifts_past

SUPPORTED, LARGEST = 1000, 10_000
STRETCH = np.log((LARGEST + 1) / (SUPPORTED + 1))


def known(errors):
    """A domain forecast to stay at 50, by its errors at each size."""
    held_out = np.full(len(errors), 50.0)
    return OutOfFold(
        "a", "a", np.array(list(errors)), held_out + list(errors.values()), 50.0, held_out - 50, np.zeros(1)
    )


def further_gain(late_errors):
    domains = [known({0: 0, SUPPORTED: 0, LARGEST: error}) for error in late_errors]
    domains += [known({0: 0, SUPPORTED: 0})] * (200 - len(domains))
    centre = Curve.of_scores(np.full((1, len(SIZES)), 50.0), LARGEST)
    return FirstErrorModel.of(domains, SUPPORTED).around(centre, 1).after(SUPPORTED).gain(LARGEST - SUPPORTED)


def test_drifts_worked_by_hand():
    domains = [
        known({0: 5, SUPPORTED: 3}),
        known({0: 5, SUPPORTED: 3, LARGEST: 7}),
        known({0: 0, SUPPORTED: 1, 1010: 0.5}),
    ]
    assert drifts_past(domains, SUPPORTED) == pytest.approx([4 / STRETCH, -0.5])


@pytest.mark.parametrize("sign", [1, -1])
def test_a_range_opens_on_the_side_where_larger_anchors_fell(sign):
    assumed, seen = further_gain([]), further_gain([3 * sign, 5 * sign])
    wide, same = (seen.high, seen.low) if sign > 0 else (seen.low, seen.high)
    assert wide == pytest.approx(sign * 1.61 * 4, rel=0.1)  # the 90th percentile of a normal with that mean size
    assert same == pytest.approx(-sign * assumed.high)
    assert seen.value == 0


def test_a_few_lucky_anchors_do_not_narrow_a_range():
    assert further_gain([0.01, -0.01]) == further_gain([])
