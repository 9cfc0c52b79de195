"""`portable`: the gain alone, for a model or pair that has no bank.

It is the gain of `default` without the entropy. Label smoothing and the size of a vocabulary move a model's entropy
more than any domain does, so what is left is coverage, which the source text alone decides.

Coverage counts words of several letters between spaces, so it is near 0 for Korean, Chinese or Japanese, however much
the text repeats. No text is therefore forecast to gain less than the least repetitive training domain.
"""

from collections.abc import Sequence

import numpy as np

from dap.bank.records import Measured
from dap.curves.curve import SIZES
from dap.predictors.base import Weights
from dap.predictors.methods import gain
from dap_features.profile import Profile

PORTABLE = "portable"
STAND_IN = 50.0  # for the score at 0, which is not forecast


class Portable:
    reads_labse = False

    def fit(self, domains: Sequence[Measured], seed: int) -> Weights:
        weights = gain.fit(domains, with_entropy=False)
        least = np.min([gain.predict(weights, domain.profile, SIZES) for domain in domains], 0)
        return weights | {"least.sizes": SIZES, "least.gains": least}

    def predict(self, weights: Weights, profile: Profile, sizes: np.ndarray) -> np.ndarray:
        least = np.interp(sizes, weights["least.sizes"], weights["least.gains"])
        return STAND_IN + np.maximum(gain.predict(weights, profile, sizes), least)
