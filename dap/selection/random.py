"""A random order."""

import hashlib
from collections.abc import Iterable, Sequence


def shuffled(segments: Iterable[str], seed: int = 0) -> list[str]:
    """The distinct segments, ordered by a hash of each, so that the files' order, format and repeats do not matter."""
    salt = f"{seed}\t".encode()
    return sorted(set(segments), key=lambda text: hashlib.blake2b(salt + text.encode(), digest_size=12).digest())


def order(pool: Sequence[str]) -> Sequence[int]:
    return range(len(pool))
