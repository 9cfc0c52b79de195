"""The engine's recurring misses in a pilot, which sharpen the gain."""

from dataclasses import dataclass

import numpy as np

from dap.curves.curve import Curve
from dap.predictors.predictor import Predictor
from dap_features.profile import Profile

_SIZE = 1000  # sentences: the gain that the misses are read as a measurement of
_FEWEST_DOMAINS = 5
_SCALE, _LEAST_SHARE = 3.0, 0.003  # chrF; a share that chance alone gives
_PENALTY = 1.0  # on the weight of the forecast, which a few domains cannot settle


def _units(gains: np.ndarray) -> np.ndarray:
    return np.arcsinh(gains / _SCALE)


@dataclass(frozen=True)
class RecurringMisses:
    shares: np.ndarray  # as `recurring_misses` gives them
    name = "recurring misses"

    def update(self, curve: Curve, predictor: Predictor, profile: Profile | None) -> Curve:
        """Inverse regression. Over the training domains, log(share) = a + b * gain + c * forecast gain + noise.

        The last term keeps out what the source text has told already. The curve must not have had other gains yet.
        """
        size, at = min(_SIZE, predictor.supported_size), len(self.shares) - 1
        domains = [each for each in predictor.out_of_fold if len(each.misses) > at and each.sizes[-1] >= size]
        if at < 0 or len(domains) < _FEWEST_DOMAINS:
            return curve
        rows = np.array([[1, *_units(each.gains_at(size))] for each in domains])
        seen = np.log(np.array([each.misses[at] for each in domains]) + _LEAST_SHARE)
        precision = rows.T @ rows + np.diag([0, 1e-6, _PENALTY])
        a, b, c = weights = np.linalg.solve(precision, rows.T @ seen)
        noise = np.sqrt(((seen - rows @ weights) ** 2).sum() / (len(rows) - 3) * (1 + 3 / len(rows)))
        if b <= 0:
            return curve
        own = np.log(self.shares[at] + _LEAST_SHARE) - a - c * _units(curve.gains(size))
        return curve.given_gain(size, float(own / b), float(noise / b), _units)

    def warnings(self, curve: Curve) -> list[str]:
        return []
