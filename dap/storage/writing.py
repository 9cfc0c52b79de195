"""Writing files so that a crash or a full disk leaves the old file or the new one, never half of either."""

import csv
import errno
import io
import json
import os
import uuid
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from dap.errors import DapError
from dap.storage.destinations import relative_name


@contextmanager
def _failure_named(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        advice = "choose another place"
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            advice = "free some space or choose another place"
        elif isinstance(error, PermissionError) or error.errno == errno.EBUSY:
            advice = "close it if Excel or another program has it open, or choose another place"
        raise DapError(f"cannot write {path}: {error.strerror or error}; {advice}") from error


@contextmanager
def replacing(path: Path, durable: bool = True) -> Iterator[Path]:
    """Yield a temporary name beside `path`, and rename it to `path` once the block has written it.

    A file that is not `durable` is not waited for, and so may be damaged by a power cut.
    """
    temporary = path.with_name(f".{uuid.uuid4().hex[:12]}.part{path.suffix}")
    with _failure_named(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield temporary
            if durable:
                with temporary.open("rb+") as file:
                    os.fsync(file.fileno())
            temporary.replace(path)
        finally:
            temporary.unlink(missing_ok=True)


def write_bytes(path: Path, content: bytes) -> None:
    with replacing(path) as temporary:
        temporary.write_bytes(content)


def _staged(paths: Iterable[Path], token: str) -> dict[Path, Path]:
    return {path: path.with_name(f".{token}.{number}.part") for number, path in enumerate(paths)}


def _stage(path: Path, temporary: Path, content: bytes) -> None:
    with _failure_named(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        if path.exists():  # Windows replaces no file that is open, and that must show before any other is replaced
            path.open("rb+").close()
        with temporary.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())


def _rename(staged: Mapping[Path, Path]) -> None:
    for path, temporary in staged.items():
        with _failure_named(path):
            temporary.replace(path)


def write_together(files: Mapping[Path, bytes], journal: Path | None = None) -> None:
    """The files take their names in turn, once every one is safely on disk. After a failure no new file is left.

    With a `journal`, `finish_writing` completes the work of a process that was killed among the renames.
    """
    token = uuid.uuid4().hex[:12]
    staged, new = _staged(files, token), [path for path in files if not path.exists()]
    litter = [*([journal] if journal else []), *staged.values()]
    try:
        for path, content in files.items():
            _stage(path, staged[path], content)
        if journal:
            names = [relative_name(path, journal.parent) for path in files]
            write_bytes(journal, json.dumps({"format": 1, "token": token, "files": names}).encode())
        _rename(staged)
    except BaseException:
        litter += reversed(new)
        raise
    finally:
        for path in litter:
            with suppress(OSError):
                path.unlink()


def finish_writing(journal: Path) -> list[Path]:
    """The files that the journal lists, now all under their names. None, if there is no journal."""
    if not journal.exists():
        return []
    try:
        stored = json.loads(journal.read_bytes())
        staged = _staged([journal.parent / name for name in stored["files"]], stored["token"])
    except (ValueError, LookupError, TypeError) as error:
        raise DapError(f"{journal} is damaged ({error}); check that each order has its batch, and delete it") from error
    _rename({path: temporary for path, temporary in staged.items() if temporary.exists()})
    journal.unlink()
    return list(staged)


def write_csv(path: Path, rows: Iterable[Iterable[object]]) -> None:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    write_bytes(path, text.getvalue().encode())


def write_json(path: Path, content: Any) -> None:
    write_bytes(path, (json.dumps(content, indent=2, ensure_ascii=False) + "\n").encode())
