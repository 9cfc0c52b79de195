""".NET's resource files."""

from collections.abc import Iterator

from dap.text.readers.document import Document, Unit
from dap.text.readers.markup import elements


def read(document: Document) -> Iterator[Unit]:
    for entry in elements(document, "data"):
        name, text = entry.get("name", ""), entry.findtext("{*}value", "")
        is_string = entry.get("type", "System.String").startswith("System.String") and not entry.get("mimetype")
        if "{Locked}" in entry.findtext("{*}comment", ""):
            document.skipped["marked locked"] += 1
        elif is_string and not name.startswith(">>"):  # those are the form designer's own
            yield Unit(text, "", name, within=(text,))
