"""The one rule. Buy the size with the greatest expected net saving within the budget. Pilot first where what that
would reveal is worth more than it costs. Otherwise don't buy.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np

from dap.decision.payback import VOLUMES, Savings
from dap.decision.prices import Quote
from dap.observations.rows import RUN_NOISE

PILOT_SEGMENTS = 300
SEGMENT_SPREAD = 12.0  # chrF: a usual standard deviation of one segment's gain
_PILOTS = (PILOT_SEGMENTS, 1000, 3000)
_FEWEST = 50  # segments; a run on fewer is a step or two of training
_LEAST_GAIN = 0.5  # points; two runs of one recipe differ by about so much, so nobody could tell less from nothing
_PILOT_PART = 3  # a pilot is at most one such part of the batch that it decides, and half of its cost
_CLEAR = 1.5  # standard errors: a pilot's forecast gain must be so large, or its test set cannot measure it
_WAIT = 0.01  # of the further saving, which a pilot holds up by about a week in two years
_OUTCOMES = 10  # equally likely results of a pilot
_TRIED_VOLUMES = np.geomspace(*VOLUMES[1:], 6)

Reason = Literal[
    "pays", "untried", "no_payback", "no_gain", "no_text", "no_money", "target_met", "horizon", "elsewhere"
]


@dataclass(frozen=True)
class Recommendation:
    action: Literal["buy", "pilot", "dont_buy"]
    reason: Reason
    sentences: int = 0  # to buy now
    test_sentences: int = 0  # to buy with the first batch
    planned: int = 0  # in all, with what should follow a pilot or a first trial
    weighed: int = 0  # the batch whose payback is told: the planned one, or else the one that pays back soonest


def standard_error(tested: int) -> float:
    """Of a gain on a test set of this size."""
    return float(np.hypot(SEGMENT_SPREAD / np.sqrt(max(tested, 1)), RUN_NOISE))


@dataclass(frozen=True)
class Choices:
    """The batches that could be bought for one text. Money is in the quote's units, and None is no limit."""

    quote: Quote
    savings: Savings
    tested: int = 0  # the size of a test set that the buyer owns
    most: int | None = None  # more than this is not wanted
    exact: bool = False  # and nor is less, if this can be had
    untried: bool = False  # the buyer has yet to adapt on what they own

    @property
    def _largest(self) -> int:
        return min(
            self.quote.segments, self.savings.curve.horizon, self.quote.segments if self.most is None else self.most
        )

    @cached_property
    def _units(self) -> np.ndarray:
        """Of every size, with its test set."""
        sizes = np.arange(self._largest + 1)
        return self.quote.job_units(sizes, self.quote.tested(sizes))

    def largest(self, money: int | None) -> int:
        return self._largest if money is None else int(np.sum(self._units <= min(money, int(self._units[-1])))) - 1

    def _on_offer(self, money: int | None) -> np.ndarray:
        """Close enough for the net saving to change little between them."""
        most, fewest = self.largest(money), min(_FEWEST, self.most or _FEWEST)
        if most < fewest:
            return np.zeros(0, int)
        return np.unique(np.geomspace(most if self.exact else fewest, most, 120).round().astype(int))

    def sizes(self, money: int | None) -> np.ndarray:
        """0, and those that reach the target or should gain something. Only stated stakes can make a long shot pay."""
        sizes, curve = self._on_offer(money), self.savings.curve
        gains = (
            curve.drawn_gains(sizes).clip(0).mean(0) if self.savings.stakes.is_stated else curve.central_gains(sizes)
        )
        return np.r_[0, sizes[(gains >= _LEAST_GAIN) | (sizes == self.most)]]

    def _cost(self, units: np.ndarray) -> np.ndarray:
        return units * self.quote.rate + self.savings.stakes.fixed_cost * (units > 0)

    def nets(self, money: int | None, words: float | None) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """[sizes] each: the sizes, their units and their expected net savings, at so many words in all."""
        sizes = self.sizes(money)
        return sizes, self._units[sizes], self.savings.worth(sizes, words).mean(0) - self._cost(self._units[sizes])

    def _piloting(self, pilot: int, best: int, money: int | None, words: float | None) -> tuple[float, Recommendation]:
        """The expected net saving if this pilot comes first. Draws with a like result stand for the curve after it."""
        quote, curve, sizes = self.quote, self.savings.curve, self.sizes(money)
        tested = int(quote.tested(np.array(max(best, _PILOT_PART * pilot))))
        error, first = standard_error(self.tested or tested), int(quote.job_units(np.array(pilot), tested))
        sizes = np.r_[pilot, sizes[sizes > pilot]]
        units = first + quote.later_units(pilot, sizes)
        within = units <= (np.inf if money is None else money)
        if not within[0] or curve.gain(pilot).value < _CLEAR * error:
            return -np.inf, Recommendation("dont_buy", "no_payback")
        sizes, worth = sizes[within], self.savings.worth(sizes[within], words)
        worth -= _WAIT * (worth - worth[:, :1])
        seen = curve.after(0).drawn_gains(curve.have + pilot)[1:]
        seen = seen + np.random.default_rng(2).normal(0, error, len(seen))
        nets = np.array([like.mean(0) for like in np.array_split(worth[seen.argsort()], _OUTCOMES)])
        nets -= self._cost(units[within])
        planned = min(best, int(sizes[-1])) or int(sizes[nets[-1].argmax()])
        is_small = planned >= _PILOT_PART * pilot and quote.later_units(pilot, np.array(planned)) >= first
        value = np.maximum(nets.max(1), -first * quote.rate).mean() if is_small else -np.inf
        return float(value), Recommendation("pilot", "pays", pilot, tested, planned, planned)

    def _refusal(self, money: int | None) -> Recommendation:
        sizes = self.sizes(money)[1:]
        if len(sizes):
            soonest = int(
                sizes[(self.savings.per_word(sizes).mean(0) / self._cost(self._units[sizes]).clip(1e-9)).argmax()]
            )
            return Recommendation("dont_buy", "no_payback", weighed=soonest)
        if len(self._on_offer(money)):
            return Recommendation("dont_buy", "no_gain", weighed=self.largest(money))
        if self.most == 0:
            return Recommendation("dont_buy", "target_met")
        if self.savings.curve.horizon < _FEWEST:
            return Recommendation("dont_buy", "horizon")
        return Recommendation("dont_buy", "no_money" if len(self._on_offer(None)) else "no_text")

    def recommend(self, money: int | None, words: float | None = None) -> Recommendation:
        """`words` are post-edited in all, for a buyer who has not said. No pilot is bought on their chance alone."""
        sizes, _, nets = self.nets(money, words)
        best = int(sizes[nets.argmax()])
        tested = int(self.quote.tested(np.array(best)))
        found = Recommendation("buy", "pays", best, tested, best, best) if best else self._refusal(money)
        if self.untried:
            return replace(found, action="dont_buy", reason="untried", sentences=0)
        options = [(float(nets.max()), found)]
        if best or self.savings.stakes.is_stated:
            options += [self._piloting(size, best, money, words) for size in _PILOTS if _PILOT_PART * size <= sizes[-1]]
        return max(options, key=lambda option: option[0])[1]


def supposed_words(pays: Callable[[float], bool]) -> float:
    """For a buyer who has not said: a million words in all or, if nothing pays there, the fewest at which it does."""
    return float(next(filter(pays, _TRIED_VOLUMES), _TRIED_VOLUMES[-1]))
