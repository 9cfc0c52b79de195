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


class FileType(NamedTuple):
    reader: str  # a module of this package, and its function if that is not `read`
    kind: Kind
    suffixes: str
    limits: str  # as `dap inspect` states them


FORMATS = {
    "text": FileType("documents.plain", Kind.SEGMENTS, ".txt .text",
        "a line is a segment, unless the lines are plainly paragraphs"),
    "tsv": FileType("tables.csv:read_tsv", Kind.BILINGUAL, ".tsv .tab", "one source and one target column are read"),
    "csv": FileType("tables.csv:read_csv", Kind.BILINGUAL, ".csv", "one source and one target column are read"),
    "jsonl": FileType("tables.jsonl", Kind.BILINGUAL, ".jsonl .ndjson", "one source and one target key are read"),
    "xlsx": FileType("tables.xlsx", Kind.BILINGUAL, ".xlsx .xlsm",
        "one source and one target column of the visible sheets are read; comments and text boxes are not"),
    "tmx": FileType("bilingual.tmx", Kind.BILINGUAL, ".tmx", "one pair of languages is read; notes are not"),
    "xliff": FileType("bilingual.xliff", Kind.BILINGUAL, ".xlf .xliff .sdlxliff .mqxliff .mxliff",
        "locked segments, suggested matches and notes are not read"),
    "po": FileType("bilingual.po", Kind.BILINGUAL, ".po .pot",
        "a plural counts by its singular; obsolete entries are not read"),
    "srt": FileType("documents.subtitles", Kind.SEGMENTS, ".srt",
        "a cue is a segment, so a sentence over several cues is not joined"),
    "vtt": FileType("documents.subtitles", Kind.SEGMENTS, ".vtt",
        "a cue is a segment, so a sentence over several cues is not joined"),
    "docx": FileType("documents.office:read_docx", Kind.DOCUMENT, ".docx .docm .dotx",
        "headers, footers, comments, contents, charts, pictures, code, and hidden or protected text are not read"),
    "pptx": FileType("documents.office:read_pptx", Kind.DOCUMENT, ".pptx .pptm .ppsx",
        "hidden slides and shapes, masters, footers, comments, the data of charts and pictures are not read"),
    "html": FileType("documents.html", Kind.DOCUMENT, ".html .htm .xhtml",
        "text that scripts make, hidden text and attributes other than alt are not read"),
    "markdown": FileType("documents.markdown", Kind.DOCUMENT, ".md .markdown .mdx",
        "front matter, code blocks, formulas, and MDX's imports, expressions and properties are not read"),
    "pdf": FileType("documents.pdf", Kind.DOCUMENT, ".pdf",
        "paragraphs are inferred from the layout, so check them with --text; pictures are not read"),
    "json": FileType("strings.nested:read_json", Kind.STRINGS, ".json .arb",
        "every string value is read, but for notes and addresses; comments are refused"),
    "yaml": FileType("strings.nested:read_yaml", Kind.STRINGS, ".yaml .yml",
        "every string value is read, but for addresses; an alias is not read again"),
    "properties": FileType("strings.flat:read_properties", Kind.STRINGS, ".properties",
        "every value is read, but for addresses"),
    "android": FileType("strings.flat:read_android", Kind.STRINGS, ".xml",
        'strings, arrays and plurals are read, unless marked translatable="false"'),
    "resx": FileType("strings.flat:read_resx", Kind.STRINGS, ".resx .resw",
        "only strings are read, unless their comment says {Locked}"),
    "strings": FileType("strings.flat:read_strings", Kind.STRINGS, ".strings",
        "binary .strings and .stringsdict files are not read"),
    "xcstrings": FileType("strings.xcstrings", Kind.BILINGUAL, ".xcstrings",
        "stale strings and those marked not to be translated are not read"),
}  # fmt: skip
# What occurs once for each entry, so that a file of too many is refused without being parsed. Others have line ends.
ENTRY_MARKS = {
    "tmx": ("</tu>",), "xliff": ("</trans-unit>", "</segment>"), "po": ("\nmsgid ",), "srt": ("-->",), "vtt": ("-->",),
    "html": ("<p>", "<li>", "<td>"), "markdown": ("\n\n", "\n\r\n", "\n- "), "json": ('",',),
    "android": ("</string>",), "resx": ("</data>",), "xcstrings": (), "xlsx": (), "docx": (), "pptx": (), "pdf": (),
}  # fmt: skip
_UNREAD_MARKUP = {
    ".rst": "reStructuredText", ".rest": "reStructuredText", ".adoc": "AsciiDoc", ".asciidoc": "AsciiDoc",
    ".tex": "LaTeX", ".org": "Org", ".textile": "Textile", ".mediawiki": "MediaWiki", ".texi": "Texinfo",
    ".typ": "Typst", ".pod": "POD",
}  # fmt: skip
_BY_SUFFIX = {suffix: name for name, entry in FORMATS.items() for suffix in entry.suffixes.split()}


def _suffix(name: str) -> str:
    return PurePath(re.sub(r"\.(gz|xz|bz2)$", "", name.lower())).suffix


def format_by_name(name: str) -> str | None:
    return _BY_SUFFIX.get(_suffix(name))


def unread_markup(name: str) -> str | None:
    """The name of the file's format, if that would pass for plain text."""
    return _UNREAD_MARKUP.get(_suffix(name))


def kind_by_name(name: str) -> Kind | None:
    found = format_by_name(name)
    return FORMATS[found].kind if found else None


def has_keys(name: str) -> bool:
    """Whether another file can give its translations under the same keys."""
    return kind_by_name(name) is Kind.STRINGS or format_by_name(name) == "po"
