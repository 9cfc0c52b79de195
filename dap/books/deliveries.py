"""The bilingual files of a plan, which are in several languages, and which ordered segment each unit translates."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Container, Iterator, Mapping, Sequence
from pathlib import Path

from dap.books.records import Order
from dap.errors import DapError
from dap.project import Project
from dap.text.languages import Pair, base_language, distance
from dap.text.readers import ReadOptions, check_language
from dap.text.readers.document import Document, NotSourceTextError, Unit, counted, rejoined
from dap.text.readers.files.own_files import OWN
from dap.text.readers.overlap import spelling
from dap.text.readers.recent import read_once
from dap.text.readers.walk import FileReport, Walk
from dap.text.writers import Entry

Files = Mapping[str, Sequence[Unit]]  # by name

_TARGET_IN_NAME = re.compile(r"\.[a-z]{2,3}(?:_\w+)?-([a-z]{2,3}(?:_\w+)?)\.\d+[^/\\]*$")
_NO_SETTINGS = dict.fromkeys(["source_column", "target_column", "sheet", "format", "split"])  # reach these files
_ALIKE = 75  # percent of a source's characters that a vendor has left as they were
_MOST_PIECES = 20  # that a CAT tool is taken to split one segment into


def reads_as(translations: Sequence[str], language: str) -> bool:
    try:
        check_language(translations, language, "")
    except DapError:
        return False
    return True


class _Inbox(Walk):
    """Vendors also send invoices and notes, and confirm segments that they have only copied."""

    def units(self) -> Iterator[tuple[Unit, str]]:
        yield from super().units()
        for reason, names in self._passed_over.items():
            if reason != OWN:
                self.warnings.append(f"Skipped {counted(len(names), 'file')} {reason}: {', '.join(names)}.")

    def _kept(self, document: Document, found: Iterator[Unit]) -> Iterator[tuple[Unit, str]]:
        try:
            units = [unit._replace(confirmed=False) for unit in found]
        except DapError as error:
            if isinstance(error, NotSourceTextError) or document.is_batch or document.format in ("xliff", "tmx", "po"):
                raise
            self.warnings.append(
                f"Skipped {document.name}, which is no batch: {error.marked.removeprefix(f'{document.name}: ')}."
            )
        else:
            yield from super()._kept(document, iter(units))


def _read(
    kind: type[Walk], paths: Sequence[Path], project: Project, pair: Pair
) -> tuple[list[tuple[FileReport, list[Unit]]], list[str]]:
    filled = [path for path in paths if path.is_file() or (path.is_dir() and any(path.iterdir()))]
    options = ReadOptions(pair, project.lines[0].encoding, names=_NO_SETTINGS)

    def read() -> tuple[list[tuple[FileReport, list[Unit]]], list[str]]:
        walk = kind(filled, options)
        found: defaultdict[int, list[Unit]] = defaultdict(list)
        for unit, _ in walk.units():
            found[len(walk.files)].append(unit)
        return [(file, found[at]) for at, file in enumerate(walk.files)], walk.warnings

    return read_once(kind.__name__, filled, options, read)


def _languages_read_as(units: Sequence[Unit], project: Project) -> list[Pair]:
    """For a file that names no language."""
    if len(project.pairs) == 1:
        return project.pairs
    translations = [unit.target for unit in units if unit.target]
    return [pair for pair in project.pairs if translations and reads_as(translations, pair.target)]


def _not_about(names: Collection[str], warnings: Sequence[str]) -> list[str]:
    return [warning for warning in warnings if not warning.startswith(tuple(f"{name}:" for name in names))]


def read_memory(paths: Sequence[Path], project: Project, pair: Pair | None) -> tuple[Files, list[str]]:
    """The files that are in the pair's target language, and warnings. One in `de` serves every variety of German."""
    if not (paths and pair):
        return {}, []
    files, warnings = _read(Walk, paths, project, pair)
    own = {
        file.name: units
        for file, units in files
        if any(distance(code, pair.target) is not None for code in file.target_languages)
        or (not file.target_languages and pair in _languages_read_as(units, project))
    }
    return own, _not_about({file.name for file, _ in files} - own.keys(), warnings)


def read_returned(project: Project, pair: Pair | None) -> tuple[Files, list[str], list[str]]:
    """The files of the pair's language, those without translations into it, and warnings.

    A returned file is of one language: the one in its batch's name, the one that it states, or the one it is in.
    """
    if not (project.returned and pair):
        return {}, [], []
    # A batch from en-US still counts once the plan says en-GB.
    source = pair.source if pair.base.source == pair.base.target else base_language(pair.source)
    files, warnings = _read(_Inbox, [project.returned], project, Pair(source, pair.target))
    own = {}
    empty = []
    skipped = []
    for file, units in files:
        if ".owned-" in file.name:
            skipped.append(f"Skipped {file.name}, which is an engine's to translate; list it under engine_output.")
        elif not any(unit.target or unit.role for unit in units):
            if not file.target_languages or pair in map(project.pair_for, file.target_languages):
                empty.append(file.name)
        elif codes := _TARGET_IN_NAME.findall(file.name) or file.target_languages:
            if pair in map(project.pair_for, codes):
                own[file.name] = units
        elif len(pairs := _languages_read_as(units, project)) > 1:
            either = " or ".join(each.target for each in pairs)
            skipped.append(f"Skipped {file.name}, which may be in {either}; give it the name that its batch had.")
        elif pair in pairs:
            own[file.name] = units
    warnings = [each for each in warnings if "copies of their source" not in each]  # `delivered` counts them
    return own, empty, _not_about({file.name for file, _ in files} - own.keys(), warnings) + skipped


