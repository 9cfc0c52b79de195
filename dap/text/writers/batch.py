"""What is handed to the translators."""

from dataclasses import dataclass

COLUMNS = ("id", "source", "target", "origin")
FROM_SCRATCH = "Translate from scratch, without machine translation: engines will be scored against this translation."


@dataclass(frozen=True)
class Entry:
    number: int  # its place in the draw, so that it keeps its number in every batch
    source: str
    origin: str  # the file and place where it first occurs
    markup: str | None = None  # the source as a TMX or XLIFF element, if it has inline tags


@dataclass(frozen=True)
class Batch:
    name: str
    entries: list[Entry]
    source_language: str | None = None
    target_language: str | None = None

    @property
    def notes(self) -> tuple[str, ...]:
        """What stands beside every segment, as a translator may be shown only some of them."""
        return (FROM_SCRATCH,) if self.name == "test" else ()

    @property
    def columns(self) -> tuple[str, ...]:
        return (*COLUMNS, "note") if self.notes else COLUMNS
