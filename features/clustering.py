"""How closely a text's segments resemble one another, as the baseline sees them. Not among the published groups."""

import numpy as np

_MANY, _FEW, _MOST_SEGMENTS = 50, 12, 1000


def _nearest_of(drawn: int, distances: np.ndarray) -> float:
    """The mean over all draws of so many, from distances that ascend."""
    chances = np.minimum(drawn / np.arange(len(distances), 0, -1), 1)  # of each, given that no nearer one was drawn
    return float(distances @ (chances * np.r_[1, np.cumprod(1 - chances)[:-1]]))


def clustering(encoder: np.ndarray) -> float:
    """[segments, width] -> the share by which the nearest of 50 others is nearer than that of 12, in squared distance.

    Both are neighbours, so a text that mixes unlike parts does not pass for a clustered one. It is the mean over all
    draws, so that a larger sample makes it steadier and no larger.
    """
    centred = encoder[:_MOST_SEGMENTS] - encoder[:_MOST_SEGMENTS].mean(0)
    if len(centred) <= _FEW:
        return 0.0
    dots = centred @ centred.T
    distances = np.sort(dots.diagonal()[:, None] + dots.diagonal() - 2 * dots).mean(0)[1:].clip(1e-12)
    return 1 - _nearest_of(_MANY, distances) / _nearest_of(_FEW, distances)
