"""CSV that is safe to open in a spreadsheet."""

import csv
import io

from dap.text.readers.tables.csv import NEEDS_APOSTROPHE
from dap.text.writers.batch import Batch
from dap.text.writers.inline import marked_source


def _as_text(cell: str) -> str:
    return f"'{cell}" if NEEDS_APOSTROPHE.match(cell) else cell


def render(batch: Batch) -> bytes:
    table = io.StringIO()
    writer = csv.writer(table, quoting=csv.QUOTE_NONNUMERIC)  # else a spreadsheet may split a cell at a semicolon
    writer.writerow(batch.columns)
    for entry in batch.entries:
        writer.writerow((entry.number, _as_text(marked_source(entry)), "", _as_text(entry.origin), *batch.notes))
    return table.getvalue().encode("utf-8-sig")  # without the mark, Excel reads Windows-1252
