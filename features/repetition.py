"""How much a text repeats itself, in any script and with no model. Not among the published groups."""

from collections.abc import Sequence

import numpy as np

from dap_features.grams import grams, letters, mean_share
from dap_features.growth import extend_share

REPETITION = ("repeated", "log_letters")
_ORDER = 14  # letters: two or three words. Any text repeats shorter runs, which the baseline has learnt already
_AT_ONCE = 5000  # segments


def repetition_features(scored: Sequence[str], pool: Sequence[str], sizes: np.ndarray) -> dict[str, np.ndarray]:
    """[sizes] each: the mean share of a scored segment's n-grams that `pool[:n]` holds, and its mean log length."""
    hashes, owners = grams(scored, _ORDER)
    wanted, which = np.unique(hashes, return_inverse=True)
    first = np.full(len(wanted), len(pool))
    for start in range(0, len(pool), _AT_ONCE):
        found, segments = grams(pool[start : start + _AT_ONCE], _ORDER)
        at = np.searchsorted(wanted, found).clip(max=len(wanted) - 1)
        same = wanted[at] == found
        np.minimum.at(first, at[same], segments[same] + start)

    within = sizes[sizes <= len(pool)]
    stops = np.unique([*within, len(pool)])
    shares = np.array([mean_share(first[which] < stop, owners) for stop in stops])
    repeated = np.r_[shares[: len(within)], extend_share(stops, shares, sizes[len(within) :])]
    length = np.log(np.bincount(letters(scored)[1])).mean()
    return dict(zip(REPETITION, (repeated, np.full(len(sizes), length)), strict=True))
