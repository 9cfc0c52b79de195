"""How alike segments are, in any script."""

import re
import unicodedata
from collections.abc import Sequence
from typing import Any

_IDEOGRAPH = re.compile("[\u3400-\u9fff\uac00-\ud7a3]")  # a Han character or a Hangul syllable says much by itself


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


def _pieces(segment: str) -> set[str]:
    text = " ".join(["", *unpunctuated(segment).casefold().split(), ""])
    return {"", *(text[at : at + 3] for at in range(len(text) - 2)), *_IDEOGRAPH.findall(text)}


def vectors(left: Sequence[str], right: Sequence[str]) -> tuple[Any, Any]:
    """Sparse unit rows of character trigrams, weighted by their rarity, so that a product of two is their cosine."""
    from sklearn.feature_extraction.text import TfidfVectorizer

    rows = TfidfVectorizer(analyzer=_pieces).fit_transform([*left, *right])
    return rows[: len(left)], rows[len(left) :]


def overlap(one: str, other: str) -> float:
    """Dice's coefficient of two segments' character trigrams, from 0 to 1."""
    left = _pieces(one) - {""}
    right = _pieces(other) - {""}
    return 2 * len(left & right) / max(len(left) + len(right), 1)


def is_ended(segment: str) -> bool:
    """Whether it ends as a sentence does."""
    return bool(segment) and unicodedata.category(segment[-1])[0] == "P" and segment[-1] not in ",-"
