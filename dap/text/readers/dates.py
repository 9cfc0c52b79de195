"""The dates that files give their translations."""

from datetime import UTC, datetime

_AMERICAN = "%m/%d/%Y %H:%M:%S"


def date_of(text: str | None) -> datetime | None:
    """From ISO 8601 in any of its forms, and in UTC. Forms such as 01/02/2020 could be two dates, and give none."""
    try:
        date = datetime.fromisoformat((text or "").strip())
        return date.astimezone(UTC) if date.tzinfo else date.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        return None


def trados_date(text: str | None) -> datetime | None:
    """Trados writes the month first in every locale."""
    try:
        return datetime.strptime(text or "", _AMERICAN).replace(tzinfo=UTC)
    except ValueError:
        return None


def phrase_date(text: str | None) -> datetime | None:
    """Phrase writes milliseconds since 1970, and 0 for never."""
    try:
        milliseconds = int(text or "0")
        return datetime.fromtimestamp(milliseconds / 1000, UTC) if milliseconds > 0 else None
    except (ValueError, OverflowError, OSError):
        return None
