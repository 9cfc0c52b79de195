"""The columns of a table that tell a pair's document and date, and how it was made."""

import re
from collections.abc import Collection

from dap.text.readers.dates import date_of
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

    def __init__(self, header: Row, sides: Collection[int | None], document: Document) -> None:
        found = {name: [i for i in matching(heading, header) if i not in sides] for name, heading in _HEADINGS.items()}
        self._columns = {name: columns[0] for name, columns in found.items() if columns}
        if not document.is_batch:
            self._columns.pop("origin", None)
        self._is_post_edit = any(column in sides for column in matching(POST_EDIT, header))

    def __bool__(self) -> bool:
        return bool(self._columns) or self._is_post_edit

    def added_to(self, unit: Unit, row: Row) -> Unit:
        cells = {name: row[column].strip() if column < len(row) else "" for name, column in self._columns.items()}
        maker = cells.get("maker", "")
        is_machine = maker.upper().startswith("MT")
        return unit._replace(
            document=cells.get("document") or document_in(cells.get("origin", "")),
            date=date_of(cells.get("date")),
            post_edit=self._is_post_edit or is_machine or None,
            engine=maker[2:].strip(" -!") if is_machine else "",
            engine_output=cells.get("output", "") if is_machine or "suggestion" not in cells else "",
            fuzzy="maker" in cells and cells.get("status", "").upper() in _UNFINISHED,
        )
