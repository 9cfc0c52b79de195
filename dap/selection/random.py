"""A random order."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence


def shuffled(segments: Iterable[str], seed: int = 0) -> list[str]:
    """The distinct segments, ordered by a hash of each, so that the files' order, format and repeats do not matter."""
    salt = f"{seed}\t".encode()
    return sorted(set(segments), key=lambda text: hashlib.blake2b(salt + text.encode(), digest_size=12).digest())


def order(pool: Sequence[str], translated: Sequence[str] = ()) -> Iterator[int]:
    done = set(translated)
    return (at for at, segment in enumerate(pool) if segment not in done)
