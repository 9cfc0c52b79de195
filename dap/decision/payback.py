"""Money as post-editing goes on, over the draws of a curve, and when it has paid for what was spent."""

from dataclasses import dataclass, replace

import numpy as np

from dap.answer import Assumed, Band, Payback
from dap.decision.savings import Savings, assumed_of
from dap.estimates import Estimate
from dap.model.curve import RANGE, SIZES, Curve
from dap.model.posterior import DRAWS
from dap.project import Prices, Stakes

_NEVER_YEARS = 5  # no system is in use for longer, unless the buyer says so
_NEVER_WORDS = 1e9  # the same, where the buyer has not said how many a year
_CRUMB = 1e-7  # of money: what rounding leaves


def expected(draws: np.ndarray) -> Estimate:
    mean = float(draws.mean())
    low, high = np.quantile(draws, RANGE).tolist()
    return Estimate(mean, min(low, mean), max(high, mean))


@dataclass(frozen=True, eq=False)
class Cashflow:
    """At each event something is paid, and the saving on a post-edited word changes."""

    at: np.ndarray  # [events] the words post-edited until then
    costs: np.ndarray  # [draws, events]
    savings: np.ndarray  # [draws, events]
    worth: np.ndarray  # [draws] of all the savings, over the years

    @classmethod
    def of_schedule(cls, savings: Savings, cost: float, totals: np.ndarray, at: np.ndarray) -> "Cashflow":
        """`cost` is paid at once, and the system is then adapted on each of `totals` in turn."""
        totals = np.r_[savings.deployed, totals].astype(int)
        at = np.r_[0, at]
        per_word = np.diff(savings.per_word(totals), prepend=0)
        costs = np.r_[cost, np.full(len(at) - 1, savings.stakes.fixed_cost)]
        left = 1 - at / (savings.words or 1)
        return cls(
            at, np.broadcast_to(costs, per_word.shape), per_word, np.diff(savings.worth(totals), prepend=0) @ left
        )

    def __add__(self, other: "Cashflow") -> "Cashflow":
        return Cashflow(
            np.r_[self.at, other.at],
            np.c_[self.costs, other.costs],
            np.c_[self.savings, other.savings],
            self.worth + other.worth,
        )

    def __sub__(self, other: "Cashflow") -> "Cashflow":
        return self + Cashflow(other.at, -other.costs, -other.savings, -other.worth)

    def as_share(self, weight: float) -> "Cashflow":
        """Against the words of several texts, of which this one has such a share."""
        return replace(self, at=self.at / weight, savings=self.savings * weight)

    def balance(self, words: np.ndarray) -> np.ndarray:
        """[draws, words] the saving so far, less the costs so far."""
        since = words - self.at[:, None]
        return self.savings @ since.clip(0) - self.costs @ (since >= 0)

    def break_even(self) -> np.ndarray:
        """[draws] the words after which the balance is never below 0 again; infinite for never."""
        starts = np.unique(self.at)
        ends = np.r_[starts[1:], np.inf]
        opening = self.balance(starts)
        slopes = self.savings @ (self.at[:, None] <= starts)
        slopes[abs(slopes) < _CRUMB**2] = 0
        closing = opening + slopes * (ends.clip(max=1e30) - starts)
        crossing = starts - opening / slopes.clip(_CRUMB**2)
        in_the_red = np.where(closing < -_CRUMB, ends, np.where(opening < -_CRUMB, crossing, 0))
        return in_the_red.max(1)

    def _by_month(self, words_per_year: float, years: float) -> Band:
        words = np.unique(np.r_[np.linspace(0, words_per_year * years, 25), self.at, self.at * (1 - 1e-9)])
        balance = self.balance(words)
        lows, highs = np.quantile(balance, RANGE, 0).tolist()
        estimates = map(Estimate, balance.mean(0).tolist(), lows, highs)
        return tuple(zip((12 * words / words_per_year).tolist(), estimates, strict=True))

    def payback(self, stakes: Stakes, assumed: Assumed, charted: bool = True) -> Payback:
        yearly = stakes.words_per_year
        never = yearly * max(stakes.years, _NEVER_YEARS) if yearly else _NEVER_WORDS
        quantiles = np.quantile(self.break_even(), (0.5, *RANGE), method="inverted_cdf").tolist()
        median, soonest, latest = (each if each <= never else None for each in quantiles)

        def months(words: float | None) -> float | None:
            return None if words is None or not yearly else 12 * words / yearly

        costs = self.costs.sum(1)
        net = self.worth - costs
        is_money = bool(yearly or stakes.max_cost_per_point)
        in_use = (1 - self.at / (yearly * stakes.years)).clip(0) if yearly else np.ones(len(self.at))
        charted = charted and not stakes.max_cost_per_point
        return Payback(
            cost=round(float(costs.mean()), 6),
            words=(median, soonest, latest),
            months=(months(median), months(soonest), months(latest)) if yearly else None,
            per_word=expected(self.savings @ in_use),
            net=expected(net) if is_money else None,
            chance=float(np.mean(net >= -_CRUMB)) if is_money else None,
            years=stakes.years,
            words_per_year=yearly,
            point_worth=stakes.max_cost_per_point,
            by_month=self._by_month(yearly, stakes.years) if yearly and charted else (),
            assumed=assumed,
        )


def measured_payback(
    prices: Prices,
    stakes: Stakes,
    spent: float,
    gain: float,
    error: float,
    units_per_word: float = 1,
    on_new_documents: bool = False,
) -> Payback | None:
    """Of a gain in chrF that was measured with this standard error. None where editing has no price.

    The fixed cost of one adaptation is added to what was spent. Unless the gain was measured `on_new_documents`, only
    the part that should hold on those counts.
    """
    assumed = assumed_of(prices, stakes, units_per_word)
    if not assumed.editing_cost:
        return None
    gains = np.r_[gain, np.random.default_rng(0).normal(gain, error, DRAWS)]
    curve = Curve(np.outer(gains, SIZES > 0), 1)
    if not on_new_documents:
        curve = curve.on_new_documents()
        assumed = replace(assumed, is_discounted=True)
    flow = Cashflow.of_schedule(Savings(curve, curve, stakes, assumed), spent, np.ones(1), np.zeros(1))
    return flow.payback(stakes, assumed)
