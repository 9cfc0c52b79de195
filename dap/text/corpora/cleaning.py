"""Which pairs are fit to train and test on."""

import re
import unicodedata
from collections.abc import Iterable, Iterator

from dap.text.segments import normalise

MAX_CHARACTERS = 400

_DAMAGED = re.compile("[\x00-\x1f\x7f-\x9f\ufffd]")
# Kana, Han and Hangul: one of these says about as much as three letters.
_DENSE = re.compile("[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]")


class _LettersAndDigits(dict[int, int | None]):
    """A table for `str.translate`, filled as needed. `\\w` would lose the vowel signs of Indic scripts."""

    def __missing__(self, point: int) -> int | None:
        self[point] = point if unicodedata.category(chr(point))[0] in "LMN" else None
        return self[point]


_LETTERS_AND_DIGITS = _LettersAndDigits()


def wording(segment: str) -> str:
    """The segment without case, punctuation or spaces. Segments of equal wording count as the same."""
    return segment.casefold().translate(_LETTERS_AND_DIGITS)


def clean(pairs: Iterable[tuple[str, str]]) -> Iterator[tuple[str, str]]:
    """Normalise each pair, and drop those that are damaged, wordless, long, lopsided or untranslated."""
    for source, target in pairs:
        source, target = normalise(source), normalise(target)
        if (
            _is_text(source)
            and _is_text(target)
            and _lengths_fit(source, target)
            and wording(source) != wording(target)
        ):
            yield source, target


def _is_text(segment: str) -> bool:
    return any(map(str.isalpha, segment)) and not _DAMAGED.search(segment)


def _lengths_fit(source: str, target: str) -> bool:
    shorter, longer = sorted([_length(source), _length(target)])
    # The constant spares short pairs, whose ratio says little: "Undo" is "Rückgängig machen".
    return longer <= min(MAX_CHARACTERS, 2 * shorter + 15)


def _length(segment: str) -> int:
    return len(segment) + 2 * len(_DENSE.findall(segment))
