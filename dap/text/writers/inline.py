"""A segment with the inline tags that it had in TMX or either XLIFF: as an XLIFF 1.2 `source`, or as marked text."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import count

from lxml import etree

from dap.text.placeholders import mark
from dap.text.readers.markup import CODE_POINT, Element, is_deleted, is_line_break, local_name, words, words_of_tag
from dap.text.segments import normalise
from dap.text.writers.batch import Entry

FORBIDDEN_IN_XML = re.compile("([\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff])")
_RENAMED = {"hi": "g", "pc": "g", "sc": "bx", "ec": "ex", "ut": "ph"}
_CODES = {"bpt", "ept", "bx", "ex", "it", "ph", "x"}
_PARTNERS = {"bpt": "ept", "ept": "bpt", "bx": "ex", "ex": "bx"}
_PARSER = etree.XMLParser(resolve_entities=False, no_network=True)


def _append(parent: Element, text: str | None) -> None:
    text = re.sub(r"[ \t\r\n]+", " ", text or "")
    if len(parent):
        parent[-1].tail = (parent[-1].tail or "") + text
    else:
        parent.text = (parent.text or "") + text


def _append_code_point(parent: Element, digits: str, fresh: Iterator[int]) -> None:
    etree.SubElement(parent, "x", {"id": f"dap{next(fresh)}", "ctype": CODE_POINT, "equiv-text": digits})


def is_protected(tag: Element) -> bool:
    return any(local_name(key) == "translate" and value == "no" for key, value in tag.items())


def _attributes(tag: Element, name: str, fresh: Iterator[int]) -> dict[str, str]:
    if name == "mrk":
        return {"mtype": "protected" if is_protected(tag) else tag.get("mtype") or "phrase"}
    position = tag.get("pos", "")
    attributes = {
        # TMX pairs tags by `i`, and XLIFF 2 by `startRef`.
        "id": tag.get("id") or tag.get("i") or tag.get("startRef") or f"dap{next(fresh)}",
        "rid": tag.get("rid"),
        "ctype": "lb" if is_line_break(tag) and name in ("ph", "x") else tag.get("ctype"),
        "pos": {"begin": "open", "end": "close"}.get(position, position),
        "equiv-text": tag.get("equiv-text") or tag.get("disp") or tag.get("equiv"),
    }
    return {key: value for key, value in attributes.items() if value}


def _copy_tag(tag: Element, parent: Element, fresh: Iterator[int]) -> None:
    name = _RENAMED.get(local_name(tag.tag), local_name(tag.tag))
    code = tag.get("code")
    if name == "cp":
        _append_code_point(parent, tag.get("hex", ""), fresh)
    elif name in _CODES:
        name = {"bx": "bpt", "ex": "ept"}.get(name, name) if code else name
        etree.SubElement(parent, name, _attributes(tag, name, fresh)).text = code or "".join(tag.itertext()) or None
    elif name == "g" and code:
        pair = {"id": _attributes(tag, name, fresh)["id"]}
        etree.SubElement(parent, "bpt", pair).text = code
        _copy(tag, parent, fresh)
        etree.SubElement(parent, "ept", pair).text = tag.get("end-code")
    elif not is_deleted(tag):
        if name in ("g", "mrk"):
            parent = etree.SubElement(parent, name, _attributes(tag, name, fresh))
        if name != "mrk" and is_protected(tag):
            parent = etree.SubElement(parent, "mrk", mtype="protected")
        _copy(tag, parent, fresh)


def _copy(original: Element, parent: Element, fresh: Iterator[int]) -> None:
    _append(parent, original.text)
    into = parent
    span = None  # XLIFF 2 may protect what lies between two empty marks
    for tag in original:
        if local_name(tag.tag) == "sm" and is_protected(tag) and into is parent:
            into = etree.SubElement(parent, "mrk", mtype="protected")
            span = tag.get("id")
        elif local_name(tag.tag) == "em" and tag.get("startRef") == span:
            into = parent
        else:
            _copy_tag(tag, into, fresh)
        _append(into, tag.tail)


def _isolate(source: Element) -> None:
    """A tag whose partner is in another segment must be an `it`."""
    paired = list(source.iter(*_PARTNERS))
    present = {(tag.tag, tag.get("rid") or tag.get("id")) for tag in paired}
    for tag in paired:
        if (_PARTNERS[tag.tag], tag.get("rid") or tag.get("id")) not in present:
            tag.set("pos", "open" if tag.tag in ("bpt", "bx") else "close")
            tag.tag = "it"


def _tagged(entry: Entry) -> Element | None:
    if not entry.markup:
        return None
    source = etree.Element("source")
    with suppress(etree.XMLSyntaxError):  # an entity that only the original's DOCTYPE defines
        _copy(etree.fromstring(entry.markup, _PARSER), source, count(1))
    _isolate(source)
    return source if normalise(words(source)).replace(" ", "") == entry.source.replace(" ", "") else None


def _marked(element: Element, numbers: Iterator[int]) -> str:
    text = element.text or ""
    for tag in element:
        if tag.get("ctype") == CODE_POINT:
            text += words_of_tag(tag)
        elif tag.tag in _CODES:
            text += mark(next(numbers), tag.text or tag.get("equiv-text") or f"<{tag.tag}/>") + words_of_tag(tag)
        elif tag.tag == "g" or tag.get("mtype") == "protected":
            name = "g" if tag.tag == "g" else "do-not-translate"
            text += mark(next(numbers), f"<{name}>") + _marked(tag, numbers) + mark(next(numbers), f"</{name}>")
        else:
            text += _marked(tag, numbers)
        text += tag.tail or ""
    return text


def marked_source(entry: Entry) -> str:
    """`Hello [[1: {name}]], welcome.` The readers take the marks off again."""
    source = _tagged(entry)
    return entry.source if source is None else normalise(_marked(source, count(1)))


def source_element(entry: Entry) -> Element:
    if (tagged := _tagged(entry)) is not None:
        return tagged
    plain = etree.Element("source")
    fresh = count(1)
    for piece in FORBIDDEN_IN_XML.split(entry.source):
        if FORBIDDEN_IN_XML.match(piece):
            _append_code_point(plain, f"{ord(piece):04X}", fresh)
        else:
            _append(plain, piece)
    return plain
