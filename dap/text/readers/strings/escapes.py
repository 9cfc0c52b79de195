"""Escapes in the strings of software."""

import re

from dap.errors import DapError
from dap.text.readers.document import Document

_ESCAPE = re.compile(r"\\(?:[uU]([0-9A-Fa-f]{4})|(.))", re.DOTALL)
_SPACING = {"n": "\n", "r": "\r", "t": "\t"}


def whole_characters(text: str, document: Document) -> str:
    """Escapes spell a rare character as two halves, and can spell one half alone, which is not text."""
    try:
        text = text if text.isascii() else text.encode("utf-16", "surrogatepass").decode("utf-16")
    except UnicodeError as error:
        raise DapError(f"{document.name} has half of a pair of escapes in {text[:40]!a}; mend it") from error
    return text.replace("\0", "")


def unescaped(text: str, document: Document) -> str:
    """The backslash escapes that Android and Apple share, as the characters that they stand for."""
    text = _ESCAPE.sub(lambda found: chr(int(found[1], 16)) if found[1] else _SPACING.get(found[2], found[2]), text)
    return whole_characters(text, document)
