"""CSV, TSV and XLSX: the table with a further column, MT, which DaP's readers take for an engine's output.

The column for translations stays as it is, for the post-editor.
"""

import csv
import io
import zipfile
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from dap.deployment.codes import Segment, typed
from dap.deployment.files.base import Opened, marked_pieces
from dap.errors import DapError
from dap.text.readers.document import Document, Unit
from dap.text.readers.tables import csv as csv_reader
from dap.text.readers.tables import xlsx as xlsx_reader
from dap.text.readers.tables.columns import choose, find_header, named
from dap.text.readers.tables.rows import SAMPLED_ROWS, has_text
from dap.text.writers.inline import FORBIDDEN_IN_XML

HEADING = "MT"
_FORMULA = ("=", "+", "-", "@")


@dataclass(frozen=True)
class _Layout:
    header_at: int | None  # its row, from 0. None where the table has none, and gets one
    header: list[str]  # with the heading of the new column
    column: int  # of the machine's translations, from 0


def _layout(rows: Iterable[Sequence[str]], document: Document) -> _Layout:
    filled = [(at, row) for at, row in enumerate(rows) if has_text(row)]
    width = max(len(row) for _, row in filled)
    top = [row for _, row in filled[:SAMPLED_ROWS]]
    place = find_header(top, document.options)
    header = [""] * width
    if place is None:
        source, target = choose((), top, width, document)
        header[source] = "source"
        if target is not None and target < width:
            header[target] = "target"
    else:
        header[: len(top[place])] = top[place]
    if named(HEADING, header):
        raise DapError(f"{document.name} has a column {HEADING} already; delete or rename that column")
    return _Layout(None if place is None else filled[place][0], [*header, HEADING], width)


def _untranslated(units: Iterable[Unit]) -> tuple[list[Unit], int]:
    """With the count of the others."""
    found = [unit for unit in units if unit.source.strip()]
    wanted = [unit for unit in found if not unit.target.strip()]
    return wanted, len(found) - len(wanted)


def _table(document: Document) -> tuple[list[list[str]], str | None]:
    """The rows as the readers number them, and the separator. That is None for tabs between unquoted cells."""
    rows, separator, is_quoted = csv_reader.rows_of(document)
    if is_quoted:
        return list(rows), separator.replace("\0", ",")
    return [[*row[:-1], row[-1].rstrip("\r\n")] for row in rows], None


def _opened_text(document: Document) -> Opened:
    is_csv = document.format == "csv"
    units, left_alone = _untranslated((csv_reader.read_csv if is_csv else csv_reader.read_tsv)(document))
    table, separator = _table(document)
    if not units:
        return Opened([], [], lambda _: b"", left_alone)
    layout = _layout(table, document)

    def filled(translations: Sequence[Segment | None]) -> bytes:
        for unit, translation in zip(units, translations, strict=True):
            row = table[int(unit.place.rpartition(" ")[2]) - 1]
            text = typed(translation or ())
            is_formula = is_csv and text.startswith(_FORMULA) and (document.is_batch or text[0] != unit.source[0])
            row += [""] * (layout.column - len(row)) + [f"'{text}" if is_formula else text]
        if layout.header_at is None:
            table.insert(0, layout.header)
        else:
            table[layout.header_at] = layout.header
        whole = [row + [""] * (len(layout.header) - len(row)) if row else row for row in table]
        if separator is None:
            return "".join("\t".join(row) + "\n" for row in whole).encode(errors="replace")
        content = io.StringIO()
        csv.writer(content, delimiter=separator, quoting=csv.QUOTE_ALL).writerows(whole)
        return content.getvalue().encode("utf-8-sig", "replace")  # without the mark, Excel reads Windows-1252

    return Opened([marked_pieces(unit.source) for unit in units], [unit.place for unit in units], filled, left_alone)


def _opened_workbook(document: Document) -> Opened:
    import openpyxl

    units, left_alone = _untranslated(xlsx_reader.read(document))
    cells = [unit.place.removeprefix("sheet ").rpartition(", row ") for unit in units]
    sheets = xlsx_reader.sheets_of(document)
    layouts = {name: _layout(sheets[name](), document) for name in {name for name, _, _ in cells}}
    try:
        book = openpyxl.load_workbook(document.stream, rich_text=True)
    except (zipfile.BadZipFile, ValueError, LookupError, TypeError, SyntaxError, OSError) as error:
        raise DapError(f"cannot write {document.name} again ({error}); save it as XLSX or CSV") from error

    def filled(translations: Sequence[Segment | None]) -> bytes:
        for (name, _, row), translation in zip(cells, translations, strict=True):
            cell = book[name].cell(int(row), layouts[name].column + 1)
            cell.value = FORBIDDEN_IN_XML.sub(" ", typed(translation or ()))
            cell.data_type = "s"  # or what starts with = would be a formula
        for name, layout in layouts.items():
            if layout.header_at is None:
                book[name].insert_rows(1)
                for column, heading in enumerate(layout.header, 1):
                    book[name].cell(1, column, heading)
            else:
                book[name].cell(layout.header_at + 1, layout.column + 1, HEADING)
        content = io.BytesIO()
        book.save(content)
        return content.getvalue()

    return Opened([marked_pieces(unit.source) for unit in units], [unit.place for unit in units], filled, left_alone)


def opened(document: Document) -> Opened:
    return _opened_workbook(document) if document.format == "xlsx" else _opened_text(document)
