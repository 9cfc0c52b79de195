"""What a pilot shows of the gain: the wording that the references repeat and the engine never uses."""

from collections.abc import Sequence

import numpy as np

from dap_features.grams import find, grams, mean_share

PILOT_SIZES = (50, 100, 200, 300)  # pairs; more of them show more repeats, so only pilots of one size compare
_ORDER = 10  # letters
_SUBSETS = 20


def recurring_misses(references: Sequence[str], outputs: Sequence[str]) -> np.ndarray:
    """For each of `PILOT_SIZES` that the pilot reaches: the mean share of a reference's character n-grams that another
    reference has too, and no output has. It is averaged over random subsets of that size."""
    (hashes, owners), (produced, producers) = grams(references, _ORDER), grams(outputs, _ORDER)
    wanted, which = np.unique(hashes, return_inverse=True)
    held, holders = np.divmod(np.unique(which * len(references) + owners), len(references))
    places, made = find(produced, wanted)
    makers = producers[places]
    generator = np.random.default_rng(0)

    def share(size: int) -> float:
        chosen = generator.permutation(len(references)) < size
        missed = np.bincount(held[chosen[holders]], minlength=len(wanted)) > 1
        missed[made[chosen[makers]]] = False
        kept = chosen[owners]
        return mean_share(missed[which[kept]], (chosen.cumsum() - 1)[owners[kept]])

    return np.array(
        [np.mean([share(size) for _ in range(_SUBSETS)]) for size in PILOT_SIZES if size <= len(references)]
    )
