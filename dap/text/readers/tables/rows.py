"""Rows of cells as segments: the part that TSV, CSV and XLSX share."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from dap.text.readers.document import Document, Unit
from dap.text.readers.tables.columns import Row, choose, find_header, named
from dap.text.readers.tables.history import History
from dap.text.readers.tables.language_rows import headed_layout, language_units, layout_of

SAMPLED_ROWS = 200


def has_text(row: Row) -> bool:
    return bool("".join(row).strip())


def table_units(rows: Iterable[Row], document: Document, where: str = "row", first: int = 1) -> Iterator[Unit]:
    numbered = ((number, row) for number, row in enumerate(rows, first) if row and has_text(row))
    sample = list(islice(numbered, SAMPLED_ROWS))
    if layout := layout_of([row for _, row in sample], document):
        yield from language_units(chain(sample, numbered), layout, document, where)
        return
    header: Row = ()
    if (place := find_header([row for _, row in sample], document.options)) is not None:
        header = sample[place][1]
        sample = sample[place + 1 :]
        document.skipped["above the header"] += place
    document.is_batch = "origin" in map(str.strip, header) or bool(named("origin", header) and named("source", header))
    ids = named("id", header) if document.is_batch else []
    if not sample:
        return
    widths = Counter(len(row) for _, row in sample)
    width = len(header) or min(widths, key=lambda width: (-widths[width], width))
    if not header and document.format == "tsv":
        width = max(width, 2)  # untranslated rows may lack their tab
    source, target = choose(header, [row for _, row in sample], width, document)
    width = max(width, source + 1, (target or 0) + 1)
    full = [has_text(row[1:]) for _, row in sample]
    if not header and not full[0] and 0 < full.count(False) < full.count(True) and full == sorted(full):
        document.warn(f"it starts with {sample[0][1][0].strip()[:30]!r} alone, read as a segment; delete it if a title")
    history = History(header, [row for _, row in sample], (source, target), document) or None
    if target is not None and (layout := headed_layout(header, source, target, [row for _, row in sample])):
        yield from language_units(chain(sample, numbered), layout, document, where, history)
        return
    for number, row in chain(sample, numbered):
        if len(row) > width and has_text(row[width:]):
            # A stray separator has split some cell, and there is no telling which.
            document.skipped["with more cells than the table has columns"] += 1
        elif row == header:
            document.skipped["repeating the header"] += 1
        else:
            unit = Unit(
                row[source] if source < len(row) else "",
                row[target] if target is not None and target < len(row) else "",
                f"{where} {number}",
                id=row[ids[0]].strip() if ids and ids[0] < len(row) else "",
            )
            yield unit if history is None else history.added_to(unit, row)
