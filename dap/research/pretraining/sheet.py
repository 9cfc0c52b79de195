"""An Excel sheet on which a bilingual reader judges translations. It shows no reference, which would sway them."""

import io
from collections.abc import Sequence

from xlsxwriter import Workbook

from dap.errors import DapError

_COLUMNS = ("line", "source", "translation", "meaning, 1 (none) to 5 (all)", "fluency, 1 to 5", "correction")


def render(rows: Sequence[tuple[int, str, str]]) -> bytes:
    content = io.BytesIO()
    with Workbook(content, {"in_memory": True}) as book:
        sheet = book.add_worksheet("Translations")
        text = book.add_format({"num_format": "@", "text_wrap": True, "valign": "top"})  # never a formula or a date
        for first, last, width, style in ((1, 2, 60, text), (3, 4, 26, None), (5, 5, 60, text)):
            sheet.set_column(first, last, width, style)
        sheet.freeze_panes(1, 0)
        sheet.write_row(0, 0, _COLUMNS, book.add_format({"bold": True}))
        sheet.data_validation(1, 3, len(rows), 4, {"validate": "list", "source": [1, 2, 3, 4, 5]})
        for row, (line, source, translation) in enumerate(rows, 1):
            sheet.write_number(row, 0, line)
            if sheet.write_string(row, 1, source, text) or sheet.write_string(row, 2, translation, text):
                raise DapError(f"line {line} is past Excel's limits of 32,767 characters a cell and 1,048,576 rows")
    return content.getvalue()
