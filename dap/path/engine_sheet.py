"""One sheet for a line's engines to fill: the sources of its scored sample, and a column for each engine."""

import io
from pathlib import Path

from dap.books.books import Books
from dap.errors import DapError
from dap.observations.pilots.engine_output import engine_column
from dap.observations.pilots.reading import PILOT_PAIRS
from dap.path.stock import read_sample, returned_sample, stock_of
from dap.project import Line
from dap.selection.owned import drawn_from_memory
from dap.selection.random import shuffled
from dap.text.readers import ReadOptions


def sample_sources(books: Books, line: Line, waiting: Path | None = None) -> list[str]:
    """Of the sample that an answer would score: the given one, what came back, or a memory's slice. Else none.

    `waiting` is a sample that the line is to be given with the filled sheet.
    """
    if waiting:
        return [source for source, _ in read_sample(line.changed(pilot=waiting)).pairs]
    fewest, most = PILOT_PAIRS
    stock = stock_of(books, line)
    if line.pilot is not None:
        return [source for source, _ in stock.sample.pairs] if stock.sample else []
    if stock.account and len(returned := returned_sample(stock.account)) >= fewest:
        return shuffled(dict(returned))[:most]
    drawn = drawn_from_memory(stock.partition) if stock.partition else None
    return [source for source, _ in drawn.pilot] if drawn else []


def filled_columns(line: Line) -> dict[str, dict[str, str]]:
    """Each engine's translations by source, where the line's engine output is one such sheet."""
    if len(line.engine_output) != 1 or not isinstance(sheet := line.engine_output[0], Path) or not sheet.is_file():
        return {}
    options = ReadOptions(line.pair, line.encoding)
    columns = {engine: engine_column(sheet, options, engine) for engine in line.engine}
    return {engine: {source: output for source, output in rows if output} for engine, rows in columns.items() if rows}


def sheet(books: Books, line: Line, waiting: Path | None = None) -> bytes:
    """A workbook, with what the engines have filled in before. It holds no human translation for them to see."""
    from xlsxwriter import Workbook

    sources = sample_sources(books, line, waiting)
    if not (sources and line.engine):
        raise DapError("a sheet takes an ⟦engine⟧, and human translations to score it on; give ⟦pilot⟧ or ⟦memory⟧")
    filled = filled_columns(line)
    rows = [["source", *line.engine]]
    rows += [[source, *(filled.get(engine, {}).get(source, "") for engine in line.engine)] for source in sources]
    content = io.BytesIO()
    with Workbook(content, {"in_memory": True}) as book:
        page = book.add_worksheet("Segments")
        text = book.add_format({"num_format": "@", "text_wrap": True, "valign": "top"})  # "@" keeps text as text
        heading = book.add_format({"bold": True})
        page.set_column(0, len(line.engine), 70, text)
        page.freeze_panes(1, 0)
        for row, cells in enumerate(rows):
            for column, cell in enumerate(cells):
                if cell:
                    page.write_string(row, column, cell, text if row else heading)
    return content.getvalue()
