"""What a workbook would take in memory, from a quick look at its XML. A small file can take gigabytes."""

import re
import zipfile
from collections.abc import Iterator

from dap.errors import DapError
from dap.text.readers import limits
from dap.text.readers.document import Document, damage_named

_AFFORDABLE_CELLS = 2_000_000
_STRING_END = re.compile(rb"</(?:\w+:)?si>|<(?:\w+:)?si/>")
_SHARED = re.compile(rb"""t=["']s["'][^<]*<(?:\w+:)?v>\s*(\d{1,10})""")
_COLUMN = re.compile(rb""" r=["']([A-Z]{1,3})\d""")
_ROW = re.compile(rb""" r=["'][A-Z]{0,3}(\d{1,10})""")


def _blocks(archive: zipfile.ZipFile, name: str, boundary: bytes) -> Iterator[bytes]:
    """A part in pieces that are cut after `boundary`."""
    rest = b""
    with archive.open(name) as part:
        while block := part.read(2**22):
            start, found, end = block.rpartition(boundary)
            yield rest + start + found
            rest = end
    yield rest


def _string_sizes(archive: zipfile.ZipFile) -> list[int]:
    sizes = [0]
    for name in archive.namelist():
        if name.lower().endswith("sharedstrings.xml"):
            for block in _blocks(archive, name, b"si>"):
                first, *others = map(len, _STRING_END.split(block))
                sizes[-1] += first
                sizes += others
    return sizes


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("@")) * 26**power for power, letter in enumerate(reversed(letters)))


def survey(document: Document) -> bool:
    """Refuse a workbook that repeats too much text. True if some sheet's cells lie far apart."""
    if not zipfile.is_zipfile(document.stream):
        return False
    scattered, text = False, 0
    with damage_named(document.name), zipfile.ZipFile(document.stream) as archive:
        sizes = _string_sizes(archive)
        stored = sum(sizes)
        for name in (name for name in archive.namelist() if re.search(r"sheet[^/]*\.xml$|worksheets/[^/]+$", name)):
            cells = height = width = 0
            for block in _blocks(archive, name, b"row>"):
                if len(sizes) > 1:
                    text += sum(sizes[i] for i in map(int, _SHARED.findall(block)) if i < len(sizes))
                if text > stored + limits.REPEATED_BYTES:
                    raise DapError(
                        f"{document.name} has cells that repeat long strings, past the limit of "
                        f"{limits.REPEATED_BYTES / 1e6:g} MB of repeats; delete the repeats or split it"
                    )
                columns = _COLUMN.findall(block)
                cells += len(columns)
                width = max([width, *map(_column_number, set(columns))])
                if last := _ROW.match(block, block.rfind(b" r=")):
                    height = max(height, int(last[1]))
            scattered |= height * width > max(_AFFORDABLE_CELLS, 4 * cells)
    return scattered
