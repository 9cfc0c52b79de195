"""A test set, a pilot and training pairs from the translations that a team owns."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress

from dap.selection import held_out
from dap.selection.aside import Aside, set_aside
from dap.selection.partition import Partition
from dap.selection.random import shuffled
from dap.storage import cache
from dap.storage.keeping import kept_with_first
from dap.text.checks.pairs_overlap import OVERLAP_VERSION, holding

FEWEST_HELD_OUT = 20
_AMPLE = 100  # test segments
_SLICE = 300  # pairs, to score a system on

Pairs = list[tuple[str, str]]


@dataclass(frozen=True)
class OwnedPairs:
    """No training pair holds a test segment. Near copies of one stay, as next year's text has them too."""

    test: Pairs  # in the order of the files
    training: Pairs  # in random order
    pilot: Pairs  # a slice of the training pairs that stands for the text, in random order
    copies: int  # the pairs that are in neither part, as they hold a test segment
    aside: Aside | None  # None for a test set that was ordered or named
    sliced: Aside | None = None  # how the slice was set aside from the other training pairs, for a rehearsal


def apart_from(pairs: Pairs, test: Sequence[tuple[str, str]]) -> Pairs:
    """The pairs that hold no test segment, whatever its case or punctuation."""
    if len(pairs) < cache.WORTH_CACHING:
        return list(compress(pairs, (not holds for holds in holding(pairs, test))))
    sides = ([pair[side] for pair in part] for part in (pairs, sorted(test)) for side in (0, 1))
    holds = cache.cached(cache.digest(("holding", OVERLAP_VERSION), *sides), lambda: holding(pairs, test))
    return list(compress(pairs, (~holds).tolist()))


@kept_with_first
def _candidates(partition: Partition) -> list[str]:
    """The translated sources that best stand for the text, in the order of the files."""
    text = partition.text
    memory = partition.memory
    if partition.relevant < len(memory):
        own = set(text.own)
        fitting = [source for source in memory if source in own]
        return fitting if held_out(len(fitting)) >= FEWEST_HELD_OUT else memory
    earlier = [source for source in memory if source not in text.returned]  # a batch may have been chosen
    return earlier if held_out(len(earlier)) >= _AMPLE else memory


def divide(partition: Partition, test: Sequence[tuple[str, str]] = ()) -> OwnedPairs:
    """The test set is `test`, or else the one in the books, or else it is set aside now, by the partition's seed."""
    text = partition.text
    translated = text.translated
    candidates = _candidates(partition)
    aside = partition.aside
    if not (aside or partition.test or test):
        aside = set_aside(list(map(text.unit, candidates)), held_out(len(candidates)), partition.seed)
    own = partition.test.union(aside.test if aside else ())
    tested = list(test) or [pair for pair in translated.items() if pair[0] in own]
    barred = own.union(dict(test), aside.withheld if aside else ())
    left = [(source, translated[source]) for source in shuffled(translated.keys() - barred, partition.seed)]
    training = apart_from(left, [*test, *((source, translated.get(source, "")) for source in own)])
    return OwnedPairs(tested, training, [], len(left) - len(training), None if test else aside)


def with_slice(partition: Partition, pairs: OwnedPairs, size: int) -> OwnedPairs:
    """With a pilot of so many of its training pairs."""
    kept = dict(pairs.training)
    units = [partition.text.unit(source) for source in _candidates(partition) if source in kept]
    sliced = set_aside(units, size, partition.seed)
    return replace(pairs, pilot=[pair for pair in pairs.training if pair[0] in sliced.test], sliced=sliced)


@kept_with_first
def _drawn(partition: Partition, pilot: int) -> OwnedPairs:
    return with_slice(partition, _drawn(partition, 0), pilot) if pilot else divide(partition)


def drawn_from_memory(partition: Partition, with_pilot: bool = True) -> OwnedPairs | None:
    """None where too few translations stand for the text. Bought batches do not count, as they may be chosen."""
    text = partition.text
    if partition.relevant < len(partition.memory):
        fitting = (text.translated.keys() & text.own) - partition.test
    else:
        fitting = set(partition.memory)
    if len(fitting := fitting - text.returned) < 3 * _AMPLE:
        return None
    if (quarter := held_out(len(fitting) + len(partition.test))) < _AMPLE:
        return None
    return _drawn(partition, min(_SLICE, quarter) if with_pilot else 0)
