"""Dividing pairs into folds, so that a system is never scored on what it has learnt by heart."""

from collections import defaultdict
from collections.abc import Hashable, Sequence

import numpy as np

from dap.adaptation.base import Pairs
from dap.selection.random import shuffled
from dap.text.checks.likeness import bare

FOLDS = 3
_RUNS = 3 * FOLDS  # several to a fold, so that a file sorted by length or subject still gives like folds
_LARGEST_FOLD = 0.5  # of the pairs; a larger one leaves too few to train on


def alike(pairs: Pairs) -> list[list[int]]:
    """The places of sources that differ only in case and punctuation, in random order."""
    places = defaultdict(list)
    for at, (source, _) in enumerate(pairs):
        places[bare(source)].append(at)
    return [sorted(places[source], key=pairs.__getitem__) for source in shuffled(places)]


def _joined(sets: list[list[int]], groups: Sequence[Hashable]) -> list[list[int]]:
    """The sets that share a group as one, the largest first. A pair whose group is None or empty has none."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    first: dict[Hashable, int] = {}
    links = [
        (number, first.setdefault(groups[at], number) if groups[at] not in (None, "") else number)
        for number, places in enumerate(sets)
        for at in places
    ]
    graph = coo_array((np.ones(len(links)), np.array(links, np.int32).T), shape=(len(sets), len(sets)))
    joined: dict[int, list[int]] = defaultdict(list)
    for label, places in zip(connected_components(graph, directed=False)[1], sets, strict=True):
        joined[label] += places
    return sorted(joined.values(), key=len, reverse=True)


def _dealt(parts: list[list[int]]) -> list[list[int]]:
    folds: list[list[int]] = [[] for _ in range(FOLDS)]
    for places in parts:
        min(folds, key=len).extend(places)
    return folds


def folds_by_document(pairs: Pairs, documents: Sequence[Hashable]) -> list[list[int]] | None:
    """The places in each fold. Sources that are alike share one, and so do the pairs of one document.

    None if the documents do not fill the folds evenly enough, or join nothing.
    """
    sets = alike(pairs)
    whole = _joined(sets, documents)
    folds = _dealt(whole)
    is_even = all(folds) and max(map(len, folds)) <= _LARGEST_FOLD * len(pairs)
    return folds if is_even and len(whole) < len(sets) else None


def folds_by_run(pairs: Pairs) -> list[list[int]]:
    """The same for pairs in the order of their files, where neighbours are likely to be of one document.

    A source that recurs goes with its first run.
    """
    runs: list[list[int]] = [[] for _ in range(_RUNS)]
    sets = sorted(alike(pairs), key=min)
    for rank, places in enumerate(sets):
        runs[rank * _RUNS // len(sets)] += places
    return _dealt(runs)
