"""The formats that DaP reads."""

import re
from enum import Enum, auto
from pathlib import PurePath
from typing import NamedTuple


class Kind(Enum):
    """What a reader's units are, and so what is done with them."""

    SEGMENTS = auto()  # monolingual segments, taken as they are
    BILINGUAL = auto()  # segments with room for a translation, taken as they are
    DOCUMENT = auto()  # paragraphs, which are split into sentences
    STRINGS = auto()  # values with their key as the place, under which a sibling file has the translation


class Format(NamedTuple):
    module: str  # in this package; it has `read(document)`
    kind: Kind
    suffixes: str


FORMATS = {
    "text": Format("plain", Kind.SEGMENTS, ".txt .text"),
    "tsv": Format("tsv", Kind.BILINGUAL, ".tsv .tab"),
    "csv": Format("csv", Kind.BILINGUAL, ".csv"),
    "jsonl": Format("jsonl", Kind.BILINGUAL, ".jsonl .ndjson"),
    "xlsx": Format("xlsx", Kind.BILINGUAL, ".xlsx .xlsm"),
    "tmx": Format("tmx", Kind.BILINGUAL, ".tmx"),
    "xliff": Format("xliff", Kind.BILINGUAL, ".xlf .xliff .sdlxliff .mqxliff .mxliff"),
    "po": Format("po", Kind.BILINGUAL, ".po .pot"),
    "srt": Format("subtitles", Kind.SEGMENTS, ".srt"),
    "vtt": Format("subtitles", Kind.SEGMENTS, ".vtt"),
    "docx": Format("docx", Kind.DOCUMENT, ".docx .docm .dotx"),
    "pptx": Format("pptx", Kind.DOCUMENT, ".pptx .pptm .ppsx"),
    "html": Format("html", Kind.DOCUMENT, ".html .htm .xhtml"),
    "markdown": Format("markdown", Kind.DOCUMENT, ".md .markdown"),
    "pdf": Format("pdf", Kind.DOCUMENT, ".pdf"),
    "json": Format("json", Kind.STRINGS, ".json .arb"),
    "yaml": Format("yaml", Kind.STRINGS, ".yaml .yml"),
    "properties": Format("properties", Kind.STRINGS, ".properties"),
    "android": Format("android", Kind.STRINGS, ".xml"),
    "resx": Format("resx", Kind.STRINGS, ".resx .resw"),
    "strings": Format("apple", Kind.STRINGS, ".strings"),
    "xcstrings": Format("xcstrings", Kind.BILINGUAL, ".xcstrings"),
}
_BY_SUFFIX = {suffix: name for name, entry in FORMATS.items() for suffix in entry.suffixes.split()}


def format_by_name(name: str) -> str | None:
    return _BY_SUFFIX.get(PurePath(re.sub(r"\.(gz|xz|bz2)$", "", name.lower())).suffix)


def kind_by_name(name: str) -> Kind | None:
    found = format_by_name(name)
    return FORMATS[found].kind if found else None
