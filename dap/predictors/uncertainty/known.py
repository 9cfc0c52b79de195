"""What a trained predictor remembers of each training domain."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True, eq=False)
class Known:
    name: str  # in a predictor of several banks, followed by a comma and the bank's model and pair
    family: str
    sizes: np.ndarray  # ascending from 0
    measured: np.ndarray  # chrF
    held_out: np.ndarray  # what a predictor trained on the other domains forecast
    traits: np.ndarray  # as dap.predictors.uncertainty.likeness.traits

    @property
    def domain(self) -> str:
        return self.name.partition(",")[0]

    @property
    def gains(self) -> np.ndarray:
        return self.measured - self.measured[0]

    @property
    def held_out_gains(self) -> np.ndarray:
        return self.held_out - self.held_out[0]


def drifts_past(known: Sequence[Known], size: int) -> list[float]:
    """How much more than forecast each domain measured past `size` gained there, in chrF for each unit of log n.

    A stretch shorter than one unit counts as a whole one, or the noise of two runs would pass for a steep slope.
    """
    drifts = []
    for each in known:
        if each.sizes[-1] > size:
            errors, logs = each.measured - each.held_out, np.log1p(each.sizes) - np.log1p(size)
            drifts.append(float((errors[-1] - np.interp(0, logs, errors)) / max(logs[-1], 1)))
    return drifts
