"""A pair with the variables that its file holds as inline tags. Without them a sentence has holes."""

import re
from collections import Counter
from collections.abc import Iterator
from xml.sax.saxutils import escape

from lxml import etree

from dap.text.placeholders import MARK, TAG, is_variable
from dap.text.readers.markup import Element, is_deleted, local_name, words_of_tag
from dap.text.segments import normalise

_PARSER = etree.XMLParser(resolve_entities=False, no_network=True, recover=True)
_STANDALONE = {"ph", "x", "ut"}
_HOLDERS = {"g", "hi", "pc", "mrk", "seg", "source", "target"}
_SHOWN = re.compile(r'<mq:rxt[^<>]* displaytext="([^"]*)"')  # memoQ wraps the code that it has protected
_STANDS_FOR_WORDS = re.compile(r"<(?:x|ph|ut|img|xref|var|variable|field|mq:\w+|[\w:]*[vV]ariable)\b[^<>]*>")
_FORMATTING = re.compile(rf"(?s)\s*(?:{TAG}\s*)+|<!--.*|<(?:script|style)\b.*|\{{?\\.*|\}}|\{{\w+>|<\w+\}}")
NUMBERED = re.compile(r"\{(\d+)\}")


def markup_of_marks(text: str) -> str | None:
    """The element for a segment whose tags a batch showed as marks."""
    if "[[" not in text or not MARK.search(text):
        return None
    return "<source>" + MARK.sub(r'<ph id="\1">\2</ph>', escape(text)) + "</source>"


def native_code(tag: Element) -> str:
    code = (tag.text or tag.get("code") or tag.get("equiv-text") or tag.get("disp") or tag.get("equiv") or "").strip()
    shown = _SHOWN.match(code)
    return shown[1] if shown else code


def text_and_tags(element: Element) -> Iterator[str | Element]:
    """Its text, and between that the tags that stand for something."""
    yield element.text or ""
    for tag in element:
        name = local_name(tag.tag)
        if name in _HOLDERS and not is_deleted(tag):
            yield from text_and_tags(tag)
        elif (text := words_of_tag(tag)) or name not in _STANDALONE:
            yield text
        elif _STANDS_FOR_WORDS.fullmatch(native_code(tag)) or not _FORMATTING.fullmatch(native_code(tag)):
            yield tag
        yield tag.tail or ""


def _written(text: str, markup: str | None, numbers: dict[tuple[str, int], int], first: int) -> str:
    root = etree.fromstring(markup, _PARSER) if markup else None
    if root is None:
        return text
    pieces = list(text_and_tags(root))
    if all(isinstance(piece, str) for piece in pieces):
        return text
    seen: Counter[str] = Counter()
    written = ""
    for piece in pieces:
        if isinstance(piece, str):
            written += piece
        elif is_variable(native_code(piece)):
            written += native_code(piece)
        else:
            name = piece.get("x") or piece.get("id") or native_code(piece)
            seen[name] += 1
            written += f"{{{numbers.setdefault((name, seen[name]), first + len(numbers))}}}"
    return normalise(written)


def with_variables(source: str, target: str, markup: str | None, target_markup: str | None) -> tuple[str, str]:
    """Formatting is dropped. A variable is its own code, as `{name}` or `%s`, or else `{1}`, alike on both sides."""
    if not (markup or target_markup):
        return source, target
    numbers: dict[tuple[str, int], int] = {}
    first = 1 + max(map(int, NUMBERED.findall(markup or source)), default=0)
    return _written(source, markup, numbers, first), _written(target, target_markup, numbers, first)
