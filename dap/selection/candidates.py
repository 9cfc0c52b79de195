"""What is left to buy, in the order of a strategy."""

from collections.abc import Set
from dataclasses import dataclass, field
from itertools import islice

from dap.selection import Selection, Strategy, random
from dap.selection.partition import Partition, dense_start


@dataclass(frozen=True)
class Orders:
    """What a plan knows of its purchase, and the files do not show."""

    barred: Set[str] = frozenset()  # untranslated sources that are not on sale
    out: int = 0  # those of them that are paid for, and will be trained on
    chosen: Set[str] | None = None  # the sources bought so far that were no random draw
    pilot: int = 0  # so many are still to be drawn at random, before any is chosen


@dataclass(frozen=True)
class Candidates(Selection):
    skipped: int = 0  # the start of the order, which was bought but did not come with the text
    drawn: int = 0  # the start of the pool, which is a random draw
    chosen: list[str] = field(default_factory=list)  # what is paid for already, and was no random draw


def _chosen_before(partition: Partition, orders: Orders) -> list[str]:
    """Without orders to go by: what came back in a batch, past the start of the draw."""
    if orders.chosen is not None:
        return [source for source in partition.draw if source in orders.chosen]
    returned = partition.text.returned - partition.test
    unmatched = partition.text.matched - returned
    draw = [source for source in partition.draw if source not in unmatched]
    return [source for source in draw[len(dense_start(draw, returned, len(draw))) :] if source in returned]


def candidates_of(
    partition: Partition, order: Strategy, have: int | None, orders: Orders | None = None, most: int | None = None
) -> Candidates:
    """`most` cuts the pool short, which saves choosing the rest."""
    orders, unsold, skipped = orders or Orders(), partition.unsold, partition.bought(have)
    test, pool = ([each for each in part if each not in orders.barred] for part in (unsold.test, unsold.pool))
    end = None if most is None else skipped + most
    if order is random.order:
        return Candidates(test, pool[skipped:end], skipped, len(pool))
    draw = partition.draw
    pilot, taken = pool[: orders.pilot], [each for each in unsold.pool if each in orders.barred]
    ordered = [*pilot, *(draw[at] for at in islice(order(draw, [*partition.memory, *taken, *pilot]), end))]
    chosen = _chosen_before(partition, orders) + ordered[len(pilot) : skipped]
    return Candidates(test, ordered[skipped:end], skipped, max(0, len(pilot) - skipped), chosen)
