"""How like each training domain a text is: in its shape, in how hard the baseline finds it, and in how it repeats."""

from collections.abc import Sequence

import numpy as np

from dap.predictors.uncertainty.out_of_fold import OutOfFold

_USUAL = 0.9  # a text is unlike the training domains if this share of them have a nearer neighbour than it has
_LEAST_SCALE = 0.02  # a few training domains may agree on a trait by chance


def distances(domains: Sequence[OutOfFold], own: np.ndarray) -> np.ndarray:
    """To each training domain: the root mean square of the differences, in standard deviations over domains."""
    theirs = np.stack([domain.traits for domain in domains])
    return np.sqrt((((theirs - own) / np.maximum(theirs.std(0), _LEAST_SCALE)) ** 2).mean(1))


def novelty(domains: Sequence[OutOfFold], own: np.ndarray) -> float:
    """Above 1 for a text that is unlike every training domain."""
    neighbours = [np.sort(distances(domains, domain.traits))[1] for domain in domains]
    return float(distances(domains, own).min() / max(float(np.quantile(neighbours, _USUAL)), 1e-6))
