"""The scores of a user's own fine-tuning runs."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from dap.curves.curve import ROUNDING_NOISE, RUN_NOISE, Curve
from dap.errors import DapError
from dap.predictors.predictor import Predictor
from dap_features.profile import Profile


def check_observed(scores: Mapping[int, float]) -> None:
    for size, chrf in scores.items():
        if not 0 <= chrf <= 100:
            raise DapError(f"the score {chrf:g} at size {size:,} is no chrF; give one from 0 to 100")
    if scores and max(scores.values()) <= 1:
        raise DapError("the observed scores look like fractions; give chrF from 0 to 100, as 'dap score' prints it")


@dataclass(frozen=True)
class ObservedScores:
    scores: Mapping[int, float]  # chrF by total size
    name = "observed scores"

    def update(self, curve: Curve, predictor: Predictor, profile: Profile | None) -> Curve:
        sizes, scores = map(np.array, zip(*sorted(self.scores.items()), strict=True))
        return curve.given(sizes, scores, np.where(sizes, RUN_NOISE, ROUNDING_NOISE))

    def warnings(self, curve: Curve) -> list[str]:
        return [
            f"The observed {chrf:g} at {size:,} is far from the forecast {curve.chrf(size).value:.1f}; check that it "
            "is mean sentence chrF, from this model and recipe."
            for size, chrf in self.scores.items()
            if curve.has_level and not 0.005 < curve.chance_of_chrf(chrf, size) < 0.995
        ]
