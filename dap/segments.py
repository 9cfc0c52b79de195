"""What a segment is, how it is counted, and the order in which segments are drawn."""

import hashlib
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass

TEST_SEGMENTS = 500
MAX_SENTENCES = 100_000_000


def normalise(text: str) -> str:
    """Composed accents and single plain spaces, so that text which looks the same is the same."""
    return " ".join(unicodedata.normalize("NFC", text).split())


def count_words(segment: str) -> int:
    """Words as translators bill them: runs of text between spaces."""
    return len(segment.split())


def count_characters(segment: str) -> int:
    """Characters without spaces."""
    return len(segment) - segment.count(" ")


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
