"""What adapting at some sizes saves on a real curve, as post-edits arrive. The accounts use nothing of DaP's.

Everyone owns a test set, and so keeps the better system at each step. Nobody adapts past the largest size measured,
which spares the monthly rule its later, unknown steps. A point saves 1.3% of the editing, levelling off at 40%.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from replay import RATE, Case

YEARS = 2
VOLUMES = (50_000, 200_000, 1_000_000, 5_000_000)  # words a year
FIXED_COSTS = (0, 300, 3000)
EDITING_COST = 0.7 * RATE


@dataclass(frozen=True)
class Team:
    case: Case
    yearly: float
    fixed_cost: float

    @property
    def _largest(self) -> int:
        return len(self.case.scores) - 1

    def _per_word(self, sizes: np.ndarray) -> np.ndarray:
        gains = (self.case.scores[sizes] - self.case.scores[0]).clip(0)
        return EDITING_COST * 0.4 * (1 - np.exp(-0.013 * gains / 0.4))

    def _words_left(self, sizes: np.ndarray, bought: int = 0) -> np.ndarray:
        return (YEARS * self.yearly - self.case.words * (sizes - bought)).clip(0)

    def _net(self, sizes: np.ndarray, words_left: np.ndarray) -> float:
        added = np.diff(np.maximum.accumulate(self._per_word(sizes)), prepend=0)
        return float(added @ words_left) - self.fixed_cost * len(sizes)

    def at_sizes(self, steps: Sequence[int], bought: int = 0) -> float:
        """The net saving of adapting as soon as there are so many pairs."""
        sizes = np.array(steps, int)
        return self._net(sizes, self._words_left(sizes, bought)) - RATE * self.case.words * bought

    def in_months(self, months: Sequence[int]) -> float:
        """The net saving of adapting at these times, on all that there is."""
        words = np.array(months) * self.yearly / 12
        sizes, first = np.unique((words // self.case.words).clip(0, self._largest).astype(int), return_index=True)
        return self._net(sizes, YEARS * self.yearly - words[first])

    @property
    def best(self) -> float:
        """In hindsight, with steps as small as one likes, and no purchase."""
        sizes = np.unique(np.r_[0, np.geomspace(10, self._largest, 400).round()].astype(int))
        per_word = self._per_word(sizes)
        left = self._words_left(sizes)
        onward = np.zeros(len(sizes))
        for at in reversed(range(len(sizes) - 1)):
            later = slice(at + 1, None)
            onward[at] = max(
                0, np.max((per_word[later] - per_word[at]) * left[later] - self.fixed_cost + onward[later])
            )
        return float(onward[0])
