"""What the kind of text adds: a ridge regression of the training domains' errors on their mean encoder vectors.

Domains that the encoder sees as alike err alike. Software manuals, say, gain more than their repetition explains.
A few dozen domains cannot settle a penalty, so the fit is averaged over penalties, by each one's marginal likelihood.
"""

from collections.abc import Sequence

import numpy as np

from dap.predictors.methods.base import Weights
from dap_features.profile import SegmentFeatures

_PENALTIES = np.geomspace(0.01, 100, 9)  # as multiples of the domains' mean squared distance from their centre
_FEWEST_DOMAINS = 4
_TINY = 1e-12


def averaged_ridge(rows: np.ndarray, targets: np.ndarray, penalties: np.ndarray) -> np.ndarray:
    """[domains, width] and [domains] -> [width] slopes. The intercept and the size of the noise are integrated out."""
    from scipy.linalg import helmert
    from scipy.special import softmax

    contrasts = helmert(len(rows))
    rows = contrasts @ rows
    variances, axes = np.linalg.eigh(rows @ rows.T)
    along, spread = axes.T @ contrasts @ targets, variances + penalties[:, None]  # [penalties, axes]
    evidence = -(len(along) * np.log((along**2 / spread).sum(1) + _TINY) + np.log(spread).sum(1)) / 2
    return rows.T @ axes @ (softmax(evidence) @ (along / spread))


def fit(name: str, domains: Sequence[SegmentFeatures], errors: Sequence[float]) -> Weights:
    """The domains are of one bank, as each model has its own encoder."""
    if len(domains) < _FEWEST_DOMAINS:
        return {}
    means = np.array([each.mean_encoder for each in domains])
    rows = means - means.mean(0)
    slopes = averaged_ridge(rows, np.array(errors), _PENALTIES * max((rows**2).sum(1).mean(), _TINY))
    fitted = means @ slopes
    return {f"{name}.correction": slopes, f"{name}.corrected": np.array([fitted.min(), fitted.mean(), fitted.max()])}


def predict(name: str, weights: Weights, segments: SegmentFeatures) -> float:
    """No text is corrected by more than some training domain was."""
    if f"{name}.correction" not in weights:
        return 0.0
    least, mean, most = weights[f"{name}.corrected"]
    return float(np.clip(segments.mean_encoder @ weights[f"{name}.correction"], least, most) - mean)
