"""The ranges of a predictor that was stored in format 1, which keeps its answers."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from dap.curves.curve import LARGEST_GAIN, SIZES, Curve
from dap.predictors.uncertainty.out_of_fold import OutOfFold, drifts_past
from dap.predictors.uncertainty.ranges import deviation

_DRAWS = 4000
_SCALES = np.geomspace(0.5, 64, 15)  # chrF
_LENGTH_SCALES = (1.5, 6.0)  # in log n
_LEAST_LEVEL, _LEAST_GAIN = 0.5, 0.2  # chrF: the sampling error of a test set, and the noise of a fine-tuning run
# Past the sizes that enough domains reach, few errors are known or none, so these two are assumptions.
_FURTHER_FACTOR = 0.6  # standard deviation of the logarithm of a factor on the further gain
_LEAST_DRIFT = 0.25  # standard deviation of a shift, in chrF for each unit of log n


def _gain_errors(domains: Sequence[OutOfFold], scale: float) -> list[np.ndarray]:
    return [np.arcsinh(each.gains[1:] / scale) - np.arcsinh(each.forecast_gains[1:] / scale) for each in domains]


def _likeliest_scale(domains: Sequence[OutOfFold]) -> float:
    """In chrF: the scale of the arcsinh transform under which the errors are likeliest, with its Jacobian."""
    gains = np.concatenate([each.gains[1:] for each in domains])
    costs = [
        np.log(deviation(np.concatenate(_gain_errors(domains, scale))) + 1e-9) + np.log(np.hypot(gains, scale)).mean()
        for scale in _SCALES
    ]
    return float(_SCALES[np.argmin(costs)])


def _drift(errors: Sequence[float]) -> float:
    return max(deviation(np.array(errors)), _LEAST_DRIFT) if errors else _LEAST_DRIFT


@dataclass(frozen=True)
class FirstErrorModel:
    """Errors of the gain are taken in arcsinh(gain / scale): absolute for small gains, and relative for large ones."""

    domains: int
    smallest: int  # size measured, 0 aside
    supported_size: int  # the largest size that enough domains were measured at
    level: float  # standard deviation at size 0, in chrF
    scale: float
    gain: float  # standard deviation
    correlation: float  # correlation of the error at size 0 with that of the gain
    length_scale: float  # how far in log n an error of the gain persists
    # Standard deviations of the drift past `supported_size`. A form that flattens too soon errs on one side only.
    above: float
    below: float

    @classmethod
    def of(cls, domains: Sequence[OutOfFold], supported_size: int) -> "FirstErrorModel":
        scale = _likeliest_scale(domains)
        errors = _gain_errors(domains, scale)
        levels = np.array([each.level_error for each in domains])
        means, every = np.array([each.mean() for each in errors]), np.concatenate(errors)
        correlation = levels @ means / (np.linalg.norm(levels) * np.linalg.norm(means) + 1e-9)
        moved = np.concatenate([np.diff(each) for each in errors])
        apart = np.concatenate([np.diff(np.log(each.sizes[1:])) for each in domains])
        length_scale = np.sqrt(np.mean(every**2) * (apart @ apart + 1e-9) / (moved @ moved + 1e-9))
        drifts = drifts_past(domains, supported_size)
        return cls(
            domains=len(domains),
            smallest=min(int(each.sizes[1]) for each in domains),
            supported_size=supported_size,
            level=max(deviation(levels), _LEAST_LEVEL),
            scale=scale,
            gain=max(deviation(every), _LEAST_GAIN / scale),
            correlation=float(correlation * len(domains) / (len(domains) + 10)),  # a few correlate by chance
            length_scale=float(np.clip(length_scale, *_LENGTH_SCALES)) if len(moved) else _LENGTH_SCALES[0],
            above=_drift([each for each in drifts if each > 0]),
            below=_drift([each for each in drifts if each < 0]),
        )

    def around(self, curve: Curve, widening: float) -> Curve:
        """A central curve with draws from a Student-t process in log n, whose errors are `widening` times the usual."""
        centre = curve.paths[0]
        generator = np.random.default_rng(0)
        logs = np.log(np.clip(SIZES, 1, self.supported_size))
        # Evenly spaced bumps with random heights make a smooth random function of log n.
        bumps = np.exp(-(((logs - np.arange(-12, 32)[:, None]) / self.length_scale) ** 2))
        bumps /= np.linalg.norm(bumps, axis=0)
        normal = generator.standard_normal((_DRAWS // 2, len(bumps) + 2))
        # Student's t, since the spread itself comes from so many domains.
        normal /= np.sqrt(generator.chisquare(self.domains, (len(normal), 1)) / self.domains)
        own, further, heights = np.split(np.concatenate([normal, -normal]), [1, 2], axis=1)
        errors = heights @ bumps

        last = int(np.searchsorted(SIZES, self.supported_size))
        shifts = self.level * (self.correlation * errors[:, last, None] + np.sqrt(1 - self.correlation**2) * own)
        errors *= self.gain * np.minimum(np.log1p(SIZES) / np.log1p(self.smallest), 1)
        gains = self.scale * np.sinh((np.arcsinh(centre / self.scale) + errors).clip(-10, 10))
        beyond = (gains[:, last:] - gains[:, last, None]) * np.expm1(_FURTHER_FACTOR * further.clip(-10, 10))
        drifts = further * np.where(further > 0, self.above, self.below)
        gains[:, last:] += beyond + drifts * np.log(SIZES[last:] / SIZES[last])
        paths = np.vstack([centre, gains + (widening - 1) * (gains - centre)])
        if curve.level is None:
            return Curve(paths.clip(-LARGEST_GAIN, LARGEST_GAIN), None, curve.measured)
        levels = (curve.level + widening * np.vstack([0, shifts])).clip(0, 100)
        return Curve.of_scores(levels + paths, curve.measured)
