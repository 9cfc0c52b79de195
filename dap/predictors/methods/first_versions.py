"""Version 1 of `default` and `portable`: for predictors stored with it, and banks without the repetition features."""

from collections.abc import Sequence

import numpy as np

from dap.curves.curve import SIZES
from dap.observations.bank.records import MeasuredCurve
from dap.predictors.methods import level, word_gain
from dap.predictors.methods.base import Method, Weights
from dap_features.profile import Profile


class FirstDefault(Method):
    learns_from_lone_anchor = False
    features = (*level.FEATURES, *word_gain.COVERAGE)

    def fit(self, domains: Sequence[MeasuredCurve], seed: int) -> Weights:
        return level.fit(domains) | word_gain.fit(domains)

    def predict(self, weights: Weights, profile: Profile, sizes: np.ndarray) -> np.ndarray:
        start, gains = level.predict(weights, profile.segments), word_gain.predict(weights, profile, sizes)
        return np.clip(start + gains, 0, 100)


class FirstPortable(Method):
    """Word coverage is near 0 in a script without spaces, so no text gains less than the least of those in training."""

    gives_level, portable, pools_banks = False, True, True
    features = word_gain.COVERAGE

    def fit(self, domains: Sequence[MeasuredCurve], seed: int) -> Weights:
        weights = word_gain.fit(domains, with_entropy=False)
        least = np.min([word_gain.predict(weights, domain.profile, SIZES) for domain in domains], 0)
        return weights | {"least.sizes": SIZES, "least.gains": least}

    def predict(self, weights: Weights, profile: Profile, sizes: np.ndarray) -> np.ndarray:
        least = np.interp(sizes, weights["least.sizes"], weights["least.gains"])
        return np.maximum(word_gain.predict(weights, profile, sizes), least)

    def traits(self, profile: Profile) -> np.ndarray:
        shape = profile.segments.columns(("log_characters", "letters", "capitals")).mean(0)
        return np.r_[shape, super().traits(profile)[-4:-1]]  # without terms, which depend on a tokenizer
