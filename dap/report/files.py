"""Whether an answer's picture, page and workbook may go where the user asked."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from dap.storage.destinations import check_destination

STATEMENT_TITLE = "Statement of a translation plan"


def _unless_a_report(path: Path) -> str | None:
    own = b"<title>Translation plan for" in path.read_bytes() or not path.stat().st_size
    return None if own else "exists, and is not a report of DaP's"


def unless_a_statement(path: Path) -> str | None:
    try:
        with ZipFile(path) as book:
            own = STATEMENT_TITLE.encode() in book.read("docProps/core.xml")
    except (BadZipFile, KeyError):
        own = not path.stat().st_size
    return None if own else "exists, and is not a statement of DaP's"


def check(plot: Path | None, report: Path | None, inputs: Iterable[str | PathLike[str] | None]) -> None:
    inputs = list(inputs)
    check_destination("⟦plot⟧", plot, (".png", ".svg"), inputs)
    check_destination("⟦report⟧", report, (".html", ".htm"), inputs, _unless_a_report)
