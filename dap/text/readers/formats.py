"""Which reader a file needs."""

import importlib
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import PurePath

from dap.errors import DapError
from dap.text.readers.decoding import decoded
from dap.text.readers.document import Document, Unit

# Format: its module in this package, which has `read(document)`, and its suffixes.
FORMATS = {
    "text": ("plain", (".txt", ".text")),
    "tsv": ("tsv", (".tsv", ".tab")),
    "csv": ("csv", (".csv",)),
    "jsonl": ("jsonl", (".jsonl", ".ndjson")),
    "xlsx": ("xlsx", (".xlsx", ".xlsm")),
    "tmx": ("tmx", (".tmx",)),
    "xliff": ("xliff", (".xlf", ".xliff", ".sdlxliff", ".mqxliff", ".mxliff")),
    "po": ("po", (".po", ".pot")),
    "srt": ("subtitles", (".srt",)),
    "vtt": ("subtitles", (".vtt",)),
}
_PROLOGUE = r"(?:<[?!][^>]*>\s*|\]>\s*)*+"
_OPENINGS = {
    "tmx": _PROLOGUE + r"<(?:\w+:)?tmx\b",
    "xliff": _PROLOGUE + r"<(?:\w+:)?xliff\b",
    "vtt": r"WEBVTT\b",
    "srt": r"\d+\s+\d+:\d\d:\d\d[,.]\d+ *-->",
    "po": r'(?:#.*\n\s*)*+msg(?:id|ctxt) +"',
    "jsonl": r'\{\s*"[^"\n]*"\s*:.*\}\s*?(?:\n|$)',
    "csv": r'(?i)(?:"?\w*"?[,;])*"?source"?[,;]"?\w+"?(?:[,;]"?\w*"?)*\r?\n',
}
_OTHER_OPENINGS = r"(?i)%PDF-|\{\\rtf|<\?xml|<!DOCTYPE|<html|[\[{]\s*[\[{]?\s*\"[^\"\n]*\"\s*[:,]"


def format_by_name(name: str) -> str | None:
    suffix = PurePath(re.sub(r"\.(gz|xz|bz2)$", "", name.lower())).suffix
    return next((kind for kind, (_, suffixes) in FORMATS.items() if suffix in suffixes), None)


def _format_by_content(document: Document) -> str:
    with decoded(replace(document, warnings=[])) as text:
        start = text.read(2**16).lstrip()
    for kind, opening in _OPENINGS.items():
        if re.match(opening, start):
            return kind
    if re.match(_OTHER_OPENINGS, start) and not format_by_name(document.name):
        raise DapError(f"{document.name} is in none of the formats that DaP reads; export it as {', '.join(FORMATS)}")
    tabbed = ["\t" in line.strip() for line in start.split("\n") if line.strip()]
    # Excel saves tab-separated tables as .txt.
    chosen_columns = document.options.source_column or document.options.target_column
    return "tsv" if sum(tabbed) > (0 if chosen_columns else 0.8 * len(tabbed)) else "text"


def units(document: Document) -> Iterator[Unit]:
    """The document's segments as its format's reader gives them. Sets `document.format`."""
    kind = document.format or document.options.format
    if not kind:
        kind = format_by_name(document.name)
        if kind in (None, "text"):
            kind = _format_by_content(document)
    if kind not in FORMATS:
        raise DapError(f"{kind!r} is not a format; choose from {', '.join(FORMATS)}")
    document.format = kind
    return importlib.import_module(f"dap.text.readers.{FORMATS[kind][0]}").read(document)
