"""Whether outputs and references belong to the same rows. Every list here is in the order of its file."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from dap.text.checks.likeness import vectors

_FURTHEST_SHIFT = 10  # rows; a further one is found as a shuffle
_SHIFTED_ROWS = 6  # that match at one offset, less two for each among them that matches its own
_CLEARLY_CLOSER = 0.1  # in cosine
_NEAR = 0.1  # a match is within this share of the closest references, and so is this likely by chance
_UNRELATED_MATCHES = 0.3  # below this share of matches, a stretch of rows counts as unrelated
_FEWEST_UNRELATED = 20
_FEWEST_MOVED = 5  # rows
_MOVED = 0.06  # and their share
_DENSE = 0.004  # a trigram is common if this share of all pairs of rows have it


@dataclass(frozen=True)
class Misfit:
    """Some rows whose outputs do not go with their references."""

    places: np.ndarray
    shift: int = 0  # the reference that goes with an output is this many rows further down
    shuffled: bool = False  # it is in some other row. With neither, it was not found.
    is_typical: bool = False  # of outputs that are little better elsewhere, and on the whole better than chance


def _heaviest_stretch(weights: np.ndarray) -> np.ndarray:
    """The places of the consecutive weights with the greatest sum."""
    sums = np.concatenate([[0], weights.cumsum()])
    end = int((sums - np.minimum.accumulate(sums)).argmax())
    return np.arange(end - int(sums[end::-1].argmin()), end)


def cosines(left: Sequence[str], right: Sequence[str]) -> np.ndarray:
    """[left, right]. The common trigrams are most of the work, and a dense product is far quicker at them.

    Its rounding depends on the place, so the result is cut to float32, in which equal segments tie.
    """
    rows, columns = vectors(left, right)
    is_common = rows.getnnz(0) * columns.getnnz(0).astype(float) > _DENSE * len(left) * len(right)
    common = rows[:, is_common].toarray() @ columns[:, is_common].toarray().T
    return (common + (rows[:, ~is_common] @ columns[:, ~is_common].T).toarray()).astype(np.float32)


def _matches(cosine: np.ndarray) -> np.ndarray:
    """Whether each row's own column is among its closest."""
    return (cosine >= cosine.diagonal()[:, None]).sum(1) <= np.ceil(_NEAR * len(cosine))


def _shifts(cosine: np.ndarray, rows: np.ndarray) -> Iterator[tuple[float, Misfit]]:
    own = cosine.diagonal()
    closest = cosine.argmax(1)
    offsets = np.where(cosine.max(1) > own + _CLEARLY_CLOSER / 2, rows[closest] - rows, 0)
    at_home = own >= cosine.max(1)
    for shift in sorted(set(offsets[abs(offsets) <= _FURTHEST_SHIFT].tolist()) - {0}):
        weights = np.where(offsets == shift, 1, np.where(at_home, -2, -0.1 * np.isin(rows + shift, rows)))
        places = _heaviest_stretch(weights)
        yield weights[places].sum(), Misfit(places, shift)


def _moved(cosine: np.ndarray) -> np.ndarray:
    """The outputs that are unlike their own reference, and plainly go with another."""
    partners = cosine.argmax(1)
    found = cosine.max(1)
    own = cosine.diagonal()
    mutual = cosine.argmax(0)[partners] == range(len(cosine))
    runner_up = np.partition(cosine, -2)[:, -2]  # some reference is the closest even to nonsense
    return np.flatnonzero(mutual & (found > 2 * own + _CLEARLY_CLOSER) & (found > runner_up + _CLEARLY_CLOSER))


def misfits(outputs: Sequence[str], references: Sequence[str], rows: np.ndarray) -> Iterator[Misfit]:
    """At most one of each kind, the most telling first. `rows` ascend, with gaps where rows were left out."""
    cosine = cosines(outputs, references)
    shifts = [misfit for weight, misfit in _shifts(cosine, rows) if weight >= _SHIFTED_ROWS]
    if shifts:
        yield max(shifts, key=lambda misfit: len(misfit.places))
    if len(moved := _moved(cosine)) >= max(_FEWEST_MOVED, _MOVED * len(rows)):
        yield Misfit(moved, shuffled=True)
    matches = _matches(cosine)
    places = _heaviest_stretch(_UNRELATED_MATCHES - matches)
    if len(places) >= max(_FEWEST_UNRELATED, len(rows) / 5):
        chance = _NEAR + 3 * np.sqrt(_NEAR * (1 - _NEAR) / len(rows))
        rest = np.delete(matches, places)
        is_even = len(rest) < _FEWEST_UNRELATED or rest.mean() < 2 * _UNRELATED_MATCHES
        yield Misfit(places, is_typical=bool(is_even and matches.mean() > chance))


def kinship(sources: Sequence[str], translations: Sequence[str]) -> float:
    """How well translations go with sources, by lengths and by shared names and numbers, in standard errors."""
    lengths = np.log1p([list(map(len, sources)), list(map(len, translations))])
    lengths -= lengths.mean(1, keepdims=True)
    by_length = (lengths[0] @ lengths[1]) / max(np.linalg.norm(lengths, axis=1).prod(), 1e-9)
    cosine = cosines(sources, translations)
    cosine -= cosine.mean(0) + cosine.mean(1, keepdims=True) - cosine.mean()
    by_spelling = cosine.diagonal().mean() / max(np.sqrt((cosine**2).mean()), 1e-9)
    return float((by_length + min(by_spelling, 2)) * np.sqrt(len(sources) / 2))
