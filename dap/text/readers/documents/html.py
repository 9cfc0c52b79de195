"""Web pages: the title, the text that a reader sees, and the descriptions of pictures."""

import math
import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from lxml import etree

from dap.text.readers.decoding import whole_text
from dap.text.readers.document import Document, Unit
from dap.text.sentences import LOWERED, RAISED, SENTENCE_END

_CHARSET = re.compile(rb"""(?i)<(?:meta|\?xml)[^>]*(?:charset|encoding)\s*=\s*["']?([\w-]+)""")
_UNREAD = {"script", "style", "pre", "template", "noscript", "svg", "math", "textarea", "iframe", "object"}
_UNREAD |= {"del", "s", "strike", "rt", "rp"}
_CODE = {"code", "kbd", "samp", "var", "tt"}
# Browsers show every other element, known or not, within the line.
BLOCKS = re.compile(
    "address|article|aside|audio|blockquote|body|canvas|caption|center|d[dlt]|details|dialog|div|fieldset|figcaption"
    "|figure|footer|form|h[1-6r]|head|header|hgroup|html|input|legend|li|main|menu|nav|[ou]l|optgroup|option|p|pre"
    "|search|section|select|summary|t[dhr]|table|textarea|title|video"
)
_WIDGET = re.compile(r"button|label|.+-.*")
_DISPLAY = re.compile(r"(?i)display\s*:\s*(none|block|flex|grid|inline)|visibility\s*:\s*hidden")


class _Open(NamedTuple):
    tag: str = ""
    unread: bool = False
    protected: bool = False
    is_block: bool = False
    widgets: int = 0  # buttons, labels and custom elements that are open here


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
        self._depth = math.inf  # of its outermost text, counted in widgets
        self._open = [_Open()]

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        _, unread, protected, _, widgets = self._open[-1]
        style = _DISPLAY.search(attributes.get("style", ""))
        display = (style[1] or "none").lower() if style else "block" if BLOCKS.fullmatch(tag) else "inline"
        is_block = display not in ("inline", "none") and not self._inline
        is_widget = bool(_WIDGET.fullmatch(tag))
        self._menus += tag == "nav"
        next_in_menu = tag == "a" and (self._link_ended or self._menus)
        # A style sheet may make anything of a widget, so it is within a sentence only where text leads up to it.
        after_text = self._depth <= widgets or (self._open[-1].tag == "p" and self._pieces[-1:] == [" "])
        after_text = after_text and not (tag == "button" and SENTENCE_END.search(self._pieces[-1].strip()))
        if (is_block or next_in_menu or (is_widget and not (after_text or self._inline))) and not unread:
            self._end_paragraph()
        unread = unread or tag in _UNREAD or "hidden" in attributes or display == "none"
        # On the whole page, the mark only keeps browsers from offering their own translation.
        if tag not in ("html", "body"):
            marked = attributes.get("translate") == "no" or "notranslate" in attributes.get("class", "").split()
            protected = (protected or marked or tag in _CODE) and attributes.get("translate") != "yes"
        self._open.append(_Open(tag, unread, protected, is_block and not self._open[-1].unread, widgets + is_widget))
        if tag in ("br", "sup"):
            self.data(" " if tag == "br" else RAISED)
        elif tag == "img" and not (unread or protected):
            self._pictures.append(attributes.get("alt", ""))

    def end(self, tag: str) -> None:
        if tag == "sup":
            self.data(LOWERED)
        self._menus -= tag == "nav"
        self._link_ended = tag == "a"
        if len(self._open) > 1 and self._open.pop().is_block:
            self._end_paragraph()

    def data(self, text: str) -> None:
        self._link_ended = False
        _, unread, protected, _, widgets = self._open[-1]
        if not unread:
            self._pieces.append(text)
            self._depth = self._depth if text.isspace() else min(self._depth, widgets)
            self._translatable = self._translatable or (not protected and any(map(str.isalpha, text)))

    def _end_paragraph(self) -> None:
        if self._translatable:
            self._found.append("".join(self._pieces))
        self._found += self._pictures
        self._pieces = []
        self._pictures = []
        self._translatable = False
        self._depth = math.inf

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
