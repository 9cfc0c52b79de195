"""Carrying a curve from chrF to another metric, and back. Only gains carry: a level needs evidence of its own."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from dap.curves.curve import Curve
from dap.curves.metric import BLEU, Metric
from dap.predictors import storage
from dap.predictors.predictor import ENOUGH_DOMAINS, Predictor
from dap.predictors.uncertainty.out_of_fold import OutOfFold

_CLEAR_GAIN = 2.0  # points; the ratio of two smaller gains is mostly noise
_UNKNOWN = 0.7  # assumed: on another scale, the gain is likely to be from half to twice as many points


@dataclass(frozen=True)
class Ratio:
    """Points of a metric for each point of chrF: log-normal over domains."""

    median: float
    spread: float  # the standard deviation of its logarithm

    @classmethod
    def of_bleu(cls, domains: Sequence[OutOfFold]) -> "Ratio | None":
        """From each domain's largest size. None if too few have clearly gained."""
        gains = np.array([(each.gains[-1], each.bleu[-1] - each.bleu[0]) for each in domains if len(each.bleu)])
        clear = gains[gains[:, 0] >= _CLEAR_GAIN] if len(gains) else gains
        if len(clear) < ENOUGH_DOMAINS:
            return None
        logs = np.log((clear[:, 1] / clear[:, 0]).clip(min=0.2))
        return cls(float(np.exp(logs.mean())), float(logs.std(ddof=1)))

    @classmethod
    def of(cls, metric: Metric, predictor: Predictor) -> "Ratio":
        if metric != BLEU:
            return cls(1, _UNKNOWN)
        return cls.of_bleu(predictor.out_of_fold) or cls.of_bleu(storage.portable().out_of_fold) or cls(1, _UNKNOWN)

    def from_chrf(self, curve: Curve) -> Curve:
        return curve.scaled(self.median, self.spread)

    def to_chrf(self, curve: Curve, earlier: Curve) -> Curve:
        """With the level of the `earlier` curve in chrF."""
        gains = curve.scaled(1 / self.median, self.spread, seed=3)
        if earlier.levels is None:
            return gains
        return replace(gains, levels=np.r_[earlier.levels[0], np.resize(earlier.levels[1:], len(gains.paths) - 1)])
