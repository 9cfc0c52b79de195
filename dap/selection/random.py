"""A random order."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence

import numpy as np


def shuffled(segments: Iterable[str], seed: int = 0) -> list[str]:
    """The distinct segments, ordered by a hash of each, so that the files' order, format and repeats do not matter."""
    salt = f"{seed}\t".encode()
    distinct = list(set(segments))
    digests = b"".join([hashlib.blake2b(salt + text.encode(), digest_size=12).digest() for text in distinct])
    return list(map(distinct.__getitem__, np.frombuffer(digests, "S12").argsort().tolist()))


def order(pool: Sequence[str], translated: Sequence[str] = ()) -> Iterator[int]:
    done = set(translated)
    return (at for at, segment in enumerate(pool) if segment not in done)
