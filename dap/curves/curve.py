"""A forecast learning curve, and arithmetic on it.

The uncertainty is a set of equally likely whole curves, so that a range for a level, for a gain between any two sizes
and for the size that reaches a target all come from one source and cannot contradict each other.
"""

import dataclasses
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from dap.curves import kalman
from dap.curves.estimates import Estimate, Target
from dap.curves.slopes import from_slopes, to_slopes
from dap.errors import DapError

_STEPS = (1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8)
SIZES = np.unique([0, *(round(step * 10**power) for power in range(9) for step in _STEPS)])
RANGE = (0.1, 0.9)  # the quantiles that bound an 80% range
REACH = 10  # no purchase is planned past this many times the largest size measured
FURTHEST_TARGET = 1_000_000  # sentences
LARGEST_GAIN = 50  # points, up or down, where no level bounds it
RUN_NOISE = 0.3  # chrF: the standard deviation of one fine-tuning run
ROUNDING_NOISE = 0.05  # chrF: that of a typed score
_UNKNOWN_LEVEL = 20.0  # chrF: a standard deviation so wide that the user's evidence alone sets the score
_PASSES = np.array([1, 3, 9, 27, 60]) / 100  # small shares first, while the draws are far from the evidence
NO_LEVEL = (
    "DaP cannot tell today's score for this model, pair and metric, so it forecasts the gain alone; ask for a gain, "
    "like +5, or give 50 or more reference translations as --pilot, or today's score as --observed 0=SCORE"
)


def _estimate(values: np.ndarray) -> Estimate:
    """[1 + draws] -> the first, with the range of the rest."""
    centre = float(values[0])
    low, high = np.quantile(values[1:], RANGE) if len(values) > 1 else (centre, centre)
    return Estimate(centre, float(min(low, centre)), float(max(high, centre)))


def _between(values: np.ndarray, sizes: np.ndarray | int) -> np.ndarray:
    """[..., len(SIZES)] -> [..., sizes], linear in log(1 + n)."""
    place = np.interp(np.log1p(sizes), np.log1p(SIZES), np.arange(len(SIZES)))
    below = np.minimum(np.floor(place).astype(int), len(SIZES) - 2)
    return values[..., below] + (values[..., below + 1] - values[..., below]) * (place - below)


