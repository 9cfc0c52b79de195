"""A forecast learning curve, and arithmetic on it.

The uncertainty is a set of equally likely whole curves, so that a range for a level, for a gain between any two sizes
and for the size that reaches a target all come from one source and cannot contradict each other.
"""

import dataclasses
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from dap.curves.estimates import Estimate, Target
from dap.errors import DapError

_STEPS = (1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8)
SIZES = np.unique([0, *(round(step * 10**power) for power in range(9) for step in _STEPS)])
RANGE = (0.1, 0.9)  # the quantiles that bound an 80% range
REACH = 10  # a target is sought up to this many times the largest size measured
NO_LEVEL = (
    "DaP has not measured this model and pair, so it forecasts the gain but not the score; ask for a gain in points, "
    "like +5, or give 50 or more reference translations as --pilot, or the model's score as --observed 0=CHRF"
)


def _estimate(centre: float, draws: np.ndarray) -> Estimate:
    low, high = np.quantile(draws, RANGE)
    return Estimate(float(centre), float(min(low, centre)), float(max(high, centre)))


def _between(values: np.ndarray, sizes: np.ndarray | int) -> np.ndarray:
    """[..., len(SIZES)] -> [..., sizes], linear in log(1 + n)."""
    place = np.interp(np.log1p(sizes), np.log1p(SIZES), np.arange(len(SIZES)))
    below = np.minimum(np.floor(place).astype(int), len(SIZES) - 2)
    return values[..., below] + (values[..., below + 1] - values[..., below]) * (place - below)


@dataclass(frozen=True, eq=False)
class Curve:
    """Every size that a method takes or returns counts the sentences added to `have`."""

    centre: np.ndarray  # [len(SIZES)] chrF
    draws: np.ndarray  # [draws, len(SIZES)]
    measured: int  # the largest size that the predictor has seen
    have: int = 0
    has_level: bool = True  # if not, the score at 0 is a stand-in, and only gains mean anything

    def after(self, have: int) -> "Curve":
        return dataclasses.replace(self, have=have)

    @property
    def horizon(self) -> int:
        """The largest size at which the curve is used to decide anything."""
        return max(0, REACH * self.measured - self.have)

    def extrapolated(self, sentences: int) -> bool:
        return self.have + sentences > self.measured

    def _at(self, values: np.ndarray, sentences: np.ndarray | int) -> np.ndarray:
        return _between(values, self.have + sentences)

    def _drawn_scores(self, sentences: int) -> np.ndarray:
        if not self.has_level:
            raise DapError(NO_LEVEL)
        return self._at(self.draws, sentences)

    def chrf(self, sentences: int) -> Estimate:
        return _estimate(float(self._at(self.centre, sentences)), self._drawn_scores(sentences))

    def gains(self, sentences: np.ndarray | int) -> np.ndarray:
        """The central forecast alone, at many sizes."""
        return self._at(self.centre, sentences) - self._at(self.centre, 0)

    def _drawn_gains(self, sentences: int) -> np.ndarray:
        return self._at(self.draws, sentences) - self._at(self.draws, 0)

    def gain(self, sentences: int) -> Estimate:
        return _estimate(float(self.gains(sentences)), self._drawn_gains(sentences))

    def chance_of_chrf(self, chrf: float, sentences: int) -> float:
        return float(np.mean(self._drawn_scores(sentences) >= chrf))

    def chance_of_gain(self, gain: float, sentences: int) -> float:
        return float(np.mean(self._drawn_gains(sentences) >= gain))

    def sentences_for_chrf(self, chrf: float) -> Target:
        return self._target(chrf, self.chrf, chrf)

    def sentences_for_gain(self, gain: float) -> Target:
        """Its range is narrower than that of the same score as a level: the error at size 0 cancels."""
        return self._target(self.chrf(0).value + gain if self.has_level else None, self.gain, gain)

    def _target(self, chrf: float | None, forecast: Callable[[int], Estimate], wanted: float) -> Target:
        sentences = self._first(lambda n: forecast(n).value >= wanted, self.horizon)
        low = self._first(lambda n: forecast(n).high >= wanted, self.horizon if sentences is None else sentences)
        if sentences is None:
            return Target(chrf, "not_within_range", None, low, None)
        high = self._first(lambda n: n >= sentences and forecast(n).low >= wanted, self.horizon)
        status = "met" if sentences == 0 else "extrapolated" if self.extrapolated(sentences) else "reached"
        return Target(chrf, status, sentences, low, high)

    def _first(self, reaches: Callable[[int], bool], most: int) -> int | None:
        """The curve may dip, so look at each of its knots in turn, and bisect only between two of them."""
        below = -1
        for knot in [0, *(int(size) for size in SIZES - self.have if 0 < size < most), most]:
            if reaches(knot):
                while knot - below > 1:
                    middle = (below + knot) // 2
                    below, knot = (below, middle) if reaches(middle) else (middle, knot)
                return knot
            below = knot
        return None

    def starting_near(self, chrf: float, deviation: float) -> "Curve":
        """The same gains from a vaguely known score at 0, which `given` can then pin down."""
        shifts = deviation * np.random.default_rng(1).standard_normal((len(self.draws), 1))
        level = self.draws - self.draws[:, :1] + chrf
        draws = np.concatenate([level + shifts, level - shifts])  # so that no gain correlates with the shift by chance
        return dataclasses.replace(self, centre=self.centre - self.centre[0] + chrf, draws=draws, has_level=True)

    def given(self, sizes: np.ndarray, chrf: np.ndarray, noise: np.ndarray) -> "Curve":
        """The curve once it has been scored at these total sizes, with errors of standard deviation `noise`.

        This is the ensemble Kalman update in its square-root form, a score at a time.
        """
        centre, draws = self.centre, self.draws
        for size, score, error in zip(sizes, chrf, noise, strict=True):
            spread = draws - draws.mean(0)
            seen = _between(spread, size)
            variance = seen.var() + error**2
            weights = seen @ spread / len(seen) / variance
            centre = centre + weights * (score - _between(centre, size))
            middle = draws.mean(0) + weights * (score - _between(draws.mean(0), size))
            draws = middle + spread - np.outer(seen, weights) / (1 + error / np.sqrt(variance))
        return dataclasses.replace(self, centre=centre.clip(0, 100), draws=draws.clip(0, 100))
