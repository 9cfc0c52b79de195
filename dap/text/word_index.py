"""Every pair of strings within a share of edits of each other, found without comparing them all.

A character stands for a word. Two strings that match by 75% have 75% of the words of each in common, so they share a
word among the rarest quarter, and one more, of each. That is the prefix filter of Chaudhuri, Ganti and Kaushik (2006).
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from dap.progress import Task

Pairs = tuple[np.ndarray, np.ndarray, np.ndarray]
"""[pairs] each: the query, the row of the index, and their match."""

_CANDIDATES = 2**18  # at once
_DISTANCES = 2**22  # at once
_DEARER = 8  # a candidate costs about so many comparisons of a row among all the rows


class _Strings:
    def __init__(self, strings: Sequence[str]) -> None:
        self.strings = np.array(strings, object)
        self.lengths = np.fromiter(map(len, strings), int)
        self.starts = self.lengths.cumsum() - self.lengths
        self.words = np.frombuffer("".join(strings).encode("utf-32-le", "surrogatepass"), "<u4")
        self.bits = np.zeros(len(strings), np.uint64)  # a bit that another string lacks is a word that it lacks
        filled = self.lengths > 0
        self.bits[filled] = np.bitwise_or.reduceat(np.uint64(1) << self.words % 64, self.starts[filled])

    def rarest(self, ranks: np.ndarray, least: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """[words] each: the string, the word's rank, and how many of the string's words are no rarer."""
        owners = np.repeat(np.arange(len(self.lengths)), self.lengths)
        keys = np.sort(owners * len(ranks) + ranks[self.words])
        left = (self.starts + self.lengths)[owners] - np.arange(len(keys))
        kept = (100 * left >= least * self.lengths[owners]) & (np.diff(keys, prepend=-1) > 0)
        return owners[kept], keys[kept] % len(ranks), left[kept]


class WordIndex:
    """Of strings in order of length. `alphabet` is more than the code of any character, in them or in a query."""

    def __init__(self, strings: Sequence[str], alphabet: int) -> None:
        self._rows = _Strings(strings)
        self._ranks = np.bincount(self._rows.words, minlength=alphabet).argsort().argsort()
        self._postings: dict[int, np.ndarray] = {}

    def _by_word(self, least: int) -> np.ndarray:
        """A word's rank times the number of rows, plus a row that has it among its rarest; in order."""
        if least not in self._postings:
            rows, ranks, _ = self._rows.rarest(self._ranks, least)
            self._postings[least] = np.sort(ranks * len(self._rows.lengths) + rows)
        return self._postings[least]

    def pairs(self, queries: Sequence[str], least: int, task: Task) -> Iterator[Pairs]:
        """Those that match by `least` per cent or more, in parts. A pair may come more than once.

        The task advances by about one for each query.
        """
        asked = _Strings(queries)
        lengths = self._rows.lengths
        first = lengths.searchsorted(-(-asked.lengths * least // 100))  # only these lengths can match so well
        last = lengths.searchsorted(asked.lengths * 100 // least, "right")

        postings = self._by_word(least)
        owners, ranks, left = asked.rarest(self._ranks, least)
        starts = postings.searchsorted(ranks * len(lengths) + first[owners])
        stops = postings.searchsorted(ranks * len(lengths) + lengths.searchsorted(left * 100 // least, "right"))
        sizes = (stops - starts).clip(0)

        # In text made from a few templates, even the rarest words are everywhere.
        is_common = np.bincount(owners, sizes, len(queries)) * _DEARER > last - first
        for length in np.unique(asked.lengths[is_common]):
            own = np.flatnonzero(is_common & (asked.lengths == length))
            yield from self._among_all(asked, own, slice(first[own[0]], last[own[0]]), least, task)

        sizes[is_common[owners]] = 0
        edges = np.flatnonzero(np.diff(sizes.cumsum() // _CANDIDATES, prepend=-1))
        for start, stop in pairwise([*edges, len(sizes)]):
            counts = sizes[start:stop]
            places = np.repeat(starts[start:stop] - counts.cumsum() + counts, counts) + np.arange(counts.sum())
            yield self._among(asked, np.repeat(owners[start:stop], counts), postings[places] % len(lengths), least)
            task.advance(float(np.sum(~is_common) * (stop - start) / len(sizes)))

    def _among(self, asked: _Strings, own: np.ndarray, rows: np.ndarray, least: int) -> Pairs:
        from rapidfuzz.distance import Levenshtein
        from rapidfuzz.process import cpdist

        ours = asked.bits[own]
        theirs = self._rows.bits[rows]
        length = asked.lengths[own]
        other = self._rows.lengths[rows]
        most_shared = np.minimum(length - np.bitwise_count(ours & ~theirs), other - np.bitwise_count(theirs & ~ours))
        longer = np.maximum(length, other)
        possible = np.flatnonzero(100 * most_shared >= least * longer)
        own, rows, longer = (each[possible] for each in (own, rows, longer))

        edits = cpdist(asked.strings[own], self._rows.strings[rows], scorer=Levenshtein.distance, dtype=np.int32)
        matches = 100 * (longer - edits) // longer
        good = matches >= least
        return own[good], rows[good], matches[good]

    def _among_all(self, asked: _Strings, own: np.ndarray, rows: slice, least: int, task: Task) -> Iterator[Pairs]:
        """For queries of one length."""
        from rapidfuzz.distance import Levenshtein
        from rapidfuzz.process import cdist

        longer = np.maximum(self._rows.lengths[rows], asked.lengths[own[0]])
        allowed = longer * (100 - least) // 100
        for part in np.array_split(own, min(len(own), 1 + len(own) * len(longer) // _DISTANCES)):
            edits = cdist(
                self._rows.strings[rows],
                asked.strings[part],
                scorer=Levenshtein.distance,
                score_cutoff=int(allowed[-1]),
                dtype=np.int32,
                workers=-1,
            )
            row, query = np.nonzero(edits <= allowed[:, None])
            yield part[query], rows.start + row, 100 * (longer[row] - edits[row, query]) // longer[row]
            task.advance(len(part))
