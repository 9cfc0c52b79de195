"""What every method offers."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

import numpy as np

from dap.observations.bank.records import MeasuredCurve
from dap_features.profile import Profile
from dap_features.repetition import REPETITION

Weights = dict[str, np.ndarray]
_COVERED_BY = np.array([1000])
_COVERAGE = ("content_words", "content_bigrams", "trigrams", "terms")


def text_traits(profile: Profile) -> np.ndarray:
    """[2]: how much a text repeats, and how long its segments are."""
    repeated, letters = profile.text.mean_coverage_at(_COVERED_BY, REPETITION)[0]
    return np.array([np.sqrt(repeated), letters])


class Method(ABC):
    """Holds settings only. What it learns is a dictionary of arrays, so that every predictor is stored alike."""

    gives_level = True  # if not, it forecasts the gain alone
    portable = False  # it is for models and pairs that it was not trained on
    pools_banks = False  # it can learn from the banks of several models and pairs
    reads_model = True  # it, or its traits, read what the model makes of the text
    counts_words = True  # likewise the corpus and coverage features, which are slow to compute
    random = False  # its fit depends on the seed
    learns_from_lone_anchor = True  # a domain measured only at 0 can join its training data

    @property
    def features(self) -> Sequence[str]:
        """The names of those that it reads."""
        return ()

    @abstractmethod
    def fit(self, domains: Sequence[MeasuredCurve], seed: int) -> Weights:
        """Each domain has its anchor at 0, and may lack any other size."""

    @abstractmethod
    def predict(self, weights: Weights, profile: Profile, sizes: np.ndarray) -> np.ndarray:
        """[sizes] mean sentence chrF from 0 to 100 or, from a method that gives no level, the gain in points."""

    def traits(self, profile: Profile) -> np.ndarray:
        """[traits] that say which domains a text is like. A stored predictor holds them, so a version's are fixed."""
        segments, coverage = profile.segments, profile.text.mean_coverage_at(_COVERED_BY, _COVERAGE)[0]
        return np.array([segments.mean_entropy(), *segments.surface.mean(0), *np.sqrt(coverage)], float)
