"""Forecasting for segments that are chosen: their order, and how many random ones they are worth."""

import json
from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from dap.forecasting.storage import SHIPPED
from dap.model.worth import Lead, Worth
from dap.progress import tracked
from dap.selection import CHOOSING, RANDOM, Strategy, coverage, strategy_named
from dap.selection.candidates import Candidates
from dap.storage import cache
from dap.text.segments import count_words

LEAD = SHIPPED / "lead.json"  # experiments/selection_tables.py fits it


def _cached_order(name: str, pool: Sequence[str], translated: Sequence[str] = ()) -> Iterator[int]:
    def chosen() -> np.ndarray:
        return np.fromiter(tracked(strategy_named(name)(pool, translated), CHOOSING, len(pool)), np.int32)

    return iter(cache.cached(cache.digest((name, coverage.VERSION), pool, translated), chosen).tolist())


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
