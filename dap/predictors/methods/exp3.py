"""`exp3`: y = c - exp(-a x + b) with x = log(1 + n) and y on 0-1, one fit to every training anchor."""

from collections.abc import Sequence

import numpy as np

from dap.observations.bank.records import MeasuredCurve
from dap.predictors.methods.base import Method, Weights
from dap_features.profile import Profile


def _exp3(parameters: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    a, b, c = parameters
    return c - np.exp(-a * np.log1p(sizes) + b)


class Exp3(Method):
    def fit(self, domains: Sequence[MeasuredCurve], seed: int) -> Weights:
        """The bounds keep it rising and within 0-100, so flat or falling anchors give a level line."""
        from scipy.optimize import least_squares

        sizes = np.concatenate([domain.sizes for domain in domains])
        scores = np.concatenate([domain.curve for domain in domains]) / 100
        start, bounds = [0.1, -2.0, min(scores.mean() + 0.1, 0.99)], ([0, -20, 0], [5, 0, 1])
        return {"abc": least_squares(lambda abc: _exp3(abc, sizes) - scores, start, bounds=bounds).x}

    def predict(self, weights: Weights, profile: Profile, sizes: np.ndarray) -> np.ndarray:
        return 100 * _exp3(weights["abc"], sizes)
