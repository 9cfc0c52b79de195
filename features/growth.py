"""Growth laws that carry a count or a share past the end of the text. Each passes through the last point seen."""

import numpy as np

# The exponent of Heaps' law drifts down as a corpus grows; its drift is fitted, then damped, as a few points give it.
_DRIFT_DAMPING = 0.5
_LOWEST_DRIFT = -0.08


def _recent(sizes: np.ndarray, span: float) -> np.ndarray:
    """The points within a factor of `span` of the largest size."""
    return (sizes > 0) & (sizes >= sizes[-1] / span)


def extend_count(sizes: np.ndarray, counts: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """Heaps' law, count = k * n ** b, with b between 0 and 1 and allowed to fall."""
    use = _recent(sizes, 30) & (counts > 0)
    if use.sum() < 3:
        return counts[-1] * np.sqrt(wanted / sizes[-1])
    x, y = np.log(sizes[use] / sizes[-1]), np.log(counts[use] / counts[-1])
    weights = np.sqrt(np.exp(x))  # the smaller a sample, the noisier its count
    (slope, curvature), *_ = np.linalg.lstsq(np.stack([x, x**2], 1) * weights[:, None], y * weights, rcond=None)
    slope, curvature = np.clip(slope, 0, 1), np.clip(curvature, _LOWEST_DRIFT, 0) * _DRIFT_DAMPING
    ahead = np.log(wanted / sizes[-1])
    if curvature < 0:
        ahead = np.minimum(ahead, -slope / (2 * curvature))  # a vocabulary never shrinks
    return counts[-1] * np.exp(slope * ahead + curvature * ahead**2)


def extend_share(sizes: np.ndarray, shares: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """A share that rises toward 1 as exp(-k * n ** -b). A logistic law overshoots small shares by far."""
    use = _recent(sizes, 10) & (shares > 0)
    if use.sum() < 2 or shares[-1] >= 1:
        return np.full(len(wanted), shares[-1])
    slope = np.clip(np.polyfit(np.log(sizes[use]), np.log(-np.log(shares[use])), 1)[0], -0.5, 0)
    return shares[-1] ** ((wanted / sizes[-1]) ** slope)
