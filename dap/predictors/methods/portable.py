"""`portable`: the gain alone, for a model or pair that has no bank.

It is the gain of `default` without the entropy. Label smoothing and the size of a vocabulary move a model's entropy
more than any domain does, so what is left is coverage, which the source text alone decides.

Coverage counts words of several letters between spaces, so it is near 0 for Korean, Chinese or Japanese, however much
the text repeats. No text is therefore forecast to gain less than the least repetitive training domain.
"""

from collections.abc import Sequence

import numpy as np

from dap.bank.records import MeasuredCurve
from dap.curves.curve import SIZES
from dap.predictors.methods import gain
from dap.predictors.methods.base import Method, Weights
from dap_features.profile import Profile


class Portable(Method):
    gives_level, portable = False, True
    features = gain.COVERAGE

    def fit(self, domains: Sequence[MeasuredCurve], seed: int) -> Weights:
        weights = gain.fit(domains, with_entropy=False)
        least = np.min([gain.predict(weights, domain.profile, SIZES) for domain in domains], 0)
        return weights | {"least.sizes": SIZES, "least.gains": least}

    def predict(self, weights: Weights, profile: Profile, sizes: np.ndarray) -> np.ndarray:
        least = np.interp(sizes, weights["least.sizes"], weights["least.gains"])
        return np.maximum(gain.predict(weights, profile, sizes), least)
