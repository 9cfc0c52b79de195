"""Plain text: one segment a line."""

from collections.abc import Iterator

from dap.text.readers.decoding import lines
from dap.text.readers.document import Document, Unit


def read(document: Document) -> Iterator[Unit]:
    for number, line in enumerate(lines(document), 1):
        # Files joined end to end keep their byte-order marks.
        yield Unit(line.removeprefix("\ufeff"), "", f"line {number}")
