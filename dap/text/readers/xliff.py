"""XLIFF 1.2 and 2, with the status marks of Trados and memoQ."""

from collections.abc import Iterator

from dap.text.readers.document import Document, Unit
from dap.text.readers.language_tags import canonical, distance
from dap.text.readers.markup import Element, elements, inline_markup, local_name, words

_SDL = "{http://sdl.com/FileTypes/SdlXliff/1.0}"
_SDL_CONFIRMED = {"Translated", "ApprovedTranslation", "ApprovedSignOff"}
_MEMOQ_UNFINISHED = {
    "NotStarted",
    "PreTranslated",
    "PartiallyEdited",
    "AssembledFromFragments",
    "MachineTranslated",
    "Rejected",
}
_SUGGESTIONS = {"fuzzy-match", "mt-suggestion", "leveraged-mt", "tm-suggestion"}


def _unfinished(unit: Element, target: Element) -> bool:
    if unit.get("approved") == "yes":
        return False
    if state := target.get("state"):
        return state == "new" or state.startswith("needs-")
    return target.get("state-qualifier") in _SUGGESTIONS or unit.get("{MQXliff}status") in _MEMOQ_UNFINISHED


def _marked_segments(element: Element | None) -> dict[str, Element]:
    marks = () if element is None else element.iter("{*}mrk")
    return {mark.get("mid") or f"#{i}": mark for i, mark in enumerate(m for m in marks if m.get("mtype") == "seg")}


def _unit(source: Element | None, target: Element | None, place: str, fuzzy: bool) -> Unit:
    if source is None:
        return Unit("", "", place)
    return Unit(words(source), "" if target is None else words(target), place, fuzzy, inline_markup(source))


def _version_1(unit: Element, document: Document) -> Iterator[Unit]:
    parts = {local_name(child.tag): child for child in unit}
    place, target = f"unit {unit.get('id', '')}", parts.get("target")
    fuzzy = target is not None and _unfinished(unit, target)
    sources = _marked_segments(parts.get("seg-source"))
    if not sources:
        yield _unit(parts.get("source"), target, place, fuzzy)
        return
    targets = _marked_segments(target)
    if not targets and target is not None and words(target).strip():
        if len(sources) == 1:
            targets = dict.fromkeys(sources, target)
        else:
            document.warn("some translations are not split into segments as their sources are, and were not read")
    drafts = {mark.get("id") for mark in unit.iter(f"{_SDL}seg") if mark.get("conf") not in _SDL_CONFIRMED}
    for name, source in sources.items():
        draft = name.replace("_x0020_", " ") in drafts  # Trados spells the ids of split segments in two ways
        yield _unit(source, targets.get(name), f"{place}, segment {name}", fuzzy or draft)


def _version_2(unit: Element) -> Iterator[Unit]:
    for number, segment in enumerate(unit.iterchildren("{*}segment"), 1):
        parts = {local_name(child.tag): child for child in segment}
        place = f"unit {unit.get('id', '')}, segment {segment.get('id') or number}"
        yield _unit(parts.get("source"), parts.get("target"), place, segment.get("state") == "initial")


def _inherited(element: Element, *names: str) -> str:
    holder: Element | None = element
    while holder is not None:
        for name in names:
            if value := holder.get(name):
                return value
        holder = holder.getparent()
    return ""


def read(document: Document) -> Iterator[Unit]:
    pair = document.options.pair
    parent, source, target, original, translate = None, "", "", "", ""
    # Groups and files are listed only so that they are freed.
    for element in elements(document, "trans-unit", "unit", "group", "file"):
        name = local_name(element.tag)
        if name in ("group", "file"):
            continue
        if element.getparent() is not parent:
            parent = element.getparent()
            source = canonical(_inherited(parent, "source-language", "srcLang"))
            target = canonical(_inherited(parent, "target-language", "trgLang"))
            original = _inherited(parent, "original").replace("\\", "/").rpartition("/")[2]
            translate = _inherited(parent, "translate")
        if element.get("translate", translate) == "no":
            document.skipped['marked translate="no"'] += 1
            continue
        if pair and source and distance(source, pair.source) is None:
            document.skipped[f"with {source}, not {pair.source}, as the source language"] += 1
            continue
        foreign = pair and target and distance(target, pair.target) is None
        document.source_languages.add(source)
        document.target_languages.add(target)
        for unit in _version_1(element, document) if name == "trans-unit" else _version_2(element):
            if pair and foreign and unit.target.strip():
                document.warn(f"its translations into {target} were not read, as the pair is {pair}")
            place = f"{original}, {unit.place}" if original else unit.place
            yield Unit(unit.source, "" if foreign else unit.target, place, unit.fuzzy, unit.markup)
