"""What this process last read from large files, so that a program's next question does not read them again."""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from dap.errors import DapError
from dap.text.readers.files.listing import PassedOver, documents
from dap.text.readers.options import ReadOptions

_Read = TypeVar("_Read")
_LARGE = 2_000_000  # bytes
_KEPT = 3  # readings, as of a text and of a memory in two languages
_readings: dict[Hashable, Any] = {}  # the one last used comes last


def _fingerprint(inputs: Sequence[str | Path], options: ReadOptions) -> str | None:
    """Of all that would be read. None for little, and for a pipe, which can be read only once."""
    if not all(str(each) != "-" and (Path(each).is_file() or Path(each).is_dir()) for each in inputs):
        return None
    passed_over: PassedOver = defaultdict(list)
    found = []
    size = 0
    for document in documents(inputs, options, passed_over):
        for each in filter(None, (document, document.sibling)):
            each.stream.seek(0)
            content = hashlib.file_digest(each.stream, "sha256").hexdigest()  # type: ignore[call-overload]
            found.append((each.name, each.origin, each.language, each.named, each is document, content))
            size += each.stream.seek(0, 2)
    return repr((inputs, options, found, passed_over)) if size >= _LARGE else None


def read_once(way: Hashable, inputs: Sequence[str | Path], options: ReadOptions, read: Callable[[], _Read]) -> _Read:
    """What `read` gives, or gave for files of the same names and content. The caller must not change it.

    `way` tells apart the ways of reading the same files.
    """
    fingerprint = None
    with suppress(DapError, OSError):  # reading says what is wrong, and in its turn
        fingerprint = _fingerprint(inputs, options)
    if fingerprint is None:
        return read()
    key = (way, fingerprint)
    _readings[key] = found = _readings.pop(key) if key in _readings else read()
    for old in list(_readings)[:-_KEPT]:
        del _readings[old]
    return found
