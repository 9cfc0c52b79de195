"""Streaming XML, and the words among its inline tags: the part that TMX and XLIFF share."""

from collections.abc import Iterator
from functools import lru_cache
from typing import TypeAlias

from bs4.dammit import EncodingDetector
from lxml import etree

from dap.errors import DapError
from dap.text.readers.decoding import decoded
from dap.text.readers.document import Document

Element: TypeAlias = etree._Element

XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
CODE_POINT = "x-code-point"  # the `ctype` under which an XLIFF 1.2 batch carries a character that XML forbids
_NATIVE_CODE = {"bpt", "ept", "it", "ph", "ut", "x"}
_DEEPEST = 100


@lru_cache(maxsize=1024)
def local_name(tag: object) -> str:
    """A tag without its namespace, which tools change or leave out. Empty for an entity."""
    return tag.rpartition("}")[2] if isinstance(tag, str) else ""


def elements(document: Document, *names: str) -> Iterator[Element]:
    """Each element of these names as it ends. It is freed afterwards, but its ancestors keep their attributes."""
    parser = etree.XMLPullParser(
        tag=[f"{{*}}{name}" for name in names],
        encoding="utf-8",
        resolve_entities=False,
        load_dtd=False,
        no_network=True,
        remove_comments=True,
        remove_pis=True,
        huge_tree=True,  # Trados embeds the whole original document as one text node
    )
    try:
        with decoded(document, EncodingDetector.find_declared_encoding(document.head(1024))) as text:
            block = text.read(2**16).lstrip()
            while block:
                parser.feed(block.encode())
                for _, element in parser.read_events():
                    yield element
                    element.clear()
                    if (previous := element.getprevious()) is not None:
                        previous.getparent().remove(previous)
                block = text.read(2**16)
            parser.close()
    except etree.XMLSyntaxError as error:
        raise DapError(f"{document.name} is not well-formed XML: {error.msg}; mend it or export it again") from error


def _character(digits: str) -> str:
    try:
        return chr(int(digits, 16)).encode().decode()
    except (ValueError, OverflowError):
        return ""


def is_deleted(element: Element) -> bool:
    """Whether this marks a tracked deletion of Trados or memoQ."""
    return element.get("mtype") == "x-sdl-deleted" or element.get("{MQXliff}tctype") == "del"


def is_line_break(element: Element) -> bool:
    return (element.get("ctype") or element.get("subType") or element.get("type")) in ("lb", "xlf:lb")


def words(element: Element, depth: int = 0) -> str:
    """The text in and between inline tags, without the native code that some of them hold."""
    text = element.text or ""
    for child in element:
        name = local_name(child.tag)
        if name == "cp" or (name == "x" and child.get("ctype") == CODE_POINT):
            text += _character(child.get("hex") or child.get("equiv-text") or "")
        elif name in _NATIVE_CODE:
            text += " " if is_line_break(child) else ""
        elif depth > _DEEPEST:
            text += "".join(child.itertext())
        elif not is_deleted(child):
            text += words(child, depth + 1)
        text += child.tail or ""
    return text


def inline_markup(element: Element) -> str | None:
    return etree.tostring(element, encoding="unicode", with_tail=False) if len(element) else None
