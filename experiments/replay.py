"""Following a rule of purchase on real curves. The accounts use nothing of DaP's.

A rule's loss is the money that it loses against the best purchase in hindsight, at each budget and worth of a point.
Every purchase, the best one too, pays for the same test set, and stops at the budget or at the largest size measured.
A first order is scored on that test set, with its sampling error and the noise of a run. There are two accounts: in one
the adapted system is always deployed, and in the other the buyer keeps the old one if that is better.
"""

import zlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np

RATE = 0.12  # for a word
BUDGETS = (1500, 5000, 15_000, 50_000)
WORTHS = (100, 300, 1000, 3000, 10_000)  # of a point, which is also the buyer's --max-cost-per-point
TEST_SEGMENTS = 500
_FEWEST_TESTED = 50
_RUN_NOISE = 0.3


@dataclass(frozen=True)
class Case:
    group: str  # what the forecast has not seen
    bank: str  # for a published curve, its system
    domain: str
    words: float  # of a segment
    spread: float  # the standard deviation of one segment's gain
    points: str  # as --observed takes them, with spaces

    @cached_property
    def scores(self) -> np.ndarray:
        """[1 + the largest size]"""
        sizes, scores = np.array([point.split("=") for point in self.points.split()], float).T
        return np.interp(np.log1p(np.arange(min(sizes[-1], 100_000) + 1)), np.log1p(sizes), scores)

    def totals(self, segments: int) -> np.ndarray:
        """[1 + segments] the words of each batch."""
        return np.round(self.words * np.arange(segments + 1)).astype(int)

    def tested(self, budget: float) -> int:
        """The test set's segments: a third of the budget at most."""
        return max(_FEWEST_TESTED, int(np.sum(self.totals(TEST_SEGMENTS) <= budget / RATE // 3)) - 1)

    def error(self, tested: int) -> float:
        return float(np.hypot(self.spread / np.sqrt(tested), _RUN_NOISE))

    def measured(self, size: int, tested: int) -> float:
        luck = np.random.default_rng(zlib.crc32(f"{self.bank} {self.domain} {size}".encode())).standard_normal()
        return float(self.scores[size] + (luck * self.error(tested) if size else 0))

    def profits(self, budget: float, worth: float) -> np.ndarray:
        """[accounts, sizes that the budget covers with its test set]"""
        test = self.totals(TEST_SEGMENTS)[self.tested(budget)]
        words = self.totals(len(self.scores) - 1)
        words = words[: max(1, np.sum(words + test <= round(budget / RATE, 6)))]
        gains = self.scores[: len(words)] - self.scores[0]
        return worth * np.array([gains, gains.clip(0)]) - RATE * (words + test * (words > 0))


Advice = Callable[[int, Mapping[int, float], int, float, float], tuple[int, bool]]
"""Segments bought, scores seen, the test set's size, money left, a point's worth -> a batch; is it a first order?"""


def follow(case: Case, advise: Advice, budget: float, worth: float) -> int:
    """How many segments a buyer ends up with who does as advised, and measures each first order."""
    have = 0
    seen: dict[int, float] = {}
    tested = case.tested(budget)
    left = budget
    while left > 0:
        more, is_first = advise(have, seen, tested, left, worth)
        have += more
        if not (more and is_first):
            break
        seen = seen | {size: case.measured(size, tested) for size in (0, have)}
        left = round(budget - RATE * int(case.totals(have)[-1] + case.totals(tested)[-1]), 6)
    return have


def loss(case: Case, buy: Callable[[float, float], float]) -> np.ndarray:
    """[accounts], as means over budgets and worths. `buy` takes those to a number of segments."""
    losses = []
    for budget, worth in product(BUDGETS, WORTHS):
        profits = case.profits(budget, worth)
        losses.append(profits.max(1) - profits[:, int(min(buy(budget, worth), profits.shape[1] - 1))])
    return np.mean(losses, 0)
