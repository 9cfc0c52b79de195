"""Fuzzy matches against a translation memory, in the whole percentages that vendors quote by."""

import re
import sys
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import count

import numpy as np

from dap.text.placeholders import without_code
from dap.text.segments import UNSPACED

_NUMBER = re.compile(r"\d+(?:[.,:]\d+)*")
_WORD = re.compile(rf"[{UNSPACED}]|[^\W{UNSPACED}]+")
_AT_ONCE = 2**26  # scores


def template(segment: str) -> str:
    """What is left without the numbers and placeholders, which a CAT tool fills in by itself."""
    return _NUMBER.sub("0", without_code(segment))


class Memory:
    """A match is 100 less the percentage of words to add, drop or change: the Levenshtein distance, over the longer."""

    def __init__(self, sources: Iterable[str]) -> None:
        self._templates = set(map(template, sources))
        self._letters: dict[str, int] = defaultdict(count().__next__)
        self._spelt = sorted(set(map(self._spell, self._templates)), key=len)
        self._lengths = np.array([len(each) for each in self._spelt], int)

    def _spell(self, text: str) -> str:
        """A character for each word, as RapidFuzz compares many short strings at once."""
        return "".join(chr(self._letters[word] % sys.maxunicode) for word in _WORD.findall(text.casefold()))

    def matches(self, segments: Sequence[str], least: int) -> np.ndarray:
        """[segments] the best of each, or 0 under `least`. Other case or punctuation alone makes 99."""
        from rapidfuzz.distance import Levenshtein
        from rapidfuzz.process import cdist

        templates = list(map(template, segments))
        spelt = list(map(self._spell, templates))
        lengths, best = np.array([len(each) for each in spelt], int), np.zeros(len(segments), int)
        for length in np.unique(lengths[lengths > 0]) if least < 100 else ():
            # Only these lengths can match so well.
            first, last = np.searchsorted(self._lengths, [-(-length * least // 100), length * 100 // least + 1])
            if first == last:
                continue
            longer, own = np.maximum(self._lengths[first:last], length), np.flatnonzero(lengths == length)
            starts = np.flatnonzero(np.diff(longer, prepend=0))
            for rows in np.array_split(own, min(len(own), 1 + len(own) * (last - first) // _AT_ONCE)):
                edits = cdist(
                    self._spelt[first:last],
                    [spelt[row] for row in rows],
                    scorer=Levenshtein.distance,
                    score_cutoff=int(longer[-1] * (100 - least) // 100),
                    dtype=np.int16,
                    workers=-1,
                )
                fewest, words = np.minimum.reduceat(edits, starts), longer[starts, None]
                best[rows] = (100 * (words - fewest) // words).max(0)
        exact = [each in self._templates for each in templates]
        return np.where(exact, 100, np.where(best >= least, best.clip(max=99), 0))
