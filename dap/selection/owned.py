"""A test set, a pilot and training pairs from the translations that a team owns."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from dap.selection import held_out
from dap.selection.partition import Partition
from dap.selection.random import shuffled
from dap.text.matching import Memory

NEAR_COPY = 85  # the fuzzy match of two sources, in percent, from which one gives the other away
FEWEST_HELD_OUT = 20
_AMPLE, _PILOT = 100, 300  # test segments; pilot pairs

Pairs = list[tuple[str, str]]


@dataclass(frozen=True)
class OwnedPairs:
    """No source, nor a near copy of it, is in two of the parts."""

    test: Pairs  # in the order of the files
    pilot: Pairs  # in random order
    training: Pairs  # in random order
    near_copies: int  # the pairs that are in no part, as they are too like the test set or the pilot


def _unlike(sources: Sequence[str], others: Collection[str]) -> list[str]:
    if not (sources and others):
        return list(sources)
    matches = Memory(others).matches(sources, NEAR_COPY)
    return [source for source, match in zip(sources, matches, strict=True) if not match]


def _candidates(partition: Partition) -> list[str]:
    """The translated sources that best stand for the text."""
    text, memory = partition.text, partition.memory
    if partition.relevant < len(memory):
        own = list(set(text.own).intersection(memory))
        return own if held_out(len(own)) >= FEWEST_HELD_OUT else memory
    # Leaving batches out keeps the test set the same from one purchase to the next.
    earlier = [source for source in memory if source not in text.returned]
    return earlier if held_out(len(earlier)) >= _AMPLE else memory


def divide(partition: Partition, pilot: int = 0, test: Sequence[tuple[str, str]] = ()) -> OwnedPairs:
    """The test set is `test`, or else the marked one, or else a quarter of the pairs, at most 500.

    The draw follows from the partition's seed, whatever the order of the files and the size of the pilot.
    """
    translated, order = partition.text.translated, shuffled(_candidates(partition), partition.seed)
    barred = set(partition.test) | {source for source, _ in test} or set(order[: held_out(len(order))])
    tested = list(test) or [pair for pair in translated.items() if pair[0] in barred]
    left = shuffled(translated.keys() - barred, partition.seed)
    training = _unlike(left, barred)
    free = set(training)
    piloted = [source for source in order if source in free][:pilot]
    training = _unlike(training, piloted)
    parts = ([(source, translated[source]) for source in part] for part in (piloted, training))
    return OwnedPairs(tested, next(parts), next(parts), len(left) - len(piloted) - len(training))


def drawn_from_memory(partition: Partition, with_pilot: bool = True) -> OwnedPairs | None:
    """None where too few translations stand for the text. Bought batches do not count, as they may be chosen."""
    text = partition.text
    fitting = partition.memory if partition.relevant == len(partition.memory) else set(text.own) & set(partition.memory)
    if (quarter := held_out(len(set(fitting) - text.returned))) < _AMPLE:
        return None
    return divide(partition, min(_PILOT, quarter) if with_pilot else 0)
