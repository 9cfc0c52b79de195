"""Character n-grams, which every script has, with or without spaces. They are hashed, so that NumPy can count them."""

from collections.abc import Sequence

import numpy as np

from dap_features.letters import LETTER, letters

_BASE = np.uint64(0x9E3779B97F4A7C15)
_SIEVE_BITS = 20  # a table of so many bits' values stays in the processor's cache


def grams(segments: Sequence[str], order: int) -> tuple[np.ndarray, np.ndarray]:
    """[n-grams] each: a hash, and its segment. One that is shorter than `order` letters is a single n-gram."""
    codes, owners, weights = letters(segments)
    times = (weights + LETTER // 2) // LETTER  # an ideograph takes the room of three letters
    codes = np.repeat(codes, times)
    owners = np.repeat(owners, times)
    lengths = np.bincount(owners)
    padding = np.repeat(lengths.cumsum(), np.maximum(order - lengths, 0))
    codes = np.insert(codes, padding, 0).astype(np.uint64)
    owners = np.insert(owners, padding, owners[padding - 1])
    hashes = np.zeros(len(codes) - order + 1, np.uint64)
    for shift in range(order):
        hashes *= _BASE
        hashes += codes[shift : shift + len(hashes)]
    within = owners[: len(hashes)] == owners[order - 1 :]
    return hashes[within], owners[: len(hashes)][within]


def _sieved(hashes: np.ndarray) -> np.ndarray:
    return ((hashes * _BASE) >> np.uint64(64 - _SIEVE_BITS)).view(np.int64)


def find(hashes: np.ndarray, known: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The places of the hashes that are among the sorted `known` ones, and where there.

    A binary search is slow, and most hashes are not known, so a table of their first bits sifts them first.
    """
    sieve = np.zeros(2**_SIEVE_BITS, bool)
    sieve[_sieved(known)] = True
    places = np.flatnonzero(sieve[_sieved(hashes)])
    at = np.searchsorted(known, hashes[places]).clip(max=len(known) - 1)
    same = known[at] == hashes[places]
    return places[same], at[same]


def mean_share(held: np.ndarray, owners: np.ndarray) -> float:
    """[n-grams] each -> the mean over segments of the share of their n-grams that are held."""
    return float(np.mean(np.bincount(owners, held) / np.bincount(owners)))
