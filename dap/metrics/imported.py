"""Any metric's scores for each segment, from a file that another tool wrote."""

import json
import math
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from dap.errors import DapError
from dap.metrics.scale import Metric
from dap.text.segments import normalise

COMET = "COMET:0-1"
_NUMBER = r"[-+]?(?:\d+(?:[.,]\d+)?|\.\d+)(?:[eE][-+]?\d+)?"
# Lines are read with their tabs as spaces.
_COMET_LINE = re.compile(r"(?:(?P<system>.*) )?Segment \d+ score: (?P<score>\S+)(?: variance: \S+)?")
_BARE_LINE = re.compile(rf"(?:\S+\|version:\S+ = )?(?P<score>{_NUMBER})(?: \S+/\S+ \(BP = .*)?")  # or sacreBLEU's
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


def _from_lines(text: str, path: Path) -> dict[str, SegmentScores]:
    lines, systems = [normalise(line).strip('"') for line in text.splitlines()], defaultdict(list)
    for at, line in enumerate(lines, 1):
        if found := _COMET_LINE.fullmatch(line):  # its other lines are logs and means
            systems[found["system"] or ""].append(_number(found["score"], f"{path}, on line {at:,},"))
    if systems:
        return {system: SegmentScores(values, COMET) for system, values in systems.items()}
    rows = [(at, line) for at, line in enumerate(lines, 1) if line]
    if rows and re.fullmatch(r"[^\W\d][\w ()+-]*", rows[0][1]):  # a column's heading
        del rows[0]
    cells = ((at, found["score"] if (found := _BARE_LINE.fullmatch(line)) else line) for at, line in rows)
    return {"": SegmentScores([_number(cell, f"{path}, on line {at:,},") for at, cell in cells])}


def _read_scores(path: Path, output: str, shared: bool) -> SegmentScores:
    try:
        content = path.read_bytes()
    except OSError as error:
        raise DapError(f"cannot read {path}: {error.strerror}; check its name") from error
    text = content.decode(json.detect_encoding(content), "replace")  # PowerShell saves a command's output as UTF-16
    systems = _from_json(text, path) if re.match(r"\s*(\{|\[[-\d\s.,e]*\]\s*$)", text) else _from_lines(text, path)
    if shared and len(systems) < 2:
        raise DapError(f"{path} holds the scores of one system; give the baseline's with ⟦baseline_scores⟧")
    named = [name for name in systems if Path(name) == Path(output)]
    named = named or [name for name in systems if Path(name).name == Path(output).name] or list(systems)
    if len(named) != 1:
        raise DapError(f"{path} scores {', '.join(systems) or 'nothing'}, not {output}; give the files that it names")
    return systems[named[0]]


def segment_scores(given: Path | Iterable[object], output: str, shared: bool = False) -> SegmentScores:
    """Those of the system whose translations are in the file `output`. A `shared` file holds another's too."""
    if isinstance(given, Path):
        return _read_scores(given, output, shared)
    if shared:
        raise DapError("give the baseline's scores too, as baseline_scores")
    return _listed(list(given), "the list of scores")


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
