"""Java's .properties files."""

import re
from collections.abc import Iterator

import javaproperties

from dap.errors import DapError
from dap.text.readers.decoding import whole_text
from dap.text.readers.document import Document, Unit
from dap.text.readers.strings.escapes import whole_characters

_ARGUMENT = re.compile(r"\{\d")


def read(document: Document) -> Iterator[Unit]:
    try:
        for entry in javaproperties.parse(whole_text(document)):
            if isinstance(entry, javaproperties.KeyValue):
                text = whole_characters(entry.value, document)
                # MessageFormat, which fills in the arguments, needs apostrophes doubled.
                text = text.replace("''", "'") if _ARGUMENT.search(text) else text
                yield Unit(text, "", entry.key, within=tuple(entry.source.splitlines()))
    except javaproperties.InvalidUEscapeError as error:
        raise DapError(f"{document.name} has the broken escape {error.escape!r}; double its backslash") from error
