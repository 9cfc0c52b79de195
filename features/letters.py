"""A text's letters, each weighed in English letters, so that a length means the same in every script."""

import unicodedata
from collections.abc import Sequence

import numpy as np

LETTER = 10  # weights are in tenths of an English letter, so that their sums are exact
# What one character says, by the first word of its name in Unicode. experiments/script_weights.py fits these on
# parallel text, but for Ethiopic, whose signs are a consonant and a vowel as kana are. A script that spells out its
# vowels counts as English does.
WEIGHTS = {"CJK": 29, "HANGUL": 21, "HIRAGANA": 13, "KATAKANA": 13, "ETHIOPIC": 13, "ARABIC": 13, "HEBREW": 16}
_EDGE = "\x02"


def _weight(character: str) -> int:
    """Spaces, digits and punctuation count for nothing."""
    if unicodedata.category(character)[0] not in "LM":
        return LETTER if character == _EDGE else 0
    script = unicodedata.name(character, "CJK").replace("-", " ").split()[0]
    return WEIGHTS.get(script, LETTER)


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
