"""A text's letters, each weighed in English letters, so that a length means the same in every script."""

import unicodedata
from collections.abc import Sequence
from functools import cache

import numpy as np

LETTER = 10  # weights are in tenths of an English letter, so that their sums are exact
# What one character says, by the first word of its name in Unicode. experiments/script_weights.py measures these by
# the lengths of parallel text, but for Ethiopic, whose signs are a consonant and a vowel as kana are. A script that
# spells out its vowels counts as English does.
_WEIGHTS = {"CJK": 30, "HANGUL": 22, "HIRAGANA": 14, "KATAKANA": 14, "ETHIOPIC": 14, "ARABIC": 12, "HEBREW": 13}
_EDGE = "\x02"


@cache
def script_of(character: str) -> str:
    """Empty for spaces, digits and punctuation."""
    if unicodedata.category(character)[0] not in "LM":
        return ""
    return unicodedata.name(character, "CJK").replace("-", " ").split()[0]


def _weight(character: str) -> int:
    if character == _EDGE:
        return LETTER
    script = script_of(character)
    return _WEIGHTS.get(script, LETTER) if script else 0


def letters(segments: Sequence[str]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """[letters] each: code points in lower case, their segments and their weights.

    A segment's two edges count as letters, so that its way of starting and of ending does too.
    """
    framed = [f"{_EDGE}{unicodedata.normalize('NFKC', segment).casefold()}{_EDGE}" for segment in segments]
    codes = np.frombuffer("".join(framed).encode("utf-32-le", "replace"), np.uint32)
    by_code = np.bincount(codes)
    used = np.flatnonzero(by_code)
    by_code[used] = [_weight(chr(code)) for code in used]
    owners = np.repeat(np.arange(len(framed)), [len(each) for each in framed])
    weights = by_code[codes]
    kept = weights > 0
    return codes[kept], owners[kept], weights[kept]
