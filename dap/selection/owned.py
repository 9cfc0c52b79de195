"""A test set, a pilot and training pairs from the translations that a team owns."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from dap.selection import held_out
from dap.selection.partition import Partition
from dap.selection.random import shuffled
from dap.text.checks.likeness import bare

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


def apart_from(sources: Sequence[str], tested: Collection[str]) -> list[str]:
    """The sources that hold none of the tested ones, whatever their case or punctuation."""
    barred = set(map(bare, tested))
    return [source for source in sources if bare(source) not in barred]


def _candidates(partition: Partition) -> list[str]:
    """The translated sources that best stand for the text."""
    text = partition.text
    memory = partition.memory
    if partition.relevant < len(memory):
        own = list(set(text.own).intersection(memory))
        return own if held_out(len(own)) >= FEWEST_HELD_OUT else memory
    # Leaving batches out keeps the test set the same from one purchase to the next.
    earlier = [source for source in memory if source not in text.returned]
    return earlier if held_out(len(earlier)) >= _AMPLE else memory


def divide(partition: Partition, pilot: int = 0, test: Sequence[tuple[str, str]] = ()) -> OwnedPairs:
    """The test set is `test`, or else the one in the books, or else a quarter of the pairs, at most 500.

    The draw follows from the partition's seed, whatever the order of the files and the size of the pilot.
    """
    translated = partition.text.translated
    order = shuffled(_candidates(partition), partition.seed)
    barred = set(partition.test) | {source for source, _ in test} or set(order[: held_out(len(order))])
    tested = list(test) or [pair for pair in translated.items() if pair[0] in barred]
    left = shuffled(translated.keys() - barred, partition.seed)
    training = {source: translated[source] for source in apart_from(left, barred)}
    sliced = [(source, training[source]) for source in order if source in training][:pilot]
    return OwnedPairs(tested, list(training.items()), sliced, len(left) - len(training))


def drawn_from_memory(partition: Partition, with_pilot: bool = True) -> OwnedPairs | None:
    """None where too few translations stand for the text. Bought batches do not count, as they may be chosen."""
    text = partition.text
    fitting = set(partition.memory)
    if partition.relevant < len(fitting):
        fitting.intersection_update(text.own)
    if len(fitting := fitting - text.returned) < 3 * _AMPLE:
        return None
    if (quarter := held_out(len(fitting) + len(partition.test))) < _AMPLE:
        return None
    return divide(partition, min(_SLICE, quarter) if with_pilot else 0)
