"""How like each training domain a text is: in its shape, in how hard the baseline finds it, and in how it repeats."""

from collections.abc import Sequence

import numpy as np

from dap.predictors.uncertainty.out_of_fold import OutOfFold
from dap_features.profile import Profile

_COVERED_BY = np.array([1000])
_COVERAGE = ("content_words", "content_bigrams", "trigrams", "terms")
_SHAPE = ("log_characters", "letters", "capitals")
_USUAL = 0.9  # a text is unlike the training domains if this share of them have a nearer neighbour than it has
_LEAST_SCALE = 0.02  # a few training domains may agree on a trait by chance


def traits(profile: Profile, text_only: bool = False) -> np.ndarray:
    """[traits] of a text. `text_only` leaves out those that would differ for another model."""
    segments = profile.segments
    coverage = np.sqrt(profile.text.mean_coverage_at(_COVERED_BY, _COVERAGE)[0])
    if text_only:
        return np.array([*segments.columns(_SHAPE).mean(0), *coverage[:-1]], float)  # terms depend on a tokenizer
    return np.array([segments.mean_entropy(), *segments.surface.mean(0), *coverage], float)


def distances(domains: Sequence[OutOfFold], own: np.ndarray) -> np.ndarray:
    """To each training domain: the root mean square of the differences, in standard deviations over domains."""
    theirs = np.stack([domain.traits for domain in domains])
    return np.sqrt((((theirs - own) / np.maximum(theirs.std(0), _LEAST_SCALE)) ** 2).mean(1))


def novelty(domains: Sequence[OutOfFold], own: np.ndarray) -> float:
    """Above 1 for a text that is unlike every training domain."""
    neighbours = [np.sort(distances(domains, domain.traits))[1] for domain in domains]
    return float(distances(domains, own).min() / max(float(np.quantile(neighbours, _USUAL)), 1e-6))
