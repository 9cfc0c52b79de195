"""Where `dap baseline translate` and `rerank` write."""

import sys
from collections.abc import Iterable
from pathlib import Path

from dap.storage.writing import write_bytes


def write_lines(lines: Iterable[str], path: Path | None) -> None:
    """In UTF-8, whatever the console's encoding."""
    content = "".join(f"{line}\n" for line in lines).encode()
    if path:
        write_bytes(path, content)
    else:
        sys.stdout.buffer.write(content)
