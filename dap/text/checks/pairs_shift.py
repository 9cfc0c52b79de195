"""Stretches of rows that hold the translations of other rows, found without a dictionary or a model.

A translation is about as long as its source (Gale and Church, 1993), and ends in the same way. That is quick to
weigh for every row at every offset. Shared names and numbers then confirm each stretch that it points to.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

_FURTHEST = 10  # rows
_LOOSE = 0.1  # the share of sound pairs whose lengths or endings say nothing
# Evidence is in nats, for a row's translation being that of another row and not its own.
_DOUBT = 0.1  # against each row, so that chance adds up to nothing in a long file
_SHARED_WORD = 2.0
_SUSPECT = 5.0
_CERTAIN = 16.0
_EDGE = 4.0  # a stretch takes in the rows beside it that are not this much likelier to be sound
_FEWEST_ROWS = 5
_AROUND = 30  # rows on either side of a suspect stretch that are looked at closely
_ENDINGS = dict.fromkeys(".。।", 1) | dict.fromkeys("?？؟", 2) | dict.fromkeys("!！", 3) | dict.fromkeys(":：", 4)
_STEM = re.compile(r"(\d{2,}|[^\W\d]{4})[^\W\d]*")


class Shift(NamedTuple):
    rows: range
    by: int  # each row's translation stands this many rows further down


class _Side:
    """Arrays of [rows]. The `paired` rows set the scale, as those left untranslated are often the long ones."""

    def __init__(self, segments: Sequence[str], paired: np.ndarray) -> None:
        lengths = np.fromiter(map(len, segments), np.float32, len(segments))
        self.filled = lengths > 0
        self.length = lengths + 1
        self.mean_length = self.length[paired].mean()
        self.size = np.log(lengths + 2)
        self.size -= self.size[paired].mean()
        self.ending = np.array([_ENDINGS.get(segment[-1:], 0) for segment in segments], np.int8)
        self.stems = cache(lambda row: frozenset(_STEM.findall(segments[row].casefold())))


class _Fit:
    """log P(translation | source) - log P(translation), for the sources of some rows and the targets of others."""

    def __init__(self, sources: _Side, targets: _Side) -> None:
        self._sources = sources
        self._targets = targets
        spread = max(targets.size[targets.filled].var(), 0.01)
        scale = np.sqrt(targets.mean_length / sources.mean_length)  # a Han character says more than a letter
        self._variance = 0.015 + 0.8 / (sources.length * scale * max(scale, 1 / scale))
        self._rarity = targets.size**2 / (2 * spread) + np.log(spread) / 2
        self._peak = -np.log(self._variance) / 2
        shares = np.bincount(targets.ending) / len(targets.ending)
        self._same_ending = np.log(_LOOSE + (1 - _LOOSE) / shares[targets.ending]).astype(np.float32)

    def at(self, by: int) -> np.ndarray:
        """[rows] for each row's source and the target `by` rows below it; 0 where either is lacking."""
        sources = self._sources
        targets = self._targets
        count = len(sources.size)
        left = slice(max(0, -by), count - max(0, by))
        right = slice(max(0, by), count - max(0, -by))
        gap = targets.size[right] - sources.size[left]
        odds = self._peak[left] - gap**2 / (2 * self._variance[left]) + self._rarity[right]
        by_length = np.log(_LOOSE + (1 - _LOOSE) * np.exp(odds.clip(-20, 2.5)))
        by_ending = np.where(sources.ending[left] == targets.ending[right], self._same_ending[right], -1.5)
        fit = np.zeros(count, np.float32)
        fit[left] = (by_length + by_ending.clip(max=1.5)) * (sources.filled[left] & targets.filled[right])
        return fit


def _stretches(evidence: np.ndarray, least: float) -> Iterator[range]:
    """The runs of rows whose evidence adds up to `least`. One ends where as much has been lost again."""
    sums = np.concatenate([[0], evidence.cumsum(dtype=np.float64)])
    heights = sums - np.minimum.accumulate(sums)
    floors = np.append(np.flatnonzero(heights == 0), len(sums))
    for at in np.flatnonzero(np.maximum.reduceat(heights, floors[:-1]) >= least):
        start = low = peak = int(floors[at])
        for row in range(start, floors[at + 1]):
            if sums[row] > sums[peak]:
                peak = row
            elif sums[row] < sums[low] or sums[peak] - sums[row] > _CERTAIN:
                if sums[peak] - sums[low] >= least:
                    yield range(low, peak)
                low = peak = row
        if sums[peak] - sums[low] >= least:
            yield range(low, peak)


def _reach(evidence: np.ndarray) -> int:
    """How many of the rows beside a stretch, nearest first, may be a part of it."""
    return int(np.logical_and.accumulate(evidence[:_AROUND].cumsum() > -_EDGE).sum())


def _confirmed(evidence: np.ndarray, by: int, sources: _Side, targets: _Side) -> Iterator[tuple[float, Shift]]:
    count = len(evidence)
    near = np.zeros(count, bool)
    for rows in _stretches(evidence, _SUSPECT):
        near[max(0, rows.start - _AROUND) : rows.stop + _AROUND] = True
    if not near.any():
        return
    evidence = np.where(near, evidence, -_CERTAIN)
    for row in np.flatnonzero(near).tolist():
        if 0 <= row + by < count and targets.filled[row]:
            stems = sources.stems(row)
            lead = len(stems & targets.stems(row + by)) - len(stems & targets.stems(row))
            evidence[row] += _SHARED_WORD * max(-1.5, min(lead, 1.5))
    for rows in _stretches(evidence, _CERTAIN):
        if len(rows) >= _FEWEST_ROWS:
            start = rows.start - _reach(evidence[: rows.start][::-1])
            stop = rows.stop + _reach(evidence[rows.stop :])
            # The rows that the translations were pushed into are wrong too.
            wrong = range(max(0, min(start, rows.start + by)), min(count, max(stop, rows.stop + by)))
            yield float(evidence[rows.start : rows.stop].mean()), Shift(wrong, by)


def shifts(sources: Sequence[str], targets: Sequence[str]) -> list[Shift]:
    """The clearest first; they may overlap. A row that lacks a side has an empty string there."""
    paired = np.fromiter(map(all, zip(sources, targets, strict=True)), bool, len(sources))
    if paired.sum() <= _FEWEST_ROWS:
        return []
    left = _Side(sources, paired)
    right = _Side(targets, paired)
    fit = _Fit(left, right)
    own = fit.at(0)
    furthest = min(_FURTHEST, len(sources) - _FEWEST_ROWS)
    found: list[tuple[float, Shift]] = []
    for by in (*range(1, furthest + 1), *range(-furthest, 0)):
        # A stretch must fit at the offset, and not merely fit badly where it is.
        moved = fit.at(by)
        # A source without a translation must fit the other row's better than that row's own source does.
        rival = np.where(paired, own, np.roll(own, -by).clip(min=0))
        found += _confirmed(np.minimum(moved - rival, moved + 1) - _DOUBT, by, left, right)
    return [shift for _, shift in sorted(found, key=lambda each: -each[0])]
