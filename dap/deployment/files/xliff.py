"""XLIFF 1.2 and 2: the same file with its empty targets filled, and marked as a machine's.

The machine's text is also kept beside the target as a suggestion, so that the file is a whole pilot once it is edited.
"""

import html
from collections import defaultdict
from collections.abc import Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass
from enum import Enum, auto

from lxml import etree

from dap.deployment.codes import Code, Piece, Segment, pieces_of
from dap.deployment.files.base import Opened, code_of, typed_pieces, variables_in
from dap.errors import DapError
from dap.systems.vendors import standard_code
from dap.text.languages import Pair, canonical, distance
from dap.text.readers.bilingual import vendors
from dap.text.readers.bilingual.typed_tags import TypedTags, typed_tags
from dap.text.readers.bilingual.xliff import CONFIRMED, inherited, is_finished, marked_segments, resolve_codes
from dap.text.readers.decoding import whole_text
from dap.text.readers.document import Document
from dap.text.readers.markup import DECLARATION, NATIVE_CODE, Element, is_deleted, local_name, words
from dap.text.segments import normalise
from dap.text.writers.inline import FORBIDDEN_IN_XML, is_protected

_MATCHES = "urn:oasis:names:tc:xliff:matches:2.0"
_SPACE = "{http://www.w3.org/XML/1998/namespace}space"
_SPANS = {"g", "pc", "mrk"}
_MAKER = "DaP"


class _Edge(Enum):
    START = auto()
    END = auto()
    WHOLE = auto()


@dataclass(frozen=True)
class _Slot:
    """A segment that is to be translated."""

    unit: Element
    source: Element  # a `source`, or a `mrk` in a `seg-source`
    name: str
    tags: TypedTags | None = None


def _tagged_pieces(element: Element, variables: dict[Element, str]) -> Iterator[Piece]:
    yield from pieces_of(element.text or "")
    for tag in element:
        if (tag.get("mtype") == "protected" or is_protected(tag)) and (text := normalise(words(tag))):
            yield Code((_Edge.WHOLE, tag), text, is_variable=True)
        elif local_name(tag.tag) in _SPANS and not is_deleted(tag):
            yield Code((_Edge.START, tag))
            yield from _tagged_pieces(tag, variables)
            yield Code((_Edge.END, tag))
        elif isinstance(tag.tag, str):
            yield code_of(tag, (_Edge.WHOLE, tag), variables)
        yield from pieces_of(tag.tail or "")


def _segment(slot: _Slot) -> list[Piece]:
    if slot.tags and not len(slot.source):
        text = slot.source.text or ""
        plain, markup = slot.tags.apart(text)
        return list(typed_pieces(markup, slot.tags.pattern.findall(text))) if markup else pieces_of(plain)
    return list(_tagged_pieces(slot.source, variables_in(slot.source)))


def _add_text(parent: Element, text: str) -> None:
    text = FORBIDDEN_IN_XML.sub(" ", text)
    if len(parent):
        parent[-1].tail = (parent[-1].tail or "") + text
    else:
        parent.text = (parent.text or "") + text


def _empty(element: Element) -> None:
    element.text = None
    del element[:]


def _write(target: Element, translation: Segment, is_html: bool) -> None:
    _empty(target)
    parent = target
    for piece in translation:
        if isinstance(piece, str):
            _add_text(parent, html.escape(piece, quote=False) if is_html else piece)
        elif isinstance(piece.original, str):
            _add_text(parent, piece.original)
        elif piece.original[0] is _Edge.END:
            parent = parent.getparent()
        else:
            edge, tag = piece.original
            parent.append(deepcopy(tag))
            parent[-1].tail = None
            if edge is _Edge.START:
                parent = parent[-1]
                _empty(parent)


def _is_open(source: Element, target: Element | None, finished: bool | None) -> bool:
    """Many tools start a target as a copy of its source."""
    text = "" if target is None else normalise(words(target))
    return not text or (text == normalise(words(source)) and not finished)


def _slots_1(unit: Element) -> Iterator[_Slot | None]:
    """None for a segment that stays as it is. Only Trados tells the status of each of a unit's segments."""
    source = unit.find("{*}source")
    if source is None:
        return
    target = unit.find("{*}target")
    tags = typed_tags(unit, inherited(unit, "datatype"))
    sources = marked_segments(unit.find("{*}seg-source")) or {"": source}
    targets = marked_segments(target)
    marks = vendors.trados_segments(unit)
    is_open = _is_open(source, target, target is not None and is_finished(unit, target))
    for name, part in sources.items():
        if (mark := marks.get(name.replace("_x0020_", " "))) is not None and targets:
            is_open = name in targets and _is_open(part, targets[name], vendors.is_confirmed_in_trados(mark))
        is_locked = vendors.is_locked(unit) or (mark is not None and vendors.is_locked(mark))
        yield _Slot(unit, part, name, tags) if is_open and not is_locked else None


def _slots_2(unit: Element) -> Iterator[_Slot | None]:
    resolve_codes(unit)
    for segment in unit.iterchildren("{*}segment"):
        if (source := segment.find("{*}source")) is not None:
            is_open = _is_open(source, segment.find("{*}target"), segment.get("state") in CONFIRMED)
            is_locked = vendors.is_locked(unit) or vendors.is_locked(segment)
            yield _Slot(unit, source, segment.get("id", "")) if is_open and not is_locked else None


def _like(element: Element, name: str) -> str:
    """The name in the element's namespace."""
    return element.tag.removesuffix(local_name(element.tag)) + name


def _target_after(source: Element) -> Element:
    target = source.getparent().find("{*}target")
    if target is None:
        target = source.makeelement(_like(source, "target"))
        target.tail = source.tail
        if spacing := source.get(_SPACE):
            target.set(_SPACE, spacing)
        source.addnext(target)
    return target


