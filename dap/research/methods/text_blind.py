"""The two methods that never look at the text."""

from collections.abc import Sequence

import numpy as np

from dap.observations.bank.records import MeasuredCurve
from dap.research.methods.base import Method, Weights
from dap_features.profile import Profile


def _exp3(parameters: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    a, b, c = parameters
    return c - np.exp(-a * np.log1p(sizes) + b)


class Exp3(Method):
    """y = c - exp(-a x + b) with x = log(1 + n) and y on 0-1: one fit to every training anchor."""

    def fit(self, domains: Sequence[MeasuredCurve], seed: int) -> Weights:
        """The bounds keep it rising and within 0-100, so flat or falling anchors give a level line."""
        from scipy.optimize import least_squares

        sizes = np.concatenate([domain.sizes for domain in domains])
        scores = np.concatenate([domain.curve for domain in domains]) / 100
        start, bounds = [0.1, -2.0, min(scores.mean() + 0.1, 0.99)], ([0, -20, 0], [5, 0, 1])
        return {"abc": least_squares(lambda abc: _exp3(abc, sizes) - scores, start, bounds=bounds).x}

    def predict(self, weights: Weights, profile: Profile, sizes: np.ndarray) -> np.ndarray:
        return 100 * _exp3(weights["abc"], sizes)


class MeanCurve(Method):
    """The training domains' mean score at 0 plus their mean gain."""

    learns_from_lone_anchor, pools_banks = False, True

    def fit(self, domains: Sequence[MeasuredCurve], seed: int) -> Weights:
        sizes = np.concatenate([domain.sizes for domain in domains])
        gains = np.concatenate([domain.gains for domain in domains])
        known = np.unique(sizes)
        level = np.mean([domain.curve[0] for domain in domains])
        return {"sizes": known, "curve": level + np.array([gains[sizes == size].mean() for size in known])}

    def predict(self, weights: Weights, profile: Profile, sizes: np.ndarray) -> np.ndarray:
        """Linear in log(1 + n) between the sizes measured, and along the last stretch past them."""
        known, wanted, curve = np.log1p(weights["sizes"]), np.log1p(sizes), weights["curve"]
        slope = (curve[-1] - curve[-2]) / (known[-1] - known[-2])
        return np.interp(wanted, known, curve) + slope * np.maximum(wanted - known[-1], 0)
