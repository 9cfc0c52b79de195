"""What a translation memory is worth to a text, as a number of that text's own segments. Only sources are compared."""

from collections.abc import Sequence

import numpy as np

from dap_features.grams import find, grams
from dap_features.profile import GRID, POOL_LIMIT
from dap_features.repetition import repetition_features

VERSION = 1  # of the result, which is cached
_ORDERS = (7, 14)  # letters: about a word, and a phrase
_PROBES, _REFERENCE, _SAMPLED = 500, 5000, 5000  # segments
_QUANTILES = (0.5, 0.75)
_ALLOWANCE = 3  # small random samples of one text differ by up to this factor in what they are worth by coverage


def _familiar(segments: Sequence[str], known: np.ndarray, order: int) -> np.ndarray:
    """[segments]: the share of each one's n-grams that are among the known hashes, which are sorted."""
    hashes, owners = grams(segments, order)
    return np.bincount(owners[find(hashes, known)[0]], minlength=len(segments)) / np.bincount(owners)


def _share_alike(memory: Sequence[str], probes: Sequence[str], reference: Sequence[str]) -> float:
    """A mixture proportion: how often the memory's segments are as familiar as the text's most familiar ones are.

    A share that chance could have brought down from 1 is 1.
    """
    shares = [1.0]
    for order in _ORDERS:
        known = np.sort(grams(reference, order)[0])
        theirs, own = _familiar(memory, known, order), _familiar(probes, known, order)
        for bar in np.quantile(own, _QUANTILES).clip(min=1e-9) if own.any() else ():
            found, usual = np.mean(theirs >= bar), np.mean(own >= bar)
            error = np.sqrt((1 - usual) / usual * (1 / len(theirs) + 1 / len(own)))
            if found / usual < min(1 - 3 * error, 0.9):
                shares.append(float(found / usual))
    return min(shares)


def _equivalent(memory: Sequence[str], probes: Sequence[str], pool: Sequence[str]) -> float:
    """How many segments of the text cover as much of it as the memory does."""
    covered = repetition_features(probes, memory, np.array([len(memory)]))["repeated"][0]
    own = np.maximum.accumulate(repetition_features(probes, pool, GRID)["repeated"])
    return float(np.expm1(np.interp(covered * 1.05, own, np.log1p(GRID))))


def relevant(memory: Sequence[str], text: Sequence[str]) -> int:
    """At most the memory's size. Both are distinct segments in random order, and they share none.

    It is the lesser of two counts: the memory's segments that could be the text's, and the text's segments that would
    cover as much. So neither a large memory of something else nor a narrow one counts for much.
    """
    count = min(_PROBES, len(text) // 2)
    probes, pool = text[:count], text[count : count + POOL_LIMIT]
    share = _share_alike(memory[:_SAMPLED], probes, pool[:_REFERENCE])
    covering = _equivalent(memory[:POOL_LIMIT], probes, pool[: max(_REFERENCE, len(memory))])
    if share == 1 and covering * _ALLOWANCE >= min(len(memory), POOL_LIMIT):
        return len(memory)
    return round(min(share * len(memory), covering))
