"""How alike segments are, in any script."""

import re
import unicodedata
from collections.abc import Sequence
from typing import Any

import numpy as np

_IDEOGRAPH = re.compile("[\u3400-\u9fff\uac00-\ud7a3]")  # a Han character or a Hangul syllable says much by itself
_CODE_BITS = 40  # of a trigram's hash; the rest of a key is its segment's row
_MIXERS = (0x9E3779B97F, 0xC2B2AE3D27, 0x165667B19F)  # large odd numbers
_SPACE = ord(" ")
_AT_ONCE = 500  # segments


class _Letters(dict[int, str]):
    """For `str.translate`. Unlike `\\w` it keeps the marks that are the vowels of Thai and Indic scripts."""

    def __missing__(self, code: int) -> str:
        self[code] = chr(code) if unicodedata.category(chr(code))[0] in "LMN" else " "
        return self[code]


_LETTERS = _Letters()


def unpunctuated(segment: str) -> str:
    """With a space for each character that is no part of a word, so that every other keeps its place."""
    return segment.translate(_LETTERS)


def bare(segment: str) -> str:
    """Without case, punctuation or spaces."""
    return unpunctuated(segment).casefold().replace(" ", "")


def length(segment: str) -> float:
    """In letters of an alphabet, so that lengths in different scripts can be compared roughly."""
    letters = bare(segment)
    return len(letters) + 1.5 * len(_IDEOGRAPH.findall(letters))


def _pieces(segments: Sequence[str]) -> np.ndarray:
    """Sorted keys for each segment's distinct character trigrams and ideographs: its row, and then a hash."""
    texts = [f" {each.casefold()} " for each in segments]
    letters = np.frombuffer("".join(texts).encode("utf-32-le", "surrogatepass"), "<u4").astype(np.int64)
    rows = np.repeat(np.arange(len(texts)), [len(text) for text in texts])
    table = np.bincount(letters)
    present = np.flatnonzero(table)
    table[present] = [ord(_LETTERS[code]) for code in present.tolist()]
    letters = table[letters]
    is_kept = (letters != _SPACE) | (np.diff(letters, prepend=0) != 0) | (np.diff(rows, prepend=-1) != 0)
    letters = letters[is_kept]
    rows = rows[is_kept]
    trigrams = letters[:-2] * _MIXERS[0] + letters[1:-1] * _MIXERS[1] + letters[2:] * _MIXERS[2]
    is_within = rows[:-2] == rows[2:]
    is_ideograph = ((letters >= 0x3400) & (letters <= 0x9FFF)) | ((letters >= 0xAC00) & (letters <= 0xD7A3))
    codes = np.concatenate([trigrams[is_within] & ((1 << _CODE_BITS) - 1), letters[is_ideograph]])
    keys = np.sort(np.concatenate([rows[2:][is_within], rows[is_ideograph]]) << _CODE_BITS | codes)
    return keys[np.diff(keys, prepend=-1) > 0]


def vectors(left: Sequence[str], right: Sequence[str]) -> tuple[Any, Any]:
    """Sparse unit rows of character trigrams, weighted by their rarity, so that a product of two is their cosine."""
    from scipy.sparse import csr_matrix

    count = len(left) + len(right)
    # Every segment gets a piece in common, so that one without letters has a direction too.
    keys = np.sort(np.concatenate([_pieces([*left, *right]), np.arange(count) << _CODE_BITS]), kind="stable")
    rows, codes = np.divmod(keys, 1 << _CODE_BITS)
    _, columns, occurrences = np.unique(codes, return_inverse=True, return_counts=True)
    weights = (1 + np.log((1 + count) / (1 + occurrences)))[columns]
    weights /= np.sqrt(np.bincount(rows, weights**2))[rows]
    matrix = csr_matrix((weights, columns, np.searchsorted(rows, np.arange(count + 1))))
    return matrix[: len(left)], matrix[len(left) :]


def overlaps(left: Sequence[str], right: Sequence[str]) -> np.ndarray:
    """[rows] Dice's coefficient of the two segments' character trigrams, from 0 to 1."""
    found = np.zeros(len(left))
    for start in range(0, len(left), _AT_ONCE):
        part = slice(start, start + _AT_ONCE)
        keys = np.sort(np.concatenate([_pieces(left[part]), _pieces(right[part])]))
        rows = keys >> _CODE_BITS
        count = len(found[part])
        shared = np.bincount(rows[1:][np.diff(keys) == 0], minlength=count)
        found[part] = 2 * shared / np.bincount(rows, minlength=count).clip(1)
    return found


def is_ended(segment: str) -> bool:
    """Whether it ends as a sentence does."""
    return bool(segment) and unicodedata.category(segment[-1])[0] == "P" and segment[-1] not in ",-"
