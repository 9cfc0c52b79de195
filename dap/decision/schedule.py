"""When to adapt, as post-edits arrive. Time is counted in post-edited words.

A step from n to m pairs is worth (worth(m) - worth(n)) x the share of the words that is still to come, less the fixed
cost. The best steps follow by dynamic programming, from the largest size backward.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from dap.decision.savings import Savings
from dap.forecasting.memory import WORTH_TRYING
from dap.model.curve import SIZES

LEAST_GAIN = 0.5  # points; two runs of one recipe differ by about so much, so nobody could tell less from nothing
_WORTH_WAITING = 1.25  # times what is owned; nobody waits for less
_TROUBLE = 0.001  # of the whole saving: the least that a step is taken to cost, or free ones would come daily


@dataclass(frozen=True, eq=False)
class Schedules:
    """Sizes are totals."""

    savings: Savings
    pace: float = 0  # new pairs from a post-edited word; 0 where none can be trained on
    least: int = 1  # pairs that the system takes
    most: int = int(SIZES[-1])
    have: int = 0  # pairs that are owned or paid for

    @property
    def largest(self) -> int:
        """That post-edits are awaited for. A team that has come as far as was measured still gets its next step."""
        curve = self.savings.chrf.after(0)
        return min(max(curve.measured, 2 * self.have), curve.horizon, self.most)

    @cached_property
    def step_cost(self) -> float:
        """For choosing the steps. A payback counts the fixed cost alone."""
        trouble = _TROUBLE * float(self.savings.expected(self.largest)) if self.pace else 0
        return max(self.savings.stakes.fixed_cost, trouble)

    def words_until(self, sizes: np.ndarray, owned: np.ndarray | int) -> np.ndarray:
        return (sizes - owned).clip(0) / (self.pace or 1)

    def _stops(self, owned: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """[cases, stops] each: round sizes from what is owned, and the share of the words left at each, if any."""
        fewest = max(self.least, WORTH_TRYING)
        now = np.minimum(owned, self.most)[:, None]
        sizes = now
        if self.pace:
            sizes = np.unique(SIZES.clip(fewest, self.largest))
            sizes = np.where((sizes < _WORTH_WAITING * now) & (now >= fewest), now, sizes)
        left = 1 - self.words_until(sizes, now) / (self.savings.words or 1)
        return sizes, np.where(sizes >= fewest, left, 0).clip(0)

    def best(self, adapted: np.ndarray, owned: np.ndarray) -> tuple[np.ndarray, list[tuple[int, ...]]]:
        """For systems that are adapted on so many pairs, of so many owned: what the best steps add, and their sizes."""
        stops, left = self._stops(owned)
        sizes = np.c_[adapted, stops]
        left = np.c_[np.zeros(len(owned)), left]
        worth = self.savings.expected(sizes)
        gains = self.savings.central_gains(sizes)
        onward = np.zeros(sizes.shape)
        following = np.zeros(sizes.shape, int)  # 0 is the end
        for at in reversed(range(sizes.shape[1])):
            values = (worth - worth[:, [at]]) * left - self.step_cost + onward
            values *= (sizes > sizes[:, [at]]) & (gains - gains[:, [at]] >= LEAST_GAIN) & (left > 0)
            following[:, at] = values.argmax(1)
            onward[:, at] = values.max(1)
        return onward[:, 0], [_path(*each) for each in zip(sizes.tolist(), following.tolist(), strict=True)]

    def best_once(self, owned: int) -> int | None:
        """The size at which adapting only once would save most. None where none gains enough."""
        sizes, left = self._stops(np.array([owned]))
        values = self.savings.expected(sizes) * left * (self.savings.central_gains(sizes) >= LEAST_GAIN)
        return int(sizes[0, values.argmax()]) if values.any() else None


def _path(sizes: list[int], following: list[int]) -> tuple[int, ...]:
    steps = []
    at = following[0]
    while at:
        steps.append(sizes[at])
        at = following[at]
    return tuple(steps)
