"""Forecasting for segments that are chosen: their order, and how many random ones they are worth."""

import json
from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from dap.forecasting.storage import SHIPPED
from dap.model.worth import Lead, Worth
from dap.observations import cache
from dap.selection import RANDOM, Strategy, coverage, strategy_named
from dap.selection.candidates import Candidates
from dap.text.segments import count_words

LEAD = SHIPPED / "lead.json"  # experiments/selection_tables.py fits it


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
    chosen = [*before, *candidates.pool][: coverage.CANDIDATES]
    return Worth(have - len(before), np.cumsum([0, *map(count_words, chosen)]), lead)
