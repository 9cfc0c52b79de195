"""Whether an output may go where the user asked. It is checked before any long work, so that nothing is lost."""

import os
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from dap.errors import DapError


def check_destination(
    flag: str,
    path: Path | None,
    suffixes: Sequence[str] = (),
    inputs: Iterable[str | os.PathLike[str] | None] = (),
    objection: Callable[[Path], str | None] = lambda path: None,
) -> None:
    """`inputs` are the files being read. `objection` sees a file that is there already, and says why it must stay."""
    if path is None:
        return
    if path.is_dir() or (suffixes and path.suffix.lower() not in suffixes):
        raise DapError(f"{flag} cannot write {path}; give the name of a {' or '.join(suffixes) or 'text'} file")
    if path.exists():
        if any(given and Path(given).exists() and path.samefile(given) for given in inputs):
            raise DapError(f"{path} is one of the files being read; choose another {flag}")
        if reason := objection(path):
            raise DapError(f"{path} {reason}; choose another {flag}")
    folder = next(parent for parent in path.absolute().parents if parent.exists())
    if not (folder.is_dir() and os.access(folder, os.W_OK)):
        raise DapError(f"{flag} cannot write in {folder}; choose another place")


def relative_name(path: Path, folder: Path) -> str:
    """The path as seen from the folder, or in full where it lies on another Windows drive."""
    try:
        return Path(os.path.relpath(path.resolve(), folder.resolve())).as_posix()
    except ValueError:
        return path.resolve().as_posix()


def unless_forced(force: bool) -> Callable[[Path], str | None]:
    """The objection of a command that has --force."""
    return lambda path: None if force else "exists, and only ⟦force⟧ replaces it"
