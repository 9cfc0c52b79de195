"""The project's folder: where each thing lies, and that nothing outside it is read or written."""

import filecmp
import os
import uuid
from collections.abc import Iterable, Iterator
from itertools import chain, count
from pathlib import Path

from dap.errors import DapError
from dap.project import Line

Stamps = tuple[tuple[str, int, int], ...]
"""Each file's name, size and time of change."""


def files_in(path: Path) -> Iterator[Path]:
    """The file itself, or a folder's files without the hidden ones."""
    if path.is_file():
        yield path
    for folder, subfolders, names in os.walk(path):
        subfolders[:] = sorted(name for name in subfolders if not name.startswith("."))
        yield from (Path(folder, name) for name in sorted(names) if not name.startswith("."))


class Folder:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.plan = root / "plan.toml"
        self.text = root / "text"
        self.memory = root / "memory"
        self.evidence = root / "evidence"
        self.batches = root / "batches"
        self.adapted = root / "adapted"
        self.proofs = root / "proofs"
        self.removed = root / "removed"
        self.incoming = root / ".dap-uploads"
        self.rehearsed = root / ".dap-rehearsed.json"

    @property
    def title(self) -> str:
        return self.root.resolve().name

    def inside(self, path: Path) -> Path:
        """The path, unless it leads out of the folder, as a link may."""
        if not Path(os.path.realpath(path)).is_relative_to(self.root.resolve()):
            raise DapError(f"{path} lies outside the project's folder, and the app opens nothing there; copy it in")
        return path

    def name(self, path: Path) -> str:
        """As the plan file and the pages name it."""
        return Path(os.path.relpath(path, self.root)).as_posix()

    def sample(self, line: Line) -> Path:
        return self.evidence / f"{line.name}.{line.pair}" / "sample"

    def sheet(self, line: Line) -> Path:
        return self.sample(line).with_name("engines")

    def waiting_sample(self, line: Line) -> Path | None:
        """One that is not in the plan until its engines have translated it."""
        file = next(iter(files_in(self.inside(self.sample(line)))), None)
        return self.inside(file) if line.pilot is None and file and file.is_file() else None

    def stamps(self, paths: Iterable[Path]) -> Stamps:
        """Refuses whatever leads out of the folder."""
        found = []
        for file in chain.from_iterable(files_in(self.inside(path)) for path in dict.fromkeys(paths)):
            if file.is_symlink():
                self.inside(file)
            if file.is_file():
                status = file.stat()
                found.append((self.name(file), status.st_size, status.st_mtime_ns))
        return tuple(found)

    def new_stage(self) -> Path:
        """For uploads until they are checked. Readers look two folders up for a file's translations."""
        stage = self.inside(self.incoming) / uuid.uuid4().hex / "files"
        stage.mkdir(parents=True)
        return stage

    def keep(self, file: Path, folder: Path) -> Path:
        """Moves a file in, under its own name. A copy is kept once, and a namesake goes into a numbered folder."""
        places = chain([folder], (folder / f"version {number}" for number in count(2)))
        paths = (self.inside(place / file.name) for place in places)
        path = next(each for each in paths if not each.exists() or filecmp.cmp(each, file, shallow=False))
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            file.rename(path)
        return path

    def remove(self, paths: Iterable[Path]) -> None:
        """Nothing is deleted: they move, in turn, to a new numbered folder."""
        places = (self.inside(self.removed) / str(number) for number in count(1))
        place = next(each for each in places if not each.exists())
        for path in filter(Path.exists, paths):
            new = place / self.name(self.inside(path))
            new.parent.mkdir(parents=True, exist_ok=True)
            path.rename(new)
