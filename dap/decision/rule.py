"""The one rule. Adapt at the sizes that save most. Buy the batch that adds most to that schedule, if it adds more than
it costs. Start with a first order where what that would reveal is worth more than it costs.

Where nobody has said what quality is worth, a target is bought, and anything else is only quoted.
"""

import math
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from dap.answer import Action, Limit, Reason
from dap.books.rates import millionths
from dap.decision.payback import Cashflow
from dap.decision.prices import Quote
from dap.decision.savings import Savings
from dap.decision.schedule import LEAST_GAIN, Schedules
from dap.observations.rows import RUN_NOISE

SAMPLE_SEGMENTS = 300
SEGMENT_SPREAD = 12.0  # chrF: a usual standard deviation of one segment's gain
USUAL_BATCH = 1000  # segments; it is quoted where nothing else is asked
_FIRST_ORDERS = (SAMPLE_SEGMENTS, 1000, 3000)
_FEWEST = 50  # segments; a run on fewer is a step or two of training
_FIRST_PART = 3  # a first order is at most one such part of the batch that it decides, and half of its cost
_CLEAR = 1.5  # standard errors: a first order's forecast gain must be so large, or its test set cannot measure it
_WAIT = 0.01  # of the further saving, which a first order holds up by about a week in two years
_OUTCOMES = 10  # equally likely results of a first order
_TEST_SHARE = 0.1  # of a schedule's saving: the most that its test set should cost


@dataclass(frozen=True)
class Advice:
    """Batches count the segments bought, and schedules all that are trained on. Prices are in millionths."""

    action: Action
    reason: Reason
    sentences: int = 0  # to buy now
    tested: int = 0  # the test set to buy now
    planned: int = 0  # in all, with what should follow
    planned_test: int = 0
    price: float = 0  # of all that is planned
    weighed: int = 0  # the planned batch, or else the one that was asked about or came nearest to paying
    schedule: tuple[int, ...] = ()
    net: float = 0  # expected, of following this advice over doing nothing
    sequels: np.ndarray | None = field(default=None, compare=False)  # [draws] the whole batch, after a first order


def standard_error(tested: int) -> float:
    """Of a gain on a test set of this size."""
    return float(np.hypot(SEGMENT_SPREAD / np.sqrt(max(tested, 1)), RUN_NOISE))


def _refusal(reason: Reason, weighed: int = 0) -> Advice:
    return Advice("dont_buy", reason, weighed=weighed)


