"""A greedy cover of the pool's frequent n-grams, by words paid: feature decay, after Biçici and Yuret (2011).

A segment is worth the counts in the pool, less one, of its distinct 1- to 3-grams, each halved for every time that it
has been translated already. The one that is worth most for a word comes next.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import count
from typing import Any

import numpy as np

from dap.progress import tracked
from dap.selection.random import shuffled
from dap.text import matching
from dap.text.segments import count_words

VERSION = 1  # of the order, which forecasts cache
CANDIDATES = 200_000  # the first so many of the pool are counted and chosen from; the rest follow as they are
_LONGEST = 3  # words in an n-gram
_HALVINGS = 4  # that a weight of 1 survives. Weights are whole numbers, so that every machine picks alike.
_FRONT = 1000  # segments that the next one is looked for among
_NUMBER = re.compile(r"\d+")


def _grams(segments: Sequence[str]) -> tuple[Any, np.ndarray]:
    """[segments, n-grams] sparse: whether each holds one that recurs; [segments] tokens. All numbers are alike."""
    from scipy.sparse import csr_array

    known: defaultdict[str, int] = defaultdict(count().__next__)
    texts = tracked(segments, "Counting the text's phrases")
    rows = [[known[token] for token in matching.words(_NUMBER.sub("0", each))] for each in texts]
    lengths = np.array([len(row) for row in rows], int)
    tokens = np.array([token for row in rows for token in row], np.int64)
    owners = np.repeat(np.arange(len(rows), dtype=np.int32), lengths)
    starts = np.arange(len(tokens))
    grams = np.zeros_like(tokens)
    holders = []
    columns = []
    width = 0
    ends = lengths.cumsum()
    for shift in range(_LONGEST):
        within = starts + shift < ends[owners[starts]]
        starts = starts[within]
        _, grams, times = np.unique(
            grams[within] * len(known) + tokens[starts + shift], return_inverse=True, return_counts=True
        )
        recurring = times[grams] > 1
        starts = starts[recurring]
        grams = grams[recurring]
        holders.append(owners[starts])
        columns.append((width + grams).astype(np.int32))
        width += len(times)
    places = np.concatenate(holders), np.concatenate(columns)
    return csr_array((np.ones(len(places[0]), bool), places), (len(rows), width)), lengths


def _leaders(worth: np.ndarray, words: np.ndarray) -> Iterator[int]:
    """The segment that is worth most for a word, again and again, as the caller lowers `worth` in between.

    Worth only falls, so the leader is among the best of an earlier moment, until it falls behind the last of those.
    """
    while (ratios := worth / words).max(initial=-np.inf) > -np.inf:
        rank = max(0, len(ratios) - _FRONT)
        bar = max(0, np.partition(ratios, rank)[rank])
        equals = np.flatnonzero(ratios == bar)[:_FRONT]
        front = np.union1d(np.flatnonzero(ratios > bar), equals)
        last = (bar, -equals.max(initial=0))  # of equals, the earlier leads
        lengths = words[front]
        while True:
            ratios = worth[front] / lengths
            best = ratios.argmax()
            if (ratios[best], -front[best]) < last:
                break
            yield int(front[best])


def order(pool: Sequence[str], translated: Sequence[str] = ()) -> Iterator[int]:
    """Only the pool's segments are counted, whether they are translated or not."""
    candidates = pool[:CANDIDATES]
    done = set(translated)
    others = shuffled(done.difference(candidates))[:CANDIDATES]
    held, lengths = _grams([*candidates, *others])
    seen = np.array([segment in done for segment in candidates] + [True] * len(others), bool)
    own = held[: len(candidates)]
    weights = (own.sum(0) - 1).clip(0) << _HALVINGS >> held[seen].sum(0).clip(0, 63)
    words = np.maximum(lengths[: len(candidates)], [max(1, count_words(each)) for each in candidates])
    worth = np.where(seen[: len(candidates)], -np.inf, own @ weights)
    by_gram = own.tocsc()
    edges = own.indptr.tolist()
    grams_held = own.indices.astype(np.intp)
    ends = by_gram.indptr[1:].astype(np.intp)
    holders = np.diff(ends, prepend=0)

    # A weight is halved only a few times before it is 0, so keeping every segment's worth up to date is cheap.
    for at in _leaders(worth, words):
        yield at
        worth[at] = -np.inf
        grams = grams_held[edges[at] : edges[at + 1]]
        if len(grams := grams[weights[grams] > 0]):
            before = weights[grams]
            weights[grams] = after = before >> 1
            counts = holders[grams]
            totals = counts.cumsum()
            places = (ends[grams] - totals).repeat(counts) + np.arange(totals[-1])
            np.subtract.at(worth, by_gram.indices[places], (before - after).astype(float).repeat(counts))
    yield from (at for at in range(len(candidates), len(pool)) if pool[at] not in done)
