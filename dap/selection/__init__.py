"""Which segments are scored, held out and bought. Forecasts, batches and banks all take their order from here."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from dap.selection import random
from dap.text.segments import TEST_SEGMENTS

Strategy = Callable[[Sequence[str]], Sequence[int]]
"""Given a pool in random order, the positions of its segments in the order in which to buy them."""

RANDOM = "random"
STRATEGIES: dict[str, Strategy] = {RANDOM: random.order}


@dataclass(frozen=True)
class Selection:
    """Distinct segments, split in two. A batch of n is always `pool[:n]`, so a larger one extends a smaller one."""

    test: list[str]  # a random draw, which no strategy sees
    pool: list[str]


def held_out(segments: int) -> int:
    return min(TEST_SEGMENTS, segments // 4)


def select(segments: Iterable[str], seed: int = 0, strategy: str = RANDOM, also: int = 0) -> Selection:
    """Shuffle the distinct segments, set aside a quarter of them, at most 500, for testing, and order the rest.

    The quarter is of `also` more, which were bought from the same draw.
    """
    order = random.shuffled(segments, seed)
    tested = held_out(len(order) + also)
    pool = order[tested:]
    return Selection(order[:tested], [pool[at] for at in STRATEGIES[strategy](pool)])
