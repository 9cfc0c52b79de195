"""A system's score on a test set, and its gain over another's. Both come from statistics for each segment."""

import math
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from dap.progress import tracked

SIGNIFICANCE = 0.05  # one-sided
_ERRORS_TO_SETTLE = 1.645 + 0.842  # a gain of so many standard errors is significant in four test sets out of five
_RESAMPLES = {2000: 9999, 5000: 1999, math.inf: 999}  # for up to so many segments, so that a large set is quick too
_AT_ONCE = 100_000  # segments drawn


@dataclass(frozen=True)
class Score:
    statistics: np.ndarray  # [segments, statistics]
    formula: Callable[[np.ndarray], np.ndarray]  # of their sums over segments: [..., statistics] -> [...]
    signature: str = ""

    @classmethod
    def mean_of(cls, scores: Sequence[float] | np.ndarray, signature: str = "") -> "Score":
        return cls(np.column_stack([scores, np.ones(len(scores))]), _mean, signature)

    @property
    def value(self) -> float:
        return float(self.formula(self.statistics.sum(0)))

    @property
    def segments(self) -> np.ndarray:
        """[segments] the score of each by itself."""
        return self.formula(self.statistics)

    @property
    def standard_error(self) -> float:
        """From the choice of test segments."""
        return _jackknife(self.leaving_one_out())

    def leaving_one_out(self) -> np.ndarray:
        return self.formula(self.statistics.sum(0) - self.statistics)

    def grouped(self, groups: Sequence[Hashable]) -> "Score":
        """The same score, with a row for each group, such as a document. `groups` names that of each segment."""
        rows = {group: row for row, group in enumerate(dict.fromkeys(groups))}
        sums = np.zeros((len(rows), self.statistics.shape[1]), self.statistics.dtype)
        np.add.at(sums, [rows[group] for group in groups], self.statistics)
        return replace(self, statistics=sums)


def _mean(sums: np.ndarray) -> np.ndarray:
    return sums[..., 0] / sums[..., 1].clip(1)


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


def _resampled_gains(before: Score, after: Score, seed: int) -> np.ndarray:
    """[resamples], from the draws that SciPy's `bootstrap` makes with this seed."""
    count = len(after.statistics)
    resamples = next(many for most, many in _RESAMPLES.items() if count <= most)
    step = max(1, _AT_ONCE // count)
    generator = np.random.default_rng(seed)
    old = before.statistics.astype(float)
    new = after.statistics.astype(float)
    sums = np.zeros((2, resamples, new.shape[1]))
    for start in tracked(range(0, resamples, step), "Comparing the scores"):
        drawn = generator.integers(0, count, (min(step, resamples - start), count))
        times = np.array([np.bincount(rows, minlength=count) for rows in drawn], float)
        sums[:, start : start + step] = times @ old, times @ new
    return after.formula(sums[1]) - before.formula(sums[0])


def _allowing_for_few(gain: Gain, groups: int) -> Gain:
    """A bootstrap takes the groups' spread as known, and too small by a factor. Student's t does neither."""
    from scipy.special import ndtri, stdtr, stdtrit

    factor = math.sqrt(groups / (groups - 1))
    wider = factor * float(stdtrit(groups - 1, 0.9) / ndtri(0.9))
    low, high = (gain.value + wider * (end - gain.value) for end in (gain.low, gain.high))
    p, p_no_loss = (max(p, float(stdtr(groups - 1, ndtri(p) / factor))) for p in (gain.p, gain.p_no_loss))
    return replace(gain, low=low, high=high, p=p, p_no_loss=p_no_loss)


def paired_gain(before: Score, after: Score, seed: int = 0, groups: Sequence[Hashable] | None = None) -> Gain:
    """By a paired bootstrap over two or more segments, which are the same in both.

    `groups` names each segment's document. If there are two or more, whole documents are resampled.
    """
    segments = len(after.statistics)
    if groups is not None and 1 < (documents := len(set(groups))) < segments:
        gain = paired_gain(before.grouped(groups), after.grouped(groups), seed)
        return replace(_allowing_for_few(gain, documents), segments=segments)
    draws = _resampled_gains(before, after, seed)
    # A bootstrap is too sure of a few segments: by chance alone, all that differ go the same way this often.
    least = 0.5 ** int((before.statistics != after.statistics).any(1).sum())
    p, p_no_loss = (max(least, float(side.sum() + 1) / (len(draws) + 1)) for side in (draws <= 0, draws >= 0))
    low, high = np.quantile(draws, [0.1, 0.9]).tolist()
    error = _jackknife(after.leaving_one_out() - before.leaving_one_out())
    return Gain(after.value - before.value, low, high, error, p, p_no_loss, segments)
