"""`portable`: the gain alone, for a model or pair that has no bank.

It is the gain of `default` without the entropy. Label smoothing and the size of a vocabulary move a model's entropy
more than any domain does, so what is left is coverage, which the source text alone decides.
"""

from collections.abc import Sequence

import numpy as np

from dap.bank.records import Measured
from dap.predictors import gain
from dap.predictors.base import Weights
from dap_features.profile import Profile

PORTABLE = "portable"
STAND_IN = 50.0  # for the score at 0, which is not forecast


class Portable:
    reads_labse = False

    def fit(self, domains: Sequence[Measured], seed: int) -> Weights:
        return gain.fit(domains, with_entropy=False)

    def predict(self, weights: Weights, profile: Profile, sizes: np.ndarray) -> np.ndarray:
        return STAND_IN + gain.predict(weights, profile, sizes)
