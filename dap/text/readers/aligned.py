"""Two plain text files whose lines translate each other."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import zip_longest
from pathlib import Path

from dap.errors import DapError
from dap.text.readers.decoding import lines
from dap.text.readers.dispatch import normalised
from dap.text.readers.document import Document, Unit, counted
from dap.text.readers.files.listing import documents
from dap.text.readers.formats import format_by_name
from dap.text.readers.options import ReadOptions


def _by_line(options: ReadOptions) -> ReadOptions:
    return replace(options, format="text", split="none")


@contextmanager
def single_file(path: str | Path, options: ReadOptions) -> Iterator[Document]:
    opened = documents([path], options, defaultdict(list))
    document = None if Path(path).is_dir() else next(opened, None)
    if document is None:
        raise DapError(f"{path} is not a plain text file; files aligned by line need one segment on each line")
    yield document
    if next(opened, None):
        raise DapError(f"{path} holds several files; unpack it and give the one that is aligned by line")


@contextmanager
def line_file(path: str | Path, options: ReadOptions) -> Iterator[Document]:
    """A file that is aligned by line, and so is read as plain text whatever it seems to hold."""
    with single_file(path, _by_line(options)) as document:
        if document.format or format_by_name(document.name) not in (None, "text", "markdown"):
            raise DapError(f"{path} is not a plain text file; files aligned by line need one segment on each line")
        if not document.head(1):
            raise DapError(f"{document.name} is empty; it needs one segment on each line")
        yield document


def length(document: Document) -> int:
    """The number of the last line that has text."""
    return max((number for number, line in enumerate(lines(document), 1) if line.strip()), default=0)


def aligned(sources: Document, targets: Document) -> Iterator[Unit]:
    sources.options = targets.options = _by_line(sources.options)
    source_lines = target_lines = 0
    uneven = False
    for source, target in zip_longest(normalised(sources), normalised(targets)):
        source_lines += source is not None
        target_lines += target is not None
        if source is not None and target is not None:
            yield source._replace(target=target.source, target_markup=target.markup)
        elif (source or target).source:  # blank lines at the end of one file shift nothing
            uneven = True
    if uneven:
        raise DapError(
            f"{sources.name} has {counted(source_lines, 'line')} but {targets.name} has {target_lines:,}; "
            "aligned files need the same number of lines"
        )
