"""Bytes as text, and text as lines."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TextIO

from dap.errors import DapError
from dap.text.readers import limits
from dap.text.readers.document import Document

_WINDOW = 2**23  # bytes that decide the encoding; the rest is streamed
_ADVICE = "save it as UTF-8, or name its encoding with --encoding"


def _encoding(document: Document, declared: str | None) -> str:
    from bs4.dammit import UnicodeDammit

    head = document.head(_WINDOW)
    if len(head) == _WINDOW:
        head = head.rsplit(None, 1)[0] if head.strip() else b""  # so as not to end inside a character
    # Latin-1 fits any bytes, so it stands for "none of these" and stops the library from guessing on.
    found = UnicodeDammit(head + b"\n\n", user_encodings=["utf-8", declared or "cp1252", "cp1252", "latin_1"])
    return found.detector.sniffed_encoding or found.original_encoding or "utf-8"


@contextmanager
def decoded(document: Document, declared: str | None = None) -> Iterator[TextIO]:
    """The text from its start. `declared` is the encoding that the file itself names."""
    encoding = document.options.encoding or _encoding(document, declared)
    try:
        start = document.head(2**16).decode(encoding, "ignore")
    except (LookupError, UnicodeError) as error:
        raise DapError(f"cannot read {document.name} as {encoding!r}; give an --encoding such as cp1252") from error
    if "\0" in start or (encoding == "latin_1" and not document.options.encoding):
        raise DapError(f"{document.name} is binary, or text in an unusual encoding; if it is text, {_ADVICE}")
    if encoding == "cp1252" and not document.options.encoding:
        document.warn("it is not UTF-8, so it was read as Windows-1252; if letters look wrong, give --encoding")
    # CR ends lines only where it is the file's habit: a stray one must not shift aligned lines.
    carriage_returns = start.count("\r") - start.count("\r\n") > start.count("\n")
    text = io.TextIOWrapper(document.stream, encoding, newline=None if carriage_returns else "\n")
    try:
        if start.startswith("\ufeff"):
            text.read(1)
        yield text
    except UnicodeError as error:
        raise DapError(f"{document.name} has bytes that are not {encoding}; {_ADVICE}") from error
    finally:
        if not document.stream.closed:
            text.detach()


def lines(document: Document, declared: str | None = None) -> Iterator[str]:
    """Each line with its end. Unlike `str.splitlines`, this never breaks at U+2028, U+0085 or a form feed."""
    with decoded(document, declared) as text:
        number = 0
        while line := text.readline(limits.LINE_CHARACTERS + 1):
            number += 1
            if len(line) > limits.LINE_CHARACTERS:
                raise DapError(
                    f"{document.name}, line {number} is longer than the limit of {limits.LINE_CHARACTERS:,} "
                    "characters; put one segment on each line"
                )
            if "\0" in line:
                raise DapError(f"{document.name}, line {number} holds binary data; export the file again")
            yield line
