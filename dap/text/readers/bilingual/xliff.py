"""XLIFF 1.2 and 2."""

import re
from collections.abc import Iterator

from dap.text.languages import canonical, distance
from dap.text.readers.bilingual import history, vendors
from dap.text.readers.bilingual.typed_tags import TypedTags, typed_tags
from dap.text.readers.document import Document, Unit, document_in, rejoined
from dap.text.readers.markup import NATIVE_CODE, Element, elements, inline_markup, local_name, words

_SUGGESTIONS = {"fuzzy-match", "tm-suggestion", *history.MACHINE_QUALIFIERS}
_UNFINISHED = re.compile(r"(?i)new$|needs-|x-(?:needs|draft|fuzzy|machine|mt\b|auto|pre-?translated|rejected)")
_PASSED_ON = {"translate", "datatype"}
CONFIRMED = {"translated", "reviewed", "signed-off", "final"}


def is_finished(unit: Element, target: Element) -> bool | None:
    """None where the file does not say."""
    if unit.get("approved") == "yes":
        return True
    if (finished := vendors.is_finished(unit)) is not None:
        return finished
    if state := target.get("state"):
        # Tools that fill in a machine's output call it "translated"; a person's review sets a later state.
        unreviewed = state == "translated" and target.get("state-qualifier") in history.MACHINE_QUALIFIERS
        return False if unreviewed or _UNFINISHED.match(state) else state in CONFIRMED or None
    return False if target.get("state-qualifier") in _SUGGESTIONS else None


def marked_segments(element: Element | None) -> dict[str, Element]:
    marks = () if element is None else element.iter("{*}mrk")
    return {mark.get("mid") or f"#{i}": mark for i, mark in enumerate(m for m in marks if m.get("mtype") == "seg")}


def _unit(
    source: Element | None, target: Element | None, place: str, finished: bool | None, tags: TypedTags | None
) -> Unit:
    if source is None:
        return Unit("", "", place)
    text = words(source)
    markup = inline_markup(source)
    translation = "" if target is None else words(target)
    target_markup = None if target is None else inline_markup(target)
    within: tuple[str, ...] = ()
    if tags and not markup:
        within = (text,)
        text, markup = tags.apart(text)
        translation, target_markup = tags.apart(translation)
    return Unit(text, translation, place, finished is False, markup, within, finished is True, "", "", target_markup)


def _version_1(
    unit: Element, place: str, document: Document, datatype: str, is_own: bool
) -> Iterator[tuple[Unit, bool]]:
    """Each segment, and whether it is locked."""
    parts = {local_name(child.tag): child for child in unit}
    target = parts.get("target")
    finished = None if target is None else is_finished(unit, target)
    tags = typed_tags(unit, unit.get("datatype", datatype))
    locked = vendors.is_locked(unit)

    def plain(element: Element) -> str:
        return tags.apart(words(element))[0] if tags else words(element)

    sources = marked_segments(parts.get("seg-source"))
    targets = marked_segments(target)
    if not sources or (is_own and not targets):
        whole = _unit(parts.get("source"), target, place, finished, tags)
        yield history.with_history(whole, unit, target, plain), locked
        return
    if not targets and target is not None and words(target).strip():
        if len(sources) == 1:
            targets = dict.fromkeys(sources, target)
        else:
            document.warn("some translations are not split into segments as their sources are, and were not read")
    marks = vendors.trados_segments(unit)
    segments = []
    for name, source in sources.items():
        mark = marks.get(name.replace("_x0020_", " "))  # ids of split segments differ
        status = finished if mark is None else finished is not False and vendors.is_confirmed_in_trados(mark)
        segment = _unit(source, targets.get(name), f"{place}, segment {name}", status, tags)
        segment = history.with_history(segment, unit, target, plain, name)
        if len(sources) > 1 and not history.is_offered_by_segment(unit):  # the engine's text is that of the whole unit
            segment = segment._replace(engine_output="")
        if mark is not None:
            segment = history.with_trados_history(segment, mark)
        segments.append((segment, locked or (mark is not None and vendors.is_locked(mark))))
    if is_own and "source" in parts:  # it was sold whole, and a CAT tool has split it
        yield rejoined([each for each, _ in segments], words(parts["source"]))._replace(place=place), locked
    else:
        yield from segments


