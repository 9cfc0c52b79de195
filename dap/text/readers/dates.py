"""The dates that files give their translations."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from functools import lru_cache, partial

_DAYS = (
    "%d.%m.%Y", "%d.%m.%y", "%d/%m/%Y", "%m/%d/%Y", "%d/%m/%y", "%m/%d/%y", "%d-%m-%Y", "%m-%d-%Y", "%Y/%m/%d",
    "%d %B %Y", "%d %b %Y", "%d-%b-%Y", "%d-%b-%y", "%B %d, %Y", "%b %d, %Y",
)  # fmt: skip
_TIMES = ("", " %H:%M:%S", " %H:%M", " %I:%M:%S %p", " %I:%M %p")

DateReader = Callable[[str], datetime | None]


def date_of(text: str | None) -> datetime | None:
    """From ISO 8601 in any of its forms, and in UTC."""
    try:
        date = datetime.fromisoformat((text or "").strip())
        return date.astimezone(UTC) if date.tzinfo else date.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        return None


@lru_cache(maxsize=1024)
def _written(day: str, text: str) -> datetime | None:
    for time in _TIMES:
        with suppress(ValueError):
            return datetime.strptime(text, day + time).replace(tzinfo=UTC)
    return None


def reader_for(sample: Sequence[str]) -> DateReader | None:
    """For the one form that most of a column's dates have. None if they fit none, or two, as 01/02/2020 does."""
    if 2 * sum(bool(date_of(text)) for text in sample) >= len(sample):
        return date_of
    readers = [partial(_written, day) for day in _DAYS]
    counts = [sum(bool(read(text)) for text in sample) for read in readers]
    most = max(counts)
    return readers[counts.index(most)] if 2 * most > len(sample) and counts.count(most) == 1 else None


def trados_date(text: str | None) -> datetime | None:
    """Trados writes the month first in every locale."""
    return _written("%m/%d/%Y", text) if text else None


def phrase_date(text: str | None) -> datetime | None:
    """Phrase writes milliseconds since 1970, and 0 for never."""
    try:
        milliseconds = int(text or "0")
        return datetime.fromtimestamp(milliseconds / 1000, UTC) if milliseconds > 0 else None
    except (ValueError, OverflowError, OSError):
        return None
