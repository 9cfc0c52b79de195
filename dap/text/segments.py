"""What a segment is, and how it is counted."""

import unicodedata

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
