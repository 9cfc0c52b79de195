"""The gain of a real run on part of the pilot, scored on the rest."""

from dataclasses import dataclass

import numpy as np

from dap.curves.curve import RUN_NOISE, Curve
from dap.observations.measuring.domain import SCORED
from dap.predictors.predictor import Predictor
from dap_features.profile import Profile


@dataclass(frozen=True)
class RehearsedGain:
    sentences: int  # trained on
    gains: np.ndarray  # [scored pairs] chrF points
    name = "rehearsal"

    @property
    def standard_error(self) -> float:
        """As a measurement of the gain on a test set, which is a sample too."""
        return float(np.sqrt(self.gains.var(ddof=1) * (1 / len(self.gains) + 1 / SCORED) + RUN_NOISE**2))

    def update(self, curve: Curve, predictor: Predictor, profile: Profile | None) -> Curve:
        return curve.given_gain(self.sentences, float(self.gains.mean()), self.standard_error)

    def warnings(self, curve: Curve) -> list[str]:
        return []
