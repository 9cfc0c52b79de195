"""`mean-curve`: the training domains' mean score at 0 plus their mean gain. It never looks at the text."""

from collections.abc import Sequence

import numpy as np

from dap.observations.bank.records import MeasuredCurve
from dap.predictors.methods.base import Method, Weights
from dap_features.profile import Profile


class MeanCurve(Method):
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
