"""The engine's recurring misses in a pilot, which sharpen the gain."""

from dataclasses import dataclass

import numpy as np

from dap.curves.curve import Curve
from dap.predictors.predictor import Predictor
from dap_features.misses import PILOT_SIZES
from dap_features.profile import Profile

_SIZE = 1000  # sentences: the gain that the misses are read as a measurement of
_FEWEST_DOMAINS = 5
_SCALE, _LEAST_SHARE = 3.0, 0.003  # chrF; a share that chance alone gives
_PENALTY = 1.0  # on the weight of the forecast, which a few domains cannot settle


def _units(gains: np.ndarray) -> np.ndarray:
    return np.arcsinh(gains / _SCALE)


@dataclass(frozen=True)
class _Calibration:
    """Inverse regression. Over the training domains, log(share) = a + b * gain + c * forecast gain + noise.

    The last term keeps out what the source text has told already.
    """

    size: int
    a: float
    b: float
    c: float
    noise: float

    @classmethod
    def of(cls, predictor: Predictor, at: int) -> "_Calibration | None":
        """For pilots of `PILOT_SIZES[at]`. None where the predictor's domains cannot show how to read them."""
        size = min(_SIZE, predictor.supported_size)
        domains = [each for each in predictor.out_of_fold if len(each.misses) > at and each.sizes[-1] >= size]
        if at < 0 or len(domains) < _FEWEST_DOMAINS:
            return None
        rows = np.array([[1, *_units(each.gains_at(size))] for each in domains])
        seen = np.log(np.array([each.misses[at] for each in domains]) + _LEAST_SHARE)
        weights = np.linalg.solve(rows.T @ rows + np.diag([0, 1e-6, _PENALTY]), rows.T @ seen)
        noise = np.sqrt(((seen - rows @ weights) ** 2).sum() / (len(rows) - 3) * (1 + 3 / len(rows)))
        a, b, c = weights.tolist()
        return cls(size, a, b, c, float(noise)) if b > 0 else None


@dataclass(frozen=True)
class RecurringMisses:
    shares: np.ndarray  # as `recurring_misses` gives them
    name = "pilot"

    def applies(self, predictor: Predictor) -> bool:
        return _Calibration.of(predictor, len(self.shares) - 1) is not None

    @staticmethod
    def expected(curve: Curve, predictor: Predictor) -> Curve | None:
        """The curve after a full pilot that comes out as forecast."""
        if (fit := _Calibration.of(predictor, len(PILOT_SIZES) - 1)) is None:
            return None
        whole = curve.after(0)
        return whole.given_gain(fit.size, float(_units(whole.gains(fit.size))), fit.noise / fit.b, _units).after(
            curve.have
        )

    def update(self, curve: Curve, predictor: Predictor, profile: Profile | None) -> Curve:
        """It comes before any other evidence of the gain."""
        if (fit := _Calibration.of(predictor, len(self.shares) - 1)) is None:
            return curve
        own = np.log(self.shares[-1] + _LEAST_SHARE) - fit.a - fit.c * _units(curve.gains(fit.size))
        return curve.given_gain(fit.size, float(own / fit.b), fit.noise / fit.b, _units)

    def warnings(self, curve: Curve) -> list[str]:
        return []
