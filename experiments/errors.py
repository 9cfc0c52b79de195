"""Errors by domain from the stored folds, and their comparison over domains."""

from collections.abc import Callable, Sequence

import numpy as np

from dap.observations.bank.records import MeasuredCurve
from dap.research.evaluation.experiments import PILOT_PAIRS
from dap.research.evaluation.held_out import HeldOut
from dap.research.evaluation.tables import by_domain, coverage

_RESAMPLES = 4000


def interval(statistic: Callable[[np.ndarray], float], rows: np.ndarray, seed: int = 0) -> tuple[float, float]:
    """The 95% percentile interval of a statistic of [domains, ...] rows. A domain's sentences share its errors."""
    picks = np.random.default_rng(seed).integers(len(rows), size=(_RESAMPLES, len(rows)))
    low, high = np.quantile([statistic(rows[pick]) for pick in picks], [0.025, 0.975])
    return float(low), float(high)


def mean(curves: Sequence[HeldOut], measure: str) -> float:
    return float(np.nanmean(by_domain(curves, measure)))


def pooled(curves: Sequence[HeldOut], measure: str) -> float:
    """The root of the mean squared error, with each domain weighted equally."""
    return float(np.sqrt(np.nanmean(by_domain(curves, measure) ** 2)))


def ratio(own: Sequence[HeldOut], rival: Sequence[HeldOut], measure: str) -> tuple[float, float, float]:
    """Of the mean errors, with its 95% bootstrap interval."""

    def of_means(pairs: np.ndarray) -> float:
        return float(pairs[:, 0].sum() / pairs[:, 1].sum())

    pairs = np.stack([by_domain(own, measure), by_domain(rival, measure)], 1)
    pairs = pairs[np.isfinite(pairs).all(1)]
    return (of_means(pairs), *interval(of_means, pairs))


def with_interval(figures: Sequence[float], style: str = ".2f") -> str:
    return "{} ({} to {})".format(*(format(figure, style) for figure in figures))


def ranges(curves: Sequence[HeldOut], of_gain: bool) -> list[str]:
    """The share of results inside their range, and its width and interval score, as means over domains."""
    share, width, score = coverage(curves, of_gain).mean(0)
    return [f"{share:.0%}", f"{width:.1f}", f"{score:.1f}"]


def held(truth: np.ndarray, low: np.ndarray, high: np.ndarray) -> list[str]:
    """As `ranges`, over single results."""
    miss = np.maximum(low - truth, 0) + np.maximum(truth - high, 0)
    return [f"{np.mean(miss == 0):.0%}", f"{np.mean(high - low):.1f}", f"{np.mean(high - low + 10 * miss):.1f}"]


def sampling_floor(domains: Sequence[MeasuredCurve]) -> float:
    """The mean gap that chance alone puts between the score of a pilot and that of the test set."""
    deviations = [d.chrf[0].std(ddof=1) * np.sqrt(1 / PILOT_PAIRS + 1 / len(d.chrf[0])) for d in domains]
    return float(np.mean(deviations) * np.sqrt(2 / np.pi) / 100)
