"""Any metric's scores for each segment, from a file that another tool wrote."""

import csv
import json
import math
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise, takewhile, zip_longest
from pathlib import Path
from statistics import fmean

from dap.errors import DapError
from dap.metrics.scale import Metric
from dap.text.segments import normalise

COMET = "COMET:0-1"
_NUMBER = r"[-+]?(?:\d+(?:[.,]\d+)?|\.\d+)(?:[eE][-+]?\d+)?"
# Lines are read with their tabs as spaces.
_COMET_LINE = re.compile(r"(?:(?P<system>.*) )?Segment \d+ score: (?P<score>\S+)(?: variance: \S+)?")
_BARE_LINE = re.compile(rf"(?:\S+\|version:\S+ = )?(?P<score>{_NUMBER})(?: \S+/\S+ \(BP = .*)?")  # or sacreBLEU's
_SCORE_HEADING = re.compile(r"(?i)score|comet|bleurt|value")
_FORMS = "give a number on each line, or what comet-score printed or wrote with --to_json"


@dataclass(frozen=True)
class SegmentScores:
    values: list[float]
    metric: str | None = None  # where the file tells
    translations: list[str] | None = None  # likewise


def is_score(line: str) -> bool:
    return bool(_COMET_LINE.fullmatch(line) or _BARE_LINE.fullmatch(line))


def _number(value: object, place: str) -> float:
    text = str(value).strip()
    if not (re.fullmatch(_NUMBER, text) and math.isfinite(number := float(text.replace(",", ".")))):
        raise DapError(f"{place} has {text[:40]!r}, which is no score; {_FORMS}")
    return number


def _listed(values: list[object], name: str) -> SegmentScores:
    return SegmentScores([_number(value, f"{name}, at entry {at:,},") for at, value in enumerate(values, 1)])


def _from_json(text: str, path: Path) -> dict[str, SegmentScores]:
    try:
        stored = json.loads(text)
        if isinstance(stored, list):
            return {"": _listed(stored, str(path))}
        return {
            system: SegmentScores(
                [_number(row["COMET"], str(path)) for row in rows], COMET, [normalise(row["mt"]) for row in rows]
            )
            for system, rows in stored.items()
        }
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        raise DapError(f"cannot find scores for each segment in {path}; {_FORMS}") from error


def _cells(lines: Sequence[str]) -> list[list[str]]:
    """A comma is a decimal mark where every line is then one number, unless it follows the row's own number."""
    lines = [line.rstrip(",;\t ") for line in lines]
    body = lines[1:] or lines
    if delimiter := next((mark for mark in "\t;" if all(mark in line for line in body)), None):
        return list(csv.reader(lines, delimiter=delimiter))
    is_numbered = len(body) > 2 and _is_numbering([line.partition(",")[0] for line in body])
    if not is_numbered and all(re.fullmatch(_NUMBER, line.strip('"')) for line in body):
        return [[line.strip('"')] for line in lines]
    return list(csv.reader(lines)) if any("," in line for line in body) else [line.split() for line in lines]


def _is_numbering(cells: Sequence[str]) -> bool:
    return all(cell.isdecimal() for cell in cells) and all(int(a) + 1 == int(b) for a, b in pairwise(cells))


def _from_table(lines: dict[int, str], path: Path) -> dict[str, SegmentScores]:
    """Each column of scores, by its heading. `lines` are by their numbers."""
    above = list(takewhile(lambda at: not re.search(r"\d", lines[at]), lines))  # titles, and then the headings
    if len(above) < len(lines):
        lines = dict(list(lines.items())[max(0, len(above) - 1) :])
    rows = [[cell.strip() for cell in row] for row in _cells(list(lines.values()))]
    columns = list(zip_longest(*rows, fillvalue=""))
    numbers = list(lines)

    def count(cells: Sequence[str]) -> int:
        return sum(bool(re.fullmatch(_NUMBER, cell)) for cell in cells)

    numeric = [cells for cells in columns if count(cells) >= len(cells) / 2] or columns[:1]
    has_header = any(count(cells[1:]) and not count(cells[:1]) and cells[0].lower() != "nan" for cells in numeric)
    first = 1 if has_header else 0
    numeric = [cells for cells in numeric if not _is_numbering(cells[first:])] or numeric
    if not has_header:  # whole numbers beside fractions are ids or lengths
        numeric = [cells for cells in numeric if not all(cell.isdecimal() for cell in cells)] or numeric
    if len({cells[0] if has_header else "" for cells in numeric}) < len(numeric):
        raise DapError(f"{path} has {len(numeric)} columns of numbers; head each with the name of its output's file")
    return {
        cells[0] if has_header else "": SegmentScores(
            [_number(cell, f"{path}, on line {at:,},") for at, cell in zip(numbers[first:], cells[first:], strict=True)]
        )
        for cells in numeric
    }


