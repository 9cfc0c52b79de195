"""How closely a text's segments resemble one another, as the baseline sees them. Not among the published groups."""

import numpy as np

_AMONG, _MOST_SEGMENTS = 50, 1000


def clustering(encoder: np.ndarray) -> float:
    """[segments, width] -> the mean cosine of a centred vector with the nearest of 50 others, drawn at random.

    It is the mean over all such draws, so that a larger sample makes it steadier and no larger.
    """
    sample = encoder[:_MOST_SEGMENTS]
    if (others := len(sample) - 1) < 1:
        return 0.0
    centred = sample - sample.mean(0)
    units = centred / np.maximum(np.linalg.norm(centred, axis=1, keepdims=True), 1e-12)
    cosines = np.sort(units @ units.T)[:, -2::-1]  # the nearest first, without the vector itself
    drawn = np.minimum(_AMONG / np.arange(others, 0, -1), 1)  # the chance of each, given that no nearer one was
    nearest = drawn * np.r_[1, np.cumprod(1 - drawn)[:-1]]
    return float(cosines.mean(0) @ nearest + 1 / others)  # centring takes this much off a cosine
