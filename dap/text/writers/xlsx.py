"""An Excel sheet with an empty column for the translations."""

import io

from xlsxwriter import Workbook

from dap.errors import DapError
from dap.text.writers.batch import Batch
from dap.text.writers.inline import marked_source


def render(batch: Batch) -> bytes:
    content = io.BytesIO()
    with Workbook(content, {"in_memory": True}) as book:
        sheet = book.add_worksheet("Segments")
        # "@" is Excel's Text format: what is typed there becomes neither formula nor date.
        text = book.add_format({"num_format": "@", "text_wrap": True, "valign": "top"})
        sheet.set_column(0, 0, 8, book.add_format({"valign": "top"}))
        sheet.set_column(1, 2, 70, text)
        sheet.set_column(3, len(batch.columns) - 1, 40, text)
        sheet.freeze_panes(1, 0)
        sheet.write_row(0, 0, batch.columns, book.add_format({"bold": True}))
        for row, entry in enumerate(batch.entries, 1):
            sheet.write_number(row, 0, entry.number)
            sheet.write_string(row, 3, entry.origin, text)
            sheet.write_row(row, 4, batch.notes, text)
            if sheet.write_string(row, 1, marked_source(entry), text):  # not 0 where the library had to cut or drop it
                raise DapError(
                    f"the segment from {entry.origin} is past Excel's limits of 32,767 characters a cell "
                    "and 1,048,576 rows; write the batch as XLIFF"
                )
    return content.getvalue()
