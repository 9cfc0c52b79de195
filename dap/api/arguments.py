"""The kinds of argument that the Python interface shares."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, TypedDict, TypeVar

if TYPE_CHECKING:
    pass

File = str | os.PathLike[str]
Files = File | Sequence[File]
Segments = Iterable[str | Sequence[str]]  # one that is translated already is a pair of source and translation
_Lines = TypeVar("_Lines", Segments, Iterable[str])


class Reading(TypedDict, total=False):
    """The flags for reading files, beside `encoding` and `source_column`."""

    target_column: str | None
    format: str | None
    sheet: str | None
    split: str | None


def path_of(file: File | None) -> Path | None:
    return Path(file) if file else None


def file_or(given: File | _Lines | None) -> Path | _Lines | None:
    return Path(given) if isinstance(given, str | os.PathLike) else given


def names_of(files: Files | None) -> list[str]:
    return [os.fspath(file) for file in ([files] if isinstance(files, str | os.PathLike) else files or ())]
