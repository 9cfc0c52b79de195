"""The one thing to do now: buy a batch, buy a pilot, or buy nothing.

A batch *pays* if it gains a point, and no more is paid for a point than the buyer allows. A batch is bought if the
bottom of its range pays, and refused only if no batch pays at the top of its range. Between the two, a pilot decides.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import Literal

import numpy as np

from dap.curves.budget import BillableUnits, affordable
from dap.curves.curve import RANGE, RUN_NOISE, Curve
from dap.decision.question import Question
from dap.forecasting.next_level import PILOT_SEGMENTS

NOTICEABLE = 1.0  # points; two runs of one recipe can differ by half of this
FEWEST_PILOTED = 100  # enough to pin today's score; a run on fewer shows nothing
_FEWEST_TESTED = 50
_TEST_SHARE = 3  # a test set takes at most one such part of a budget
_PILOT_SHARE = 0.75  # of the batch; a larger pilot would leave little to decide
_UNCALIBRATED = 2.0  # how far past the top of an uncalibrated range the gain is allowed to lie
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
    SPLIT = auto()  # its result could move money between domains
    # Not to buy.
    UNDER_A_POINT = auto()
    TOO_DEAR = auto()
    TARGET_MET = auto()
    TOO_LITTLE_TEXT = auto()
    TOO_LITTLE_MONEY = auto()
    BETTER_ELSEWHERE = auto()
    PAST_HORIZON = auto()


Limit = Literal["asked", "target", "supported", "budget", "horizon", "text", "price", "peak"]
_LACKING: dict[Limit, Reason] = {
    "text": Reason.TOO_LITTLE_TEXT,
    "horizon": Reason.PAST_HORIZON,
    "budget": Reason.TOO_LITTLE_MONEY,
}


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
    minimum: int = 0  # for a batch and its test set together


@dataclass(frozen=True)
class Footing:
    """What a curve rests on. Sizes are totals."""

    supported: int  # the largest size that enough measured domains vouch for
    calibrated: bool = True
    level_known: bool = False  # the buyer gave references or a score
    scored: int | None = None  # the largest size with a score of the buyer's own, whose test set is paid for
    rehearsed: bool = False
    piloted: int = 0  # pairs that a pilot has had, or that a plan has bought
    chosen: bool = False  # the batch is no random draw, so only the test set can show today's score

    @property
    def tried(self) -> bool:
        """Whether the buyer has scored a fine-tuning run."""
        return bool(self.scored) or self.rehearsed


@dataclass(frozen=True)
class _Worth:
    """The buyer's terms, in billable units."""

    batch: BillableUnits
    test: int  # paid once, with any batch
    least: float  # the smallest gain that counts
    point: float  # the most that a point may cost; infinite if the buyer did not say
    minimum: int  # for a job

    @classmethod
    def of(cls, curve: Curve, prices: Prices, tested: int, question: Question) -> "_Worth":
        """A target of under a point makes that much count."""
        aim = question.goal.gain(curve) if question.goal else 0
        rate, limit = question.terms.rate, question.max_cost_per_point
        least = min(NOTICEABLE, aim - 1e-9) if aim > 1e-9 else NOTICEABLE
        point = np.inf if limit is None or rate is None else limit / rate
        return cls(prices.batch, prices.test.units(tested), least, point, prices.minimum)

    def units(self, sizes: np.ndarray) -> np.ndarray:
        return np.maximum(self.batch.units_at(sizes) + self.test, self.minimum)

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
    return max(test.within(money // _TEST_SHARE), min(test.segments, _FEWEST_TESTED))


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


def _tops(curve: Curve, footing: Footing, most: int) -> tuple[np.ndarray, np.ndarray]:
    """Sizes up to `most`, close enough for a range to change little between them, and the most that each may gain."""
    sizes = np.unique(np.geomspace(1, most, 40).round().astype(int))
    tops = np.array([curve.gain(int(size)).high for size in sizes])
    return sizes, tops if footing.calibrated or footing.tried else tops * _UNCALIBRATED


def _refusal(curve: Curve, worth: _Worth, footing: Footing, wanted: int, limit: Limit) -> Recommendation:
    """Why no batch on hand, of up to `wanted`, pays even at the top of its range."""
    most = min(wanted, worth.batch.segments)
    if most < wanted and worth.best(*_tops(curve, footing, wanted)):
        return Recommendation("dont_buy", Reason.TOO_LITTLE_TEXT, weighed=most, limit="text")
    if (_tops(curve, footing, most)[1] >= worth.least).any():
        return Recommendation("dont_buy", Reason.TOO_DEAR, limit="price")
    return Recommendation("dont_buy", Reason.UNDER_A_POINT, weighed=most, limit="text" if most < wanted else limit)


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


def _usual_pilot(curve: Curve, footing: Footing) -> int:
    """It tells something new if it is twice the size of the last run scored, or else of the last pilot."""
    return max(PILOT_SEGMENTS, 2 * footing.scored - curve.have if footing.scored else 2 * footing.piloted)


def _pilot(curve: Curve, worth: _Worth, footing: Footing, batch: int) -> int:
    """The usual one, unless only a larger one is likely to decide; 0 if none is much smaller than the batch."""
    usual = _usual_pilot(curve, footing)
    sizes = [size for size in (usual, usual * 10 // 3) if size <= _PILOT_SHARE * batch]
    deciding = (size for size in sizes if _chance_to_decide(curve, worth, size, batch) >= 0.5)
    return next(deciding, usual) if sizes else 0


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
    if not goal or goal.relative or footing.level_known or most < FEWEST_PILOTED:
        return False
    return curve.chrf(most).high >= goal.amount


def _least(limits: dict[Limit, int]) -> tuple[Limit, int]:
    return min(limits.items(), key=lambda item: item[1])


def _tested(prices: Prices, question: Question, footing: Footing, money: int | None) -> int:
    return 0 if footing.scored is not None else fitting_test(prices.test, question, money)


def gains_within(
    curve: Curve, prices: Prices, question: Question, footing: Footing, allowances: Sequence[int]
) -> np.ndarray:
    """For each of the ascending allowances, in billable units, the forecast gain of the batch that pays most."""
    gains, best, gain = [], -np.inf, 0.0
    for money in allowances:
        worth = _Worth.of(curve, prices, _tested(prices, question, footing, money), question)
        if money >= max(worth.test, worth.minimum):
            size = np.array(min(prices.batch.within(money - worth.test), curve.horizon))
            own = float(curve.gains(size))
            if own >= worth.needed(size) and (net := own - worth.units(size) / worth.point) > best:
                best, gain = net, own
        gains.append(gain)
    return np.array(gains)


def recommend(
    curve: Curve, prices: Prices, question: Question, footing: Footing, contested: bool = False
) -> Recommendation:
    """Its batch and test set are on hand, and together never cost more than the budget.

    That budget is `contested` if other domains might make better use of it.
    """
    if _met(curve, question, footing):
        return Recommendation("dont_buy", Reason.TARGET_MET)
    rate, batch = question.terms.rate, prices.batch
    money = None if question.budget is None or rate is None else affordable(question.budget, rate)
    test = _tested(prices, question, footing, money)
    worth = _Worth.of(curve, prices, test, question)

    limits: dict[Limit, int] = {"horizon": curve.horizon}
    if money is not None:
        limits["budget"] = batch.covered(money - worth.test) if money >= max(worth.test, worth.minimum) else 0
    scarce, room = _least({"text": batch.segments, **limits})
    lacking = Recommendation("dont_buy", _LACKING[scarce], weighed=room, limit=scarce)
    if not room:
        return lacking
    level_first = _hangs_on_level(curve, question, footing, room)
    limit, wanted = _least(limits if level_first else _wished(curve, question, footing) | limits)

    sizes = np.arange(1, (most := min(wanted, room)) + 1)
    likely = worth.best(sizes, curve.gains(sizes))
    if not (size := likely or worth.best(*_tops(curve, footing, most))):
        return _refusal(curve, worth, footing, wanted, limit)
    if level_first:
        return Recommendation("pilot", Reason.UNKNOWN_LEVEL, FEWEST_PILOTED, test * footing.chosen, FEWEST_PILOTED)
    if size < most:
        limit = "price" if np.isfinite(worth.point) else "peak"
    elif most < wanted:
        limit = "text"

    if not likely:  # only the top of the range pays, so it is a pilot or nothing
        if room < FEWEST_PILOTED:
            return lacking
        size = max(size, FEWEST_PILOTED)
        pilot = _pilot(curve, worth, footing, size) or min(size, _usual_pilot(curve, footing))
        return Recommendation("pilot", Reason.UNDECIDED, pilot, test, size, limit)
    doubt = _doubt(curve, worth, question, footing, size)
    if (doubt or contested) and (pilot := _pilot(curve, worth, footing, size)):
        return Recommendation("pilot", doubt or Reason.SPLIT, pilot, test, size, limit)
    return Recommendation("buy", Reason.LIKELY_PAYS if doubt else Reason.PAYS, size, test, size, limit)
