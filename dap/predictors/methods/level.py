"""The score at size 0: a ridge regression of a sentence's chrF on the baseline's view of that sentence.

Each domain is centred first, so the weights come from thousands of sentences and cannot learn a few domains' names.
Weights fitted across domains as well did worse on domains left out. The domains set only the intercept.
"""

from collections.abc import Sequence

import numpy as np

from dap.bank.records import MeasuredCurve
from dap.predictors.methods.base import Weights
from dap_features.profile import SegmentFeatures
from dap_features.surface import SURFACE

FEATURES = ("encoder", "least_confidence", "margin", "entropy", *SURFACE)
_ENCODER_SHRINKING = 10  # one of hundreds of encoder dimensions is expected to matter this much less than a named trait
_PENALTIES = np.geomspace(1, 1e4, 9)


def _traits(segments: SegmentFeatures) -> np.ndarray:
    """[segments, encoder width + named features]"""
    return np.hstack([segments.encoder, segments.columns(FEATURES[1:])])


def ridge(rows: np.ndarray, targets: np.ndarray, penalties: np.ndarray) -> np.ndarray:
    """[rows, features] and [rows] -> [features], with no intercept and a penalty by generalised cross-validation."""
    variances, axes = np.linalg.eigh(rows.T @ rows)
    along, shrunk = axes.T @ (rows.T @ targets), variances + penalties[:, None]
    weights = along / shrunk  # [penalties, axes]
    squares = targets @ targets - 2 * weights @ along + weights**2 @ variances
    freedom = len(rows) - (variances / shrunk).sum(1)
    return axes @ weights[np.argmin(squares / freedom**2)]


def fit(domains: Sequence[MeasuredCurve]) -> Weights:
    traits = [_traits(domain.profile.segments).astype(float) for domain in domains]
    rows = np.concatenate([each - each.mean(0) for each in traits])
    scale = np.maximum(rows.std(0), 1e-3)
    scale[: domains[0].profile.segments.encoder.shape[1]] *= _ENCODER_SHRINKING
    chrf = np.concatenate([domain.chrf[0] - domain.curve[0] for domain in domains]).astype(float)
    slopes = ridge(rows / scale, chrf, _PENALTIES) / scale
    left = [domain.curve[0] - each.mean(0) @ slopes for domain, each in zip(domains, traits, strict=True)]
    return {"level.slopes": slopes, "level.intercept": np.mean(left, keepdims=True)}


def predict(weights: Weights, segments: SegmentFeatures) -> float:
    return float(_traits(segments).mean(0, float) @ weights["level.slopes"] + weights["level.intercept"][0])