def resolve_codes(unit: Element) -> None:
    """XLIFF 2 keeps native code apart from the tags that stand for it, and a segment's markup must stand alone."""
    codes = {data.get("id"): data.text or "" for data in unit.iterfind("{*}originalData/{*}data")}
    for tag in unit.iter("{*}ph", "{*}pc", "{*}sc", "{*}ec") if codes else ():
        for reference, attribute in NATIVE_CODE.items():
            if code := codes.get(tag.get(reference)):
                tag.set(attribute, code)


def _version_2(unit: Element, place: str) -> Iterator[tuple[Unit, bool]]:
    resolve_codes(unit)
    segments = list(unit.iterchildren("{*}segment"))
    for number, segment in enumerate(segments, 1):
        parts = {local_name(child.tag): child for child in segment}
        where = f"{place}, segment {segment.get('id') or number}"
        finished = state in CONFIRMED if (state := segment.get("state")) else None
        locked = vendors.is_locked(unit) or vendors.is_locked(segment)
        found = _unit(parts.get("source"), parts.get("target"), where, finished, None)
        yield history.with_version_2_history(found, unit, words) if len(segments) == 1 else found, locked


def _holder(unit: Element) -> Element:
    """The nearest ancestor that may pass something on. Some tools put every unit in a group of its own."""
    holder = unit.getparent()
    while holder is not None and local_name(holder.tag) == "group" and _PASSED_ON.isdisjoint(holder.keys()):
        holder = holder.getparent()
    return holder


def inherited(element: Element, *names: str) -> str:
    holder: Element | None = element
    while holder is not None:
        for name in names:
            if value := holder.get(name):
                return value
        holder = holder.getparent()
    return ""


def read(document: Document) -> Iterator[Unit]:
    pair = document.options.pair
    parent = None
    source = target = path = original = translate = datatype = ""
    # Groups and files are listed only so that they are freed.
    for element in elements(document, "trans-unit", "unit", "group", "file"):
        name = local_name(element.tag)
        if name in ("group", "file"):
            continue
        if (holder := _holder(element)) is not parent:
            parent = holder
            source = canonical(inherited(parent, "source-language", "srcLang"))
            target = canonical(inherited(parent, "target-language", "trgLang"))
            path = inherited(parent, "original").replace("\\", "/")
            original = path.rpartition("/")[2]
            translate = inherited(parent, "translate")
            datatype = inherited(parent, "datatype")
            document.is_batch = original in ("batch", "test")
        if element.get("translate", translate) == "no":
            document.skipped['marked translate="no"'] += 1
            continue
        if pair and source and distance(source, pair.source) is None:
            document.skipped[f"with {source}, not {pair.source}, as the source language"] += 1
            continue
        foreign = pair and target and distance(target, pair.target) is None
        document.source_languages.add(source)
        document.target_languages.add(target)
        number = element.get("id", "")
        place = f"{original}, unit {number}" if original else f"unit {number}"
        origin = element.findtext("{*}note[@from='origin']") if document.is_batch else None
        is_own = origin is not None
        part_of = path if origin is None else document_in(origin)
        if name == "trans-unit":
            found = _version_1(element, place, document, datatype, is_own)
        else:
            found = _version_2(element, place)
        for unit, locked in found:
            unit = unit._replace(role=original if is_own else "", id=number, document=part_of)
            if pair and foreign and unit.target.strip():
                document.warn(f"its translations into {target} were not read, as the pair is {pair}")
            if locked and (foreign or unit.fuzzy or unit.target.strip() in ("", unit.source.strip())):
                document.skipped["marked locked"] += 1
                continue
            yield unit._replace(target="") if foreign else unit
