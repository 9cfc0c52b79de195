"""What a plan's files and books hold, in plain figures. It needs no forecast."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from dap.books.books import Books
from dap.books.deliveries import read_memory, read_returned
from dap.books.standing import Standing
from dap.text.readers.document import Unit
from dap.text.readers.walk import FileReport


@dataclass(frozen=True)
class LineSurvey:
    name: str
    pair: str
    files: list[FileReport]
    segments: int
    words: int
    untranslated: int  # distinct
    warnings: list[str]  # of reading its files
    standing: Standing


@dataclass(frozen=True)
class Survey:
    lines: list[LineSurvey]
    translations: dict[Path, int]  # the finished ones in each file of the memory, and in each that came back
    faults: list[Unit]  # that came back certainly broken, and are not delivered since
    warnings: tuple[str, ...]  # of the books, the memory and what came back


def _lines(books: Books) -> Iterator[LineSurvey]:
    for account in books.accounts:
        text = account.text
        yield LineSurvey(
            name=account.line.name,
            pair=str(account.line.pair),
            files=text.files,
            segments=text.segments,
            words=text.words,
            untranslated=len(text.untranslated),
            warnings=text.warnings,
            standing=books.standing(account),
        )


def survey(books: Books) -> Survey:
    project = books.project
    translations: dict[Path, int] = {}
    faults = []
    for pair in project.pairs:
        memory, _ = read_memory(project.memory, project, pair)
        returned, *_ = read_returned(project, pair)
        for name, units in {**memory, **returned}.items():
            translations[Path(name)] = translations.get(Path(name), 0) + sum(unit.is_translated for unit in units)
        came_back = [unit for units in returned.values() for unit in units]
        mended = {unit.source for unit in came_back if unit.is_translated}
        faults += [unit for unit in came_back if unit.fault and unit.source not in mended]
    return Survey(list(_lines(books)), translations, faults, books.totals().warnings)
