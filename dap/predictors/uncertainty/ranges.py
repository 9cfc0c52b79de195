"""From a predictor's errors on domains left out of its training to the curves that a new domain might have."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from dap.curves.curve import SIZES
from dap.predictors.uncertainty.known import Known, drifts_past

_DRAWS = 4000
_BENDS = np.geomspace(0.5, 64, 15)  # chrF
_SMOOTHNESS = (1.5, 6.0)  # in log n
_LEAST_LEVEL, _LEAST_GAIN = 0.5, 0.2  # chrF: the sampling error of a test set, and the noise of a fine-tuning run
# Past the sizes that enough domains reach, few errors are known or none, so these two are assumptions.
_FURTHER_FACTOR = 0.6  # standard deviation of the logarithm of a factor on the further gain
_LEAST_DRIFT = 0.25  # standard deviation of a shift, in chrF for each unit of log n


def _deviation(errors: np.ndarray) -> float:
    """From the mean absolute error. An 80% range is 1.61 of those wide for normal errors and for heavy-tailed Laplace
    ones alike, where the root mean square would let one wild domain widen every forecast."""
    return float(np.abs(errors).mean() * np.sqrt(np.pi / 2))


def _gain_errors(known: Sequence[Known], bend: float) -> list[np.ndarray]:
    return [np.arcsinh(each.gains[1:] / bend) - np.arcsinh(each.held_out_gains[1:] / bend) for each in known]


def _likeliest_bend(known: Sequence[Known]) -> float:
    gains = np.concatenate([each.gains[1:] for each in known])
    costs = [
        np.log(_deviation(np.concatenate(_gain_errors(known, bend))) + 1e-9) + np.log(np.hypot(gains, bend)).mean()
        for bend in _BENDS
    ]
    return float(_BENDS[np.argmin(costs)])


def _drift(errors: Sequence[float]) -> float:
    return max(_deviation(np.array(errors)), _LEAST_DRIFT) if errors else _LEAST_DRIFT


@dataclass(frozen=True)
class Spread:
    """Errors of the gain are taken in arcsinh(gain / bend): absolute for small gains, and relative for large ones."""

    domains: int
    smallest: int  # size measured, 0 aside
    solid: int  # the largest size that enough domains were measured at
    level: float  # standard deviation at size 0, in chrF
    bend: float
    gain: float  # standard deviation
    link: float  # correlation of the error at size 0 with that of the gain
    smoothness: float  # how far in log n an error of the gain persists
    # Standard deviations of the drift past `solid`. A form that flattens too soon errs on one side only.
    above: float
    below: float

    @classmethod
    def of(cls, known: Sequence[Known], solid: int) -> "Spread":
        bend = _likeliest_bend(known)
        errors = _gain_errors(known, bend)
        levels = np.array([each.measured[0] - each.held_out[0] for each in known])
        means, every = np.array([each.mean() for each in errors]), np.concatenate(errors)
        link = levels @ means / (np.linalg.norm(levels) * np.linalg.norm(means) + 1e-9)
        moved = np.concatenate([np.diff(each) for each in errors])
        apart = np.concatenate([np.diff(np.log(each.sizes[1:])) for each in known])
        smoothness = np.sqrt(np.mean(every**2) * (apart @ apart + 1e-9) / (moved @ moved + 1e-9))
        drifts = drifts_past(known, solid)
        return cls(
            domains=len(known),
            smallest=min(int(each.sizes[1]) for each in known),
            solid=solid,
            level=max(_deviation(levels), _LEAST_LEVEL),
            bend=bend,
            gain=max(_deviation(every), _LEAST_GAIN / bend),
            link=float(link * len(known) / (len(known) + 10)),  # shrunk, as a few domains correlate by chance
            smoothness=float(np.clip(smoothness, *_SMOOTHNESS)) if len(moved) else _SMOOTHNESS[0],
            above=_drift([each for each in drifts if each > 0]),
            below=_drift([each for each in drifts if each < 0]),
        )

    def draws(self, centre: np.ndarray, widening: float) -> np.ndarray:
        """[draws, len(SIZES)] around `centre`."""
        generator = np.random.default_rng(0)
        logs = np.log(np.clip(SIZES, 1, self.solid))
        # Evenly spaced bumps with random heights make a smooth random function of log n.
        bumps = np.exp(-(((logs - np.arange(-12, 32)[:, None]) / self.smoothness) ** 2))
        bumps /= np.linalg.norm(bumps, axis=0)
        normal = generator.standard_normal((_DRAWS // 2, len(bumps) + 2))
        # Student's t, since the spread itself comes from so many domains.
        normal /= np.sqrt(generator.chisquare(self.domains, (len(normal), 1)) / self.domains)
        own, further, heights = np.split(np.concatenate([normal, -normal]), [1, 2], axis=1)
        errors = heights @ bumps

        last = int(np.searchsorted(SIZES, self.solid))
        shifts = self.level * (self.link * errors[:, last, None] + np.sqrt(1 - self.link**2) * own)
        errors *= self.gain * np.minimum(np.log1p(SIZES) / np.log1p(self.smallest), 1)
        gains = self.bend * np.sinh((np.arcsinh((centre - centre[0]) / self.bend) + errors).clip(-10, 10))
        beyond = (gains[:, last:] - gains[:, last, None]) * np.expm1(_FURTHER_FACTOR * further.clip(-10, 10))
        drifts = further * np.where(further > 0, self.above, self.below)
        gains[:, last:] += beyond + drifts * np.log(SIZES[last:] / SIZES[last])
        gains += (widening - 1) * (gains - (centre - centre[0]))
        return ((centre[0] + widening * shifts).clip(0, 100) + gains).clip(0, 100)
