"""Reading and changing the folder's plan file. A change is checked before it is saved, and comments are kept."""

import tomllib
from collections.abc import Callable, Collection, Iterator, Mapping, MutableMapping, Sequence
from pathlib import Path
from typing import Any

import tomlkit

from dap.app.folder import Folder
from dap.errors import DapError
from dap.project import Project
from dap.project.plan_file import UNITS, project_of
from dap.storage.settings import read_toml
from dap.storage.writing import write_bytes

Place = tuple[str, ...]
"""The keys that lead to a value. A last one may be a language, whether or not the value is given by language."""
Table = MutableMapping[str, Any]
Edit = Callable[[Table], object]

_EXAMPLE = "# an example"
NEW = f"""budget = 10000  {_EXAMPLE}
currency = "EUR"
source = "en"
targets = ["de"]

[rates]
word = 0.18  {_EXAMPLE}
"""


def value_at(stored: Mapping[str, Any], place: Place) -> Any:
    found: Any = stored
    for key in place:
        if isinstance(found, Mapping):
            found = found.get(key)
    return found


def is_example(document: Table, place: Place) -> bool:
    """Whether it is still as a new plan has it."""
    item = value_at(document, place)
    has_mark = hasattr(item, "trivia") and item.trivia.comment == _EXAMPLE
    return has_mark and item == value_at(tomllib.loads(NEW), ("rates", "word") if place[-1] in UNITS else place)


def _rate_tables(document: Table) -> list[Table]:
    rates = document["rates"]
    return [rates, *(each for each in rates.values() if isinstance(each, MutableMapping))]


def rate_unit(document: Table) -> str:
    """Of the general rate, or else of the first language's."""
    return next(unit for table in _rate_tables(document) for unit in UNITS if unit in table)


def put_rate_unit(document: Table, unit: str) -> None:
    """The rates keep their figures and comments."""
    if (old := rate_unit(document)) != unit:
        for table in _rate_tables(document):
            if old in table:
                table[unit] = table.pop(old)


def put(document: Table, place: Place, value: Any) -> None:
    """None takes the key out. A value for all languages stays that of the others."""
    targets = list(map(str, document["targets"]))
    table = document
    for depth, key in enumerate(place[:-1], 1):
        if not isinstance(shared := table.get(key), Mapping):
            if shared is None and value is None:
                return
            is_by_language = depth == len(place) - 1 and place[0] != "rates" and place[-1] in targets
            new = (
                tomlkit.inline_table()
                if is_by_language
                else tomlkit.table(is_super_table=place[:depth] == ("domains",))
            )
            new.update({} if shared is None else dict.fromkeys(targets, shared))
            table[key] = new
        table = table[key]
    if value is None:
        table.pop(place[-1], None)
        return
    was_example = is_example(document, place)
    table[place[-1]] = value
    if was_example:
        trivia = table[place[-1]].trivia
        trivia.comment = trivia.comment_ws = ""


def put_listed(document: Table, place: Place, name: str) -> None:
    """Adds a file or folder to a key's list, or to that of each language."""
    listed = value_at(document, place)
    if isinstance(listed, Mapping):
        for target in list(listed):
            put_listed(document, (*place, target), name)
        return
    names = [listed] if isinstance(listed, str) else list(listed or [])
    if name not in names:
        put(document, place, [*names, name])


def forget(table: Table, names: Collection[str]) -> None:
    """Takes these files and folders out, wherever they are named. A domain goes with the last of its own."""
    for key, value in list(table.items()):
        if isinstance(value, MutableMapping):
            had_files = "files" in value
            forget(value, names)
            if not value or (had_files and "files" not in value):
                del table[key]
        elif isinstance(value, list) and any(each in names for each in value):
            table[key] = [each for each in value if each not in names]
            if not table[key]:
                del table[key]
        elif isinstance(value, str) and value in names:
            del table[key]


def drop_languages(table: Table, gone: Sequence[str]) -> None:
    """Takes out what is given for languages that have left the plan."""
    for key, value in list(table.items()):
        if key == "domains":
            for domain in value.values():
                drop_languages(domain, gone)
        elif isinstance(value, MutableMapping):
            for target in gone:
                value.pop(target, None)


def paths_of(project: Project) -> Iterator[Path]:
    """Every file and folder that the plan names."""
    for settings in (project, *project.lines):
        for name, value in settings.given().items():
            if name == "model" and isinstance(value, str) and Path(value).expanduser().exists():
                yield Path(value).expanduser()
            yield from (each for each in (value if isinstance(value, tuple) else (value,)) if isinstance(each, Path))


class PlanFile:
    def __init__(self, folder: Folder) -> None:
        self._folder = folder
        self.path = folder.plan

    def document(self) -> tomlkit.TOMLDocument:
        """That of a new plan, where there is no file yet."""
        if not self._folder.inside(self.path).exists():
            return tomlkit.parse(NEW)
        read_toml(self.path)  # its messages are the command line's
        return tomlkit.parse(self.path.read_bytes().decode("utf-8-sig"))

    def _project(self, stored: dict[str, Any]) -> Project:
        """A plan that has no domain yet gets one without files, so that its other settings can be checked."""
        if stored.get("domains"):
            project = project_of(stored, self.path)
        else:
            project = project_of(stored | {"domains": {"text": {"files": ["."]}}}, self.path)
            project = project.changed(lines=tuple(line.changed(files=()) for line in project.lines))
        for path in paths_of(project):
            self._folder.inside(path)
        return project

    def project(self) -> Project:
        exists = self._folder.inside(self.path).exists()
        return self._project(read_toml(self.path) if exists else tomllib.loads(NEW))

    def tried(self, edit: Edit) -> tuple[Project, str]:
        """The project and the file's text, were the edit made."""
        document = self.document()
        edit(document)
        text = tomlkit.dumps(document)
        try:
            return self._project(tomllib.loads(text)), text
        except tomllib.TOMLDecodeError as error:
            raise DapError(f"the app cannot make this change to {self.path} ({error}); make it by hand") from error

    def change(self, edit: Edit, check: Callable[[Project], object] = lambda _: None) -> None:
        """One at a time, so that a second tab's change is not lost."""
        from filelock import FileLock

        with FileLock(self._folder.inside(self.path.with_name(".dap-plan.lock"))):
            project, text = self.tried(edit)
            check(project)
            write_bytes(self.path, text.encode())
