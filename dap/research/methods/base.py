"""What every method offers."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

import numpy as np

from dap.observations.bank.records import MeasuredCurve
from dap_features.profile import Profile

Weights = dict[str, np.ndarray]


class Method(ABC):
    """Holds settings only. What it learns is a dictionary of arrays, so that every predictor is stored alike."""

    pools_banks = False  # it can learn from the banks of several models and pairs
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
        """[sizes] mean sentence chrF, from 0 to 100."""
