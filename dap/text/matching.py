"""Fuzzy matches against a translation memory, in the whole percentages that vendors quote by."""

import re
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from copy import copy
from functools import cached_property, reduce
from itertools import compress, cycle
from operator import or_

import numpy as np

from dap.progress import tracked, working
from dap.storage import cache
from dap.text.placeholders import without_code
from dap.text.segments import UNSPACED
from dap.text.word_index import Pairs, WordIndex

VERSION = 1  # of the matches, which are cached. They follow from `template` and from what a word is.
_NUMBER = re.compile(r"\d\d*(?:[.,:]\d+)*")
_WORD = re.compile(rf"[{UNSPACED}]|[^\W{UNSPACED}]+")
_ASCII_WORD = re.compile(r"\w+", re.ASCII)  # finds the same in such text, and is quicker
_UNKNOWN = "\0"  # spells any word that the memory lacks
_AT_ONCE = 5000  # segments


def template(segment: str) -> str:
    """What is left without the numbers and placeholders, which a CAT tool fills in by itself."""
    return _NUMBER.sub("0", without_code(segment))


def words(text: str) -> list[str]:
    """Without case or punctuation. Each character of a script without spaces is a word."""
    return (_ASCII_WORD if text.isascii() else _WORD).findall(text.casefold())


class _Tokenised:
    """Sources, spelt with a character for each word, as RapidFuzz compares strings fastest."""

    def __init__(self, sources: Sequence[str]) -> None:
        self._letters: dict[str, str] = defaultdict(map(chr, cycle(range(1, sys.maxunicode + 1))).__next__)
        self.forms: dict[str, int] = {}  # each template, and its number
        spelt: list[str] = []
        numbers = []
        for source in tracked(sources, "Indexing the memory"):
            if (form := template(source)) not in self.forms:
                self.forms[form] = len(spelt)
                spelt.append("".join(map(self._letters.__getitem__, words(form))))
            numbers.append(self.forms[form])
        rows = {spelling: row for row, spelling in enumerate(sorted(dict.fromkeys(spelt), key=len))}
        self.form_of = np.array(numbers, int)  # [sources]
        self.row_of = np.array([rows[spelling] for spelling in spelt], int)[self.form_of]  # [sources], in the index
        self._index = WordIndex(list(rows), len(self._letters) + 1)

    def pairs(self, forms: Sequence[str], least: int) -> Iterator[Pairs]:
        """The templates and rows whose words match so well."""
        with working("Matching against the memory", len(forms)) as task:
            for start in range(0, len(forms) if least < 100 else 0, _AT_ONCE):
                part = forms[start : start + _AT_ONCE]
                spelt = ["".join([self._letters.get(word, _UNKNOWN) for word in words(form)]) for form in part]
                for own, rows, matches in self._index.pairs(spelt, least, task):
                    yield start + own, rows, matches
                task.reach(start + len(part))

    def best(self, forms: Sequence[str], least: int, kept: np.ndarray) -> np.ndarray:
        """[forms] the best match among the sources that are `kept`."""
        has_form = np.bincount(self.form_of, kept) > 0
        has_row = np.bincount(self.row_of, kept) > 0
        best = np.array([100 * (form in self.forms and has_form[self.forms[form]]) for form in forms], int)
        inexact = np.flatnonzero(best == 0)
        for own, rows, matches in self.pairs([forms[at] for at in inexact.tolist()], least):
            np.maximum.at(best, inexact[own], matches.clip(max=99) * has_row[rows])
        return best

    def near(self, forms: Sequence[str], least: int) -> np.ndarray:
        """[sources] whether each matches any of the templates."""
        found = np.zeros(len(self.row_of), bool)
        for _, rows, _ in self.pairs(forms, least):
            found[rows] = True
        return found[self.row_of] | np.isin(self.form_of, [self.forms[form] for form in forms if form in self.forms])


def _in_order(segments: Iterable[str]) -> list[str]:
    """A set's own order differs from one process to the next, and so would its key in the cache."""
    return sorted(segments) if isinstance(segments, set | frozenset) else list(segments)


class _Part:
    """Sources that several memories may share. They are tokenised only when the cache lacks an answer."""

    def __init__(self, sources: Iterable[str]) -> None:
        self.sources = _in_order(sources)

    @cached_property
    def _tokenised(self) -> _Tokenised:
        return _Tokenised(self.sources)

    @cached_property
    def held(self) -> frozenset[str]:
        return frozenset(self.sources)

    @cached_property
    def digest(self) -> str:
        return cache.digest(VERSION, self.sources)

    def _cached(self, work: object, texts: Sequence[Sequence[str]], compute: Callable[[], np.ndarray]) -> np.ndarray:
        if len(self.sources) + len(texts[0]) < cache.WORTH_CACHING:
            return compute()
        return cache.cached(cache.digest((work, self.digest), *texts), compute)

    def matches(self, segments: Sequence[str], least: int, absent: frozenset[str]) -> np.ndarray:
        def compute() -> np.ndarray:
            kept = np.array([source not in absent for source in self.sources], bool)
            return self._tokenised.best(list(map(template, segments)), least, kept)

        return self._cached(("matches", least), [segments, sorted(absent)], compute)

    def near(self, segments: Sequence[str], least: int) -> Iterator[str]:
        def compute() -> np.ndarray:
            return self._tokenised.near(list(map(template, segments)), least)

        return compress(self.sources, self._cached(("near", least), [segments], compute).tolist())


class Memory:
    """A match is 100 less the percentage of words to add, drop or change: the Levenshtein distance, over the longer.

    Making one costs next to nothing. Its sources are tokenised at most once, for it and for all that `plus` and
    `without` make of it, and the answers of a large one are cached by content.
    """

    def __init__(self, sources: Iterable[str]) -> None:
        self._parts = [(_Part(sources), frozenset[str]())]  # each with the sources that are left out of it

    def plus(self, sources: Iterable[str]) -> "Memory":
        larger = copy(self)
        larger._parts = self._parts + Memory(sources)._parts
        return larger

    def without(self, sources: Iterable[str]) -> "Memory":
        gone = frozenset(sources)
        smaller = copy(self)
        smaller._parts = [(part, absent | gone) for part, absent in self._parts]
        return smaller

    def changed_to(self, sources: Iterable[str]) -> "Memory":
        """A memory of just these, which shares this one's work if they are mostly the same."""
        wanted = _Part(sources)
        held = reduce(or_, (part.held - absent if absent else part.held for part, absent in self._parts))
        gone = held - wanted.held
        if 2 * len(gone) >= len(held):
            return Memory(wanted.sources)
        return self.without(gone).plus(wanted.held - held)

    @property
    def digest(self) -> str:
        """A key for the cache: two memories with the same one hold the same sources."""
        return cache.digest([part.digest for part, _ in self._parts], *(sorted(absent) for _, absent in self._parts))

    def matches(self, segments: Sequence[str], least: int) -> np.ndarray:
        """[segments] the best of each, or 0 under `least`. Other case or punctuation alone makes 99."""
        best = np.zeros(len(segments), int)
        for part, absent in self._parts:
            if part.sources and segments:
                best = np.maximum(best, part.matches(segments, least, absent))
        return best

    def near(self, segments: Iterable[str], least: int) -> set[str]:
        """The memory's sources that match any of the segments by `least` or more."""
        asked = sorted(segments)
        found: set[str] = set()
        for part, absent in self._parts:
            if part.sources and asked:
                found |= set(part.near(asked, least)) - absent
        return found
