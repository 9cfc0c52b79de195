"""What is left to buy, in the order of a strategy."""

from collections.abc import Set
from dataclasses import dataclass, field
from itertools import islice

from dap.progress import tracked
from dap.selection import CHOOSING, Selection, Strategy, random
from dap.selection.partition import Partition


@dataclass(frozen=True)
class Holdings:
    """What a team owns or has ordered, beyond the translations in its files."""

    barred: Set[str] = frozenset()  # untranslated sources that are not on sale
    out: int = 0  # those of them that are paid for, and will be trained on
    chosen: Set[str] = frozenset()  # the sources bought so far that were no random draw
    sampled: int = 0  # translations that came as a scored sample alone
    measured: int = 0  # the largest size that a run was on
    have: int | None = None  # the team's own count of what is translated, which overrides the rest


@dataclass(frozen=True)
class Candidates(Selection):
    skipped: int = 0  # the start of the order, which the team says it bought, but which is in no file and no order
    chosen: list[str] = field(default_factory=list)  # what is paid for already, and was no random draw


def candidates_of(partition: Partition, order: Strategy, holdings: Holdings, most: int | None = None) -> Candidates:
    """`most` cuts the pool short, which saves choosing the rest."""
    unsold = partition.unsold
    skipped = max(0, partition.bought(holdings.have) - holdings.out)
    end = None if most is None else skipped + most
    test = [source for source in unsold.test if source not in holdings.barred]
    if order is random.order:
        pool = [source for source in unsold.pool if source not in holdings.barred]
        return Candidates(test, pool[skipped:end], skipped)
    draw = partition.draw
    taken = [source for source in unsold.pool if source in holdings.barred]
    places = islice(order(draw, [*partition.memory, *taken]), end)
    ordered = [draw[at] for at in tracked(places, CHOOSING, end or len(draw))]
    chosen = [source for source in draw if source in holdings.chosen]
    return Candidates(test, ordered[skipped:], skipped, chosen + ordered[:skipped])
