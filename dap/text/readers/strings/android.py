"""Android's string resources."""

import re
from collections.abc import Iterator

from dap.text.readers import limits
from dap.text.readers.document import Document, Unit
from dap.text.readers.markup import Element, elements, local_name
from dap.text.readers.strings.escapes import unescaped

_QUOTE_OR_ESCAPE = re.compile(r'(\\.)|"|(<[^<>]*>)', re.DOTALL)
_REFERENCE = re.compile(r"\s*[@?][\w.:+]*/[\w.]+\s*|\s*@null\s*")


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


def read(document: Document) -> Iterator[Unit]:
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
