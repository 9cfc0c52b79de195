"""A segment as an XLIFF 1.2 `source`, with the inline tags that it had in TMX or either XLIFF."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import count

from lxml import etree

from dap.text.readers.markup import CODE_POINT, Element, is_deleted, is_line_break, local_name, words
from dap.text.segments import normalise
from dap.text.writers.batch import Entry

FORBIDDEN_IN_XML = re.compile("([\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff])")
_RENAMED = {"hi": "g", "pc": "g", "sc": "bx", "ec": "ex", "ut": "ph"}
_CODES = {"bpt", "ept", "bx", "ex", "it", "ph", "x"}
_PARSER = etree.XMLParser(resolve_entities=False, no_network=True)


def _append(parent: Element, text: str | None) -> None:
    text = re.sub(r"[ \t\r\n]+", " ", text or "")
    if len(parent):
        parent[-1].tail = (parent[-1].tail or "") + text
    else:
        parent.text = (parent.text or "") + text


def _append_code_point(parent: Element, digits: str, fresh: Iterator[int]) -> None:
    etree.SubElement(parent, "x", {"id": f"dap{next(fresh)}", "ctype": CODE_POINT, "equiv-text": digits})


def _attributes(tag: Element, name: str, fresh: Iterator[int]) -> dict[str, str]:
    if name == "mrk":
        return {"mtype": tag.get("mtype") or ("protected" if tag.get("translate") == "no" else "phrase")}
    position = tag.get("pos", "")
    attributes = {
        # TMX pairs tags by `i`, and XLIFF 2 by `startRef`.
        "id": tag.get("id") or tag.get("i") or tag.get("startRef") or f"dap{next(fresh)}",
        "rid": tag.get("rid"),
        "ctype": "lb" if is_line_break(tag) else tag.get("ctype"),
        "pos": {"begin": "open", "end": "close"}.get(position, position),
        "equiv-text": tag.get("equiv-text") or tag.get("disp") or tag.get("equiv"),
    }
    return {key: value for key, value in attributes.items() if value}


def _copy(original: Element, parent: Element, fresh: Iterator[int]) -> None:
    _append(parent, original.text)
    for tag in original:
        name = _RENAMED.get(local_name(tag.tag), local_name(tag.tag))
        if name == "cp":
            _append_code_point(parent, tag.get("hex", ""), fresh)
        elif name in _CODES:
            etree.SubElement(parent, name, _attributes(tag, name, fresh)).text = "".join(tag.itertext()) or None
        elif not is_deleted(tag):
            kept = name in ("g", "mrk")
            _copy(tag, etree.SubElement(parent, name, _attributes(tag, name, fresh)) if kept else parent, fresh)
        _append(parent, tag.tail)


def source_element(entry: Entry) -> Element:
    if entry.markup:
        tagged = etree.Element("source")
        with suppress(etree.XMLSyntaxError):  # an entity that only the original's DOCTYPE defines
            _copy(etree.fromstring(entry.markup, _PARSER), tagged, count(1))
        if normalise(words(tagged)) == entry.source:
            return tagged
    plain, fresh = etree.Element("source"), count(1)
    for piece in FORBIDDEN_IN_XML.split(entry.source):
        if FORBIDDEN_IN_XML.match(piece):
            _append_code_point(plain, f"{ord(piece):04X}", fresh)
        else:
            _append(plain, piece)
    return plain
