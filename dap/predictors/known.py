"""What a trained predictor remembers of each training domain."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True, eq=False)
class Known:
    name: str  # in a predictor of several banks, followed by a comma and the bank's model and pair
    family: str
    sizes: np.ndarray  # ascending from 0
    measured: np.ndarray  # chrF
    held_out: np.ndarray  # what a predictor trained on the other domains forecast
    traits: np.ndarray  # as dap.predictors.likeness.traits

    @property
    def domain(self) -> str:
        return self.name.partition(",")[0]

    @property
    def gains(self) -> np.ndarray:
        return self.measured - self.measured[0]

    @property
    def held_out_gains(self) -> np.ndarray:
        return self.held_out - self.held_out[0]
