"""Where `dap baseline translate` and `rerank` write."""

import sys
from collections.abc import Iterable
from pathlib import Path

from dap.errors import DapError
from dap.storage import write_bytes


def check_new(flag: str, path: Path | None, force: bool, suffixes: tuple[str, ...] = ()) -> None:
    if path and (path.is_dir() or (suffixes and path.suffix.lower() not in suffixes)):
        raise DapError(f"{flag} cannot write {path}; give the name of a {' or '.join(suffixes) or 'text'} file")
    if path and path.exists() and not force:
        raise DapError(f"{path} exists; choose another {flag}, or replace it with --force")


def write_lines(lines: Iterable[str], path: Path | None) -> None:
    """In UTF-8, whatever the console's encoding."""
    content = "".join(f"{line}\n" for line in lines).encode()
    if path:
        write_bytes(path, content)
    else:
        sys.stdout.buffer.write(content)
