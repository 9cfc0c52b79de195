"""Tables in which every row names its two languages, as a Wordfast memory does."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from xml.sax.saxutils import escape

from dap.text.languages import distance, language_of
from dap.text.readers.dates import date_of
from dap.text.readers.document import Document, Unit
from dap.text.readers.tables.columns import Row, find_header

Layout = list[tuple[int, int]]  # for each side, the column of its language and that of its text

_CODE = re.compile(r"([A-Za-z]{2,3})(?:[-_](?:\d\d|([A-Za-z\d]{2,4})))?")  # Wordfast writes DE-01 for any German
_WORDFAST_TAG = re.compile(r"&t([^;\s]{1,3});")
_WORDFAST_CHARACTER = re.compile(r"&'([0-9A-F]{2});")


@lru_cache(maxsize=256)
def _code(cell: str) -> str | None:
    found = _CODE.fullmatch(cell)
    return found and language_of("-".join(filter(None, found.groups())), ("id", "no"))


def _language(row: Row, column: int) -> str | None:
    return _code(row[column].strip()) if column < len(row) else None


def layout_of(sample: Sequence[Row], document: Document) -> Layout | None:
    """None for any other table, and for one whose header names its source and target."""
    body = sample[1:]
    if not body or len(body[0]) < 4 or document.options.source_column:
        return None
    coded = [i for i in range(len(body[0])) if sum(bool(_language(row, i)) for row in body) > 0.9 * len(body)]
    if len(coded) < 2:
        return None
    first, second = coded[-2:]  # a user's initials may come before them, and look like a code
    if not _language(sample[0], first) and find_header(sample[:1], document.options) == 0:
        return None
    texts = (second + 1, second + 2) if second == first + 1 else (first + 1, second + 1)
    return list(zip((first, second), texts, strict=True)) if texts[1] < max(map(len, body)) else None


def _text(row: Row, column: int) -> tuple[str, str | None]:
    """The words, and an element if they have tags."""
    text = row[column] if column < len(row) else ""
    text = _WORDFAST_CHARACTER.sub(lambda found: bytes.fromhex(found[1]).decode("cp1252", "replace"), text)
    pieces = _WORDFAST_TAG.split(text)
    if len(pieces) == 1:
        return text, None
    markup = (f'<x id="{piece.encode().hex()}"/>' if i % 2 else escape(piece) for i, piece in enumerate(pieces))
    return "".join(pieces[::2]), f"<source>{''.join(markup)}</source>"


def language_units(rows: Iterable[tuple[int, Row]], layout: Layout, document: Document, where: str) -> Iterator[Unit]:
    pair = document.options.pair
    for count, (number, row) in enumerate(rows):
        sides = [(code, text) for column, text in layout if (code := _language(row, column))]
        if len(sides) < 2:
            document.skipped["without languages"] += count > 0  # the first row is a header
            continue
        if pair and distance(sides[0][0], pair.source) is None:
            sides.reverse()
        (source_language, source_column), (target_language, target_column) = sides
        if pair and distance(source_language, pair.source) is None:
            document.skipped[f"without text in {pair.source}"] += 1
            continue
        document.source_languages.add(source_language)
        document.target_languages.add(target_language)
        source, markup = _text(row, source_column)
        target, target_markup = _text(row, target_column)
        if pair and distance(target_language, pair.target) is None:
            document.warn(f"its translations into {target_language} were not read, as the pair is {pair}")
            target = ""
        date = date_of(row[0].replace("~", "T")) if "~" in row[0] else None
        yield Unit(source, target, f"{where} {number}", markup=markup, target_markup=target_markup, date=date)
