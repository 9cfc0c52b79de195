"""Matching an engine's translations with a pilot's rows: by line, or by source."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import product
from pathlib import Path

from dap.errors import DapError, settings_in
from dap.text.checks.likeness import bare
from dap.text.readers import ReadOptions, read_lines
from dap.text.readers.aligned import single_file
from dap.text.readers.dispatch import identify
from dap.text.readers.document import Unit, counted
from dap.text.readers.formats import Kind, format_by_name, kind_by_name
from dap.text.readers.walk import Walk
from dap.text.segments import normalise

_ROW_NUMBER = re.compile(r"(?:line|row) (\d+)$")
_OWN_SETTINGS = {"pair", "encoding"}  # no other applies to an engine's output
_TABLES = ("csv", "tsv", "xlsx", "jsonl")
_FORMS = (
    "give a text file with a line for each of the sample's rows, a table whose columns are headed with the engines' "
    "names, or a table with one column each of source and target"
)


def _layouts(units: Sequence[Unit]) -> list[list[str]]:
    """The sources that the lines may stand for; an empty one for a header, or for a row that was not read."""
    layouts = [[unit.source for unit in units], [unit.source for unit in units if unit.is_translated]]
    numbers = [int(found[1]) for unit in units if (found := _ROW_NUMBER.search(unit.place))]
    if len(numbers) == len(units) and numbers == sorted(set(numbers)):
        sources = dict(zip(numbers, layouts[0], strict=True))
        layouts += [[sources.get(row, "") for row in range(first, numbers[-1] + 1)] for first in (numbers[0], 1)]
        if numbers[0] == 2:  # a header, and then only the rows that were read
            layouts += [["", *layouts[0]]]
    return layouts


def _by_line(lines: Sequence[str], units: Sequence[Unit], name: str) -> list[tuple[str, str]]:
    """Blank lines at the end may be empty translations, or nothing; where both fit, the lines' lengths decide."""
    filled = max((number for number, line in enumerate(lines, 1) if line), default=0)
    layouts = _layouts(units)
    fitting = [list(zip(layout, lines, strict=False)) for layout in layouts if filled <= len(layout) <= len(lines)]
    if not filled or not fitting:
        rows, translated = map(len, layouts[:2])
        partly = "" if translated == rows else f", {translated:,} of them translated"
        raise DapError(
            f"{name} has {counted(filled, 'line')} but the sample has {counted(rows, 'row')}{partly}; "
            "give a line for each row in the sample's order, or a bilingual file"
        )

    def misfit(rows: list[tuple[str, str]]) -> float:
        ratios = [abs(math.log((len(line) + 5) / (len(source) + 5))) for source, line in rows if source and line]
        return sum(ratios) / len(ratios) if ratios else math.inf

    return min(fitting, key=misfit)


def _is_lines(path: Path, options: ReadOptions) -> bool:
    if path.is_dir() or path.suffix.lower() == ".zip" or format_by_name(path.name) not in (None, "text"):
        return False
    if not path.is_file():  # a pipe can be read only once
        return True
    with single_file(path, options) as document:
        return identify(document) == "text"


def _bilingual(path: Path, pilot: Path | None, options: ReadOptions) -> tuple[list[tuple[str, str]], list[str]]:
    """Tools mark machine translation as unfinished, so here that counts too. The pilot's columns settle a doubt."""
    by_key = pilot and kind_by_name(pilot.name) is kind_by_name(path.name) is Kind.STRINGS
    for each in dict.fromkeys(
        [ReadOptions(options.pair, options.encoding, checked=False), replace(options, checked=False)]
    ):
        walk = Walk([pilot], each, path) if pilot and by_key else Walk([path], each)
        try:
            rows = [(unit.source, unit.target) for unit, _ in walk]
        except DapError as error:
            if _OWN_SETTINGS.issuperset(error.settings):
                raise
        else:
            if any(target for _, target in rows):
                own = [each for each in walk.warnings if _OWN_SETTINGS.issuperset(settings_in(each))]
                return rows, [each for each in own if "unfinished" not in each]
    raise DapError(f"cannot tell the sources and the engine's translations in {path}; {_FORMS}")


