"""Sampling a stream of pairs in bounded memory, and splitting the sample into train and test."""

import heapq
import random
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain

from dap.text.corpora.cleaning import wording
from dap.text.segments import TEST_SEGMENTS

MAX_PAIRS = 200_000
# Neighbours resemble each other, so holding them out together keeps near copies of the test set out of training.
BLOCK = 10
_LARGE_DOMAIN = 10_000

Pairs = list[tuple[str, str]]


@dataclass(frozen=True)
class TrainAndTest:
    """Both parts are shuffled, so the first n pairs of either are a fair sample."""

    train: Pairs
    test: Pairs


def split(pairs: Iterable[tuple[str, str]], seed: int, max_pairs: int = MAX_PAIRS) -> TrainAndTest:
    """At most `max_pairs` pairs with distinct sources; train shares no wording with test, on either side."""
    generator = random.Random(seed)
    sample = _sample(pairs, generator, max_pairs // BLOCK)
    size = 2 * TEST_SEGMENTS if len(sample) >= _LARGE_DOMAIN else min(TEST_SEGMENTS, len(sample) // 4)
    test = sample[:size]
    held_out = {wording(segment) for pair in test for segment in pair}
    train = [pair for pair in sample[size:] if held_out.isdisjoint(map(wording, pair))]
    generator.shuffle(train)
    generator.shuffle(test)
    return TrainAndTest(train, test)


def _sample(pairs: Iterable[tuple[str, str]], generator: random.Random, max_blocks: int) -> Pairs:
    """Blocks of neighbours in random order: each draws a lot, and the highest lots stay."""
    reservoir: list[tuple[float, Pairs]] = []
    # Only the sources now in the reservoir: remembering all that went by would grow with the corpus.
    sources: set[str] = set()
    for block in _blocks(pairs, sources):
        heapq.heappush(reservoir, (generator.random(), block))
        if len(reservoir) > max_blocks:
            _, dropped = heapq.heappop(reservoir)
            sources.difference_update(wording(source) for source, _ in dropped)
    return list(chain.from_iterable(block for _, block in sorted(reservoir)))


def _blocks(pairs: Iterable[tuple[str, str]], sources: set[str]) -> Iterator[Pairs]:
    """Runs of pairs whose source is not yet in `sources`, to which each is added."""
    block: Pairs = []
    for pair in pairs:
        if (source := wording(pair[0])) not in sources:
            sources.add(source)
            block.append(pair)
            if len(block) == BLOCK:
                yield block
                block = []
    if block:
        yield block
