"""Tab-separated text. A quote mark is text, unless a spreadsheet has plainly quoted the cells."""

import re
from collections.abc import Iterator
from itertools import chain, islice

from dap.text.readers.decoding import lines
from dap.text.readers.document import Document, Unit
from dap.text.readers.tables.columns import find_header
from dap.text.readers.tables.csv import quoted_rows
from dap.text.readers.tables.rows import SAMPLED_ROWS, has_text, table_units

_QUOTED_CELL = re.compile(r'(?<![^\t\n])"((?:[^"\t]|"")*+)"(?![^\t\r\n])')


def _has_header(sample: list[str], separator: str, document: Document) -> bool:
    rows = list(filter(has_text, (line.replace('"', "").split(separator) for line in sample)))
    place = find_header(rows, document.options)
    return place is not None and (separator == "\t" or len(rows[place]) > 1)


def _is_quoted(sample: list[str], document: Document) -> bool:
    """Whether quote marks occur only where a program that quotes cells puts them, and not as prose would have them."""
    text = "".join(sample)
    cells, rest = _QUOTED_CELL.findall(text), _QUOTED_CELL.sub("", text)
    if not cells or '"' in rest:
        return False
    if any('""' in cell for cell in cells) or (len(sample) > 2 and not rest.strip()):
        return True
    needed = all(re.search("[,;\n]", cell) for cell in cells)
    return (needed or text.startswith('"')) and _has_header(sample, "\t", document)


def read(document: Document) -> Iterator[Unit]:
    rest = lines(document)
    sample = list(islice(rest, SAMPLED_ROWS))
    if "\t" not in "".join(sample):
        for separator in ";,":  # a spreadsheet has saved it as CSV under its old name
            if _has_header(sample, separator, document):
                return table_units(quoted_rows(chain(sample, rest), separator, document), document)
        if len(sample) > 2 and any(all(mark in line for line in sample if line.strip()) for mark in ";,"):
            document.warn("it has no tab, so each line is one segment; if it is a table, give --format csv")
    if _is_quoted(sample, document):
        return table_units(quoted_rows(chain(sample, rest), "\t", document), document)
    return table_units((line.split("\t") for line in chain(sample, rest)), document, "line")
