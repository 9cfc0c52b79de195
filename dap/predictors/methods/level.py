"""The score at size 0: a ridge regression of a sentence's chrF on the baseline's view of that sentence.

Each domain is centred first, so the weights come from thousands of sentences and cannot learn a few domains' names.
The domains set only the intercept; what differs between them is left to `correction`.
"""

from collections.abc import Sequence
from functools import lru_cache, reduce

import numpy as np

from dap.observations.bank.records import MeasuredCurve
from dap.predictors.methods.base import Weights
from dap_features.profile import SegmentFeatures
from dap_features.surface import SURFACE

FEATURES = ("encoder", "least_confidence", "margin", "entropy", *SURFACE)
_ENCODER_SHRINKING = 10  # one of hundreds of encoder dimensions is expected to matter this much less than a named trait
_PENALTIES = np.geomspace(1, 1e4, 9)
_KEPT = 128  # domains' products, of a few megabytes each


def _traits(segments: SegmentFeatures) -> np.ndarray:
    """[segments, encoder width + named features]"""
    return np.hstack([segments.encoder, segments.columns(FEATURES[1:])])


def _means(segments: SegmentFeatures) -> np.ndarray:
    """Of `_traits`, without copying the encoder's rows."""
    return np.r_[segments.mean_encoder, segments.columns(FEATURES[1:]).mean(0, float)]


@lru_cache(maxsize=_KEPT)
def _products(segments: SegmentFeatures) -> np.ndarray:
    """Of the centred traits. Folds within folds ask for a domain's thousands of times."""
    centred = _traits(segments) - _means(segments)
    return centred.T @ centred


def ridge(products: np.ndarray, with_targets: np.ndarray, targets: np.ndarray, penalties: np.ndarray) -> np.ndarray:
    """X'X, X'y and y -> [features], with no intercept and a penalty by generalised cross-validation."""
    variances, axes = np.linalg.eigh(products)
    along, shrunk = axes.T @ with_targets, variances + penalties[:, None]
    weights = along / shrunk  # [penalties, axes]
    squares = targets @ targets - 2 * weights @ along + weights**2 @ variances
    freedom = len(targets) - (variances / shrunk).sum(1)
    return axes @ weights[np.argmin(squares / freedom**2)]


def fit(domains: Sequence[MeasuredCurve]) -> Weights:
    segments = [domain.profile.segments for domain in domains]
    chrf = [domain.chrf[0] - domain.chrf[0].mean(dtype=float) for domain in domains]
    products, targets = reduce(np.add, map(_products, segments)), np.concatenate(chrf)
    with_targets = sum(own @ _traits(each) for own, each in zip(chrf, segments, strict=True))
    scale = np.maximum(np.sqrt(products.diagonal() / len(targets)), 1e-3)
    scale[: segments[0].encoder.shape[1]] *= _ENCODER_SHRINKING
    slopes = ridge(products / np.outer(scale, scale), with_targets / scale, targets, _PENALTIES) / scale
    left = [domain.curve[0] - _means(domain.profile.segments) @ slopes for domain in domains]
    return {"level.slopes": slopes, "level.intercept": np.mean(left, keepdims=True)}


def predict(weights: Weights, segments: SegmentFeatures) -> float:
    return float(_means(segments) @ weights["level.slopes"] + weights["level.intercept"][0])
