"""The baseline's score on a pilot, which pins the level."""

from dataclasses import dataclass

import numpy as np

from dap.curves.curve import ROUNDING_NOISE, Curve
from dap.observations.bank.records import Pilot
from dap.observations.measuring.domain import SCORED
from dap.predictors.predictor import Predictor
from dap_features.profile import Profile

_DOUBT = 0.12  # of the score: about what it loses if a sixth of the rows are shifted or empty


@dataclass(frozen=True)
class PilotScore:
    pilot: Pilot
    doubted: bool = False  # the checks warned of it
    name = "pilot"

    def update(self, curve: Curve, predictor: Predictor, profile: Profile | None) -> Curve:
        """A regression estimate: the pilot's mean, less however much easier than the text it was forecast to be."""
        chrf, easier = self.pilot.chrf, 0.0
        if profile and predictor.method.gives_level:
            easier = predictor.level_of(self.pilot.features, profile) - predictor.level_of(profile.segments, profile)
        standard_error = max(chrf.std(ddof=1) / np.sqrt(len(chrf)), ROUNDING_NOISE)
        if predictor.ranges_version > 1:  # a stored predictor keeps its ranges
            tested = chrf.std(ddof=1) / np.sqrt(SCORED)  # the test set that checks a forecast is a sample too
            standard_error = np.linalg.norm([standard_error, tested, self.doubted * _DOUBT * chrf.mean()])
        return curve.given(np.zeros(1, int), np.array([chrf.mean() - easier]), np.array([standard_error]))

    def warnings(self, curve: Curve) -> list[str]:
        return []
