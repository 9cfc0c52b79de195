"""Finding the books: beside the plan or in the working folder, and wherever a folder of batches says that they are."""

import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path

from dap.books.records import Adaptation, FixedTest, Order
from dap.errors import DapError
from dap.project import Project
from dap.project.project import BOOKS
from dap.storage.destinations import relative_name
from dap.storage.versions import Format
from dap.storage.writing import finish_writing

SIGNPOST = ".dap-books.json"  # in a folder of batches, or of an adapted system
_SIGNPOST = Format("signpost")
_PATIENCE = 30  # seconds to wait for another process that is writing


@dataclass
class Shelf:
    """All the records that a project can see."""

    folders: list[Path]
    own: list[Order] = field(default_factory=list)  # a plan's; they count as spent, whatever their text
    loose: list[Order] = field(default_factory=list)  # they count for a line whose text they are of
    others: list[Order] = field(default_factory=list)  # of other plans; their segments are not on sale either
    tests: list[FixedTest] = field(default_factory=list)
    adaptations: list[Adaptation] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    state: frozenset[Path] = frozenset()  # the files of the records, as they were when reading began

    def files(self) -> frozenset[Path]:
        return frozenset(file for folder in self.folders for file in folder.rglob("[!.]*.json"))


def signposted(folder: Path) -> list[Path]:
    """The books that a folder names. Some may be gone."""
    if not (file := folder / SIGNPOST).is_file():
        return []
    try:
        return [Path(relative_name(folder / name, Path())) for name in _SIGNPOST.read(file)["books"]]
    except (ValueError, LookupError, TypeError) as error:
        raise DapError(f"{file} is damaged ({error}); delete it, and run this where the books are") from error


def signpost(folder: Path, books: Path) -> dict[Path, bytes]:
    """The file by which a folder says where its books are, unless they lie in it."""
    if folder.resolve() == books.parent.resolve():
        return {}
    names = dict.fromkeys(relative_name(each, folder) for each in (*signposted(folder), books))
    return {folder / SIGNPOST: json.dumps({"format": _SIGNPOST.version, "books": list(names)}).encode()}


def _books_in(folder: Path) -> list[Path]:
    return sorted(path for path in folder.glob("*.orders") if path.is_dir())


def _has_plan(books: Path) -> bool:
    return any(path.stem == books.stem and path.suffix.lower() == ".toml" for path in books.parent.iterdir())


def _distinct(folders: Iterable[Path]) -> list[Path]:
    found: dict[Path, Path] = {}
    for folder in folders:
        found.setdefault(folder.resolve(), folder)
    return list(found.values())


def _has_own_name(order: Order) -> bool:
    return order.name.removeprefix(order.domain).removeprefix(f".{order.pair}").lstrip(".").isdecimal()


def _without_copies(orders: Sequence[Order], kept: Sequence[Order]) -> tuple[list[Order], list[str]]:
    """Two files with the same segments are two orders only if DaP gave each a number of its own."""
    originals: list[Order] = []
    warnings = []
    for order in sorted(orders, key=lambda order: not _has_own_name(order)):
        content = (order.pair, order.batch, order.test)
        same = [each for each in (*kept, *originals) if (each.pair, each.batch, each.test) == content]
        if same and (not _has_own_name(order) or any(order.name == each.name for each in same)):
            warnings.append(f"{order.file} is a copy of {same[0].file}, and was not counted; delete it.")
        else:
            originals.append(order)
    return originals, warnings


