"""What each format's reader is given, and what it gives back."""

from collections import Counter
from dataclasses import dataclass, field
from typing import IO, NamedTuple

from dap.text.readers.options import ReadOptions


class Unit(NamedTuple):
    """A segment and its translation. A tuple, since a frozen dataclass is several times slower to make."""

    source: str
    target: str
    place: str  # where in the file, such as "line 7"
    fuzzy: bool = False  # the file marks the translation as unfinished
    markup: str | None = None  # the source as an XML element, if it has inline tags


@dataclass
class Document:
    """An open, unpacked, seekable file, and what its reader notes about it on the way."""

    name: str  # for messages
    origin: str  # for translators: the name without the user's own folders
    stream: IO[bytes]
    options: ReadOptions
    format: str = ""
    source_languages: set[str] = field(default_factory=set)
    target_languages: set[str] = field(default_factory=set)
    skipped: Counter[str] = field(default_factory=Counter)  # by reason
    warnings: list[str] = field(default_factory=list)

    def head(self, size: int) -> bytes:
        self.stream.seek(0)
        content = self.stream.read(size)
        self.stream.seek(0)
        return content

    def warn(self, message: str) -> None:
        if (sentence := f"{self.name}: {message}.") not in self.warnings:
            self.warnings.append(sentence)
