"""A string file's values as segments: without their escapes, and with the translations that a sibling has."""

import re
from collections.abc import Callable, Iterator

from dap.errors import DapError
from dap.text.readers.document import Document, NotSourceTextError, Unit
from dap.text.readers.files.settings_files import check_values, is_doubtful
from dap.text.segments import is_translatable

_ESCAPE = re.compile(r"\\(?:[uU]([0-9A-Fa-f]{4})|(.))", re.DOTALL)
_SPACING = {"n": "\n", "r": "\r", "t": "\t"}
_PLURAL_FORM = re.compile(r"(?<=[._\[])(?:zero|one|two|few|many)(?=\]?$)")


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


def _values(read: Callable[[Document], Iterator[Unit]], document: Document) -> Iterator[Unit]:
    if not is_doubtful(document):
        return read(document)
    try:
        units = list(read(document))
    except NotSourceTextError:
        raise
    except DapError as error:  # templates and settings with comments are no damaged string files
        raise NotSourceTextError(document.name, f"that could not be read as {document.format}") from error
    check_values(units, document)
    return iter(units)


def string_units(read: Callable[[Document], Iterator[Unit]], document: Document) -> Iterator[Unit]:
    translations: dict[str, str] = {}
    if (sibling := document.sibling) and sibling.head(1):
        sibling.format = document.format
        translations = {unit.place: unit.source for unit in read(sibling)}
    for unit in _values(read, document):
        if not is_translatable(unit.source):
            document.skipped["without words"] += bool(unit.source.strip())
        elif translations and not unit.target:
            # A language that lacks one of the source's plural forms uses "other" for it.
            key = unit.place if unit.place in translations else _PLURAL_FORM.sub("other", unit.place)
            yield Unit(unit.source, translations.get(key, ""), *unit[2:])
        else:
            yield unit
