"""Which segments are scored, held out and bought. Forecasts, batches and banks all take their order from here."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from importlib import import_module
from typing import Protocol

from dap.errors import DapError
from dap.selection import random
from dap.text.segments import TEST_SEGMENTS

RANDOM, COVERAGE = STRATEGIES = "random", "coverage"  # each is a file of this package, with a function `order`
CHOOSING = "Choosing segments"  # as progress names it


class Strategy(Protocol):
    def __call__(self, pool: Sequence[str], translated: Sequence[str] = ()) -> Iterator[int]:
        """Given a pool in random order, the positions of its untranslated segments in the order in which to buy them.

        Once the start of that order is translated, the order is the rest of it.
        """


def strategy_named(name: str) -> Strategy:
    if name not in STRATEGIES:
        raise DapError(f"{name!r} is no strategy; choose from {', '.join(STRATEGIES)}")
    return import_module(f"{__name__}.{name}").order


@dataclass(frozen=True)
class Selection:
    """Distinct segments, split in two. A batch of n is always `pool[:n]`, so a larger one extends a smaller one."""

    test: list[str]  # a random draw, which no strategy sees
    pool: list[str]


def held_out(segments: int) -> int:
    return min(TEST_SEGMENTS, segments // 4)


def select(segments: Iterable[str], seed: int = 0, also: int = 0) -> Selection:
    """Shuffle the distinct segments, and set aside a quarter of them, at most 500, for testing.

    The quarter is of `also` more, which were bought from the same draw.
    """
    order = random.shuffled(segments, seed)
    tested = held_out(len(order) + also)
    return Selection(order[:tested], order[tested:])
