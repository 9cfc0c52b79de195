"""`default`, the score at 0 and the gain, and `portable`, the gain alone for a model or engine that has no bank."""

from collections.abc import Sequence

import numpy as np

from dap.curves.curve import SIZES
from dap.observations.bank.records import MeasuredCurve
from dap.predictors.methods import correction, gain, level
from dap.predictors.methods.base import Method, Weights, text_traits
from dap_features.profile import Profile
from dap_features.repetition import REPETITION

TYPICAL = "typical.gains"  # at each of `SIZES`, for a forecast without text


class Default(Method):
    """For the model and pair of the first domain. Those of other banks teach it the form of the gain."""

    learns_from_lone_anchor, pools_banks, counts_words = False, True, False
    features = (*level.FEATURES, *REPETITION)

    def fit(self, domains: Sequence[MeasuredCurve], seed: int) -> Weights:
        own = [each for each in domains if each.setup == domains[0].setup]
        weights = level.fit(own) | gain.fit(domains, reads_model=True, own_factor=True)
        segments = [each.profile.segments for each in own]
        levels = [each.curve[0] - level.predict(weights, each.profile.segments) for each in own]
        shifts = [gain.best_shift(weights, each) for each in own]
        return weights | correction.fit("level", segments, levels) | correction.fit("gain", segments, shifts)

    def predict(self, weights: Weights, profile: Profile, sizes: np.ndarray) -> np.ndarray:
        start = level.predict(weights, profile.segments) + correction.predict("level", weights, profile.segments)
        gains = gain.predict(weights, profile, sizes, correction.predict("gain", weights, profile.segments))
        return np.clip(start + gains, 0, 100)

    def traits(self, profile: Profile) -> np.ndarray:
        return np.r_[profile.segments.columns(("entropy", "copied", "letters")).mean(0), text_traits(profile)]


class Portable(Method):
    """It reads nothing of a model: label smoothing and a vocabulary's size move entropy more than any domain does."""

    gives_level, learns_from_lone_anchor, portable, pools_banks = False, False, True, True
    reads_model = counts_words = False
    features = REPETITION

    def fit(self, domains: Sequence[MeasuredCurve], seed: int) -> Weights:
        weights = gain.fit(domains, reads_model=False, own_factor=len({each.setup for each in domains}) == 1)
        return weights | {TYPICAL: np.mean([gain.predict(weights, each.profile, SIZES) for each in domains], 0)}

    def predict(self, weights: Weights, profile: Profile, sizes: np.ndarray) -> np.ndarray:
        return gain.predict(weights, profile, sizes)

    def traits(self, profile: Profile) -> np.ndarray:
        return text_traits(profile)