def engine_column(path: Path, options: ReadOptions, engine: str | None) -> list[tuple[str, str]]:
    """The sources, each with its cell in the column that is headed with the engine's name, or else its vendor's."""
    if not engine or format_by_name(path.name) not in _TABLES:
        return []
    headings = [name for name in dict.fromkeys([engine, re.split("[- ]", engine)[0]]) if not name.isdecimal()]
    for heading, source_column in product(filter(None, headings), dict.fromkeys([options.source_column, None])):
        try:
            walk = Walk([path], replace(options, source_column=source_column, target_column=heading, checked=False))
            rows = [(unit.source, unit.target) for unit, _ in walk]
        except DapError as error:
            if _OWN_SETTINGS.issuperset(error.settings):
                raise
        else:
            return rows if any(target for _, target in rows) else []
    return []


def _first_of_each(rows: Sequence[tuple[str, str]]) -> dict[str, str]:
    """Each source's first translation that is not empty."""
    return dict(rows) | {source: output for source, output in reversed(rows) if output}


def kept_in_pilot(
    pilot: Path, units: Sequence[Unit], options: ReadOptions, engine: str, fewest: int
) -> tuple[dict[str, str] | None, list[str]]:
    """An engine's translations by source, from its column or from a CAT tool's record; None if there are too few."""
    if rows := engine_column(pilot, options, engine):
        return _first_of_each(rows), []
    kept = [unit for unit in units if unit.is_translated and unit.engine_output]
    # Tools write names such as "MT / DeepL Pro", or none.
    own = [unit for unit in kept if bare(engine) in bare(unit.engine) or bare(unit.engine) in bare(engine)]
    found = {unit.source: unit.engine_output for unit in own}
    if len(found) >= fewest:
        translated = len({unit.source for unit in units if unit.is_translated})
        said = f"{pilot} keeps the engine's output for {len(found):,} of its {translated:,} pairs; those were scored."
        return found, [said] if len(found) < translated else []
    if len(kept) - len(own) >= fewest:
        other = Counter(unit.engine for unit in kept if unit.engine).most_common(1)[0][0]
        return None, [f"{pilot} keeps the output of {other}, not {engine}; to score it, give that name as ⟦engine⟧."]
    return None, []


def _from_memory(given: Iterable[str]) -> list[str]:
    lines = list(given)
    if isinstance(given, str) or not all(isinstance(line, str) for line in lines):
        raise DapError("the engine's output must be a list of strings, one for each of the sample's rows")
    return [normalise(line.encode(errors="replace").decode().removeprefix("\ufeff")) for line in lines]


def read_output(
    given: Path | Iterable[str], units: Sequence[Unit], pilot: Path | None, options: ReadOptions, engine: str | None
) -> tuple[dict[str, str], list[str]]:
    """The translations by source, and warnings. `units` are all the pilot's rows."""
    plain = ReadOptions(options.pair, options.encoding)
    warnings: list[str] = []
    name = f"the engine's output {given}" if isinstance(given, Path) else "the engine's output"
    if not isinstance(given, Path):
        rows = _by_line(_from_memory(given), units, name)
    elif _is_lines(given, plain):
        rows = _by_line(read_lines(given, plain), units, name)
    elif not (rows := engine_column(given, options, engine)):
        rows, warnings = _bilingual(given, pilot, options)
    found = _first_of_each(rows)
    wanted = dict.fromkeys(unit.source for unit in units if unit.source and unit.is_translated)
    if missing := [source for source in wanted if source not in found]:
        raise DapError(
            f"{name} lacks {len(missing):,} of the sample's {len(wanted):,} sources, such as {missing[0][:60]!r}; "
            "give its translations of the sample's own sources"
        )
    return found, warnings
