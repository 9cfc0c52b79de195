"""What each format's reader is given, and what it gives back."""

import lzma
import re
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from typing import IO, NamedTuple
from xml.sax.saxutils import escape

from dap.errors import DapError
from dap.text.readers.options import ReadOptions

LISTED = 3  # names or places in a message
_FILE_AND_PLACE = re.compile(r"(.*?\.\w{1,10}), ")


class NotSourceTextError(DapError):
    """A sound file that holds nothing to translate. In a folder it is passed over."""

    def __init__(self, name: str, kind: str, advice: str = "give the text that is to be translated") -> None:
        super().__init__(f"{name} is a file {kind}; {advice}")
        self.kind = kind  # follows the word "file", as in "of settings"


class Unit(NamedTuple):
    """A segment and its translation. A tuple, since a frozen dataclass is several times slower to make."""

    source: str
    target: str
    place: str  # where in the file, such as "line 7"
    fuzzy: bool = False  # the translation is not to be used: the file marks it as unfinished, or it has a `fault`
    markup: str | None = None  # the source as an XML element, if it has inline tags
    # The paragraph, lines or raw text that the source was taken from. Whoever has had those translated has paid for it.
    within: tuple[str, ...] = ()
    confirmed: bool = False  # the file marks the translation as finished
    role: str = ""  # "batch" or "test", where DaP wrote the segment out for translators as part of one
    id: str = ""  # of an XLIFF unit, or of a row in a batch
    target_markup: str | None = None  # the translation as an XML element, if it has inline tags
    file: str = ""  # that it was read from, as messages name it
    document: str = ""  # that it is a part of: by the file's own record, or else the file
    date: datetime | None = None  # of the translation's last change, in UTC
    post_edit: bool | None = None  # whether the translation is an engine's output, edited. None: the file does not say
    engine: str = ""  # the name that the file gives that engine
    engine_output: str = ""  # the engine's own translation, where the file keeps it
    fault: str = ""  # why the translation is certainly broken, such as "in French (fr)". It is then `fuzzy` too
    in_other_languages: bool = False  # it has no translation into the target language, but has some into others

    @property
    def is_translated(self) -> bool:
        return bool(self.target) and not self.fuzzy

    @property
    def where(self) -> str:
        return f"{self.file}, {self.place}" if self.file else self.place

    @property
    def with_variables(self) -> tuple[str, str]:
        """The pair to train on, export or score: "Hello {name}, welcome" where `source` is "Hello , welcome"."""
        from dap.text.readers.variables import with_variables  # which reads XML, and so imports this module

        return with_variables(self.source, self.target, self.markup, self.target_markup)


def _joined_markup(sides: Sequence[tuple[str, str | None]]) -> str | None:
    if not any(markup for _, markup in sides):
        return None
    return "<source>" + " ".join(markup or escape(text) for text, markup in sides) + "</source>"


def _joined(sentences: Iterable[str]) -> str:
    return re.sub("(?<=[。！？]) ", "", " ".join(map(str.strip, sentences)).strip())


def rejoined(segments: Sequence[Unit], source: str) -> Unit:
    """The unit that a CAT tool split into these segments. It is finished only if they all are."""
    fuzzy = any(each.fuzzy or not each.target.strip() for each in segments)
    outputs = [each.engine_output for each in segments]
    return segments[0]._replace(
        source=source,
        target=_joined(each.target for each in segments),
        fuzzy=fuzzy,
        markup=None if fuzzy else _joined_markup([(each.source, each.markup) for each in segments]),
        target_markup=_joined_markup([(each.target, each.target_markup) for each in segments]),
        within=(),
        date=max((each.date for each in segments if each.date), default=None),
        post_edit=any(each.post_edit for each in segments) or segments[0].post_edit,
        engine_output=_joined(outputs) if all(outputs) else "",
        fault=next((each.fault for each in segments if each.fault), ""),
    )


@dataclass
class Document:
    """An open, unpacked, seekable file, and what its reader notes about it on the way."""

    name: str  # for messages
    origin: str  # for translators: the name without the user's own folders
    stream: IO[bytes]
    options: ReadOptions
    format: str = ""
    named: bool = True  # given by the user, and not found in a folder or archive
    language: str = ""  # as its path gives it
    sibling: "Document | None" = None  # the same file in the target language
    is_batch: bool = False  # DaP wrote it for translators
    source_languages: set[str] = field(default_factory=set)
    target_languages: set[str] = field(default_factory=set)
    skipped: Counter[str] = field(default_factory=Counter)  # by reason
    warnings: list[str] = field(default_factory=list)

    @property
    def target_language(self) -> str | None:
        """Of the units' targets: by the pair, or else the only one that the file has stated so far."""
        if pair := self.options.pair:
            return pair.source if self.options.swapped else pair.target
        stated = (self.target_languages | {self.sibling.language if self.sibling else ""}) - {""}
        return stated.pop() if len(stated) == 1 else None

    def head(self, size: int) -> bytes:
        self.stream.seek(0)
        content = self.stream.read(size)
        self.stream.seek(0)
        return content

    def warn(self, message: str) -> None:
        if (sentence := f"{self.name}: {message}.") not in self.warnings:
            self.warnings.append(sentence)


def counted(count: int, singular: str, plural: str = "") -> str:
    return f"{count:,} {singular if count == 1 else plural or singular + 's'}"


def some(names: Sequence[str]) -> str:
    return ", ".join(names[:LISTED]) + (f" and {len(names) - LISTED:,} more" if len(names) > LISTED else "")


def document_in(origin: str) -> str:
    """The file in a batch's note of where a segment came from, as in "guide.docx, paragraph 7"."""
    found = _FILE_AND_PLACE.match(origin)
    return found[1] if found else origin.partition(", ")[0]


@contextmanager
def damage_named(name: str) -> Iterator[None]:
    """For the errors of unpacking. zipfile raises a RuntimeError for a password or an unknown method."""
    try:
        yield
    except (EOFError, OSError, lzma.LZMAError, zlib.error, zipfile.BadZipFile, RuntimeError, UnicodeError) as error:
        raise DapError(f"{name} is damaged or cut short ({error}); copy or export it again") from error
