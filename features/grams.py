"""Character n-grams, which every script has, with or without spaces. They are hashed, so that NumPy can count them."""

import unicodedata
from collections.abc import Sequence

import numpy as np

# So many letters of English say as much as one of these, by the lengths of parallel text.
_IDEOGRAPH, _SYLLABLE = 3, 2
_EDGE, _BASE = "\x02", np.uint64(0x9E3779B97F4A7C15)


def _weight(character: str) -> int:
    """Spaces, digits and punctuation count for nothing."""
    if unicodedata.category(character)[0] not in "LM":
        return int(character == _EDGE)
    if unicodedata.east_asian_width(character) != "W":
        return 1
    return _IDEOGRAPH if unicodedata.name(character, "CJK").startswith("CJK") else _SYLLABLE


def letters(segments: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
    """[letters] each: code points in lower case, repeated by their weight, and the segment that each belongs to.

    A segment's two edges count as letters, so that its way of starting and of ending does too.
    """
    framed = [f"{_EDGE}{unicodedata.normalize('NFKC', segment).casefold()}{_EDGE}" for segment in segments]
    codes = np.frombuffer("".join(framed).encode("utf-32-le", "replace"), np.uint32)
    weights = np.bincount(codes)
    used = np.flatnonzero(weights)
    weights[used] = [_weight(chr(code)) for code in used]
    owners = np.repeat(np.arange(len(framed)), [len(each) for each in framed])
    return np.repeat(codes, weights[codes]), np.repeat(owners, weights[codes])


def grams(segments: Sequence[str], order: int) -> tuple[np.ndarray, np.ndarray]:
    """[n-grams] each: a hash, and its segment. One that is shorter than `order` letters is a single n-gram."""
    codes, owners = letters(segments)
    lengths = np.bincount(owners)
    padding = np.repeat(lengths.cumsum(), np.maximum(order - lengths, 0))
    codes, owners = np.insert(codes, padding, 0).astype(np.uint64), np.insert(owners, padding, owners[padding - 1])
    hashes = np.zeros(len(codes) - order + 1, np.uint64)
    for shift in range(order):
        hashes *= _BASE
        hashes += codes[shift : shift + len(hashes)]
    within = owners[: len(hashes)] == owners[order - 1 :]
    return hashes[within], owners[: len(hashes)][within]


def mean_share(held: np.ndarray, owners: np.ndarray) -> float:
    """[n-grams] each -> the mean over segments of the share of their n-grams that are held."""
    return float(np.mean(np.bincount(owners, held) / np.bincount(owners)))
