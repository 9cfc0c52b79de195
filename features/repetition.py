"""How much a text repeats itself, in any script and with no model. Not among the published groups."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from dap_features.grams import find
from dap_features.growth import extend_share
from dap_features.letters import LETTER, letters

REPETITION = ("repeated", "log_letters")
_SPAN = 14 * LETTER  # two or three words. Any text repeats shorter runs, which the baseline has learnt already
_AT_ONCE = 5000  # segments
_BASE = 0x9E3779B97F4A7C15


class _Runs(NamedTuple):
    """[runs] each."""

    hashes: np.ndarray
    owners: np.ndarray  # their segments
    weights: np.ndarray  # how much of the text each stands for


def _hashes(codes: np.ndarray, starts: np.ndarray, stops: np.ndarray) -> np.ndarray:
    """Of each `codes[start:stop]`: the sum of code[start + i] * base ** (i + 1), modulo 2 ** 64."""
    powers = np.full(len(codes), _BASE, np.uint64).cumprod()
    inverses = np.full(len(codes), pow(_BASE, -1, 2**64), np.uint64).cumprod()
    sums = np.insert((codes * powers).cumsum(), 0, 0)
    return (sums[stops] - sums[starts]) * inverses[starts] * np.uint64(_BASE)


def _runs(segments: Sequence[str]) -> _Runs:
    """From each letter on, a span's worth of text. A shorter segment is a single run.

    Where the span ends within a character, the runs with and without that one share the weight, so that nothing is
    rounded: 14 letters are 4.8 ideographs, so the run of five has most of it and the run of four the rest.
    """
    codes, owners, weights = letters(segments)
    after = weights.cumsum()
    before = after - weights
    ends = np.bincount(owners).cumsum()[owners]  # of each letter's segment
    is_first = np.diff(owners, prepend=-1) > 0
    starts = np.flatnonzero(is_first | (after[ends - 1] - before >= _SPAN))
    reach = before[starts] + _SPAN
    last = np.minimum(np.searchsorted(after, reach), ends[starts] - 1)
    part = np.minimum((reach - before[last]) / weights[last], 1)  # of the last character, that is within the span
    split = part < 1
    starts = np.r_[starts, starts[split]]
    stops = np.r_[last + 1, last[split]]
    return _Runs(_hashes(codes, starts, stops), owners[starts], weights[starts] * np.r_[part, 1 - part[split]])


def repetition_features(scored: Sequence[str], pool: Sequence[str], sizes: np.ndarray) -> dict[str, np.ndarray]:
    """[sizes] each: the mean share of a scored segment's runs that `pool[:n]` holds, and its mean log length."""
    own = _runs(scored)
    wanted, which = np.unique(own.hashes, return_inverse=True)
    first = np.full(len(wanted), len(pool))
    for start in range(0, len(pool), _AT_ONCE):
        found = _runs(pool[start : start + _AT_ONCE])
        places, at = find(found.hashes, wanted)
        np.minimum.at(first, at, found.owners[places] + start)

    def share(size: int) -> float:
        held = np.bincount(own.owners, own.weights * (first[which] < size))
        return float(np.mean(held / np.bincount(own.owners, own.weights)))

    within = sizes[sizes <= len(pool)]
    stops = np.unique([*within, len(pool)])
    shares = np.array([share(stop) for stop in stops])
    repeated = np.r_[shares[: len(within)], extend_share(stops, shares, sizes[len(within) :])]
    _, owners, weights = letters(scored)
    length = np.log(np.bincount(owners, weights) / LETTER).mean()
    return dict(zip(REPETITION, (repeated, np.full(len(sizes), length)), strict=True))
