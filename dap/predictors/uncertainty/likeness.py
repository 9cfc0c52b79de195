"""How like each training domain a text is: in its shape, in how hard the baseline finds it, and in how it repeats."""

from collections.abc import Sequence

import numpy as np

from dap.predictors.uncertainty.known import Known
from dap_features.coverage import COVERAGE
from dap_features.profile import Profile
from dap_features.surface import SURFACE

_COVERED_BY = np.array([1000])
_KINDS = [COVERAGE.index(kind) for kind in ("content_words", "content_bigrams", "trigrams", "terms")]
_SHAPE = [SURFACE.index(name) for name in ("log_characters", "letters", "capitals")]
_USUAL = 0.9  # a text is unlike the training domains if this share of them have a nearer neighbour than it has
_LEAST_SCALE = 0.02  # a few training domains may agree on a trait by chance


def traits(profile: Profile, text_only: bool = False) -> np.ndarray:
    """`text_only` leaves out those that would differ for another model."""
    segments = profile.segments
    coverage = np.sqrt(profile.text.mean_coverage_at(_COVERED_BY)[0, _KINDS])
    if text_only:
        return np.array([*segments.surface.mean(0)[_SHAPE], *coverage[:-1]], float)  # terms depend on a tokenizer
    return np.array([segments.mean_entropy(), *segments.surface.mean(0), *coverage], float)


def distances(known: Sequence[Known], own: np.ndarray) -> np.ndarray:
    """To each known domain: the root mean square of the differences, in standard deviations over domains."""
    theirs = np.stack([domain.traits for domain in known])
    return np.sqrt((((theirs - own) / np.maximum(theirs.std(0), _LEAST_SCALE)) ** 2).mean(1))


def strangeness(known: Sequence[Known], own: np.ndarray) -> float:
    """Above 1 for a text that is unlike every known domain."""
    neighbours = [np.sort(distances(known, domain.traits))[1] for domain in known]
    return float(distances(known, own).min() / max(float(np.quantile(neighbours, _USUAL)), 1e-6))
