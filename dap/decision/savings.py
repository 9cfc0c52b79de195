"""What a better system saves, over the draws of its curve. docs/advice.md gives the sources."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from dap.answer import Assumed
from dap.model.curve import SIZES, Curve
from dap.project import Prices, Stakes

SAVING_PER_POINT = 1.3  # per cent of editing time for a point of chrF
_SAVING_DOUBT = 0.8  # its standard deviation
MOST_SAVED = 0.4  # of the time: even a human translation takes most of it to check
EDITING_SHARE = 0.7  # of the rate


def time_saved(gains: np.ndarray, per_point: np.ndarray | float) -> np.ndarray:
    """The share of editing time, which levels off."""
    return -MOST_SAVED * np.expm1(-per_point / 100 * gains / MOST_SAVED)


def assumed_of(prices: Prices, stakes: Stakes, units_per_word: float = 1) -> Assumed:
    """The editing cost is 0 where nothing has a price."""
    source: Literal["given", "post_editing", "rate"]
    if stakes.editing_cost is not None:
        source = "given"
        cost = stakes.editing_cost
    elif prices.post_editing is not None:
        source = "post_editing"
        cost = prices.post_editing * units_per_word
    else:
        source = "rate"
        cost = EDITING_SHARE * (prices.rate or 0) * units_per_word
    per_point = SAVING_PER_POINT if stakes.saving_per_point is None else stakes.saving_per_point
    return Assumed(cost, source, per_point, stakes.saving_per_point is None, stakes.fixed_cost)


@dataclass(frozen=True, eq=False)
class Savings:
    """Of adapting on so many pairs in all, over the system in use. The curves count from the size that it was given."""

    chrf: Curve
    curve: Curve  # in the metric whose point the buyer may have priced
    stakes: Stakes
    assumed: Assumed
    prompt_cost: float = 0  # of the longer prompts, for a post-edited word
    lead: float = 0  # chrF: of this system over the one whose editing the buyer pays for now

    @property
    def deployed(self) -> int:
        return self.chrf.have

    @property
    def words(self) -> float:
        """Post-edited in all the years; 0 where the buyer has not said."""
        return (self.stakes.words_per_year or 0) * self.stakes.years

    @property
    def is_money(self) -> bool:
        """Whether the buyer has said what quality is worth."""
        return bool(self.stakes.words_per_year or self.stakes.max_cost_per_point)

    @cached_property
    def _per_point(self) -> np.ndarray | float:
        if not self.assumed.is_borrowed:
            return self.assumed.saving_per_point
        draws = len(self.chrf.scores) - 1
        doubt = np.random.default_rng(1).standard_normal((draws // 2 + 1, 1))
        return (SAVING_PER_POINT + _SAVING_DOUBT * np.r_[doubt, -doubt][:draws]).clip(0)

    def _time_saved(self, totals: np.ndarray) -> np.ndarray:
        gains = self.chrf.drawn_scores(totals - self.deployed)[1:] - self.chrf.scores[1:, :1]
        return time_saved(gains + self.lead, self._per_point)

    @cached_property
    def time_saved_already(self) -> np.ndarray:
        """[draws, 1]. It uses up some of the limit."""
        return self._time_saved(np.array([self.deployed]))

    def per_word(self, totals: np.ndarray) -> np.ndarray:
        """[draws, sizes] money. A system that got worse is not deployed, and saves nothing."""
        saved = (self._time_saved(totals) - self.time_saved_already) * self.assumed.editing_cost
        return (saved - self.prompt_cost).clip(0)

    def worth(self, totals: np.ndarray) -> np.ndarray:
        """[draws, sizes] over all the years: money or, where the buyer has not said what quality is worth, points."""
        if self.words and not self.stakes.max_cost_per_point:
            return self.per_word(totals) * self.words
        gains = self.curve.drawn_gains(totals - self.deployed)[1:]
        return ((self.stakes.max_cost_per_point or 1) * gains - self.prompt_cost * self.words).clip(0)

    @cached_property
    def _knots(self) -> np.ndarray:
        largest = 2 * (self.deployed + self.chrf.horizon) + 2
        return np.unique(np.r_[self.deployed, SIZES.clip(self.deployed + 1, largest)])

    @cached_property
    def _worth_at_knots(self) -> np.ndarray:
        return self.worth(self._knots)

    def expected(self, totals: np.ndarray | int, draws: np.ndarray | slice = slice(None)) -> np.ndarray:
        """The mean worth of these draws, for many sizes at little cost."""
        return np.interp(np.log1p(totals), np.log1p(self._knots), self._worth_at_knots[draws].mean(0))

    def central_gains(self, totals: np.ndarray) -> np.ndarray:
        """In chrF, in the shape of `totals`."""
        return self.chrf.central_gains((totals - self.deployed).clip(0).ravel()).reshape(totals.shape)