def _suggest(record: Element, side: Element) -> None:
    """A copy of a source or a translation, with its tags."""
    copy = etree.SubElement(record, _like(side, "source" if local_name(side.tag) == "source" else "target"))
    copy.text = side.text
    copy.extend(map(deepcopy, side))


def _fill_1(unit: Element, translations: Sequence[tuple[_Slot, Segment]]) -> None:
    segmented = unit.find("{*}seg-source")
    target = _target_after(unit.find("{*}source") if segmented is None else segmented)
    sources = marked_segments(segmented)
    if sources and not all(slot.name in marked_segments(target) for slot, _ in translations):
        _empty(target)
        target.text = segmented.text
        target.extend(map(deepcopy, segmented))
        for part in marked_segments(target).values():
            _empty(part)
    marks = vendors.trados_segments(unit)
    for slot, translation in translations:
        is_html = slot.tags is not None and not slot.tags.codes and not len(slot.source)
        _write(marked_segments(target)[slot.name] if sources else target, translation, is_html)
        if (mark := marks.get(slot.name.replace("_x0020_", " "))) is not None:
            mark.attrib.update({"conf": "Draft", "origin": "mt", "origin-system": _MAKER})
    if marks:
        return
    unit.attrib.pop("approved", None)
    target.attrib.update({"state": "needs-review-translation", "state-qualifier": "mt-suggestion"})
    if unit.get(f"{vendors.MEMOQ}status"):
        unit.set(f"{vendors.MEMOQ}status", "MachineTranslated")
    if unit.get(f"{vendors.PHRASE}confirmed"):
        unit.attrib.update({f"{vendors.PHRASE}confirmed": "0", f"{vendors.PHRASE}trans-origin": "mt"})
    for name, part in reversed((marked_segments(target) or {"": target}).items()):
        record = unit.makeelement(_like(unit, "alt-trans"), {"mid": name} if name else {}, origin="MT")
        record.tail = target.tail
        _suggest(record, part)
        target.addnext(record)


def _fill_2(unit: Element, translations: Sequence[tuple[_Slot, Segment]]) -> None:
    matches = unit.find(f"{{{_MATCHES}}}matches")
    if matches is None:
        matches = unit.makeelement(f"{{{_MATCHES}}}matches", nsmap={"mtc": _MATCHES})
        matches.tail = unit.text
        unit.insert(0, matches)
    for number, (slot, translation) in enumerate(translations):
        segment = slot.source.getparent()
        target = _target_after(slot.source)
        _write(target, translation, is_html=False)
        name = slot.name or f"dap-{number + 1}"
        segment.attrib.update({"id": name, "state": "initial", "subState": "dap:machine-translation"})
        record = etree.SubElement(matches, f"{{{_MATCHES}}}match", ref=f"#{name}", type="mt", origin=_MAKER)
        record.extend(map(deepcopy, unit.iterchildren("{*}originalData")))  # a match's tags refer to its own
        _suggest(record, slot.source)
        _suggest(record, target)
        matches.insert(number, record)  # before any other engine's


def _parsed(document: Document) -> Element:
    declared = DECLARATION.match(document.head(1024))
    content = whole_text(document, declared[1].decode() if declared else None).lstrip().encode()
    parser = etree.XMLParser(encoding="utf-8", resolve_entities=False, no_network=True, huge_tree=True)
    try:
        return etree.fromstring(content, parser)
    except etree.XMLSyntaxError as error:
        raise DapError(f"{document.name} is not well-formed XML: {error.msg}; mend it or export it again") from error


def _state_languages(root: Element, pair: Pair, document: Document) -> None:
    """Refuses a file that states others."""
    holders = [(root, "srcLang", "trgLang")]
    if not root.get("version", "").startswith("2"):
        holders = [(file, "source-language", "target-language") for file in root.iter("{*}file")]
    for holder, source, target in holders:
        for name, wanted in ((source, pair.source), (target, pair.target)):
            stated = canonical(holder.get(name, ""))
            if stated in ("", "und"):
                holder.set(name, standard_code(wanted))
            elif distance(stated, wanted) is None:
                raise DapError(
                    f"{document.name} has the {name} {stated}, and the system translates {pair}; "
                    "give a file of that pair"
                )


def opened(document: Document) -> Opened:
    assert document.options.pair
    root = _parsed(document)
    _state_languages(root, document.options.pair, document)
    found: list[_Slot | None] = []
    for unit in root.iter("{*}trans-unit", "{*}unit"):
        if inherited(unit, "translate") != "no":
            found += _slots_2(unit) if local_name(unit.tag) == "unit" else _slots_1(unit)
    read = [(slot, _segment(slot)) for slot in found if slot]
    slots = [slot for slot, segment in read if segment]
    for tag in root.iter("{*}ph", "{*}pc", "{*}sc", "{*}ec"):
        for reference, attribute in NATIVE_CODE.items():
            if tag.get(reference):
                tag.attrib.pop(attribute, None)  # which `resolve_codes` has added

    def filled(translations: Sequence[Segment | None]) -> bytes:
        by_unit = defaultdict(list)
        for slot, translation in zip(slots, translations, strict=True):
            if translation:
                by_unit[slot.unit].append((slot, translation))
        for unit, own in by_unit.items():
            (_fill_2 if local_name(unit.tag) == "unit" else _fill_1)(unit, own)
        return etree.tostring(root.getroottree(), encoding="UTF-8", xml_declaration=True) + b"\n"

    places = [f"unit {slot.unit.get('id', '')}" + (f", segment {slot.name}" if slot.name else "") for slot in slots]
    return Opened([segment for _, segment in read if segment], places, filled, found.count(None))
