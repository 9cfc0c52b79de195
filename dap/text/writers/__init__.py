"""Segments out, as a file for translators: one module per format, each with `render(batch)`."""

import importlib
from pathlib import Path

from dap.errors import DapError
from dap.text.writers.batch import FROM_SCRATCH, Batch, Entry

__all__ = ["FROM_SCRATCH", "Batch", "Entry", "render", "writer_for"]

_WRITERS = {".xlf": "xliff", ".xliff": "xliff", ".xlsx": "xlsx", ".csv": "csv", ".txt": "text"}


def writer_for(path: Path) -> str:
    """The name of the format that the suffix asks for."""
    if path.suffix.lower() not in _WRITERS:
        raise DapError(f"cannot tell the format to write from the name {path}; end it in one of {', '.join(_WRITERS)}")
    return _WRITERS[path.suffix.lower()]


def render(batch: Batch, path: Path) -> bytes:
    """The content of a file of that name."""
    return importlib.import_module(f"dap.text.writers.{writer_for(path)}").render(batch)