def _squeezed(source: str) -> str:
    return spelling(source).replace(" ", "")


class Matcher:
    """Gives each unit the source as it was ordered, whatever a vendor's tools have made of it."""

    def __init__(self, orders: Sequence[Order], text: Container[str]) -> None:
        self._parts = [order.part(part) for order in orders for part in (order.batch, order.test)]
        self._ordered = {entry.source for part in self._parts for entry in part}
        self._by_spelling = {_squeezed(source): source for source in sorted(self._ordered)}
        self._text = text

    def _whole(self, units: Sequence[Unit]) -> Iterator[Unit]:
        """Segments that were split are put together again."""
        start = 0
        while start < len(units):
            run = units[start : start + _MOST_PIECES]
            joined = ""
            unit = units[start]
            taken = 1
            if unit.source not in self._ordered or (unit.id and run[1:] and run[1].id == unit.id):
                for count, piece in enumerate(run, 1):
                    joined += _squeezed(piece.source)
                    if count > 1 and joined in self._by_spelling:
                        unit = rejoined(run[:count], self._by_spelling[joined])
                        taken = count
            yield unit
            start += taken

    def _numbering(self, units: Sequence[Unit]) -> dict[str, str]:
        """The ordered sources by id, of the batch whose ids and text agree with half of the file's or more."""
        from rapidfuzz.fuzz import ratio
        from rapidfuzz.utils import default_process

        numbered = [unit for unit in units if unit.id.isdecimal() and len(unit.id) < 10]

        def numbering(part: Sequence[Entry]) -> dict[str, str]:
            # An order of format 1 does not say at which number its batch began.
            numbers = {entry.source: entry.number for entry in part}
            shifts = Counter(int(unit.id) - numbers[unit.source] for unit in numbered if unit.source in numbers)
            shift = max(shifts, key=shifts.__getitem__, default=0)
            return {str(entry.number + shift): entry.source for entry in part}

        def agreeing(sources: Mapping[str, str]) -> int:
            scores = (ratio(unit.source, sources.get(unit.id, ""), processor=default_process) for unit in numbered)
            return sum(score >= _ALIKE for score in scores)

        best = max((numbering(part) for part in self._parts if 2 * len(part) >= len(units)), key=agreeing, default={})
        return best if 2 * agreeing(best) >= len(units) else {}

    def matched(self, units: Sequence[Unit], split: bool = False) -> list[Unit]:
        """For the units of one file. With `split`, they may be parts of what was ordered."""
        if not self._ordered:
            return list(units)
        units = list(self._whole(units)) if split else units
        by_id = self._numbering(units)
        ids = Counter(unit.id for unit in units)
        intact = {unit.source for unit in units}

        def source_of(unit: Unit) -> str:
            if unit.source in self._ordered:
                return unit.source
            if ids[unit.id] == 1 and by_id.get(unit.id, unit.source) not in intact:
                return by_id[unit.id]
            if unit.source in self._text:
                return unit.source
            return self._by_spelling.get(_squeezed(unit.source), unit.source)

        return [unit if (source := source_of(unit)) == unit.source else unit._replace(source=source) for unit in units]


def delivered(files: Files) -> tuple[dict[str, Unit], set[str], list[str]]:
    """The finished translations on which the files agree, the sources that they dispute, and why any is held back."""
    versions: defaultdict[str, dict[str, Unit]] = defaultdict(dict)  # of each source, by file
    for name, units in files.items():
        for unit in units:
            if unit.is_translated:
                versions[unit.source].setdefault(name, unit)
    disputed = {
        source: tuple(by_file)
        for source, by_file in versions.items()
        if len({spelling(unit.target) for unit in by_file.values()}) > 1
    }
    warnings = [
        f"{' and '.join(names)} disagree on {counted(count, 'translation')}, and none of those is delivered; "
        "take the file that is wrong out of the folder."
        for names, count in Counter(disputed.values()).items()
    ]
    copies: Counter[str] = Counter()  # by file, like the drafts
    drafts: Counter[str] = Counter()
    for name, units in files.items():
        for unit in (unit for unit in units if unit.target and not unit.fault and unit.source not in versions):
            (copies if spelling(unit.target) == spelling(unit.source) else drafts)[name] += 1
    if copies:
        warnings.append(
            f"{', '.join(copies)}: {counted(copies.total(), 'target is a copy', 'targets are copies')} of the source, "
            "and so not delivered; ask the vendor for the translations."
        )
    if drafts:
        warnings.append(
            f"{', '.join(drafts)}: {counted(drafts.total(), 'translation is', 'translations are')} marked as "
            'unfinished, as by the state "needs-review-translation" or "new", and so not delivered; have the vendor '
            'confirm them, or set the state to "translated".'
        )
    if empty := [name for name, units in files.items() if not any(unit.target for unit in units)]:
        warnings.append(f"{', '.join(empty)}: no target is filled in.")
    agreed = {source: next(iter(each.values())) for source, each in versions.items() if source not in disputed}
    return agreed, set(disputed), warnings
