"""Bytes as text, and text as lines."""

import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TextIO

from dap.errors import DapError
from dap.text.readers import limits
from dap.text.readers.document import Document

_WINDOW = 2**23  # bytes that decide the encoding; the rest is streamed
_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-32")
# Almost any bytes are valid Windows-1252, so it competes with the code pages that Windows has elsewhere.
_CODE_PAGES = (*(f"cp{page}" for page in (*range(1250, 1259), 874, 932, 949)), "gb18030", "big5hkscs")
# UTF-8 that is no text in Windows-1252: a Latin letter, punctuation, or two letters of another script.
_UTF_8 = re.compile(rb"[\xc2-\xc5][\x80-\xbf]|\xe2[\x80-\x84][\x80-\xbf]|(?:[\xc6-\xef][\x80-\xbf]{1,2}){2}")


def _advice(document: Document) -> str:
    return document.options.advice("save it as UTF-8, or name its encoding with ⟦encoding⟧", "save it as UTF-8")


def _encoding(document: Document, declared: str | None) -> str:
    import chardet

    sample = document.head(_WINDOW + 4)
    candidates = ["ascii", *_UNICODE, *_CODE_PAGES]
    answer = chardet.detect(sample, max_bytes=_WINDOW, include_encodings=candidates, compat_names=False)
    found = answer["encoding"] or "ascii"  # None is binary data, which is refused by name when it is read
    if found in ("ascii", *_UNICODE):
        return found.replace("ascii", "utf-8")
    if declared and not declared.lower().startswith(("utf", "ascii", "us-")):
        return declared
    if _UTF_8.search(sample) or sample.decode(found, "replace") != sample.decode("cp1252", "replace"):
        line = sample.decode(errors="replace").partition("\ufffd")[0].count("\n") + 1
        raise DapError(
            f"{document.name} is neither UTF-8, as line {line} shows, nor Windows-1252; it may be in another code "
            f"page, or be joined from files in two encodings; {_advice(document)}"
        )
    advice = document.options.advice("give ⟦encoding⟧", "save it as UTF-8")
    document.warn(f"it is not UTF-8, so it was read as Windows-1252; if letters look wrong, {advice}")
    return "cp1252"


@contextmanager
def decoded(document: Document, declared: str | None = None) -> Iterator[TextIO]:
    """The text from its start. `declared` is the code page that the file itself names."""
    encoding = document.options.encoding or _encoding(document, declared)
    try:
        start = document.head(2**16).decode(encoding, "ignore")
    except (LookupError, UnicodeError) as error:
        raise DapError(f"cannot read {document.name} as {encoding!r}; give an ⟦encoding⟧ such as cp1252") from error
    if "\0" in start:
        raise DapError(f"{document.name} is binary, or text in an unusual encoding; if it is text, {_advice(document)}")
    # CR ends lines only where it is the file's habit: a stray one must not shift aligned lines.
    carriage_returns = start.count("\r") - start.count("\r\n") > start.count("\n")
    text = io.TextIOWrapper(document.stream, encoding, newline=None if carriage_returns else "\n")
    try:
        if start.startswith("\ufeff"):
            text.read(1)
        yield text
    except UnicodeError as error:
        raise DapError(f"{document.name} has bytes that are not {encoding}; {_advice(document)}") from error
    finally:
        if not document.stream.closed:
            text.detach()


def whole_text(document: Document, declared: str | None = None) -> str:
    """All of a file whose parser cannot stream."""
    if document.stream.seek(0, io.SEEK_END) > limits.IN_MEMORY_BYTES:
        limit = f"{limits.IN_MEMORY_BYTES / 1e6:g} MB for {document.format}"
        raise DapError(f"{document.name} is over the limit of {limit}; split it into smaller files")
    with decoded(document, declared) as text:
        content = text.read()
    if "\0" in content:
        raise DapError(f"{document.name} holds binary data; export the file again")
    return content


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
