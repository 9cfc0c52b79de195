"""What is handed to the translators."""

from dataclasses import dataclass

COLUMNS = ("id", "source", "target", "origin")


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
