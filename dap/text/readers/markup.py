"""Streaming XML, and the words among its inline tags: the part that the XML formats share."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import TypeAlias

from lxml import etree

from dap.errors import DapError
from dap.text.placeholders import BREAKING_TAG
from dap.text.readers import limits
from dap.text.readers.decoding import decoded
from dap.text.readers.document import Document

Element: TypeAlias = etree._Element

XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
CODE_POINT = "x-code-point"  # the `ctype` under which an XLIFF 1.2 batch carries a character that XML forbids
# By each reference of an XLIFF 2 tag, the attribute in which a unit's markup carries the code that it refers to.
NATIVE_CODE = {"dataRef": "code", "dataRefStart": "code", "dataRefEnd": "end-code"}
_CODE_TAGS = {"bpt", "ept", "it", "ph", "ut", "x"}
DECLARATION = re.compile(rb"""\s*<\?xml[^>]*encoding=["']([\w.:-]+)""")
_SPACING_TYPES = {"x-tab", "tab", "x-br", "br", "pb", "cb", "xlf:pb"}
# Native code for a tab or a break: bare, or as memoQ, HTML, Word and RTF write it.
_SPACING_CODE = re.compile(
    rf"""\s+|\\[nt]|<mq:ch val="(?:\s*|&#\w+;)"\s*/>|{BREAKING_TAG}|<(?:\w+:)?(?:tab|br|cr)\b[^<>]*>|&nbsp;"""
    r"""|<mq:rxt displaytext="(?:&lt;br\b|\\n")[^<>]*>|\{?\\(?:tab|line|par) ?\}?"""
)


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
    declared = DECLARATION.match(document.head(1024))
    try:
        with decoded(document, declared[1].decode() if declared else None) as text:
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


def parts_words(code: str) -> bool:
    """Whether this native code stands for a tab or a break."""
    return bool(_SPACING_CODE.fullmatch(code))


def _is_spacing(code: Element) -> bool:
    if not code.keys():
        return parts_words(code.text or "")
    if is_line_break(code) or (code.get("ctype") or code.get("type")) in _SPACING_TYPES:
        return True
    return parts_words(code.text or "") or parts_words(code.get("equiv-text") or code.get("equiv") or "")


def words_of_tag(tag: Element, depth: int = 0) -> str:
    name = local_name(tag.tag)
    if name == "cp" or (name == "x" and tag.get("ctype") == CODE_POINT):
        return _character(tag.get("hex") or tag.get("equiv-text") or "")
    if name in _CODE_TAGS:
        return " " if _is_spacing(tag) else ""
    if depth > limits.NESTING:
        return "".join(tag.itertext())
    return "" if is_deleted(tag) else words(tag, depth + 1)


def words(element: Element, depth: int = 0) -> str:
    """The text in and between inline tags, without the native code that some of them hold."""
    text = element.text or ""
    for child in element if len(element) else ():  # an iterator costs more than the rest
        text += words_of_tag(child, depth) + (child.tail or "")
    return text


def inline_markup(element: Element) -> str | None:
    return etree.tostring(element, encoding="unicode", with_tail=False) if len(element) else None
