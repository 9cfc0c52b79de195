"""The gain of version 1: fine-tuning mends what the baseline is unsure of, as far as the n sentences cover it.

    gain(n) = n / (n + s) * (a + entropy * sum of c[kind] * coverage[kind](n))  +  b * log(1 + n / s)

The first factor is a slow start: a few sentences make too few optimiser steps to learn what they cover.
Only `a` may be negative. So a curve may dip at first, and the terms that carry it past the sizes measured never fall.
"""

from collections.abc import Sequence
from itertools import product

import numpy as np

from dap.observations.bank.records import MeasuredCurve
from dap.predictors.methods.base import Weights
from dap_features.profile import Profile

COVERAGE = ("content_words", "content_bigrams", "trigrams", "fourgrams")
# One penalty serves every term, so these scales say how large each weight is expected to be.
_EARLY, _COVERED = 30.0, 20.0
_START, _UNNAMED_START = 300, 100  # s, in sentences; stored weights that name none were fitted with the second
_PENALTIES = (10.0, 3.0, 1.0)
_USUAL_ERRORS = (np.inf, 1.5)  # chrF; past this an error counts by its size, not by its square
_REWEIGHTINGS = 4


def _terms(profile: Profile, sizes: np.ndarray, start: float, entropies: np.ndarray | None) -> np.ndarray:
    """[sizes, terms]. Entropy counts as a multiple of its mean in training, and no further than training went."""
    relative = 1.0 if entropies is None else np.clip(_entropy(profile), entropies[0], entropies[2]) / entropies[1]
    started = (sizes / (sizes + start))[:, None]
    covered = _COVERED * relative * started * profile.text.mean_coverage_at(sizes, COVERAGE)
    return np.column_stack([_EARLY * started, -_EARLY * started, np.log1p(sizes / start), covered])


def _entropy(profile: Profile) -> float:
    return max(profile.segments.mean_entropy(), 1e-6)


def _solve(rows: np.ndarray, gains: np.ndarray, shares: np.ndarray, penalty: float, usual: float) -> np.ndarray:
    """Ridge regression with no weight below 0, under Huber's loss, by reweighted least squares."""
    from scipy.optimize import nnls

    prior, trust = np.sqrt(penalty) * np.eye(rows.shape[1]), np.ones(len(rows))
    for _ in range(_REWEIGHTINGS if np.isfinite(usual) else 1):
        scale = np.sqrt(shares * trust)
        weights = nnls(np.vstack([rows * scale[:, None], prior]), np.r_[gains * scale, np.zeros(len(prior))])[0]
        trust = 1 / np.maximum(np.abs(rows @ weights - gains) / usual, 1)
    return weights


def fit(domains: Sequence[MeasuredCurve], with_entropy: bool = True) -> Weights:
    """The penalty and the loss are those that do best on each training domain when fitted to the others."""
    seen = [_entropy(domain.profile) for domain in domains]
    entropies = np.array([min(seen), np.mean(seen), max(seen)]) if with_entropy else None
    rows = np.concatenate([_terms(domain.profile, domain.sizes[1:], _START, entropies) for domain in domains])
    gains = np.concatenate([domain.gains[1:] for domain in domains])
    owner = np.repeat(np.arange(len(domains)), [len(domain.sizes) - 1 for domain in domains])
    shares = 1 / np.bincount(owner)[owner]  # a domain counts once, however many sizes it has

    def error(settings: tuple[float, float]) -> float:
        total = 0.0
        for out in (owner == number for number in np.unique(owner)):
            weights = _solve(rows[~out], gains[~out], shares[~out], *settings)
            total += np.sqrt(np.mean((rows[out] @ weights - gains[out]) ** 2))
        return total

    best = min(product(_PENALTIES, _USUAL_ERRORS), key=error)
    fitted = {"gain.weights": _solve(rows, gains, shares, *best), "gain.start": np.array([_START])}
    return fitted if entropies is None else fitted | {"gain.entropies": entropies}


def predict(weights: Weights, profile: Profile, sizes: np.ndarray) -> np.ndarray:
    start = weights["gain.start"][0] if "gain.start" in weights else _UNNAMED_START
    return _terms(profile, sizes, start, weights.get("gain.entropies")) @ weights["gain.weights"]
