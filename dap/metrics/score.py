"""A system's score on a test set, and its gain over another's. Both come from statistics for each segment."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

SIGNIFICANCE = 0.05  # one-sided
_ERRORS_TO_SETTLE = 1.645 + 0.842  # a gain of so many standard errors is significant in four test sets out of five


@dataclass(frozen=True)
class Score:
    statistics: np.ndarray  # [segments, statistics]
    formula: Callable[[np.ndarray], float]  # of their sums over segments
    signature: str = ""

    @classmethod
    def mean_of(cls, scores: Sequence[float], signature: str = "") -> "Score":
        return cls(np.column_stack([scores, np.ones(len(scores))]), lambda sums: sums[0] / max(sums[1], 1), signature)

    @property
    def value(self) -> float:
        return float(self.formula(self.statistics.sum(0)))

    @property
    def segments(self) -> np.ndarray:
        """[segments] the score of each by itself."""
        return np.array([self.formula(row) for row in self.statistics])

    @property
    def standard_error(self) -> float:
        """From the choice of test segments."""
        return _jackknife(self.leaving_one_out())

    def leaving_one_out(self) -> np.ndarray:
        return np.array([self.formula(row) for row in self.statistics.sum(0) - self.statistics])


def _jackknife(values: np.ndarray) -> float:
    """For a mean, this is the usual standard error."""
    return float(np.sqrt((len(values) - 1) * values.var()))


@dataclass(frozen=True)
class Gain:
    """With its 80% range."""

    value: float
    low: float
    high: float
    standard_error: float
    p: float  # of no gain
    p_no_loss: float
    segments: int

    @property
    def is_settled(self) -> bool:
        return min(self.p, self.p_no_loss) < SIGNIFICANCE

    @property
    def segments_to_settle(self) -> int | None:
        """The test set that would show a true difference of this size. None if this one does, or there is none."""
        if self.is_settled or abs(self.value) < 1e-9:
            return None
        needed = self.segments * (_ERRORS_TO_SETTLE * self.standard_error / self.value) ** 2
        return max(math.ceil(needed), 2 * self.segments)


def paired_gain(before: Score, after: Score, seed: int = 0) -> Gain:
    """By a paired bootstrap over two or more segments, which are the same in both."""
    from scipy.stats import bootstrap

    def difference(rows: np.ndarray) -> float:
        return after.formula(after.statistics[rows].sum(0)) - before.formula(before.statistics[rows].sum(0))

    count = len(after.statistics)
    resamples = 9999 if count <= 5000 else 999  # which keeps a large test set to seconds
    found = bootstrap(
        (np.arange(count),),
        difference,
        n_resamples=resamples,
        batch=100,
        confidence_level=0.8,
        method="percentile",
        random_state=np.random.default_rng(seed),
    )
    draws = found.bootstrap_distribution
    # A bootstrap is too sure of a few segments: by chance alone, all that differ go the same way this often.
    least = 0.5 ** int((before.statistics != after.statistics).any(1).sum())
    p, p_no_loss = (max(least, float(side.sum() + 1) / (resamples + 1)) for side in (draws <= 0, draws >= 0))
    low, high = map(float, found.confidence_interval)
    error = _jackknife(after.leaving_one_out() - before.leaving_one_out())
    return Gain(after.value - before.value, low, high, error, p, p_no_loss, count)
