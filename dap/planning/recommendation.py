"""The one thing to do now: buy a batch, buy a pilot, or buy nothing.

A batch *pays* if it gains a point, and no more is paid for a point than the buyer allows. A batch is bought if the
bottom of its range pays, and refused only if no batch pays at the top of its range. Between the two, a pilot decides.
"""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from typing import Literal

import numpy as np

from dap.curves.budget import BillableUnits, affordable
from dap.curves.curve import RANGE, RUN_NOISE, Curve
from dap.planning.question import Question

NOTICEABLE = 1.0  # points; two runs of one recipe can differ by half of this
PILOT_SEGMENTS = 300
REFERENCE_SEGMENTS = 100  # of a pilot that need only pin today's score
FEWEST_TESTED = 50
_TEST_SHARE = 3  # a test set takes at most one such part of a budget
_PILOT_SHARE = 0.75  # of the batch; a larger pilot would leave little to decide
_UNCALIBRATED = 2.0  # how far past the top of its range a model that was never measured is allowed to gain
_OUTCOMES = 10  # equally likely results of a pilot


class Reason(Enum):
    # To buy.
    PAYS = auto()  # even at the bottom of the range
    LIKELY_PAYS = auto()  # as forecast, and no pilot would be much smaller
    # For a pilot.
    UNDECIDED = auto()
    UNKNOWN_LEVEL = auto()
    TARGET_IN_DOUBT = auto()
    UNCALIBRATED = auto()
    EXTRAPOLATED = auto()
    # Not to buy.
    UNDER_A_POINT = auto()
    TOO_DEAR = auto()
    TARGET_MET = auto()
    TOO_LITTLE_TEXT = auto()
    TOO_LITTLE_MONEY = auto()
    PAST_HORIZON = auto()


Limit = Literal["asked", "target", "supported", "budget", "horizon", "text", "price", "peak"]


@dataclass(frozen=True)
class Recommendation:
    action: Literal["buy", "pilot", "dont_buy"]
    reason: Reason
    sentences: int = 0  # to buy now
    test_sentences: int = 0  # to buy with them
    weighed: int = 0  # the batch that the reason speaks of; a pilot is its first part
    limit: Limit | None = None  # what keeps that batch from being larger


@dataclass(frozen=True)
class Prices:
    """What is on sale, in the unit that the question's rate is charged on."""

    batch: BillableUnits
    test: BillableUnits


@dataclass(frozen=True)
class Footing:
    """What a curve rests on. Sizes are totals."""

    supported: int  # the largest size that enough measured domains vouch for
    calibrated: bool = True
    level_known: bool = False  # the buyer gave references or a score
    scored: int | None = None  # the largest size with a score of the buyer's own, whose test set is paid for

    @property
    def tried(self) -> bool:
        """Whether the buyer has scored a fine-tuning run."""
        return bool(self.scored)


@dataclass(frozen=True)
class _Worth:
    """The buyer's terms, in billable units."""

    batch: BillableUnits
    test: int  # paid once, with any batch
    least: float  # the smallest gain that counts
    point: float  # the most that a point may cost; infinite if the buyer did not say

    def units(self, sizes: np.ndarray) -> np.ndarray:
        return self.batch.units_at(sizes) + self.test

    def needed(self, sizes: np.ndarray) -> np.ndarray:
        """The gain at which each batch pays."""
        return np.maximum(self.least, self.units(sizes) / self.point)

    def best(self, sizes: np.ndarray, gains: np.ndarray) -> int:
        """The size that pays most, if it gains so much; 0 if none pays."""
        net = np.where(gains >= self.needed(sizes), gains - self.units(sizes) / self.point, -np.inf)
        return int(sizes[net.argmax()]) if np.isfinite(net).any() else 0