@dataclass(frozen=True, eq=False)
class Choices:
    """What could be done for one text and system. A limit is the most to spend, in millionths."""

    quote: Quote
    schedules: Schedules
    tested: int = 0  # the size of a test set that the buyer owns
    wanted: int | None = None  # the one batch that is asked for
    is_target: bool = False  # that batch reaches a target
    barred: Reason | None = None  # why nothing can be bought at any price
    untried: bool = False  # translations on hand are to be adapted on before more are bought
    unused: bool = False  # a batch was paid for, and has not been trained on
    waiting: bool = False  # for an order

    @property
    def savings(self) -> Savings:
        return self.schedules.savings

    @property
    def have(self) -> int:
        return self.schedules.have

    @property
    def _fixed_cost(self) -> float:
        return self.schedules.step_cost if self.savings.is_money else 0

    def _cost(self, prices: np.ndarray | float) -> np.ndarray:
        return self.quote.cost(prices) * self.savings.is_money

    # Without a purchase

    @cached_property
    def _schedule(self) -> tuple[float, tuple[int, ...]]:
        """What the best one saves, and its sizes."""
        if self.savings.is_money:
            values, paths = self.schedules.best(np.array([self.savings.deployed]), np.array([self.have]))
            if paths[0]:
                return float(values[0]), paths[0]
        owned = min(self.have, self.schedules.most)
        value = float(self.savings.expected(owned)) - self._fixed_cost
        is_owed = (
            (self.untried or self.unused or self.waiting)
            and owned >= self.schedules.least
            and owned > self.savings.deployed
        )
        return (value, (owned,)) if is_owed and value >= 0 else (0, ())

    def schedule_test(self, limit: float) -> int:
        """Post-edits flatter the system that they began with, so a schedule is checked on a test set from scratch."""
        share = _TEST_SHARE * self._schedule[0] * millionths(1) if self.quote.is_priced else math.inf
        tested = int(self.quote.tested(min(share, limit)))
        return tested if self.quote.job_prices(0, tested) <= limit else 0

    def without(self, limit: float) -> Advice:
        """The best that can be done with no training data bought."""
        value, schedule = self._schedule
        if not (schedule and self.schedules.pace):
            return Advice("dont_buy", "no_payback", schedule=schedule, net=value)
        tested = 0 if self.waiting else self.schedule_test(limit)
        price = float(self.quote.job_prices(0, tested))
        net = value - float(self._cost(price))
        if net < 0:
            return _refusal("no_payback")
        return Advice("wait", "no_payback", 0, tested, 0, tested, price, schedule=schedule, net=net)

    # The batches on offer

    @cached_property
    def bounds(self) -> dict[Limit, int]:
        """On a batch, whatever the money."""
        curve = self.savings.chrf
        reach = self.schedules.largest if self.schedules.pace and self.wanted is None else curve.after(0).horizon
        return {"text": self.quote.segments, "reach": reach - self.have, "product": self.schedules.most - self.have}

    @property
    def _fewest(self) -> int:
        return max(_FEWEST, self.schedules.least - self.have)

    def tested_with(self, sizes: np.ndarray | int, limit: float) -> np.ndarray:
        """A purchase must not beat a schedule by having the smaller test set."""
        if self.schedules.pace:
            return np.full(np.shape(sizes), self.schedule_test(limit))
        return self.quote.tested_with(sizes)

    def largest(self, limit: float) -> int:
        sizes = np.arange(1, max(0, min(self.bounds.values())) + 1)
        return int(np.sum(self.quote.job_prices(sizes, self.tested_with(sizes, limit)) <= limit))

    def _on_offer(self, limit: float) -> np.ndarray:
        """Close enough for the net saving to change little between them."""
        most = self.largest(limit)
        if self.barred or (self.savings.is_money and not self.quote.is_priced):
            return np.zeros(0, int)
        if self.wanted is not None:
            return np.array([self.wanted] if self.schedules.least - self.have <= self.wanted <= most else [], int)
        if math.isinf(limit) and not self.savings.is_money:
            most = min(most, max(USUAL_BATCH, self._fewest))
        if most < self._fewest:
            return np.zeros(0, int)
        return np.unique(np.geomspace(self._fewest, most, 120).round().astype(int))

    def sizes(self, limit: float) -> np.ndarray:
        """Those that should gain something. For the batch that is asked for, it is enough not to lose."""
        sizes = self._on_offer(limit)
        usable = self.have if self.have >= self.schedules.least else 0
        gains = self.savings.central_gains(np.r_[usable, self.have + sizes])
        return sizes[gains[1:] - max(gains[0], 0) >= (LEAST_GAIN if self.wanted is None else 0)]

    def _outcomes(self, sizes: np.ndarray, limit: float) -> tuple[np.ndarray, np.ndarray, list[tuple[int, ...]]]:
        """For each batch, adapted on as soon as it is back: its price, the net saving, and the later steps."""
        totals = self.have + sizes
        prices = self.quote.job_prices(sizes, self.tested_with(sizes, limit))
        onward, paths = self.schedules.best(totals, totals)
        return prices, self.savings.expected(totals) - self._fixed_cost + onward - self._cost(prices), paths

    def added(self, limit: float) -> tuple[np.ndarray, np.ndarray]:
        """The prices of the batches, ascending from none, and what each adds to the best schedule without it."""
        prices, nets, _ = self._outcomes(self.sizes(limit), limit)
        return np.r_[0, prices], np.r_[0, nets - self.without(limit).net]

    def buying(self, sentences: int, limit: float) -> Advice:
        """This batch, whether or not it is wise."""
        [price], [net], [path] = self._outcomes(np.array([sentences]), limit)
        tested = int(self.tested_with(sentences, limit))
        action: Action = "buy" if self.savings.is_money or self.is_target else "quote"
        schedule = (self.have + sentences, *path)
        return Advice(action, "pays", sentences, tested, sentences, tested, price, sentences, schedule, net)

    def _first_order(self, first: int, best: int, sizes: np.ndarray, limit: float) -> Advice | None:
        """Draws with a like result stand for the curve after it, and share one choice: to stop, or how far to go on."""
        quote = self.quote
        tested = int(quote.tested_with(max(best, _FIRST_PART * first)))
        error = standard_error(self.tested or tested)
        price = float(quote.job_prices(first, tested))
        sizes = np.r_[first, sizes[sizes > first]]
        sizes = sizes[price + quote.later_prices(first, sizes) <= limit]
        gains = self.savings.central_gains(self.have + np.array([0, first]))
        if not len(sizes) or first < self._fewest or gains[1] - max(gains[0], 0) < _CLEAR * error:
            return None
        seen = self.savings.chrf.after(0).drawn_gains(self.have + first)[1:]
        seen = seen + np.random.default_rng(2).normal(0, error, len(seen))
        groups = np.array_split(seen.argsort(), _OUTCOMES)
        worth = np.array([self.savings.expected(self.have + sizes, like) for like in groups])
        worth -= _WAIT * (worth - worth[:, :1])
        nets = worth - self._cost(price + quote.later_prices(first, sizes)) - self._fixed_cost * (1 + (sizes > first))
        sequels = np.zeros(len(seen), int)
        for like, own in zip(groups, nets, strict=True):
            sequels[like] = sizes[own.argmax()]
        planned = min(best, int(sizes[-1])) or int(sequels.max())
        later = float(quote.later_prices(first, planned))
        if planned < _FIRST_PART * first or later < price:
            return None
        net = float(nets.max(1).mean())
        schedule = (self.have + first,)
        return Advice("pilot", "pays", first, tested, planned, tested, price + later, planned, schedule, net, sequels)

    def _why_not(self, limit: float) -> Reason:
        """For when no batch is on offer."""
        if self.barred:
            return self.barred
        if self.savings.is_money and not self.quote.is_priced:
            return "no_rate"
        needed = self.wanted or self._fewest
        if self.have + needed < self.schedules.least or (self.wanted is None and needed > _FEWEST):
            return "least_pairs"
        if self.bounds["product"] < needed:
            return "most_pairs"
        if self.bounds["reach"] < needed:
            return "horizon"
        return "no_text" if self.bounds["text"] < needed else "no_money"

    def _purchase(self, limit: float, to_beat: float) -> Advice:
        sizes = self.sizes(limit)
        if not len(sizes):
            if len(offered := self._on_offer(limit)):
                return _refusal("no_gain", int(offered[-1]))
            reason = self._why_not(limit)
            return _refusal(reason, self._fewest if reason == "least_pairs" else self.wanted or 0)
        prices, nets, _ = self._outcomes(sizes, limit)
        best = int(sizes[nets.argmax()]) if nets.max() > to_beat or not self.savings.is_money else 0
        options = [self.buying(best, limit)] if best else []
        if self.savings.is_money and self.wanted is None and not self.schedules.pace:
            firsts = (self._first_order(each, best, sizes, limit) for each in _FIRST_ORDERS)
            options += [each for each in firsts if each and each.net > to_beat]
        if options:
            return max(options, key=lambda each: each.net)
        costs = (self._cost(prices) + self._fixed_cost).clip(1e-9)
        return _refusal("no_payback", int(sizes[((nets - to_beat) / costs).argmax()]))

    def advise(self, limit: float = math.inf) -> Advice:
        without = self.without(limit)
        purchase = self._purchase(limit, without.net)
        adapts_first = self.untried and without.schedule[:1] == (min(self.have, self.schedules.most),)
        if purchase.sentences and not (self.waiting or adapts_first):
            return purchase
        found = replace(without, reason=purchase.reason, weighed=purchase.weighed)
        if purchase.sentences and not without.tested:
            price = float(self.quote.job_prices(purchase.planned, purchase.tested))
            found = replace(found, planned=purchase.planned, planned_test=purchase.tested, price=price)
        if self.waiting:
            return replace(found, action="wait", reason="order")
        return replace(found, reason="untried") if purchase.sentences else found

    # The money of an advice

    def cashflow(self, advice: Advice) -> Cashflow:
        """Of what is bought now and of the schedule, or of all that may follow a first order."""
        cost = float(self.quote.cost(self.quote.job_prices(advice.sentences, advice.tested)))
        totals = np.array(advice.schedule, int)
        at = self.schedules.words_until(totals, self.have + advice.sentences)
        flow = Cashflow.of_schedule(self.savings, cost, totals, at)
        if advice.sequels is None:
            return flow
        sizes, chosen = np.unique(np.r_[advice.sentences, advice.sequels], return_inverse=True)
        draws = np.arange(len(advice.sequels))

        def further(by_size: np.ndarray) -> np.ndarray:
            return (by_size[draws, chosen[1:]] - by_size[:, 0]) * (1 - _WAIT)

        costs = self.quote.cost(self.quote.later_prices(advice.sentences, advice.sequels))
        costs = costs + self._fixed_cost * (advice.sequels > advice.sentences)
        per_word = further(self.savings.per_word(self.have + sizes))
        worth = further(self.savings.worth(self.have + sizes))
        return flow + Cashflow(np.zeros(1), costs[:, None], per_word[:, None], worth)

    def added_cashflow(self, advice: Advice, limit: float) -> Cashflow:
        """A purchase is worth what it adds to the best schedule without it. What is owned is no merit of a quote."""
        without = self.without(limit)
        if self.savings.is_money or self.have <= self.savings.deployed:
            return self.cashflow(advice) - self.cashflow(without)
        owned = Cashflow.of_schedule(self.savings, 0, np.array([self.have]), np.zeros(1))
        return self.cashflow(advice) - replace(owned, costs=0 * owned.costs)
