"""Excel workbooks."""

from collections.abc import Iterator
from itertools import islice

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from dap.errors import DapError
from dap.text.readers.columns import find_header
from dap.text.readers.document import Document, Unit
from dap.text.readers.table import SAMPLED_ROWS, has_text, table_units


def _text(value: object) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    return f"{value:.15g}" if isinstance(value, float) else str(value)


def _rows(sheet: CalamineSheet) -> Iterator[list[str]]:
    # The library leaves out empty columns on the left, but users count from A.
    margin = [""] * (sheet.start or (0, 0))[1]
    return (margin + [_text(value) for value in row] for row in sheet.iter_rows())


def _sheets(document: Document) -> list[CalamineSheet]:
    document.stream.seek(0)
    book = CalamineWorkbook.from_filelike(document.stream)
    listed = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    if wanted := document.options.sheet:
        names = [sheet.name for sheet in listed if sheet.name.strip().casefold() == wanted.strip().casefold()]
        if not names:
            raise DapError(f"{document.name} has no sheet {wanted!r}; give --sheet one of {book.sheet_names}")
    else:
        names = [sheet.name for sheet in listed if sheet.visible == SheetVisibleEnum.Visible]
        if len(names) < len(listed):
            document.warn("hidden sheets were not read; --sheet reads one")
    return [sheet for sheet in map(book.get_sheet_by_name, names) if sheet.height]


def read(document: Document) -> Iterator[Unit]:
    try:
        sheets = _sheets(document)
    except CalamineError as error:
        raise DapError(f"cannot read {document.name} as a workbook ({error}); save it again as XLSX or CSV") from error
    headed = [
        sheet
        for sheet in sheets
        if find_header(list(islice(filter(has_text, _rows(sheet)), SAMPLED_ROWS)), document.options) is not None
    ]
    if len(sheets) > 1 and not headed:
        names = ", ".join(repr(sheet.name) for sheet in sheets)
        raise DapError(f"{document.name} has text on sheets {names}, none with a header; pick one with --sheet")
    for sheet in sheets:
        if sheet in headed or not headed:
            yield from table_units(_rows(sheet), document, f"sheet {sheet.name}, row")
        else:
            document.warn(f"the sheet {sheet.name!r} has no header and was not read; --sheet reads it")
