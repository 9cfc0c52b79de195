"""Excel workbooks."""

import re
import zipfile
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain, islice

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from dap.errors import DapError
from dap.text.readers import limits
from dap.text.readers.document import Document, Unit, damage_named
from dap.text.readers.tables.columns import find_header
from dap.text.readers.tables.rows import SAMPLED_ROWS, has_text, table_units

_AFFORDABLE_CELLS = 2_000_000
_SAVE_IT = "to have a sheet read, save it as a file of its own"
_STRING_END = re.compile(rb"</(?:\w+:)?si>|<(?:\w+:)?si/>")
_SHARED = re.compile(rb"""t=["']s["'][^<]*<(?:\w+:)?v>\s*(\d{1,10})""")
_COLUMN = re.compile(rb""" r=["']([A-Z]{1,3})\d""")
_ROW = re.compile(rb""" r=["'][A-Z]{0,3}(\d{1,10})""")
Rows = Callable[[], Iterator[list[str]]]


def _blocks(archive: zipfile.ZipFile, name: str, boundary: bytes) -> Iterator[bytes]:
    """A part in pieces that are cut after `boundary`."""
    rest = b""
    with archive.open(name) as part:
        while block := part.read(2**22):
            start, found, end = block.rpartition(boundary)
            yield rest + start + found
            rest = end
    yield rest


def _string_sizes(archive: zipfile.ZipFile) -> list[int]:
    sizes = [0]
    for name in archive.namelist():
        if name.lower().endswith("sharedstrings.xml"):
            for block in _blocks(archive, name, b"si>"):
                first, *others = map(len, _STRING_END.split(block))
                sizes[-1] += first
                sizes += others
    return sizes


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("@")) * 26**power for power, letter in enumerate(reversed(letters)))


def _survey(document: Document) -> bool:
    """Refuse a workbook whose repeats would take gigabytes. True if some sheet's cells lie far apart."""
    if not zipfile.is_zipfile(document.stream):
        return False
    scattered = False
    text = 0
    with damage_named(document.name), zipfile.ZipFile(document.stream) as archive:
        sizes = _string_sizes(archive)
        stored = sum(sizes)
        for name in (name for name in archive.namelist() if re.search(r"sheet[^/]*\.xml$|worksheets/[^/]+$", name)):
            cells = height = width = 0
            for block in _blocks(archive, name, b"row>"):
                if len(sizes) > 1:
                    text += sum(sizes[i] for i in map(int, _SHARED.findall(block)) if i < len(sizes))
                if text > stored + limits.REPEATED_BYTES:
                    raise DapError(
                        f"{document.name} has cells that repeat long strings, past the limit of "
                        f"{limits.REPEATED_BYTES / 1e6:g} MB of repeats; delete the repeats or split it"
                    )
                columns = _COLUMN.findall(block)
                cells += len(columns)
                width = max([width, *map(_column_number, set(columns))])
                if last := _ROW.match(block, block.rfind(b" r=")):
                    height = max(height, int(last[1]))
            scattered |= height * width > max(_AFFORDABLE_CELLS, 4 * cells)
    return scattered


def _text(value: object) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    return f"{value:.15g}" if isinstance(value, float) else "" if value is None else str(value)


def _rows(sheet: CalamineSheet) -> Iterator[list[str]]:
    # The library leaves out empty columns on the left, but users count from A.
    margin = [""] * (sheet.start or (0, 0))[1]
    return (margin + [_text(value) for value in row] for row in (sheet.iter_rows() if sheet.height else ()))


def _scattered_rows(document: Document, name: str) -> Iterator[list[str]]:
    """Calamine lays out the whole rectangle that a sheet's cells span. This is slower by the cell, but skips gaps."""
    import openpyxl

    try:
        sheet = openpyxl.load_workbook(document.stream, read_only=True, data_only=True)[name]
        sheet.reset_dimensions()
        rows = (list(map(_text, row)) for row in sheet.iter_rows(values_only=True))
        top = list(islice(rows, SAMPLED_ROWS))
        width = max(map(len, top), default=0)
        yield from (row and row + [""] * (width - len(row)) for row in chain(top, rows))
    except (ValueError, LookupError, TypeError, SyntaxError, OSError) as error:
        raise _damaged(document, error) from error


def _damaged(document: Document, error: Exception) -> DapError:
    return DapError(f"cannot read {document.name} as a workbook ({error}); save it again as XLSX or CSV")


def _sheets(document: Document) -> dict[str, Rows]:
    scattered = _survey(document)
    document.stream.seek(0)
    book = CalamineWorkbook.from_filelike(document.stream)
    listed = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    if wanted := document.options.sheet:
        names = [sheet.name for sheet in listed if sheet.name.strip().casefold() == wanted.strip().casefold()]
        if not names:
            advice = document.options.advice("give ⟦sheet⟧ one of", "its sheets are")
            raise DapError(f"{document.name} has no sheet {wanted!r}; {advice} {book.sheet_names}")
    else:
        names = [sheet.name for sheet in listed if sheet.visible == SheetVisibleEnum.Visible]
        if len(names) < len(listed):
            document.warn(f"hidden sheets were not read; {document.options.advice('⟦sheet⟧ reads one', _SAVE_IT)}")
    if scattered:
        return {name: partial(_scattered_rows, document, name) for name in names}
    return {name: partial(_rows, book.get_sheet_by_name(name, load_merged_cells=False)) for name in names}


def sheets_of(document: Document) -> dict[str, Rows]:
    """The sheets that are to be read, by name."""
    try:
        return _sheets(document)
    except CalamineError as error:
        raise _damaged(document, error) from error


def read(document: Document) -> Iterator[Unit]:
    sheets = sheets_of(document)
    names = list(sheets)
    if len(names) > 1:
        tops = {name: list(islice(filter(has_text, sheets[name]()), SAMPLED_ROWS)) for name in names}
        filled = [name for name in names if tops[name]]
        names = [name for name in filled if len(filled) == 1 or find_header(tops[name], document.options) is not None]
        if filled and not names:
            listing = ", ".join(map(repr, filled))
            advice = document.options.advice("pick one with ⟦sheet⟧", _SAVE_IT)
            raise DapError(f"{document.name} has text on sheets {listing}, none with a header; {advice}")
        for name in filled:
            if name not in names:
                advice = document.options.advice("⟦sheet⟧ reads it", _SAVE_IT)
                document.warn(f"the sheet {name!r} has no header and was not read; {advice}")
    for name in names:
        yield from table_units(sheets[name](), document, f"sheet {name}, row")
