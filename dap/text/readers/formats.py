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
    "text": Format("documents.plain", Kind.SEGMENTS, ".txt .text"),
    "tsv": Format("tables.tsv", Kind.BILINGUAL, ".tsv .tab"),
    "csv": Format("tables.csv", Kind.BILINGUAL, ".csv"),
    "jsonl": Format("tables.jsonl", Kind.BILINGUAL, ".jsonl .ndjson"),
    "xlsx": Format("tables.xlsx", Kind.BILINGUAL, ".xlsx .xlsm"),
    "tmx": Format("bilingual.tmx", Kind.BILINGUAL, ".tmx"),
    "xliff": Format("bilingual.xliff", Kind.BILINGUAL, ".xlf .xliff .sdlxliff .mqxliff .mxliff"),
    "po": Format("bilingual.po", Kind.BILINGUAL, ".po .pot"),
    "srt": Format("documents.subtitles", Kind.SEGMENTS, ".srt"),
    "vtt": Format("documents.subtitles", Kind.SEGMENTS, ".vtt"),
    "docx": Format("documents.docx", Kind.DOCUMENT, ".docx .docm .dotx"),
    "pptx": Format("documents.pptx", Kind.DOCUMENT, ".pptx .pptm .ppsx"),
    "html": Format("documents.html", Kind.DOCUMENT, ".html .htm .xhtml"),
    "markdown": Format("documents.markdown", Kind.DOCUMENT, ".md .markdown"),
    "pdf": Format("documents.pdf", Kind.DOCUMENT, ".pdf"),
    "json": Format("strings.json", Kind.STRINGS, ".json .arb"),
    "yaml": Format("strings.yaml", Kind.STRINGS, ".yaml .yml"),
    "properties": Format("strings.properties", Kind.STRINGS, ".properties"),
    "android": Format("strings.android", Kind.STRINGS, ".xml"),
    "resx": Format("strings.resx", Kind.STRINGS, ".resx .resw"),
    "strings": Format("strings.apple", Kind.STRINGS, ".strings"),
    "xcstrings": Format("strings.xcstrings", Kind.BILINGUAL, ".xcstrings"),
}
_BY_SUFFIX = {suffix: name for name, entry in FORMATS.items() for suffix in entry.suffixes.split()}


def format_by_name(name: str) -> str | None:
    return _BY_SUFFIX.get(PurePath(re.sub(r"\.(gz|xz|bz2)$", "", name.lower())).suffix)


def kind_by_name(name: str) -> Kind | None:
    found = format_by_name(name)
    return FORMATS[found].kind if found else None
