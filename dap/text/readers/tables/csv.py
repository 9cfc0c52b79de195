"""CSV, with whichever separator the spreadsheet's locale chose, and TSV.

In TSV a quote mark is text, unless a spreadsheet has plainly quoted the cells.
"""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from dap.errors import DapError
from dap.text.readers.decoding import lines
from dap.text.readers.document import Document, Unit
from dap.text.readers.tables.columns import find_header
from dap.text.readers.tables.rows import SAMPLED_ROWS, has_text, table_units

# What a spreadsheet would take for a formula, truth value, number or date. A batch writes an apostrophe before such a
# cell. Months and currencies have other names in every locale, so digits with any one word count.
_TRUTH = "true|false|wahr|falsch|vrai|faux|verdadero|verdadeiro|vero|falso|waar|onwaar|истина|ложь"
_FIGURES = r"[\W\d]*+"
NEEDS_APOSTROPHE = re.compile(
    rf"(?i)'*+(?:[=+\-@]|(?:{_TRUTH}|[.,:/% -]+)$"
    rf"|(?=\D*+\d){_FIGURES}(?:[^\W\d]{{1,10}}{_FIGURES})?(?:[ap]m?|z)?$|[\d年月日時分秒 ]+$)"
)
_SINGLE_COLUMN = "\0"  # no line holds it
_QUOTED_CELL = re.compile(r'(?<![^\t\n])"((?:[^"\t]|"")*+)"(?![^\t\r\n])')


def _without_returns(text: Iterable[str]) -> Iterator[str]:
    """The csv module takes a stray CR for the end of a row."""
    return (line.rstrip("\r\n").replace("\r", " ").rstrip(" ") + "\n" for line in text)


def quoted_rows(text: Iterable[str], separator: str, document: Document) -> Iterator[list[str]]:
    reader = csv.reader(_without_returns(text), delimiter=separator, skipinitialspace=True, strict=True)
    start = 1
    try:
        for row in reader:
            yield row
            start = reader.line_num + 1
    except csv.Error as error:
        raise DapError(
            f"{document.name}, line {start}: a cell has an unmatched quote mark or is too long ({error}); "
            "mend it, or save the table again from a spreadsheet"
        ) from error


def _separator(sample: list[str], document: Document) -> str:
    """The one that reveals a header, or else splits most rows alike. csv.Sniffer is misled by commas in prose."""
    scores = {_SINGLE_COLUMN: (False, 0.5)}
    for separator in ",;\t|":
        try:
            reader = csv.reader(_without_returns(sample), delimiter=separator, skipinitialspace=True)
            rows = list(filter(has_text, reader))
        except csv.Error:
            continue
        place = find_header(rows, document.options)
        widths = Counter(len(row) for row in rows if len(row) > 1)
        share = max(widths.values(), default=0) / max(len(rows), 1)
        if place is not None and len(rows[place]) == 1:
            scores[_SINGLE_COLUMN] = (True, 0.0)
        else:
            scores[separator] = (place is not None, share)
    return max(scores, key=scores.__getitem__)


def _plain(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and NEEDS_APOSTROPHE.match(cell) else cell


def _has_header(sample: list[str], separator: str, document: Document) -> bool:
    rows = list(filter(has_text, (line.replace('"', "").split(separator) for line in sample)))
    place = find_header(rows, document.options)
    return place is not None and (separator == "\t" or len(rows[place]) > 1)


def _is_quoted(sample: list[str], document: Document) -> bool:
    """Whether quote marks occur only where a program that quotes cells puts them, and not as prose would have them."""
    text = "".join(sample)
    cells = _QUOTED_CELL.findall(text)
    rest = _QUOTED_CELL.sub("", text)
    if not cells or '"' in rest:
        return False
    if any('""' in cell for cell in cells) or (len(sample) > 2 and not rest.strip()):
        return True
    needed = all(re.search("[,;\n]", cell) for cell in cells)
    return (needed or text.startswith('"')) and _has_header(sample, "\t", document)


def rows_of(document: Document) -> tuple[Iterator[list[str]], str, bool]:
    """With the separator, and whether cells may be quoted."""
    rest = lines(document)
    sample = list(islice(rest, SAMPLED_ROWS))
    if document.format == "csv":
        if sample and (declared := re.fullmatch(r"sep=([,;\t|])\s*", sample[0])):
            separator = declared[1]
            sample[0] = ""
        else:
            separator = _separator(sample, document)
        return quoted_rows(chain(sample, rest), separator, document), separator, True
    if "\t" not in "".join(sample):
        for separator in ";,":  # a spreadsheet has saved it as CSV under its old name
            if _has_header(sample, separator, document):
                return quoted_rows(chain(sample, rest), separator, document), separator, True
        if len(sample) > 2 and any(all(mark in line for line in sample if line.strip()) for mark in ";,"):
            advice = document.options.advice("give ⟦format=csv⟧", "end its name in .csv")
            document.warn(f"it has no tab, so each line is one segment; if it is a table, {advice}")
    if _is_quoted(sample, document):
        return quoted_rows(chain(sample, rest), "\t", document), "\t", True
    return (line.split("\t") for line in chain(sample, rest)), "\t", False


def read_csv(document: Document) -> Iterator[Unit]:
    for unit in table_units(rows_of(document)[0], document):
        # Anywhere but in a batch, a leading apostrophe is the user's text.
        yield unit._replace(source=_plain(unit.source), target=_plain(unit.target)) if document.is_batch else unit


def read_tsv(document: Document) -> Iterator[Unit]:
    rows, _, is_quoted = rows_of(document)
    return table_units(rows, document, "row" if is_quoted else "line")
