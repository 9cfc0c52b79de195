"""CSV that is safe to open in a spreadsheet."""

import csv
import io

from dap.text.readers.tables.csv import NEEDS_APOSTROPHE
from dap.text.writers.batch import COLUMNS, Batch


def _as_text(cell: str) -> str:
    return f"'{cell}" if NEEDS_APOSTROPHE.match(cell) else cell


def render(batch: Batch) -> bytes:
    table = io.StringIO()
    writer = csv.writer(table, quoting=csv.QUOTE_NONNUMERIC)  # else a spreadsheet may split a cell at a semicolon
    writer.writerow(COLUMNS)
    writer.writerows((entry.number, _as_text(entry.source), "", _as_text(entry.origin)) for entry in batch.entries)
    return table.getvalue().encode("utf-8-sig")  # without the mark, Excel reads Windows-1252