@dataclass(frozen=True, eq=False)
class Curve:
    """A gain and, where it is known, a level. In each, the first row is the central forecast, and the rest are draws.

    Every size that a method takes or returns counts the sentences added to `have`.
    """

    paths: np.ndarray  # [1 + draws, len(SIZES)] gains from size 0, in chrF points
    levels: np.ndarray | None  # [1 + draws] chrF at size 0
    measured: int  # the largest size that the predictor has seen
    have: int = 0
    slope_scale: float | None = None  # as in `slopes`; None where errors are normal in points, as in predictor format 1

    @classmethod
    def of_scores(cls, scores: np.ndarray, measured: int, slope_scale: float | None = None) -> "Curve":
        """From [1 + draws, len(SIZES)] chrF, which is held within 0 to 100."""
        scores = scores.clip(0, 100)
        return cls(scores - scores[:, :1], scores[:, 0], measured, slope_scale=slope_scale)

    @property
    def has_level(self) -> bool:
        return self.levels is not None

    @property
    def level(self) -> float | None:
        """The central forecast of chrF before any fine-tuning."""
        return None if self.levels is None else float(self.levels[0])

    def after(self, have: int) -> "Curve":
        return dataclasses.replace(self, have=have)

    def scaled(self, ratio: float, spread: float, seed: int = 2) -> "Curve":
        """The gains alone, times a log-normal factor with this median and this standard deviation of its logarithm."""
        factors = ratio * np.exp(spread * np.r_[0, np.random.default_rng(seed).standard_normal(len(self.paths) - 1)])
        paths = (self.paths * factors[:, None]).clip(-2 * LARGEST_GAIN, 2 * LARGEST_GAIN)
        return dataclasses.replace(
            self, paths=paths, levels=None, slope_scale=self.slope_scale and self.slope_scale * ratio
        )

    def resized(self, sizes: np.ndarray) -> "Curve":
        """For segments of another worth: [1 + draws, len(SIZES)] how many of these each of `SIZES` is as good as."""
        places = np.log1p(SIZES)
        paths = np.array([np.interp(own, places, path) for own, path in zip(np.log1p(sizes), self.paths, strict=True)])
        measured = int(np.interp(self.measured, sizes[0], SIZES))
        return dataclasses.replace(self, paths=paths, measured=min(self.measured, measured))

    @property
    def horizon(self) -> int:
        """The largest size at which the curve is used to decide anything."""
        return max(0, REACH * self.measured - self.have)

    @property
    def furthest_target(self) -> int:
        """The largest size at which a target is sought."""
        return self.horizon if self.slope_scale is None else max(self.horizon, FURTHEST_TARGET)

    def extrapolated(self, sentences: int) -> bool:
        return self.have + sentences > self.measured

    def _scores(self, sentences: int) -> np.ndarray:
        if self.levels is None:
            raise DapError(NO_LEVEL)
        return self.levels + _between(self.paths, self.have + sentences)

    def drawn_gains(self, sentences: np.ndarray | int, rows: slice | int = slice(None)) -> np.ndarray:
        """[1 + draws] or, for an array of sizes, [1 + draws, sizes]."""
        paths = self.paths[rows]
        return _between(paths, self.have + sentences) - _between(paths, self.have + 0 * sentences)

    def gains(self, sentences: np.ndarray | int) -> np.ndarray:
        """The central forecast alone, at many sizes."""
        return self.drawn_gains(sentences, 0)

    def chrf(self, sentences: int) -> Estimate:
        return _estimate(self._scores(sentences))

    def gain(self, sentences: int) -> Estimate:
        return _estimate(self.drawn_gains(sentences))

    def chance_of_chrf(self, chrf: float, sentences: int) -> float:
        return float(np.mean(self._scores(sentences)[1:] >= chrf))

    def chance_of_gain(self, gain: float, sentences: int) -> float:
        return float(np.mean(self.drawn_gains(sentences)[1:] >= gain))

    def sentences_for_chrf(self, chrf: float) -> Target:
        return self._target(chrf, self.chrf, chrf)

    def sentences_for_gain(self, gain: float) -> Target:
        """Its range is narrower than that of the same score as a level: the error at size 0 cancels."""
        return self._target(self.chrf(0).value + gain if self.has_level else None, self.gain, gain)

    def _target(self, chrf: float | None, forecast: Callable[[int], Estimate], wanted: float) -> Target:
        most = self.furthest_target
        sentences = self._first(lambda n: forecast(n).value >= wanted, most)
        low = self._first(lambda n: forecast(n).high >= wanted, most if sentences is None else sentences)
        if sentences is None:
            return Target(chrf, "not_within_range", None, low, None)
        high = self._first(lambda n: n >= sentences and forecast(n).low >= wanted, most)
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

    def _with_level_near(self, size: int, chrf: float) -> "Curve":
        """An unknown level is taken to be roughly what this score implies."""
        if self.levels is not None:
            return self
        level = chrf - _between(self.paths[0], size)
        shifts = _UNKNOWN_LEVEL * np.random.default_rng(1).standard_normal(len(self.paths) - 1)
        # Each draw gets both signs, so that no gain correlates with a shift.
        return dataclasses.replace(
            self, paths=np.vstack([self.paths, self.paths[1:]]), levels=level + np.r_[0, shifts, -shifts]
        )

    def _paths_of(self, rows: np.ndarray, knots: int = len(SIZES)) -> np.ndarray:
        """[1 + draws, level and state] -> [1 + draws, knots] gains."""
        if self.slope_scale is None:
            return rows[:, 1 : knots + 1]
        return from_slopes(rows[:, 1:knots], SIZES[:knots], self.slope_scale)

    def _gain_of(self, size: int, rows: np.ndarray) -> np.ndarray:
        return _between(self._paths_of(rows, int(np.searchsorted(SIZES, size)) + 2), size)

    def _updated(self, observations: Sequence[kalman.Observation]) -> "Curve":
        levels = np.zeros(len(self.paths)) if self.levels is None else self.levels
        if self.slope_scale is None:
            rows = kalman.update(np.column_stack([levels, self.paths]), observations)
        else:
            rows = np.column_stack([levels, to_slopes(self.paths, SIZES, self.slope_scale)])
            rows = kalman.update(rows, observations, _PASSES.tolist())
        paths = self._paths_of(rows)
        if self.levels is None:
            return dataclasses.replace(self, paths=paths.clip(-LARGEST_GAIN, LARGEST_GAIN))
        return Curve.of_scores(rows[:, :1] + paths, self.measured, self.slope_scale).after(self.have)

    def given(self, sizes: np.ndarray, chrf: np.ndarray, noise: np.ndarray) -> "Curve":
        """The curve once it has been scored at these total sizes, with errors of standard deviation `noise`."""

        def score(size: int, rows: np.ndarray) -> np.ndarray:
            return rows[:, 0] + self._gain_of(size, rows)

        seen = [kalman.Observation(partial(score, n), *each) for n, *each in zip(sizes, chrf, noise, strict=True)]
        return self._with_level_near(sizes[0], chrf[0])._updated(seen)

    def given_gain(
        self, size: int, value: float, noise: float, units: Callable[[np.ndarray], np.ndarray] = np.asarray
    ) -> "Curve":
        """The same for a gain from size 0. `units` turns points into those of `value` and `noise`."""
        return self._updated([kalman.Observation(lambda rows: units(self._gain_of(size, rows)), value, noise)])
