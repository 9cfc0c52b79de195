"""Text that a program holds in memory."""

import io
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, zip_longest
from pathlib import Path
from typing import Any

from dap.errors import DapError
from dap.text.readers import ReadOptions, Text, limits, read_text
from dap.text.readers.document import Document, Unit
from dap.text.readers.soundness import Faults, checked
from dap.text.readers.tables.columns import find_header
from dap.text.readers.tables.jsonl import cells_of, record_units
from dap.text.readers.tables.rows import table_units
from dap.text.readers.text import gathered
from dap.text.segments import normalise

Segment = str | Sequence[str]
"""A source segment, or a source with its translation."""

_MISSING = {"None", "nan", "<NA>", "NaT"}  # as Python, NumPy and pandas print an empty cell


def _cell(value: object) -> str:
    return "" if not isinstance(value, str) and str(value) in _MISSING else str(value)


def _table(headings: Iterable[object], rows: Iterable[Iterable[object]], document: Document) -> Iterator[Unit]:
    """Read as a TSV file is, so that headings which say nothing leave the source in the first column."""
    header = list(map(str, headings))
    named = [header] if find_header([header], document.options) == 0 else []
    cells = (list(map(_cell, row)) for row in rows)
    return table_units(chain(named, cells), document, first=1 - len(named))


def _unit(segment: Any, number: int) -> Unit:
    sides: Any = (segment, "") if isinstance(segment, str) else segment
    if hasattr(sides, "tolist"):  # a row of an array
        sides = sides.tolist()
    if isinstance(sides, Sequence) and len(sides) == 2 and isinstance(sides[0], str):
        target = sides[1]
        if isinstance(target, str) or not _cell(target):
            return Unit(sides[0], _cell(target), f"segment {number:,}")
    raise DapError(f"segment {number:,} is a {type(segment).__name__}; give a string, or a source and its translation")


def _rows(segments: Any, document: Document) -> Iterator[Unit]:
    """A data frame and a mapping iterate over their headings, and not over their rows."""
    if isinstance(segments, str | bytes):
        raise DapError("the segments are one string; give a list of them")
    if not isinstance(segments, Iterable):
        raise DapError(f"the segments are a {type(segments).__name__}; give a list of them")
    if hasattr(segments, "columns") and hasattr(segments, "to_numpy"):
        return _table(segments.columns, segments.to_numpy(), document)
    if isinstance(segments, Mapping):
        if segments and all(isinstance(each, Iterable) and not isinstance(each, str) for each in segments.values()):
            columns = (each.values() if isinstance(each, Mapping) else each for each in segments.values())
            return _table(segments, zip_longest(*columns), document)
        segments = segments.items()
    rows = list(segments)
    if rows and all(isinstance(row, dict) for row in rows):
        return record_units(enumerate(map(cells_of, rows), 1), document, "segment")
    return (_unit(row, number) for number, row in enumerate(rows, 1))


def _normalised(unit: Unit) -> Unit:
    if max(len(unit.source), len(unit.target)) > limits.SEGMENT_CHARACTERS:
        raise DapError(
            f"{unit.place} is longer than the limit of {limits.SEGMENT_CHARACTERS:,} characters; "
            "split it into sentences"
        )
    # A lone surrogate, as from a bad decoding, could be neither hashed nor written.
    source, target = (normalise(side.encode(errors="replace").decode()) for side in unit[:2])
    return Unit(source, target, *unit[2:])


def units_of(
    segments: Iterable[Segment], name: str = "the text", options: ReadOptions | None = None
) -> tuple[list[Unit], list[str]]:
    """Each row, blank ones too, with the checks that a file has; and warnings."""
    options = options or ReadOptions()
    document = Document(name, name, io.BytesIO(), options, "tsv")
    units = list(map(_normalised, _rows(segments, document)))
    if options.checked:
        units = checked(units, document.target_language)
    faults = Faults(units)
    faults.check(name)
    return units, document.warnings + faults.warnings(name)


def text_of(segments: Iterable[Segment], name: str = "the text", options: ReadOptions | None = None) -> Text:
    """As if read from a file. The pair in `options` lets the translations' language be checked."""
    units, warnings = units_of(segments, name, options)
    text = gathered(unit for unit in units if unit.source)
    return replace(text, name=name, warnings=warnings + text.warnings)


def read_either(
    files: Sequence[str],
    segments: Iterable[Segment] | None,
    options: ReadOptions,
    targets: Path | None = None,
    observe: Callable[[Unit, str], object] | None = None,
    name: str = "the text",
) -> Text:
    if bool(files) == (segments is not None):
        raise DapError("give either files or segments")
    return read_text(files, options, targets, observe) if segments is None else text_of(segments, name, options)
