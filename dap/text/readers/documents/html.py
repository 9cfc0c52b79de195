"""Web pages: the title, the text that a reader sees, and the descriptions of pictures."""

import re
from collections.abc import Iterator, Mapping

from lxml import etree

from dap.text.readers.decoding import whole_text
from dap.text.readers.document import Document, Unit

_CHARSET = re.compile(rb"""(?i)<(?:meta|\?xml)[^>]*(?:charset|encoding)\s*=\s*["']?([\w-]+)""")
_UNREAD = {"script", "style", "pre", "template", "noscript", "svg", "math", "textarea", "iframe", "object"}
_UNREAD_INLINE = {"del", "s", "strike", "rt", "rp"}
_CODE = {"code", "kbd", "samp", "var", "tt"}
_INLINE = {"a", "abbr", "b", "bdi", "bdo", "big", "cite", "data", "dfn", "em", "font", "i", "img", "ins", "mark"}
_INLINE |= {"nobr", "q", "rb", "ruby", "small", "span", "strong", "sub", "sup", "time", "u", "wbr", "br"}
_INLINE |= _CODE | _UNREAD_INLINE
_HIDING_STYLE = re.compile(r"display\s*:\s*none")


class _Paragraphs:
    """A target for lxml's parser, which reports the end of every element, also where the page leaves it out."""

    def __init__(self, inline: bool) -> None:
        self._inline = inline
        self._link_ended = False  # and no text has followed
        self._menus = 0  # open `nav` elements
        self._found: list[str] = []
        self._pieces: list[str] = []
        self._pictures: list[str] = []
        self._translatable = False  # the paragraph so far has more than code and protected names
        self._open = [(False, False)]  # for each open element: is it unread, and is it protected?

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        unread, protected = self._open[-1]
        self._menus += tag == "nav"
        next_in_menu = tag == "a" and (self._link_ended or self._menus)
        if (self._is_block(tag) or next_in_menu) and not unread:
            self._end_paragraph()
        unread = unread or tag in _UNREAD or tag in _UNREAD_INLINE or "hidden" in attributes
        unread = unread or bool(_HIDING_STYLE.search(attributes.get("style", "")))
        # On the whole page, the mark only keeps browsers from offering their own translation.
        if tag not in ("html", "body"):
            marked = attributes.get("translate") == "no" or "notranslate" in attributes.get("class", "").split()
            protected = (protected or marked or tag in _CODE) and attributes.get("translate") != "yes"
        self._open.append((unread, protected))
        if tag == "br":
            self.data(" ")
        elif tag == "img" and not (unread or protected):
            self._pictures.append(attributes.get("alt", ""))

    def end(self, tag: str) -> None:
        unread, _ = self._open.pop() if len(self._open) > 1 else self._open[0]
        self._menus -= tag == "nav"
        self._link_ended = tag == "a"
        if self._is_block(tag) and not unread:
            self._end_paragraph()

    def _is_block(self, tag: str) -> bool:
        return not self._inline and tag not in _INLINE

    def data(self, text: str) -> None:
        self._link_ended = False
        unread, protected = self._open[-1]
        if not unread:
            self._pieces.append(text)
            self._translatable = self._translatable or (not protected and any(map(str.isalpha, text)))

    def _end_paragraph(self) -> None:
        self._found += ["".join(self._pieces)] * self._translatable + self._pictures
        self._pieces, self._pictures, self._translatable = [], [], False

    def close(self) -> list[str]:
        self._end_paragraph()
        return self._found


def paragraphs(markup: str, inline: bool = False) -> list[str]:
    """With `inline`, the markup is known to lie within one paragraph."""
    parser = etree.HTMLParser(target=_Paragraphs(inline), encoding="utf-8", no_network=True, huge_tree=True)
    return etree.fromstring(markup.encode(), parser) if markup.strip() else []


def read(document: Document) -> Iterator[Unit]:
    declared = _CHARSET.search(document.head(4096))
    charset = declared[1].decode() if declared else None
    # Browsers read a page that claims Latin-1 as Windows-1252.
    markup = whole_text(document, "cp1252" if charset and charset.lower() in ("iso-8859-1", "latin1") else charset)
    return (Unit(text, "", f"paragraph {number}") for number, text in enumerate(paragraphs(markup), 1))
