"""What a segment is, and how it is counted."""

import math
import re
import unicodedata
from collections.abc import Iterable
from itertools import pairwise

from dap.text.placeholders import GAP, without_code

TEST_SEGMENTS = 500
FEWEST_SEGMENTS = 50  # distinct ones, to forecast from
MAX_SENTENCES = 100_000_000

_HAN_AND_KANA = (
    "\u3005-\u3007\u3041-\u3096\u309d-\u309f\u30a1-\u30fa\u30fc-\u30ff\u31f0-\u31ff"
    "\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\uff66-\uff9d\U00020000-\U000323af"
)
_THAI_AND_KIN = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff"  # Thai, Lao, Burmese, Khmer
_THAI_CHARACTERS_A_WORD = 6
_CHARACTER_WORD = re.compile(f"[{_HAN_AND_KANA}]")
_THAI_CHARACTER = re.compile(f"[{_THAI_AND_KIN}]")
UNSPACED = _HAN_AND_KANA + _THAI_AND_KIN  # ranges, for a pattern's brackets
_UNSPACED = re.compile(f"[{UNSPACED}]")
HANGUL = "\uac00-\ud7a3"
_KOREAN_ENDING = re.compile(f"[{HANGUL}](?!\\w)")
_NOT_KOREAN = re.compile("[。，\u3041-\u3096\u30a1-\u30fa]")  # the full stop and comma of Chinese, and kana
_WIDE_SIGNS = "\u3001-\u3004\u3008-\u301f\u30fb\uff01-\uff65"  # each has its own room around it
_QUOTES = "“”‘’…—"  # shared with the scripts that have spaces
_SEAM = re.compile(f"[{_WIDE_SIGNS}].|.[{_WIDE_SIGNS}]|[{UNSPACED}][{UNSPACED}{_QUOTES}]|[{_QUOTES}][{UNSPACED}]")
_LETTER = re.compile(r"[^\W\d_]")
# A web or mail address, a file's path, a colour, or vue-i18n's link to another string.
_ADDRESS = re.compile(
    r"\s*(?:(?:\w+://|mailto:|www\.|\.{0,2}/\w+[/.]|@:)[!-~]+|[\w.+-]+@[\w-]+\.[\w.]+|#[\dA-Fa-f]{6})\s*", re.ASCII
)


def normalise(text: str) -> str:
    """Composed accents and single plain spaces, so that text which looks the same is the same."""
    text = unicodedata.normalize("NFC", text).strip()
    # No white space but the plain one is printable, and most text needs no taking apart.
    return text if text.isprintable() and "  " not in text else " ".join(text.split())


def _is_korean(text: str) -> bool:
    """Korean spaces its words, also those that it writes in Chinese characters."""
    return not _NOT_KOREAN.search(text) and bool(_KOREAN_ENDING.search(text))


def joined_lines(lines: Iterable[str]) -> str:
    """A wrapped paragraph on one line. A break stands for a space, but not in a script that has none."""
    filled = [line for line in map(str.strip, lines) if line]
    spaced = " ".join(filled)
    if spaced.isascii() or _is_korean(spaced):
        return spaced
    rest = (below if _SEAM.match(above[-1] + below[0]) else f" {below}" for above, below in pairwise(filled))
    return "".join([*filled[:1], *rest])


def has_letters(segment: str) -> bool:
    """Whether there is anything to translate beside numbers, signs and placeholders."""
    return bool(_LETTER.search(without_code(segment)))


def is_translatable(segment: str) -> bool:
    return has_letters(segment) and not _ADDRESS.fullmatch(segment)


def count_words(segment: str) -> int:
    """Words as translators bill them: runs of text between spaces, without placeholders.

    Each Chinese or Japanese character is a word, and so are six characters of Thai. Hanja in Korean are not.
    """
    text = without_code(segment)
    words = 0
    if not text.isascii() and _UNSPACED.search(text) and not _is_korean(text):
        text, words = _CHARACTER_WORD.subn(f"{GAP} {GAP}", text)
        text, thai = _THAI_CHARACTER.subn(f"{GAP} {GAP}", text)
        words += math.ceil(thai / _THAI_CHARACTERS_A_WORD)
    if GAP not in text:
        return len(text.split())
    # Punctuation that clung to what was taken out is no word of its own.
    return words + sum(GAP not in run or any(map(str.isalnum, run)) for run in text.split() if run != GAP)


def count_characters(segment: str) -> int:
    """Characters without spaces or placeholders."""
    text = without_code(segment)
    return len(text) - text.count(" ") - text.count(GAP)
