"""Which reader a file needs, and what becomes of that reader's units."""

import importlib
import re
from collections.abc import Iterator
from dataclasses import replace

from dap.errors import DapError
from dap.progress import working
from dap.text.placeholders import unmarked
from dap.text.readers import limits
from dap.text.readers.decoding import decoded
from dap.text.readers.document import Document, NotSourceTextError, Unit
from dap.text.readers.documents.plain import sentence_units
from dap.text.readers.formats import ENTRY_MARKS, FORMATS, Kind, format_by_name, unread_markup
from dap.text.readers.options import SPLITS
from dap.text.readers.strings.values import string_units
from dap.text.readers.variables import markup_of_marks
from dap.text.segments import normalise

_PROLOGUE = r"(?:<!--(?s:.*?)-->\s*|<[?!][^>]*>\s*|\]>\s*)*+"
_OPENINGS = {
    "tmx": _PROLOGUE + r"<(?:\w+:)?tmx\b",
    "xliff": _PROLOGUE + r"<(?:\w+:)?xliff\b",
    "vtt": r"WEBVTT\b",
    "srt": r"\d+\s+\d+:\d\d:\d\d[,.]\d+ *-->",
    "po": r'(?:#.*\n\s*)*+msg(?:id|ctxt) +"',
    "jsonl": r'\{\s*"[^"\n]*"\s*:.*\}\s*?(?:\n|$)',
    "csv": r'(?i)(?:"?\w*"?[,;])*"?source"?[,;]"?\w+"?(?:[,;]"?\w*"?)*\r?\n',
}
# These could also be the first line of a text, so a name that ends in .txt overrules them.
_WEAK_OPENINGS = {
    "html": rf"(?i)<!DOCTYPE html|{_PROLOGUE}<html\b",
    "android": _PROLOGUE + r"<resources\b",
    "resx": _PROLOGUE + r"<root>(?s:.*?)<resheader\b",
    "json": r'[\[{]\s*[\[{]?\s*"[^"\n]*"\s*[:,]',
}
_REPORTED = 100  # units between two looks at the clock
_FILE = Unit._fields.index("file")  # which `document` follows
_OTHER_OPENINGS = r"(?i)\{\\rtf|<\?xml|<!DOCTYPE"
_OLD_OR_LOCKED_OFFICE = b"\xd0\xcf\x11\xe0"


def _format_by_content(document: Document, by_name: str | None) -> str:
    if document.head(5) == b"%PDF-":
        return "pdf"
    with decoded(replace(document, warnings=[])) as text:
        start = text.read(2**16).lstrip()
    for name, opening in (_OPENINGS if by_name == "text" else _OPENINGS | _WEAK_OPENINGS).items():
        if re.match(opening, start):
            return name
    if by_name == "android" or (not by_name and re.match(_OTHER_OPENINGS, start)):
        advice = f"it is in none of the formats that DaP reads, so export it as one of {', '.join(FORMATS)}"
        raise NotSourceTextError(document.name, "of unknown format", advice)
    tabbed = ["\t" in line.strip() for line in start.split("\n") if line.strip()]
    # Excel saves tab-separated tables as .txt.
    chosen_columns = document.options.source_column or document.options.target_column
    return "tsv" if sum(tabbed) > (0 if chosen_columns else 0.8 * len(tabbed)) else "text"


def identify(document: Document) -> str:
    """Set `document.format`, and return it."""
    name = document.format or document.options.format
    if document.head(4) == _OLD_OR_LOCKED_OFFICE and (name or format_by_name(document.name)) != "xlsx":
        raise DapError(
            f"{document.name} has a password, or is in the format of Office 2003; "
            "save it as DOCX, PPTX or XLSX without a password"
        )
    if not name:
        if markup := unread_markup(document.name):
            advice = "convert it to Markdown, HTML or DOCX, as Pandoc does, so that its markup is not counted as words"
            raise NotSourceTextError(document.name, f"in {markup}, which DaP does not read", advice)
        name = format_by_name(document.name)
        if name in (None, "text", "android"):  # many formats end in .xml
            name = _format_by_content(document, name)
    if name not in FORMATS:
        raise DapError(f"{name!r} is not a format; choose from {', '.join(FORMATS)}")
    document.format = name
    return name


def _check_count(entries: int, document: Document) -> None:
    if entries > limits.ENTRIES_PER_FILE:
        raise DapError(f"{document.name} is over the limit of {limits.ENTRIES_PER_FILE:,} segments; split it")


def _count_ahead(document: Document) -> int:
    """Roughly, and 0 where the format gives no way."""
    marks = [mark.encode() for mark in ENTRY_MARKS.get(document.format, ("\n",))]
    entries = 0
    document.stream.seek(0)
    while marks and (block := document.stream.read(2**22).replace(b"\0", b"")):  # the zeros are UTF-16's
        entries += sum(map(block.count, marks))
        _check_count(entries, document)
    return entries


def _reported(units: Iterator[Unit], document: Document, entries: int) -> Iterator[Unit]:
    with working(f"Reading {document.origin}", entries or None) as task:
        for count, unit in enumerate(units, 1):
            if not count % _REPORTED:
                task.reach(min(count, entries or count))
            yield unit


def _units(document: Document) -> Iterator[Unit]:
    if document.options.split not in (None, *SPLITS):
        raise DapError(f"{document.options.split!r} is no way to split; choose from {', '.join(SPLITS)}")
    entry = FORMATS[identify(document)]
    entries = _count_ahead(document)
    module, _, function = entry.reader.partition(":")
    read = getattr(importlib.import_module(f"dap.text.readers.{module}"), function or "read")
    if entry.kind is Kind.DOCUMENT:
        return sentence_units(_reported(read(document), document, entries), document)
    return _reported(string_units(read, document) if entry.kind is Kind.STRINGS else read(document), document, entries)


def normalised(document: Document) -> Iterator[Unit]:
    """Every unit of the document, blank ones too, within the limits."""
    longest = limits.SEGMENT_CHARACTERS
    for number, unit in enumerate(_units(document) if document.head(1) else (), 1):
        source, target = unit[:2]
        if len(source) > longest or len(target) > longest:
            raise DapError(
                f"{document.name}, {unit.place} is longer than the limit of {longest:,} characters a segment; "
                "split it into sentences"
            )
        if number > limits.ENTRIES_PER_FILE:
            _check_count(number, document)
        if "[[" in source and (target or document.format == "text"):  # a line's translation is in another file
            unit = unit._replace(
                markup=unit.markup or markup_of_marks(source),
                target_markup=unit.target_markup or markup_of_marks(target),
            )
        if unit.engine_output:
            unit = unit._replace(engine_output=normalise(unit.engine_output))
        # Every segment passes here, and this takes a third of the time of `_replace`.
        text = (normalise(unmarked(source)), target and normalise(unmarked(target)))
        whence = (document.name, unit.document or document.origin)
        yield Unit._make(text + unit[2:_FILE] + whence + unit[_FILE + 2 :])
