"""`default`: the score at 0 and the gain, each from a linear model of its own."""

from collections.abc import Sequence

import numpy as np

from dap.bank.records import MeasuredCurve
from dap.predictors.methods import gain, level
from dap.predictors.methods.base import Method, Weights
from dap_features.profile import Profile


class Default(Method):
    learns_from_lone_anchor = False
    features = (*level.FEATURES, *gain.COVERAGE)

    def fit(self, domains: Sequence[MeasuredCurve], seed: int) -> Weights:
        return level.fit(domains) | gain.fit(domains)

    def predict(self, weights: Weights, profile: Profile, sizes: np.ndarray) -> np.ndarray:
        start, gains = level.predict(weights, profile.segments), gain.predict(weights, profile, sizes)
        return np.clip(start + gains, 0, 100)
