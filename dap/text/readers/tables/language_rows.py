"""Tables in which every row names its two languages, as a Wordfast memory does."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import takewhile
from xml.sax.saxutils import escape

from dap.text.languages import distance, language_of
from dap.text.readers.dates import date_of
from dap.text.readers.document import Document, Unit
from dap.text.readers.tables.columns import Row, find_header, matching
from dap.text.readers.tables.history import History

Layout = list[tuple[int, int]]  # for each side, the column of its language and that of its text

_WIDTHS = range(4, 50)  # columns
_LOOKED_AT = 50  # rows
_CODE = re.compile(r"([A-Za-z]{2,3})(?:[-_](?:\d\d|([A-Za-z\d]{2,4})))?")  # Wordfast writes DE-01 for any German
_HEADINGS = [re.compile(rf"({side}) ?(lang|language|locale)( ?code)?") for side in ("source|src", "target|tgt|trg")]
_WORDFAST_DATE = re.compile(r"\d{8}~\d{6}")
_WORDFAST_TAG = re.compile(r"&t([^;\s]{1,3});")
_WORDFAST_CHARACTER = re.compile(r"&'([0-9A-F]{2});")


@lru_cache(maxsize=256)
def _code(cell: str) -> str | None:
    found = _CODE.fullmatch(cell)
    return found and language_of("-".join(filter(None, found.groups())), ("id", "no"))


def _language(row: Row, column: int) -> str | None:
    return _code(row[column].strip()) if column < len(row) else None


def _is_coded(column: int, sample: Sequence[Row]) -> bool:
    """Titles, notes and totals may stand among the rows."""
    wide = [row for row in sample if sum(bool(cell.strip()) for cell in row) > 2]
    return sum(bool(_language(row, column)) for row in wide) > max(1, len(wide) / 2)


def _letters(column: int, sample: Sequence[Row]) -> int:
    return sum(sum(map(str.isalpha, row[column])) for row in sample if column < len(row))


def headed_layout(header: Row, source: int, target: int, sample: Sequence[Row]) -> Layout | None:
    """For headings such as `source_lang` and `target_lang`."""
    found = [column for heading in _HEADINGS for column in matching(heading, header)[:1] if _is_coded(column, sample)]
    return list(zip(found, (source, target), strict=True)) if len(found) == 2 else None


def layout_of(sample: Sequence[Row], document: Document) -> Layout | None:
    """None for any other table, and for one whose header names its source and target."""
    width = max(map(len, sample), default=0)
    if width not in _WIDTHS or document.options.source_column:
        return None
    coded = [column for column in range(width) if _is_coded(column, sample[:_LOOKED_AT])]
    if len(coded) < 2:
        return None
    first, second = coded[-2:]  # a user's initials may come before them, and look like a code
    above = list(takewhile(lambda row: not _language(row, first), sample))
    if above and find_header(above, document.options) is not None:
        return None
    step = 2 if second == first + 1 else 1
    choices = [(first + by, second + by) for by in (step, -step) if first + by >= 0 and second + by < width]
    if not choices:
        return None
    texts = max(choices, key=lambda columns: min(_letters(column, sample[len(above) :]) for column in columns))
    return list(zip((first, second), texts, strict=True))


def _text(row: Row, column: int) -> tuple[str, str | None]:
    """The words, and an element if they have tags."""
    text = row[column] if column < len(row) else ""
    if "&" not in text or not _WORDFAST_DATE.fullmatch(row[0]):
        return text, None
    text = _WORDFAST_CHARACTER.sub(lambda found: bytes.fromhex(found[1]).decode("cp1252", "replace"), text)
    pieces = _WORDFAST_TAG.split(text)
    if len(pieces) == 1:
        return text, None
    markup = (f'<x id="{piece.encode().hex()}"/>' if i % 2 else escape(piece) for i, piece in enumerate(pieces))
    return "".join(pieces[::2]), f"<source>{''.join(markup)}</source>"


def language_units(
    rows: Iterable[tuple[int, Row]], layout: Layout, document: Document, where: str, history: History | None = None
) -> Iterator[Unit]:
    pair = document.options.pair
    for number, row in rows:
        sides = [(code, text) for column, text in layout if (code := _language(row, column))]
        if len(sides) < 2:
            document.skipped["without languages"] += not row[0].startswith("%")  # Wordfast's header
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
        date = date_of(row[0].replace("~", "T")) if _WORDFAST_DATE.fullmatch(row[0]) else None
        unit = Unit(source, target, f"{where} {number}", markup=markup, target_markup=target_markup, date=date)
        yield unit if history is None else history.added_to(unit, row)
