"""A forecast learning curve, and arithmetic on it.

The uncertainty is a set of equally likely whole curves, so that a range for a score, for a gain between any two sizes
and for the size that reaches a target all come from one source and cannot contradict each other.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from dap.errors import DapError
from dap.estimates import Estimate, Target

_STEPS = (1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8)
SIZES = np.unique([0, *(round(step * 10**power) for power in range(9) for step in _STEPS)])
RANGE = (0.1, 0.9)  # the quantiles that bound an 80% range
REACH = 10  # no purchase is planned past this many times the largest size measured
FURTHEST_TARGET = 1_000_000  # sentences
KEPT = 0.8  # the share of a gain that holds on new documents; experiments/kept.py derives it
KEPT_SPREAD = 0.15  # its standard deviation over texts, which is assumed
NO_LEVEL = (
    "DaP cannot tell today's score for this system, pair and metric, so it forecasts the gain alone; ask for a gain, "
    "like +5, or give 50 or more reference translations as ⟦pilot⟧, or today's score as ⟦observed=0=SCORE⟧"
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
    """The first row is the central forecast, and the rest are draws.

    Every size that a method takes or returns counts the sentences added to `have`.
    """

    scores: np.ndarray  # [1 + draws, len(SIZES)] points
    measured: int  # the largest size that anything vouches for
    has_level: bool = True  # if not, the scores are good for their differences alone
    have: int = 0
    of_new_documents: bool = False  # if not, it is of other segments of the documents that are trained on

    def after(self, have: int) -> "Curve":
        return replace(self, have=have)

    def on_new_documents(self) -> "Curve":
        """For text from other documents than those trained on. A draw keeps part of a gain, and all of a loss."""
        if self.of_new_documents:
            return self
        deviations = np.r_[0, np.random.default_rng(4).standard_normal(len(self.scores) - 1)]
        lost = (1 - KEPT - KEPT_SPREAD * deviations).clip(0, 1)
        gains = (self.scores - self.scores[:, :1]).clip(0)
        return replace(self, scores=self.scores - lost[:, None] * gains, of_new_documents=True)

    def resized(self, sizes: np.ndarray) -> "Curve":
        """For segments of another worth: [1 + draws, len(SIZES)] how many of these each of `SIZES` is as good as."""
        rows = zip(np.log1p(sizes), self.scores, strict=True)
        scores = np.array([np.interp(own, np.log1p(SIZES), path) for own, path in rows])
        return replace(self, scores=scores, measured=min(self.measured, int(np.interp(self.measured, sizes[0], SIZES))))

    @property
    def horizon(self) -> int:
        """The largest size at which the curve is used to decide anything."""
        return max(0, REACH * self.measured - self.have)

    def extrapolated(self, sentences: int) -> bool:
        return self.have + sentences > self.measured

    def drawn_scores(self, sentences: np.ndarray | int) -> np.ndarray:
        """[1 + draws] or, for an array of sizes, [1 + draws, sizes].

        With nothing added it is the better of the system as it is and as adapted so far, since a team can keep either.
        """
        kept = np.maximum(self.scores[:, 0], _between(self.scores, self.have))
        return np.where(
            sentences, _between(self.scores, self.have + sentences), kept[:, None] if np.ndim(sentences) else kept
        )

    def drawn_gains(self, sentences: np.ndarray | int) -> np.ndarray:
        return self.drawn_scores(sentences) - self.drawn_scores(0 * sentences)

    def central_gains(self, sentences: np.ndarray) -> np.ndarray:
        return replace(self, scores=self.scores[:1]).drawn_gains(sentences)[0]

    def _levels(self, sentences: int) -> np.ndarray:
        if not self.has_level:
            raise DapError(NO_LEVEL)
        return self.drawn_scores(sentences)

    def score(self, sentences: int) -> Estimate:
        return _estimate(self._levels(sentences))

    def gain(self, sentences: int) -> Estimate:
        return _estimate(self.drawn_gains(sentences))

    def sentences_for_score(self, score: float) -> Target:
        return self._target(score, self.score, score)

    def sentences_for_gain(self, gain: float) -> Target:
        """Its range is narrower than that of the same score as a level: the error at size 0 cancels."""
        return self._target(self.score(0).value + gain if self.has_level else None, self.gain, gain)

    def _target(self, score: float | None, forecast: Callable[[int], Estimate], wanted: float) -> Target:
        most = max(self.horizon, FURTHEST_TARGET)
        sentences = self._first(lambda n: forecast(n).value >= wanted, most)
        low = self._first(lambda n: forecast(n).high >= wanted, most if sentences is None else sentences)
        if sentences is None:
            return Target(score, "not_within_range", None, low, None)
        high = self._first(lambda n: n >= sentences and forecast(n).low >= wanted, most)
        status = "met" if sentences == 0 else "extrapolated" if self.extrapolated(sentences) else "reached"
        return Target(score, status, sentences, low, high)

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
