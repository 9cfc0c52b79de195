"""The columns of a table that tell a pair's document and date, and how it was made."""

import re
from collections.abc import Sequence

from dap.text.readers.dates import date_of, reader_for
from dap.text.readers.document import Document, Unit, document_in
from dap.text.readers.tables.columns import POST_EDIT, Row, matching

_HEADINGS = {
    "document": re.compile(r"(document|doc|file)( ?(id|name))?"),
    "origin": re.compile("origin"),
    "date": re.compile(r"date|(last )?(change|changed|modified|updated|translation)( ?(date|at|on))"
                       r"|(last )?(changed|modified|updated)"),
    "output": re.compile(r"(raw )?mt( (output|text))?|machine translation|engine output|suggestion"),
    "maker": re.compile("suggestion source"),  # MateCat's: "MT", "MT-Google" or "TM"
    "suggestion": re.compile("suggestion"),
    "status": re.compile("status"),
}  # fmt: skip
_UNFINISHED = {"NEW", "DRAFT", "REJECTED"}


class History:
    """False where the header names no such column."""

    def __init__(self, header: Row, sample: Sequence[Row], sides: tuple[int, int | None], document: Document) -> None:
        found = {name: [i for i in matching(heading, header) if i not in sides] for name, heading in _HEADINGS.items()}
        self._columns = {name: columns[0] for name, columns in found.items() if columns}
        if not document.is_batch:
            self._columns.pop("origin", None)
        self._is_post_edit = any(column in sides for column in matching(POST_EDIT, header))
        dates = [date for row in sample if (date := self._cells(row).get("date"))]
        reader = reader_for(dates)
        if not reader and sides[1] is not None:
            document.warn(f"dates such as {dates[0][:30]!r} have no clear form and were not read; write 2025-03-31")
        self._date_of = reader or date_of

    def __bool__(self) -> bool:
        return bool(self._columns) or self._is_post_edit

    def _cells(self, row: Row) -> dict[str, str]:
        return {name: row[column].strip() if column < len(row) else "" for name, column in self._columns.items()}

    def added_to(self, unit: Unit, row: Row) -> Unit:
        cells = self._cells(row)
        maker = cells.get("maker", "")
        is_machine = maker.upper().startswith("MT")
        return unit._replace(
            document=cells.get("document") or document_in(cells.get("origin", "")),
            date=self._date_of(cells.get("date", "")),
            post_edit=self._is_post_edit or is_machine or None,
            engine=maker[2:].strip(" -!") if is_machine else "",
            engine_output=cells.get("output", "") if is_machine or "suggestion" not in cells else "",
            fuzzy="maker" in cells and cells.get("status", "").upper() in _UNFINISHED,
        )