def _from_lines(text: str, path: Path) -> dict[str, SegmentScores]:
    systems = defaultdict(list)
    others = {}
    for at, line in enumerate(text.splitlines(), 1):
        if found := _COMET_LINE.fullmatch(normalise(line).strip('"')):  # its other lines are logs and means
            systems[found["system"] or ""].append(_number(found["score"], f"{path}, on line {at:,},"))
        elif found := _BARE_LINE.fullmatch(normalise(line)):
            others[at] = found["score"]
        elif normalise(line).strip(",; "):
            others[at] = line
    if systems:
        return {system: SegmentScores(values, COMET) for system, values in systems.items()}
    try:
        return _from_table(others, path)
    except csv.Error as error:
        raise DapError(f"cannot find scores for each segment in {path}; {_FORMS}") from error


def _naming(output: str, systems: Iterable[str]) -> list[str]:
    """The systems whose names are that output's, as closely as any are."""
    forms: list[Callable[[Path], object]] = [Path, lambda path: path.name, lambda path: path.stem.casefold()]
    found = ([name for name in systems if form(Path(name)) == form(Path(output))] for form in forms)
    return next(filter(None, found), [])


def _read_scores(path: Path, output: str, others: Sequence[str], shared: bool) -> SegmentScores:
    try:
        content = path.read_bytes()
    except OSError as error:
        raise DapError(f"cannot read {path}: {error.strerror}; check its name") from error
    text = content.decode(json.detect_encoding(content), "replace")  # PowerShell saves a command's output as UTF-16
    systems = _from_json(text, path) if re.match(r"\s*(\{|\[[-\d\s.,e]*\]\s*$)", text) else _from_lines(text, path)
    if shared and len(systems) < 2:
        raise DapError(f"{path} holds the scores of one system; give the baseline's with ⟦baseline_scores⟧")
    named = _naming(output, systems)
    if not (named or shared):
        named = list(systems) if len(systems) == 1 else [name for name in systems if _SCORE_HEADING.search(name)]
    if len(named) != 1:
        raise DapError(f"{path} scores {', '.join(systems) or 'nothing'}, not {output}; give the files that it names")
    meant = _naming(named[0], [output, *others])
    if meant and output not in meant:
        raise DapError(
            f"{path} scores {meant[0]}, not {output}; check that ⟦scores⟧ and ⟦baseline_scores⟧ are not swapped"
        )
    return systems[named[0]]


def segment_scores(
    given: Path | Iterable[object], output: str, others: Sequence[str] = (), shared: bool = False
) -> SegmentScores:
    """Those of the system whose translations are in the file `output`. A `shared` file holds the `others`' too."""
    if isinstance(given, Path):
        return _read_scores(given, output, others, shared)
    if shared:
        raise DapError("give the baseline's scores too, with ⟦baseline_scores⟧")
    return _listed(list(given), "the list of scores")


def check_scale(scores: SegmentScores, metric: str, output: str) -> None:
    """A learned metric may stray a little past its scale on single segments, so the mean decides."""
    scale = Metric.parse(metric)
    mean = fmean(scores.values or [scale.low])
    are_fractions = scale.high >= 10 and 0 < max(scores.values, default=0) <= scale.high / 50
    if are_fractions or not scale.low <= mean <= scale.high:
        raise DapError(
            f"the scores of {output} average {mean:.4g}, which is off the scale {metric}; "
            "give all scores on one scale, and state it with ⟦metric⟧, like comet:0-100"
        )


def gain_metric(metric: str | None, imported: Sequence[SegmentScores]) -> str:
    """That of the imported scores where there are any, as --metric takes it."""
    if not imported:
        if (name := Metric.parse(metric or "chrf").name.lower()) not in ("chrf", "bleu"):
            raise DapError(f"DaP cannot compute {metric}; give its score for each segment with ⟦scores⟧")
        return name
    if not (metric := metric or imported[0].metric):
        raise DapError("say what ⟦scores⟧ holds, with a name and its scale, like ⟦metric=comet:0-1⟧")
    scale = Metric.parse(metric)
    if scale.name.lower() in ("chrf", "bleu"):
        raise DapError(f"DaP computes {scale.name} itself; leave ⟦scores⟧ out, or name them like my-{scale.name}:0-100")
    return f"{scale.name}:{scale.low:g}-{scale.high:g}"