def _check_moved(project: Project, out: Path, elsewhere: Sequence[Path]) -> None:
    """A plan that was moved away from its books would order the same batches again."""
    stems = tuple(f"{line.name}.{line.pair}." for line in project.lines)
    batches = ", ".join(sorted(file.name for file in out.glob("*") if file.name.startswith(stems))[:6])
    if lost := [books for books in elsewhere if books.name != BOOKS.name and not _has_plan(books)]:
        raise DapError(
            f"the batches in {out} ({batches or 'since removed'}) are recorded in {lost[0]}, which has no plan beside "
            f"it; move that folder to {project.books} if they are this plan's, or else choose another ⟦out⟧"
        )
    if batches and not (elsewhere or _books_in(project.books.parent)):
        raise DapError(
            f"{out} holds batches of this plan ({batches}), but their books are not beside {project.plan}; "
            f"move them to {project.books}, or choose another ⟦out⟧ if those batches were cancelled"
        )


def _shelve(shelf: Shelf, project: Project, books: Path) -> None:
    """A folder of orders whose plan file is gone belongs to the plan beside it, which was probably renamed."""
    orders, copies = _without_copies(Order.all_in(books), [*shelf.own, *shelf.loose])
    is_own = books.resolve() == project.books.resolve()
    if project.plan and not is_own and _has_plan(books):
        shelf.others += Order.all_in(books)
        return
    if copies and not orders and not is_own:
        shelf.warnings.append(f"{books} holds only copies of other orders, and was not counted; delete it.")
        return
    shelf.warnings += copies
    shelf.tests += FixedTest.all_in(books)
    shelf.adaptations += Adaptation.all_in(books)
    if not project.plan or (books.name == BOOKS.name and not is_own):
        shelf.loose += orders
        return
    shelf.own += orders
    if orders and not is_own:
        shelf.warnings.append(
            f"{books} has no plan file, so these orders in it count as this plan's: "
            f"{', '.join(order.file.name for order in orders)}. Move them to {project.books} if that is right, and "
            "away from the plan's folder if it is not."
        )


def _folders(project: Project, out: Path | None) -> tuple[list[Path], list[Path]]:
    """The books beside the project, and those that `out` and the folders among the text's files name."""
    home = project.books.parent
    beside = _distinct([project.books, *sorted(_books_in(home), key=lambda books: not _has_plan(books))])
    asked = [] if project.plan else [file if file.is_dir() else file.parent for n in project.lines for file in n.files]
    named = [books for folder in (*asked, *filter(None, [out])) for books in (*signposted(folder), *_books_in(folder))]
    return beside, [books for books in _distinct([*beside, *named])[len(beside) :] if books.is_dir()]


def every_order(project: Project, out: Path) -> list[Order]:
    """In all the books that the project can see, without reading its text."""
    return [order for books in chain(*_folders(project, out)) for order in Order.all_in(books)]


def read_shelf(project: Project, out: Path | None = None) -> Shelf:
    """`out` is a folder that batches are about to go to."""
    beside, elsewhere = _folders(project, out)
    if project.plan and out:
        _check_moved(project, out, elsewhere)
    shelf = Shelf([*beside, *elsewhere])
    if journal_of(project).exists():
        with locked(project.books):
            if names := ", ".join(map(str, finish_writing(journal_of(project)))):
                shelf.warnings.append(f"An earlier run was stopped as it ordered. Its files are now complete: {names}.")
    shelf.state = shelf.files()
    for books in shelf.folders:
        _shelve(shelf, project, books)
    return shelf


def adaptation_in(folder: Path, books: Path) -> Adaptation | None:
    """The record of an adapted folder, in the books that it names or in these."""
    records = (
        each
        for home in _distinct([*signposted(folder), *_books_in(folder.parent), books])
        for each in Adaptation.all_in(home)
    )
    own = [each for each in records if each.path.resolve() == folder.resolve()]
    return own[-1] if own else None


def journal_of(project: Project) -> Path:
    return project.books.with_name(".dap-journal.json")


@contextmanager
def locked(books: Path) -> Iterator[None]:
    """One process at a time writes to the books of a folder."""
    from filelock import FileLock, Timeout

    try:
        lock = FileLock(books.with_name(".dap.lock")).acquire(timeout=_PATIENCE)
    except Timeout as error:
        raise DapError(f"another command is writing to {books}; run this again when it ends") from error
    with lock:
        yield
