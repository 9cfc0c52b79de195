"""The scores of a user's own fine-tuning runs."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from dap.curves.curve import ROUNDING_NOISE, RUN_NOISE, Curve
from dap.curves.metric import CHRF, Metric
from dap.errors import DapError
from dap.predictors.predictor import Predictor
from dap.storage.settings import Rule
from dap.text.sizes import size
from dap_features.profile import Profile


def check_observed(scores: Mapping[int, float], metric: Metric) -> None:
    for sentences, score in scores.items():
        size(sentences, "an observed size")
        if not Rule(float, metric.low, metric.high).allows(score):
            raise DapError(
                f"the score {score} at size {sentences:,} is no {metric}; "
                f"give one from {metric.low:g} to {metric.high:g}, or state its scale with --metric"
            )
    if scores and metric.high >= 100 and max(scores.values()) <= 1:
        raise DapError(
            f"the observed scores look like fractions; give {metric} from {metric.low:g} to {metric.high:g}, "
            "or state their scale, like --metric comet:0-1"
        )


@dataclass(frozen=True)
class ObservedScores:
    scores: Mapping[int, float]  # by total size
    metric: Metric = CHRF
    name = "observed scores"

    @property
    def points(self) -> dict[int, float]:
        return {sentences: self.metric.points(score) for sentences, score in sorted(self.scores.items())}

    def update(self, curve: Curve, predictor: Predictor, profile: Profile | None) -> Curve:
        sizes, scores = map(np.array, zip(*self.points.items(), strict=True))
        return curve.given(sizes, scores, np.where(sizes, RUN_NOISE, ROUNDING_NOISE))

    def warnings(self, curve: Curve) -> list[str]:
        kind = "mean sentence chrF" if self.metric == CHRF else self.metric
        return [
            f"The observed {self.scores[sentences]:g} at {sentences:,} is far from the forecast "
            f"{self.metric.level(curve.chrf(sentences).value)}; check that it is {kind}, from this model and recipe."
            for sentences, points in self.points.items()
            if curve.has_level and not 0.005 < curve.chance_of_chrf(points, sentences) < 0.995
        ]
