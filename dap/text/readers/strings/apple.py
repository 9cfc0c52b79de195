"""Apple's .strings files."""

import re
from collections.abc import Iterator

from dap.errors import DapError
from dap.text.readers.decoding import whole_text
from dap.text.readers.document import Document, Unit
from dap.text.readers.strings.escapes import unescaped

_SPACE = r"(?:\s++|/\*.*?\*/|//[^\n]*+)*+"
_STRING = r'("(?:[^"\\]++|\\.)*+"|[\w.$:/-]++)'
_BETWEEN = re.compile(_SPACE, re.DOTALL)
_ENTRY = re.compile(f"{_STRING}{_SPACE}(?:={_SPACE}{_STRING}{_SPACE})?;", re.DOTALL)


def _after_comments(text: str, start: int) -> int:
    found = _BETWEEN.match(text, start)
    return found.end() if found else start


def read(document: Document) -> Iterator[Unit]:
    text = whole_text(document)
    start = _after_comments(text, 0)
    while start < len(text):
        if not (entry := _ENTRY.match(text, start)):
            line = text.count("\n", 0, start) + 1
            raise DapError(f'{document.name}, line {line} is not of the form "key" = "text"; mend it')
        key, value = (part[1:-1] if part.startswith('"') else part for part in (entry[1], entry[2] or entry[1]))
        yield Unit(unescaped(value, document), "", key, within=tuple(entry[0].splitlines()))
        start = _after_comments(text, entry.end())
