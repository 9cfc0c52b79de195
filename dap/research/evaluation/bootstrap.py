"""Uncertainty over domains. A domain's sentences share its errors, so they are never resampled."""

from collections.abc import Callable

import numpy as np

_RESAMPLES = 4000


def interval(statistic: Callable[[np.ndarray], float], rows: np.ndarray, seed: int = 0) -> tuple[float, float]:
    """The 95% percentile interval of a statistic of [domains, ...] rows."""
    picks = np.random.default_rng(seed).integers(len(rows), size=(_RESAMPLES, len(rows)))
    low, high = np.quantile([statistic(rows[pick]) for pick in picks], [0.025, 0.975])
    return float(low), float(high)