def fitting_test(test: BillableUnits, question: Question, money: int | None) -> int:
    """The test set's size for `money` units. One that the buyer chose is cut only if it would take them all."""
    if money is None or (question.terms.test_sentences is not None and test.units(test.segments) < money):
        return test.segments
    return max(test.within(money // _TEST_SHARE), min(test.segments, FEWEST_TESTED))


def _wished(curve: Curve, question: Question, footing: Footing) -> dict[Limit, int]:
    """The size that the question names or, where nothing else bounds the batch, the one to speak of."""
    if question.goal:
        if (size := question.goal.target(curve).sentences) and size <= curve.horizon:
            return {"target": size}
    elif question.budget is None and any(question.sentences or ()):
        return {"asked": max(question.sentences or ())}
    if question.budget is None and question.max_cost_per_point is None:
        return {"supported": max(footing.supported - curve.have, curve.have)}
    return {}


def _spread(most: int) -> np.ndarray:
    """Sizes up to `most`, close enough for a range to change little between them."""
    return np.unique(np.geomspace(1, most, 40).round().astype(int)) if most else np.zeros(0, int)


def _refusal(
    top: Callable[[np.ndarray], np.ndarray], worth: _Worth, wanted: int, limit: Limit
) -> Recommendation | None:
    """None if some batch on hand, of up to `wanted`, pays at the top of its range."""
    most = min(wanted, worth.batch.segments)
    sizes = _spread(most)
    tops = top(sizes)
    if worth.best(sizes, tops):
        return None
    if not most or (most < wanted and worth.best(_spread(wanted), top(_spread(wanted)))):
        return Recommendation("dont_buy", Reason.TOO_LITTLE_TEXT, weighed=most, limit="text")
    if not (counts := tops >= worth.least).any():
        return Recommendation("dont_buy", Reason.UNDER_A_POINT, weighed=most, limit="text" if most < wanted else limit)
    cheapest = sizes[counts][np.argmin(worth.units(sizes[counts]) / tops[counts])]
    return Recommendation("dont_buy", Reason.TOO_DEAR, weighed=int(cheapest), limit="price")


def _chance_to_decide(curve: Curve, worth: _Worth, pilot: int, batch: int) -> float:
    """The share of a pilot's results after which the range of the rest of the batch pays wholly or not at all.

    The drawn curves that would have given a like result stand for the curve after that result.
    """
    seen = curve.after(0).drawn_gains(curve.have + pilot)[1:]
    if len(seen) < _OUTCOMES:
        return 0.0
    seen = seen + np.random.default_rng(0).normal(0, RUN_NOISE, len(seen))
    rest = (curve.drawn_gains(batch) - curve.drawn_gains(pilot))[1:]
    needed = max(worth.least, (worth.batch.units(batch) - worth.batch.units(pilot)) / worth.point)
    low, high = np.transpose([np.quantile(like, RANGE) for like in np.array_split(rest[seen.argsort()], _OUTCOMES)])
    return float(np.mean((low >= needed) | (high < needed)))


def _smallest_pilot(curve: Curve, footing: Footing) -> int:
    """A run tells something new if it is twice the size of the last one scored."""
    return max(PILOT_SEGMENTS, 2 * (footing.scored or 0) - curve.have)


def _pilot(curve: Curve, worth: _Worth, footing: Footing, batch: int) -> int:
    """The smallest that is likely to decide, or else the smallest; 0 if none is much smaller than the batch."""
    smallest = _smallest_pilot(curve, footing)
    sizes = [size for size in (smallest, smallest * 10 // 3) if size <= _PILOT_SHARE * batch]
    deciding = (size for size in sizes if _chance_to_decide(curve, worth, size, batch) >= 0.5)
    return next(deciding, smallest) if sizes else 0


def _doubt(curve: Curve, worth: _Worth, question: Question, footing: Footing, batch: int) -> Reason | None:
    """Why not to buy the batch outright."""
    if not footing.calibrated and not footing.tried:
        return Reason.UNCALIBRATED
    if curve.gain(batch).low < worth.needed(np.array(batch)):
        return Reason.UNDECIDED
    if (goal := question.goal) and curve.gain(batch).value < goal.gain(curve) and goal.chance(curve, batch) >= RANGE[0]:
        return Reason.TARGET_IN_DOUBT
    return Reason.EXTRAPOLATED if curve.extrapolated(batch) and not footing.tried else None


def _met(curve: Curve, question: Question, footing: Footing) -> bool:
    """Until the buyer's own evidence pins today's score, only the bottom of its range is believed."""
    if not question.goal or question.goal.relative:
        return False
    today = curve.chrf(0)
    return (today.value if footing.level_known else today.low) >= question.goal.amount


def _hangs_on_level(curve: Curve, question: Question, footing: Footing, most: int) -> bool:
    """Whether a score is asked for that is within reach, while today's score is a guess."""
    goal = question.goal
    if not goal or goal.relative or footing.level_known or most < REFERENCE_SEGMENTS:
        return False
    return curve.chrf(most).high >= goal.amount


def recommend(curve: Curve, prices: Prices, question: Question, footing: Footing) -> Recommendation:
    """Its batch and test set are on hand, and together never cost more than the budget."""
    goal, rate, batch = question.goal, question.terms.rate, prices.batch
    if _met(curve, question, footing):
        return Recommendation("dont_buy", Reason.TARGET_MET)
    if not batch.segments:
        return Recommendation("dont_buy", Reason.TOO_LITTLE_TEXT, limit="text")
    if not curve.horizon:
        return Recommendation("dont_buy", Reason.PAST_HORIZON, limit="horizon")

    money = None if question.budget is None or rate is None else affordable(question.budget, rate)
    test = 0 if footing.scored is not None else fitting_test(prices.test, question, money)
    aim = goal.gain(curve) if goal else 0
    worth = _Worth(
        batch=batch,
        test=prices.test.units(test),
        least=min(NOTICEABLE, aim * (1 - 1e-9)) if aim > 0 else NOTICEABLE,
        point=np.inf if question.max_cost_per_point is None or rate is None else question.max_cost_per_point / rate,
    )
    limits: dict[Limit, int] = {"horizon": curve.horizon}
    if money is not None:
        if money < worth.test + batch.units(1):
            return Recommendation("dont_buy", Reason.TOO_LITTLE_MONEY, limit="budget")
        limits["budget"] = batch.covered(money - worth.test)
    if not (level_first := _hangs_on_level(curve, question, footing, min(batch.segments, *limits.values()))):
        limits = _wished(curve, question, footing) | limits
    limit = min(limits, key=limits.__getitem__)

    def top(sizes: np.ndarray) -> np.ndarray:
        tops = np.array([curve.gain(int(size)).high for size in sizes])
        return tops if footing.calibrated or footing.tried else tops * _UNCALIBRATED

    most = min(limits[limit], batch.segments)
    sizes = np.arange(1, most + 1)
    likely = worth.best(sizes, curve.gains(sizes))
    if not likely and (refusal := _refusal(top, worth, limits[limit], limit)):
        return refusal
    if level_first:
        return Recommendation("pilot", Reason.UNKNOWN_LEVEL, REFERENCE_SEGMENTS, 0, REFERENCE_SEGMENTS)

    size = likely or worth.best(_spread(most), top(_spread(most)))
    if size < most:
        limit = "price" if np.isfinite(worth.point) else "peak"
    elif most < limits[limit]:
        limit = "text"
    if not (doubt := _doubt(curve, worth, question, footing, size) if likely else Reason.UNDECIDED):
        return Recommendation("buy", Reason.PAYS, size, test, size, limit)
    pilot = _pilot(curve, worth, footing, size)
    if likely and not pilot:
        return Recommendation("buy", Reason.LIKELY_PAYS, size, test, size, limit)
    return Recommendation("pilot", doubt, pilot or min(size, _smallest_pilot(curve, footing)), test, size, limit)
