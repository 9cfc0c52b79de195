"""Terms in a table: a row for each term, or as in memoQ a row for each concept."""

import csv
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from dap.adaptation.termbases.columns import Layout, Row, layout_of
from dap.adaptation.termbases.entries import Entry, Status, entries_of, overall, stated
from dap.text.languages import Pair, distance, language_of
from dap.text.readers.decoding import lines
from dap.text.readers.document import Document, counted
from dap.text.readers.formats import format_by_name
from dap.text.readers.tables.csv import NEEDS_APOSTROPHE, quoted_rows
from dap.text.segments import normalise

RESTS_ON = "rests on"  # the heading of a column in the glossaries that DaP writes
_SAMPLED_LINES = 200


def _separator(text: Sequence[str]) -> str:
    """The one that splits the most lines alike."""

    def alike(separator: str) -> int:
        counts = Counter(re.sub('"[^"]*"', "", line).count(separator) for line in text[:_SAMPLED_LINES])
        return max((often for count, often in counts.items() if count), default=0)

    return max("\t;,|", key=alike)


def _text_rows(document: Document) -> list[Row]:
    text = list(lines(document))
    if text and re.fullmatch(r"sep=.\s*", text[0]):  # Excel's
        text[0] = ""
    separator = _separator(text)
    if separator != "\t":
        return list(quoted_rows(text, separator, document))
    try:
        return list(csv.reader(text, delimiter="\t", strict=True))
    except csv.Error:  # its quote marks are text
        return [line.split("\t") for line in text]


def _sheet_rows(document: Document) -> list[list[Row]]:
    from dap.text.readers.tables.xlsx import sheets_of

    return [list(rows()) for rows in sheets_of(document).values()]


def _cell(text: str) -> str:
    """Without the apostrophe that keeps a spreadsheet from taking it for a formula."""
    return normalise(text[1:] if text.startswith("'") and NEEDS_APOSTROPHE.match(text) else text)


def _synonyms(cell: str) -> list[str]:
    return [each.strip() for each in cell.split("|") if each.strip()]


def _is_of_pair(languages: Sequence[str], pair: Pair) -> bool:
    wanted = (pair.source, pair.target)
    codes = [language_of(each, wanted) or "und" for each in languages]
    return all(distance(code, own) is not None for code, own in zip(codes, wanted, strict=True))


def _entries(layout: Layout, pair: Pair, document: Document) -> Iterator[tuple[Entry, Status]]:
    usual = Counter(map(len, layout.body)).most_common(1)
    width = len(layout.header) or max(usual[0][0], layout.targets[0] + 1)
    headings = defaultdict(str, enumerate(layout.header))
    skipped: Counter[str] = Counter()
    for row in layout.body:
        cells = defaultdict(str, enumerate(row))
        if layout.languages and not _is_of_pair([cells[at] for at in layout.languages], pair):
            skipped["for other languages"] += 1
            continue
        if "".join(row[width:]) and (layout.header or document.format == "csv"):
            skipped["with more cells than the table has columns"] += 1
            continue
        targets = []
        for at, fields in layout.fields.items():
            status = overall(stated(headings[field], cells[field], document) for field in fields)
            targets += [(each, status) for each in _synonyms(cells[at])]
        sources = [each for at in layout.sources for each in _synonyms(cells[at])]
        if not (sources and targets):
            skipped["without a term in both languages"] += 1
        marks = frozenset(cells[layout.header.index(RESTS_ON)].split() if RESTS_ON in layout.header else ())
        for entry, status in entries_of(sources, targets):
            yield entry._replace(rests_on=marks), status
    for reason, count in skipped.items():
        document.warn(f"skipped {counted(count, 'row')} {reason}")


def _best(found: Sequence[tuple[Entry, Status]]) -> Iterator[tuple[Entry, Status]]:
    """Rows of one term are taken for one concept. Equally good translations all stay, as it may have several senses."""
    banned = {entry[:2] for entry, status in found if status == Status.FORBIDDEN}
    best: dict[str, Status] = {}
    for entry, status in found:
        if entry[:2] not in banned:
            best[entry.source] = min(status, best.get(entry.source, status))
    for entry, status in found:
        if entry[:2] in banned:
            yield entry, Status.FORBIDDEN
        elif status == best[entry.source]:
            yield entry, status


def read(document: Document, pair: Pair) -> Iterator[tuple[Entry, Status]]:
    document.format = format_by_name(document.name) or ""
    tables = _sheet_rows(document) if document.format == "xlsx" else [_text_rows(document)]
    found: list[tuple[Entry, Status]] = []
    for table in tables:
        rows = [cells for row in table if any(cells := list(map(_cell, row)))]
        if any(len(row) > 1 for row in rows):
            found += _entries(layout_of(rows, pair, document), pair, document)
    return _best(found)
