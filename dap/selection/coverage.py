"""A greedy cover of the pool's frequent n-grams, by words paid: feature decay, after Biçici and Yuret (2011).

A segment is worth the counts in the pool, less one, of its distinct 1- to 3-grams, each halved for every time that it
has been translated already. The one that is worth most for a word comes next.
"""

import heapq
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import count
from typing import Any

import numpy as np

from dap.selection.random import shuffled
from dap.text.segments import UNSPACED, count_words

VERSION = 1  # of the order, which forecasts cache
CANDIDATES = 200_000  # the first so many of the pool are counted and chosen from; the rest follow as they are
_LONGEST = 3  # words in an n-gram
_HALVINGS = 4  # that a weight of 1 survives. Weights are whole numbers, so that every machine picks alike.
_TOKEN = re.compile(rf"[{UNSPACED}]|[^\W{UNSPACED}]+")
_NUMBER = re.compile(r"\d+")


def _grams(segments: Sequence[str]) -> tuple[Any, np.ndarray]:
    """[segments, n-grams] sparse: whether each holds one that recurs; [segments] tokens. All numbers are alike."""
    from scipy.sparse import csr_array

    known: defaultdict[str, int] = defaultdict(count().__next__)
    rows = [[known[token] for token in _TOKEN.findall(_NUMBER.sub("0", each.casefold()))] for each in segments]
    lengths = np.array([len(row) for row in rows], int)
    tokens = np.array([token for row in rows for token in row], np.int64)
    owners = np.repeat(np.arange(len(rows), dtype=np.int32), lengths)
    starts, grams, holders, columns, width = np.arange(len(tokens)), np.zeros_like(tokens), [], [], 0
    ends = lengths.cumsum()
    for shift in range(_LONGEST):
        within = starts + shift < ends[owners[starts]]
        starts = starts[within]
        _, grams, times = np.unique(
            grams[within] * len(known) + tokens[starts + shift], return_inverse=True, return_counts=True
        )
        recurring = times[grams] > 1
        starts, grams = starts[recurring], grams[recurring]
        holders.append(owners[starts])
        columns.append((width + grams).astype(np.int32))
        width += len(times)
    places = np.concatenate(holders), np.concatenate(columns)
    return csr_array((np.ones(len(places[0]), bool), places), (len(rows), width)), lengths


def order(pool: Sequence[str], translated: Sequence[str] = ()) -> Iterator[int]:
    """Only the pool's segments are counted, whether they are translated or not."""
    candidates, done = pool[:CANDIDATES], set(translated)
    others = shuffled(done.difference(candidates))[:CANDIDATES]
    held, lengths = _grams([*candidates, *others])
    seen = np.array([segment in done for segment in candidates] + [True] * len(others), bool)
    weights = (held[: len(candidates)].sum(0) - 1).clip(0) << _HALVINGS >> held[seen].sum(0).clip(0, 63)
    words = np.maximum(lengths[: len(candidates)], [max(1, count_words(each)) for each in candidates]).tolist()
    own = np.split(held.indices.astype(np.intp), held.indptr[1:-1])

    # Worth only falls, so a segment that still leads when it is looked at again leads them all.
    queue = [(-worth / words[at], at) for at, worth in enumerate((held @ weights).tolist()) if not seen[at]]
    heapq.heapify(queue)
    while queue:
        last, at = queue[0]
        if (now := -sum(weights[own[at]].tolist()) / words[at]) == last:
            yield heapq.heappop(queue)[1]
            weights[own[at]] >>= 1
        else:
            heapq.heapreplace(queue, (now, at))
    yield from (at for at in range(len(candidates), len(pool)) if pool[at] not in done)
