"""A random order."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass

from dap.text.segments import TEST_SEGMENTS


@dataclass(frozen=True)
class Draw:
    """Distinct segments, split in two. A batch of n is always `pool[:n]`, so a larger one extends a smaller one."""

    test: list[str]
    pool: list[str]


def shuffled(segments: Iterable[str], seed: int = 0) -> list[str]:
    """The distinct segments, ordered by a hash of each, so that the files' order, format and repeats do not matter."""
    salt = f"{seed}\t".encode()
    return sorted(set(segments), key=lambda text: hashlib.blake2b(salt + text.encode(), digest_size=12).digest())


def draw(segments: Iterable[str], seed: int = 0) -> Draw:
    """Shuffle the distinct segments, and set aside a quarter of them, at most 500, for testing."""
    order = shuffled(segments, seed)
    held_out = min(TEST_SEGMENTS, len(order) // 4)
    return Draw(order[:held_out], order[held_out:])
