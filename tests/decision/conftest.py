import numpy as np
import pytest

from dap.decision.prices import Quote
from dap.decision.rule import Choices
from dap.decision.savings import Savings, assumed_of
from dap.decision.schedule import Schedules
from dap.model.curve import SIZES, Curve
from dap.project import Prices, Stakes


@pytest.fixture(scope="session")
def choices():
    """On an invented curve, with segments of ten words at 0.1 a word: each costs 1, and a word's editing 0.1 too.

    Each draw gains its scale times `shape`, which by default is ln(1 + n).
    """

    def made(scales=(1,), shape=None, segments=20_000, tests=0, minimum=0, pace=0, least=1, have=0, **stakes):
        scales = np.resize(np.array(scales, float), 200)
        shape = np.log1p(SIZES) if shape is None else shape
        curve = Curve(50 + np.outer(np.r_[np.median(scales), scales], shape), 10_000)
        prices = Prices(rate=0.1, minimum=minimum)
        own = Stakes(**{"editing_cost": 0.1} | stakes)
        schedules = Schedules(Savings(curve, curve, own, assumed_of(prices, own)), pace, least, have=have)
        return Choices(Quote.typical(prices, segments, tests, words=10), schedules, tested=500)

    return made
