"""A system's output beside a test set's references, from files of lines, bilingual files or memory."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from dap.adaptation.export import AFTER, BEFORE, REFERENCES
from dap.adaptation.folder import AdaptedFolder
from dap.errors import DapError
from dap.metrics.imported import SegmentScores, is_score
from dap.observations.results import RECORD, read_provenance
from dap.text.in_memory import Segment, units_of
from dap.text.readers import ReadOptions, read_lines
from dap.text.readers.document import Unit
from dap.text.readers.formats import format_by_name
from dap.text.readers.walk import Walk
from dap.text.segments import UNSPACED
from dap.text.system_output import decode_output

_SAME_SET = 0.9  # the share of the references that a folder's test set must have
_NEEDS_TOKENIZER = re.compile(f"[{UNSPACED}\u0f00-\u0fff\uac00-\ud7a3]")  # with Tibetan and Hangul


@dataclass(frozen=True)
class Output:
    """What a system wrote for each test segment that has a finished reference."""

    name: str
    texts: list[str]
    lines: list[str]  # all that it wrote, as it wrote them
    rows: list[int]  # where each of `texts` is among them

    def scored(self, scores: SegmentScores) -> list[float]:
        """There is a score for each line, or for each of `texts`."""
        needed = max(_filled(self.lines), max(self.rows) + 1)
        if needed <= len(scores.values) <= len(self.lines):
            rows = self.rows
        elif len(scores.values) == len(self.rows):
            rows = list(range(len(self.rows)))
        else:
            raise DapError(
                f"{self.name} has {needed:,} segments and {len(scores.values):,} scores; give one score for each"
            )
        for row, own, text in zip(rows, self.rows, self.texts, strict=True):
            if scores.translations and scores.translations[row] not in (self.lines[own], text):
                raise DapError(
                    f"the score of segment {own + 1:,} is of another translation than {self.name}'s; score it again"
                )
        return [scores.values[row] for row in rows]


def _filled(lines: Sequence[str]) -> int:
    """How many there are without the blank ones at the end."""
    return max((at for at, line in enumerate(lines, 1) if line), default=0)


def _units(given: Path | Iterable[Segment], name: str, options: ReadOptions, warnings: list[str]) -> list[Unit]:
    """Lines give translations without sources."""
    if not isinstance(given, Path):
        units, more = units_of(given, name, options)
        warnings += more
        return units if any(unit.target for unit in units) else [Unit("", unit.source, "") for unit in units]
    if not given.is_dir() and (options.format or format_by_name(name) or "text") == "text":
        return [Unit("", line, "") for line in read_lines(given, ReadOptions(encoding=options.encoding))]
    walk = Walk([given], options)
    units = [unit for unit, _ in walk]
    warnings += walk.warnings
    if not any(unit.target for unit in units):
        raise DapError(f"{name} holds no translations; fill them in, or check ⟦pair⟧ and ⟦target_column⟧")
    return units


def _by_source(units: Sequence[Unit], sources: Sequence[str]) -> list[int]:
    """The translations of a repeated source are taken in turn, and the last serves for any further repeat."""
    offered: dict[str, list[int]] = defaultdict(list)
    for row, unit in enumerate(units):
        offered[unit.source].append(row)
    queues = (offered.get(source, [-1]) for source in sources)
    return [queue.pop(0) if len(queue) > 1 else queue[0] for queue in queues]


class References:
    """A test set, with the rows that lack a finished translation, as an output has a line for those too."""

    def __init__(self, given: Path | Iterable[Segment], options: ReadOptions) -> None:
        self.name = str(given) if isinstance(given, Path) else "the list of references"
        self.warnings: list[str] = []
        self._options = options
        self._units = _units(given, self.name, options, self.warnings)
        self.rows = [row for row, unit in enumerate(self._units) if unit.target and not unit.fuzzy]
        if not self.rows:
            raise DapError(f"{self.name} holds no finished translation; give the human ones, one a line")
        self.units = [self._units[row] for row in self.rows]
        self.sources = [unit.source for unit in self.units]
        self.texts = [unit.target for unit in self.units]
        self._length = _filled([unit.source or unit.target for unit in self._units])
        self.skipped = self._length - len(self.rows)

    def tokenizer_warnings(self, language: str | None) -> list[str]:
        if language or sum(bool(_NEEDS_TOKENIZER.search(text)) for text in self.texts) <= len(self.texts) / 2:
            return []
        return ["BLEU splits this script rightly only if ⟦pair⟧ names the language."]

    def _places(self, units: Sequence[Unit], name: str) -> list[int]:
        if units and units[0].source and self._units[0].source:
            found = _by_source(units, [unit.source for unit in self._units])
            if missing := [self._units[row].source for row in self.rows if found[row] < 0]:
                raise DapError(
                    f"{name} lacks {len(missing):,} of the references' sources, such as {missing[0][:60]!r}; "
                    "give the translations of the same text"
                )
            return [found[row] for row in self.rows]
        filled = _filled([unit.source or unit.target for unit in units])
        if len(units) < self._length or filled > len(self._units):
            raise DapError(
                f"{name} has {len(units):,} lines and {self.name} has {self._length:,}; "
                "give files that are aligned line by line"
            )
        self.skipped = max(self.skipped, filled - len(self.rows))
        return self.rows

    def output(self, given: Path | Iterable[Segment], unnamed: str = "the list of hypotheses") -> Output:
        """Matched by source where both have sources, and else by line."""
        name = str(given) if isinstance(given, Path) else unnamed
        options = replace(self._options, format=None, checked=False)  # the format is the references'
        units = _units(given, name, options, self.warnings)
        lines = [unit.target for unit in units]
        if sum(map(is_score, lines)) > len(lines) * 0.9 and not all(map(is_score, self.texts[:20])):
            raise DapError(f"{name} holds scores; give the translations here, and their scores with ⟦scores⟧")
        rows = self._places(units, name)
        texts, warnings = decode_output([lines[row] for row in rows], self.texts, name)
        self.warnings += warnings
        return Output(name, texts, lines, rows)


@dataclass(frozen=True)
class OwnRun:
    """An output that `dap adapt` wrote, and has checked."""

    is_adapted: bool  # and so newer than the references
    is_local: bool  # else an empty line stands for a segment that was left out


def own_run(given: object, references: References) -> OwnRun | None:
    """None unless it is the file of a system that DaP ran, on these references in this order."""
    if not (isinstance(given, Path) and given.name in (Path(BEFORE).name, Path(AFTER).name)):
        return None
    test = given.resolve().parent
    written = test / Path(REFERENCES).name
    if not (written.is_file() and (folder := AdaptedFolder.at(test.parent))):
        return None
    lines = dict(enumerate(written.read_text("utf-8", "replace").splitlines()))
    same = sum(lines.get(row) == text for row, text in zip(references.rows, references.texts, strict=True))
    if same <= _SAME_SET * len(references.rows):
        return None
    return OwnRun(given.name == Path(AFTER).name, not folder.url and folder.recipe.method != "external")


def _is_output_of(folder: Path, given: Sequence[object]) -> bool:
    """Whether the first and the last are what `dap adapt` wrote there after and before adapting."""
    paths = [path.resolve() for path in (given[0], given[-1]) if isinstance(path, Path)]
    return paths == [folder.resolve() / AFTER, folder.resolve() / BEFORE]


def adapted_folder(named: Path | None, given: Sequence[object], references: References) -> Path | None:
    """The folder of `dap adapt` that is named, or else the one that holds the files. It has this test set.

    `given` are the hypotheses, the references and the baseline.
    """
    paths = [path.resolve() for path in given if isinstance(path, Path)]

    def is_meant(folder: Path) -> bool:
        """A model's test set may serve to score any other system, so there its own outputs must be given."""
        return read_provenance(folder / RECORD).adaptation == "external" or _is_output_of(folder, given)

    def has_test_set(folder: Path) -> bool:
        if not ((folder / RECORD).is_file() and (folder / REFERENCES).is_file()):
            return False
        written = set((folder / REFERENCES).read_text("utf-8", "replace").splitlines())
        return sum(text in written for text in references.texts) > _SAME_SET * len(references.texts)

    if named:
        if not has_test_set(named):
            raise DapError(f"{named} is no folder that 'dap adapt' wrote for this test set; give the number of pairs")
        return named
    near = (folder for path in paths for folder in path.parents[:2])
    return next((folder for folder in near if has_test_set(folder) and is_meant(folder)), None)
