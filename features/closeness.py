"""How close a segment's best match among the translated ones is. What matches in a prompt gain depends on it."""

import sys
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from itertools import count

import numpy as np

from dap_features.growth import extend_share

CLOSENESS = "closeness"
_SCORED = 500  # at most; more would add time and little precision
_UNSPACED = ("CJK", "HIRAGANA", "KATAKANA", "HALFWIDTH KATAKANA", "THAI", "LAO", "MYANMAR", "KHMER")


class _Spacing(dict[int, str]):
    """For `str.translate`: punctuation parts words, and in a script without spaces each character is one."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        if unicodedata.category(character)[0] not in "LMN":
            self[code] = " "
        else:
            self[code] = f" {character} " if unicodedata.name(character, "").startswith(_UNSPACED) else character
        return self[code]


_SPACING = _Spacing()


def folded_words(segment: str) -> list[str]:
    """Without case or punctuation, in any script."""
    return segment.casefold().translate(_SPACING).split()


class Spelling:
    """Writes a segment with a character for each word, as RapidFuzz compares many short strings at once."""

    def __init__(self) -> None:
        self._codes: dict[str, int] = defaultdict(count().__next__)

    def __call__(self, segments: Sequence[str]) -> list[str]:
        return ["".join(chr(self._codes[word] % sys.maxunicode) for word in folded_words(each)) for each in segments]


def closeness(segments: Sequence[str], pool: Sequence[str]) -> np.ndarray:
    """[segments, pool], both from one `Spelling`: one less the word edit distance, as a share of the longer."""
    from rapidfuzz.distance import Levenshtein
    from rapidfuzz.process import cdist

    return cdist(segments, pool, scorer=Levenshtein.normalized_similarity, dtype=np.float32)


def closeness_feature(scored: Sequence[str], pool: Sequence[str], sizes: np.ndarray) -> np.ndarray:
    """[sizes]: the mean over the scored segments of the squared closeness of their best match in `pool[:n]`.

    A segment with the same words is no match, as it is never shown in a prompt.
    """
    spell = Spelling()
    own, others = spell(scored[:_SCORED]), spell(pool)
    within = sizes[sizes <= len(pool)]
    stops = np.unique([*within, len(pool)])
    best, means = np.zeros(len(own)), []
    for start, stop in zip([0, *stops], stops, strict=False):
        found = closeness(own, others[start:stop])
        best = np.maximum(best, found.max(1, initial=0, where=found < 1))
        means.append(np.mean(best**2))
    return np.r_[means[: len(within)], extend_share(stops, np.array(means), sizes[len(within) :])]
