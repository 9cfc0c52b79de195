"""The baseline's BLEU on a pilot, which pins the level of a curve in BLEU."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from dap.curves.curve import ROUNDING_NOISE, Curve
from dap.predictors.predictor import Predictor
from dap_features.profile import Profile

_PARTS = 10


@dataclass(frozen=True)
class PilotBleu:
    score: float  # corpus BLEU
    standard_error: float
    name = "pilot"

    @classmethod
    def of(cls, outputs: Sequence[str], references: Sequence[str], language: str) -> "PilotBleu":
        """The error is that of the mean of ten parts' scores. The pairs are in random order."""
        from dap.text.scoring import bleu_scores

        whole, *parts = bleu_scores(outputs, references, language, _PARTS)
        return cls(whole, max(float(np.std(parts, ddof=1) / np.sqrt(_PARTS)), ROUNDING_NOISE))

    def update(self, curve: Curve, predictor: Predictor, profile: Profile | None) -> Curve:
        return curve.given(np.zeros(1, int), np.array([self.score]), np.array([self.standard_error]))

    def warnings(self, curve: Curve) -> list[str]:
        return []
