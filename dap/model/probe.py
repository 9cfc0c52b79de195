"""A task's features: what the source text, a pilot and a model's own pass over the text say, on scales of about 1."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, reduce
from statistics import fmean

import numpy as np

from dap.model.posterior import EASE
from dap_features.closeness import CLOSENESS
from dap_features.misses import PILOT_SIZES
from dap_features.profile import GRID, SegmentFeatures, TextFeatures
from dap_features.repetition import REPETITION
from dap_features.surface import SURFACE

ENOUGH_SEGMENTS = 1000  # distinct ones; a shorter text gets a wider range
_NAMED = ("least_confidence", "margin", "entropy", *SURFACE)
_ENCODER_SHRINKING = 10  # one of hundreds of encoder dimensions is expected to matter this much less than a named trait
_PENALTIES = np.geomspace(1, 1e4, 9)
_FURTHEST = 3  # the banks' features lie within this, and no slope is followed past it
_MISSES_GROWTH = 0.6  # recurring misses grow with this power of the pilot's size
_CUT_ALIKE = 1.5  # a fair sample's mean length is within this factor of its text's

Features = dict[str, np.ndarray]


def _bounded(**features: float) -> Features:
    return {name: np.array(np.clip(value, -_FURTHEST, _FURTHEST)) for name, value in features.items()}


def of_text(text: TextFeatures, segments: int = ENOUGH_SEGMENTS) -> Features:
    """For a text with so many distinct segments. A bank of format 1 has no repetition features."""
    features = _bounded(short=max(0, np.log(ENOUGH_SEGMENTS / segments)))
    if CLOSENESS in text.named:
        features[CLOSENESS] = text.at(GRID, [CLOSENESS])[:, 0]
    if REPETITION[0] in text.named:
        repeated, letters = text.at(np.array([1000]), REPETITION)[0]
        features |= _bounded(repetition=np.log((repeated + 0.005) / 0.08) / 1.1, length=(letters - 4) / 0.6)
    return features


def joined(sample: Sequence[str], segments: Sequence[str]) -> float:
    """How many of a text's segments one source of a sample is as long as. 1, unless it was cut in another way."""
    ratio = fmean(map(len, sample)) / fmean(map(len, segments))
    return 1.0 if 1 / _CUT_ALIKE < ratio < _CUT_ALIKE else ratio


def of_misses(misses: np.ndarray, score: float, joined: float = 1) -> Features:
    """A pilot's recurring misses, against its score: a system that misses everything also misses what recurs.

    They grow with the amount of text, so each pair counts as `joined` segments.
    """
    if not len(misses):
        return {}
    segments = joined * np.array(PILOT_SIZES[: len(misses)])
    nearest = np.abs(np.log(segments / PILOT_SIZES[-1])).argmin()
    share = misses[nearest] * (PILOT_SIZES[-1] / segments[nearest]) ** _MISSES_GROWTH
    odds = np.clip(score, 1, 99) / np.clip(100 - score, 1, 99)
    return _bounded(misses=np.log((share + 0.015) * np.sqrt(odds) / 0.075) / 0.65)


def _traits(segments: SegmentFeatures) -> np.ndarray:
    """[segments, encoder width + named features]"""
    return np.hstack([segments.encoder, segments.columns(_NAMED)])


def _habits(segments: SegmentFeatures) -> np.ndarray:
    """The logarithms of the entropy and the clustering, and then the mean encoder vector."""
    return np.r_[np.log(np.maximum([segments.mean_entropy(), segments.clustering], 1e-3)), segments.mean_encoder]


@lru_cache(maxsize=128)
def _products(segments: SegmentFeatures) -> np.ndarray:
    """Of the centred traits. Every fold of an evaluation asks for them."""
    centred = _traits(segments) - _traits(segments).mean(0, float)
    return centred.T @ centred


def ridge(products: np.ndarray, with_targets: np.ndarray, targets: np.ndarray, penalties: np.ndarray) -> np.ndarray:
    """X'X, X'y and y -> [features], with no intercept and a penalty by generalised cross-validation."""
    variances, axes = np.linalg.eigh(products)
    along = axes.T @ with_targets
    shrunk = variances + penalties[:, None]
    weights = along / shrunk  # [penalties, axes]
    squares = targets @ targets - 2 * weights @ along + weights**2 @ variances
    freedom = len(targets) - (variances / shrunk).sum(1)
    return axes @ weights[np.argmin(squares / freedom**2)]


@dataclass(frozen=True, eq=False)
class Probe:
    """How to read one model's pass over a text. Models differ more than domains do, so all is relative to its bank."""

    slopes: np.ndarray  # of a segment's chrF on its traits
    intercept: np.ndarray  # [1]
    usual: np.ndarray  # the bank's mean habits; empty in a predictor of format 1 or 2
    radius: np.ndarray  # [1] the typical distance of a domain's encoder vector from their mean

    @classmethod
    def fit(cls, domains: Sequence[SegmentFeatures], scores: Sequence[np.ndarray]) -> "Probe":
        """Each domain is centred first, so the slopes come from thousands of segments and learn no domain's name."""
        centred = [own - own.mean() for own in scores]
        products = reduce(np.add, map(_products, domains))
        targets = np.concatenate(centred)
        with_targets = sum(own @ _traits(each) for own, each in zip(centred, domains, strict=True))
        scale = np.maximum(np.sqrt(products.diagonal() / len(targets)), 1e-3)
        scale[: -len(_NAMED)] *= _ENCODER_SHRINKING
        slopes = ridge(products / np.outer(scale, scale), with_targets / scale, targets, _PENALTIES) / scale
        left = [own.mean() - _traits(each).mean(0, float) @ slopes for own, each in zip(scores, domains, strict=True)]
        habits = np.array([_habits(each) for each in domains])
        radius = np.sqrt(habits[:, 2:].var(0, ddof=1).sum(keepdims=True)) if len(domains) > 1 else np.array([np.inf])
        return cls(slopes, np.mean(left, keepdims=True), habits.mean(0), np.maximum(radius, 1e-9))

    def features(self, segments: SegmentFeatures) -> Features:
        ease = {EASE: np.array(np.clip(_traits(segments).mean(0, float) @ self.slopes + self.intercept[0], 0, 100))}
        if not len(self.usual):
            return ease
        (entropy, clustering), encoder = np.split(_habits(segments) - self.usual, [2])
        encoder /= max(self.radius[0], float(np.linalg.norm(encoder)) / _FURTHEST)
        known = _bounded(entropy=entropy / 0.3, clustering=clustering / 0.38) | {"encoder": encoder}
        return ease | {name: each for name, each in known.items() if np.isfinite(each).all()}

    def without_clustering(self) -> "Probe":
        return replace(self, usual=np.where(np.arange(len(self.usual)) == 1, np.nan, self.usual))
