"""Forecasting for segments that are chosen: their order, and how many random ones they are worth."""

import json
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice

import numpy as np

from dap.forecasting.storage import SHIPPED
from dap.model.worth import Lead, Worth
from dap.observations import cache
from dap.selection import RANDOM, Strategy, coverage, strategy_named
from dap.selection.candidates import Candidates
from dap.selection.partition import Partition
from dap.text.readers import Text
from dap.text.segments import count_words

LEAD = SHIPPED / "lead.json"  # experiments/selection_tables.py fits it
_FIRST_PICKS = 40  # a pilot that holds most of them was chosen too


def _cached_order(name: str, pool: Sequence[str], translated: Sequence[str] = ()) -> Iterator[int]:
    content = [f"{name} {coverage.VERSION} {len(pool)}", *pool, *sorted(translated)]
    if (stored := cache.get([], content)) is None:
        cache.put([], content, stored := {"order": np.fromiter(strategy_named(name)(pool, translated), np.int32)})
    return iter(stored["order"].tolist())


def remembered(name: str) -> Strategy:
    """A forecast prices the whole order, which takes seconds to choose."""
    return strategy_named(name) if name == RANDOM else partial(_cached_order, name)


def measured_lead() -> Lead:
    return Lead(**json.loads(LEAD.read_bytes()))


def worth_of(candidates: Candidates, have: int, lead: Lead) -> Worth:
    """`have` counts all that is paid for and relevant."""
    before = candidates.chosen[:have]
    chosen = [*before, *candidates.pool[candidates.drawn :]][: coverage.CANDIDATES]
    return Worth(have - len(before) + candidates.drawn, np.cumsum([0, *map(count_words, chosen)]), lead)


def was_chosen(pilot: Sequence[str], text: Text, seed: int) -> bool:
    """Whether a pilot is what `coverage` would have bought first."""
    given, partition = set(pilot), Partition.of(text, seed)
    pool = partition.draw
    # A pilot that is most of the text stands for it, however it was picked.
    if not len(given) / 2 < (shared := len(given.intersection(pool))) < len(pool) / 2:
        return False
    picks = coverage.order(pool, [source for source in partition.memory if source not in given])
    first = [pool[at] in given for at in islice(picks, min(_FIRST_PICKS, shared))]
    return sum(first) > len(first) * (1 + shared / len(pool)) / 2
