"""A system responds to adapting at once, or only from some size on, or never. These chances are assumed."""

from collections.abc import Sequence

import numpy as np

from dap.model.process import Normal

_USUAL = (30, 100, 300, 1000, 5000)
_LATE_RESPONSE = 0.85  # of the usual one, or a run that failed would raise the forecast more than a weak one


def _yet_to_respond(sizes: np.ndarray, never: float) -> np.ndarray:
    """Fine-tuning on a hundred pairs is a few steps. Of 168 published curves, 4 only began after 1,000."""
    return never * (1 + 0.2 / (1 + (sizes / 1500) ** 2)) + 0.15 * np.exp(-((sizes / 120) ** 2))


def kinds(
    usual: Normal, stalled: Normal, never: float, sizes: np.ndarray, observed: Sequence[int], is_tuned: bool
) -> tuple[np.ndarray, Normal]:
    """[kinds] and [kinds, starts, sizes]: the chance and the response of each onset, from at once to never.

    The `observed` sizes are onsets too, so that no run falls where a kind has half begun.
    """
    onsets = np.unique([*_USUAL, *observed]) if is_tuned else np.ones(1)
    waiting = _yet_to_respond(onsets, never) if is_tuned else [never]
    begun = np.array([[np.interp(np.log(sizes), np.log(onsets), onsets >= each)] for each in (*onsets, np.inf)])
    strengths = np.r_[1, np.full(len(onsets), _LATE_RESPONSE)][:, None, None]
    return -np.diff([1, *waiting, 0]), usual.times(strengths * begun) + stalled.times(1 - begun)
