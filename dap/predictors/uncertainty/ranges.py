"""From a predictor's errors on domains left out of its training to the curves that a new domain might have.

What is uncertain is the slope, in chrF points for each unit of log n. Its error, in arcsinh(slope / scale), is a
Gaussian process in log n with an exponential kernel. So errors add up with distance, large slopes err relatively, and a
curve that has climbed faster than forecast keeps doing so for a while.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from dap.curves.curve import LARGEST_GAIN, RUN_NOISE, SIZES, Curve
from dap.curves.slopes import from_slopes, log_size, to_slopes
from dap.predictors.uncertainty.out_of_fold import OutOfFold

_DRAWS = 2000
_SCALES = (0.5, 1.0, 2.0, 4.0)  # chrF for each unit of log n
_LENGTH_SCALES = (1.5, 3.0, 6.0)  # in log n
_DEVIATIONS = np.geomspace(0.1, 1.5, 29)
_LEAST_LEVEL = 0.5  # chrF: the sampling error of a test set
_DRIFT = 0.12  # assumed: how the deviation grows for each unit of log n past the sizes that enough domains reach
_FURTHEST = 5.0  # in those units
_PARTS = (np.arange(4) + 0.5) / 4  # where the kernel is sampled, to average it between two sizes


def deviation(errors: np.ndarray) -> float:
    """From the mean absolute error. An 80% range is 1.61 of those wide for normal errors and for heavy-tailed Laplace
    ones alike, where the root mean square would let one wild domain widen every forecast."""
    return float(np.abs(errors).mean() * np.sqrt(np.pi / 2))


def _kernel(places: np.ndarray, length_scale: float) -> np.ndarray:
    return np.exp(-np.abs(places[:, None] - places) / length_scale)


@dataclass(frozen=True)
class _Stretches:
    """The domains that were measured at the same sizes, between each two of those."""

    places: np.ndarray  # [stretches + 1] log sizes
    measured: np.ndarray  # [domains, stretches] slopes
    forecast: np.ndarray

    @classmethod
    def of(cls, domains: Sequence[OutOfFold]) -> "_Stretches":
        places = log_size(domains[0].sizes)
        gains = np.array([[each.gains, each.forecast_gains] for each in domains])
        return cls(places, *(np.diff(gains) / np.diff(places)).swapaxes(0, 1))

    def errors(self, scale: float) -> np.ndarray:
        return np.arcsinh(self.measured / scale) - np.arcsinh(self.forecast / scale)

    def costs(self, scale: float, length_scale: float, bias: float) -> np.ndarray:
        """[deviations] negative log likelihoods of the measured slopes, with the noise of each run."""
        widths, count = np.diff(self.places), len(self.places) - 1
        inner = (self.places[:-1, None] + widths[:, None] * _PARTS).ravel()
        shared = _kernel(inner, length_scale).reshape(count, len(_PARTS), count, -1).mean((1, 3))
        stretch = np.hypot(self.measured, scale)  # the Jacobian of the transform
        runs = RUN_NOISE * (np.eye(count) - np.eye(count, k=-1)) / (widths * stretch)[:, :, None]
        covariances = _DEVIATIONS[:, None, None, None] ** 2 * shared + runs @ runs.swapaxes(1, 2)
        errors = (self.errors(scale) - bias)[None, :, :, None]
        squares = (errors * np.linalg.solve(covariances, errors)).sum((1, 2, 3))
        return (squares + np.linalg.slogdet(covariances)[1].sum(1)) / 2 + np.log(stretch).sum()


@dataclass(frozen=True)
class ErrorModel:
    domains: int
    supported_size: int  # the largest size that enough domains were measured at
    level: float  # standard deviation at size 0, in chrF
    correlation: float  # of the error at size 0 with that of the slope
    scale: float
    length_scale: float  # how far in log n an error of the slope persists
    bias: float  # the mean of that error
    slope: float  # its standard deviation

    @classmethod
    def of(cls, domains: Sequence[OutOfFold], supported_size: int) -> "ErrorModel":
        """By maximum likelihood, over a grid."""
        grids = dict.fromkeys(tuple(each.sizes) for each in domains)
        groups = [_Stretches.of([each for each in domains if tuple(each.sizes) == grid]) for grid in grids]
        trust = len(domains) / (len(domains) + 10)  # a few domains are biased, and correlate, by chance
        fits = []
        for scale, length_scale in product(_SCALES, _LENGTH_SCALES):
            bias = trust * np.concatenate([group.errors(scale).ravel() for group in groups]).mean()
            costs = np.sum([group.costs(scale, length_scale, bias) for group in groups], 0)
            fits.append((costs.min(), scale, length_scale, float(bias), float(_DEVIATIONS[costs.argmin()])))
        levels = np.array([each.level_error for each in domains])
        gains = np.array([np.arcsinh(each.gain_errors[1:].mean()) for each in domains])
        correlation = trust * levels @ gains / (np.linalg.norm(levels) * np.linalg.norm(gains) + 1e-9)
        return cls(len(domains), supported_size, max(deviation(levels), _LEAST_LEVEL), correlation, *min(fits)[1:])

    def around(self, curve: Curve, widening: float) -> Curve:
        """A central curve with its draws, whose errors are `widening` times the usual."""
        generator, places = np.random.default_rng(0), log_size(SIZES)
        middles = (places[1:] + places[:-1]) / 2
        normal = generator.standard_normal((_DRAWS // 2, len(SIZES)))
        # Student's t, since the spread itself comes from so many domains.
        normal /= np.sqrt(generator.chisquare(self.domains, (len(normal), 1)) / self.domains)
        own, steps = np.split(np.concatenate([normal, -normal]), [1], axis=1)
        errors = steps @ np.linalg.cholesky(_kernel(middles, self.length_scale)).T

        early = errors[:, SIZES[1:] <= self.supported_size].mean(1, keepdims=True)
        shifts = self.level * (self.correlation * early / early.std() + np.sqrt(1 - self.correlation**2) * own)
        errors *= widening * self.slope + _DRIFT * (middles - log_size(self.supported_size)).clip(0, _FURTHEST)
        drawn = from_slopes(to_slopes(curve.paths[:1], SIZES, self.scale) + self.bias + errors, SIZES, self.scale)
        paths = np.vstack([curve.paths[:1], drawn])
        if curve.level is None:
            return Curve(paths.clip(-LARGEST_GAIN, LARGEST_GAIN), None, curve.measured, slope_scale=self.scale)
        levels = (curve.level + widening * np.vstack([0, shifts])).clip(0, 100)
        return Curve.of_scores(levels + paths, curve.measured, self.scale)
