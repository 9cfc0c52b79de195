"""String files that are lists of keys and values: Android's, Apple's .strings, Java's .properties and .NET's .resx."""

import re
from collections.abc import Iterator

import javaproperties

from dap.errors import DapError
from dap.text.readers import limits
from dap.text.readers.decoding import whole_text
from dap.text.readers.document import Document, Unit
from dap.text.readers.markup import Element, elements, local_name
from dap.text.readers.strings.values import unescaped, whole_characters

_QUOTE_OR_ESCAPE = re.compile(r'(\\.)|"|(<[^<>]*>)', re.DOTALL)
_REFERENCE = re.compile(r"\s*[@?][\w.:+]*/[\w.]+\s*|\s*@null\s*")
_SPACE = r"(?:\s++|/\*.*?\*/|//[^\n]*+)*+"
_STRING = r'("(?:[^"\\]++|\\.)*+"|[\w.$:/-]++)'
_BETWEEN = re.compile(_SPACE, re.DOTALL)
_ENTRY = re.compile(f"{_STRING}{_SPACE}(?:={_SPACE}{_STRING}{_SPACE})?;", re.DOTALL)
_ARGUMENT = re.compile(r"\{\d")


def _content(element: Element, depth: int = 0) -> str:
    """Styling stays in the text as tags. `xliff:g` only wraps a placeholder."""
    text = element.text or ""
    for child in element:
        name = local_name(child.tag)
        inner = _content(child, depth + 1) if depth < limits.NESTING else "".join(child.itertext())
        if name and name != "g":
            attributes = "".join(f' {local_name(key)}="{value}"' for key, value in child.items())
            inner = f"<{name}{attributes}>{inner}</{name}>" if inner else f"<{name}{attributes}/>"
        text += inner + (child.tail or "")
    return text


def read_android(document: Document) -> Iterator[Unit]:
    for element in elements(document, "string", "string-array", "plurals"):
        name = element.get("name", "")
        items = {f"{name}[{item.get('quantity', i)}]": item for i, item in enumerate(element.iterchildren("item"))}
        for key, item in ({name: element} if element.tag == "string" else items).items():
            text = _content(item)
            if "false" in (holder.get("translatable") for holder in (element, *element.iterancestors())):
                document.skipped['marked translatable="false"'] += 1
            elif not _REFERENCE.fullmatch(text):
                # Bare quote marks only preserve spaces.
                unquoted = _QUOTE_OR_ESCAPE.sub(lambda found: found[1] or found[2] or "", text)
                yield Unit(unescaped(unquoted, document), "", key, within=(text,))


def _after_comments(text: str, start: int) -> int:
    found = _BETWEEN.match(text, start)
    return found.end() if found else start


def read_strings(document: Document) -> Iterator[Unit]:
    text = whole_text(document)
    start = _after_comments(text, 0)
    while start < len(text):
        if not (entry := _ENTRY.match(text, start)):
            line = text.count("\n", 0, start) + 1
            raise DapError(f'{document.name}, line {line} is not of the form "key" = "text"; mend it')
        key, value = (part[1:-1] if part.startswith('"') else part for part in (entry[1], entry[2] or entry[1]))
        yield Unit(unescaped(value, document), "", key, within=tuple(entry[0].splitlines()))
        start = _after_comments(text, entry.end())


def read_properties(document: Document) -> Iterator[Unit]:
    try:
        for entry in javaproperties.parse(whole_text(document)):
            if isinstance(entry, javaproperties.KeyValue):
                text = whole_characters(entry.value, document)
                # MessageFormat, which fills in the arguments, needs apostrophes doubled.
                text = text.replace("''", "'") if _ARGUMENT.search(text) else text
                yield Unit(text, "", entry.key, within=tuple(entry.source.splitlines()))
    except javaproperties.InvalidUEscapeError as error:
        raise DapError(f"{document.name} has the broken escape {error.escape!r}; double its backslash") from error


def read_resx(document: Document) -> Iterator[Unit]:
    for entry in elements(document, "data"):
        name = entry.get("name", "")
        text = entry.findtext("{*}value", "")
        is_string = entry.get("type", "System.String").startswith("System.String") and not entry.get("mimetype")
        if "{Locked}" in entry.findtext("{*}comment", ""):
            document.skipped["marked locked"] += 1
        elif is_string and not name.startswith(">>"):  # those are the form designer's own
            yield Unit(text, "", name, within=(text,))
