"""Translation memories: TMX 1.1 to 1.4."""

import re
from collections.abc import Iterator
from datetime import datetime
from functools import lru_cache

from dap.text.languages import Pair, base_language, canonical, distance
from dap.text.readers.dates import date_of
from dap.text.readers.document import Document, Unit
from dap.text.readers.markup import XML_LANG, Element, elements, inline_markup, local_name, words

_MACHINE = "MT!"
_DOCUMENT = re.compile(r"(?i)(?:x-|txt::|att::)?(?:document|doc|file)[ _-]?(?:name|id)?(?::\w+)?")


def _closest(tags: list[str], wanted: str, own: str) -> str | None:
    """The exact code, or else the file's own source language, or else a choice that tuv order does not sway."""
    ranked = [(gap, tag != own, tag) for tag in tags if (gap := distance(tag, wanted)) is not None]
    return min(ranked)[2] if ranked else None


@lru_cache(maxsize=1024)
def _sides(tags: tuple[str, ...], own: str, pair: Pair | None) -> tuple[str | None, str | None]:
    source = _closest(list(tags), pair.source if pair else own, own)
    others = [tag for tag in tags if tag != source]
    if pair:
        return source, _closest(others, pair.target, "")
    return source, min(others, key=lambda tag: (base_language(tag) == base_language(own), tag), default=None)


def _is_machine_output(unit: Element) -> bool:
    """CAT tools sign a machine's translation "MT!", until a person changes it."""
    return (unit.get("changeid") or unit.get("creationid")) == _MACHINE


def _date(unit: Element, variant: Element) -> datetime | None:
    stamp = variant.get("changedate") or unit.get("changedate")
    stamp = stamp or variant.get("creationdate") or unit.get("creationdate")
    return date_of(stamp) if stamp else None


def _document(note: Element) -> str:
    """As memoQ, Phrase and others name it in a property."""
    return note.text.strip() if note.text and _DOCUMENT.fullmatch(note.get("type", "")) else ""


def read(document: Document) -> Iterator[Unit]:
    pair = document.options.pair
    own = ""
    number = 0
    translated = False
    seen: set[str] = set()
    for element in elements(document, "header", "tu"):
        if element.tag.endswith("header"):
            own = canonical(element.get("srclang", ""))
            continue
        number += 1
        variants: dict[str, Element] = {}
        whence = ""
        for child in element:  # quicker than asking lxml for each kind of child
            kind = local_name(child.tag)
            if kind == "prop":
                whence = whence or _document(child)
            for segment in child if kind == "tuv" else ():
                if local_name(segment.tag) == "seg":
                    variants.setdefault(canonical(child.get(XML_LANG) or child.get("lang", "")), segment)
        own = own or canonical(element.get("srclang", "")) or next(iter(variants), "")
        seen.update(variants)
        source, target = _sides(tuple(variants), own, pair)
        if source is None:
            document.skipped[f"without text in {pair.source if pair else own}"] += 1
            continue
        document.source_languages.add(source)
        place = f"unit {element.get('tuid') or number}"
        markup = inline_markup(variants[source])
        if target is None:
            text = words(variants[source])
            yield Unit(text, "", place, markup=markup, document=whence, in_other_languages=len(variants) > 1)
            continue
        translated = True
        document.target_languages.update([target] if pair else variants.keys() - {source})
        variant = variants[target].getparent()
        yield Unit(
            words(variants[source]),
            words(variants[target]),
            place,
            _is_machine_output(element),
            markup,
            target_markup=inline_markup(variants[target]),
            document=whence,
            date=_date(element, variant),
            post_edit=_MACHINE in (element.get("creationid"), variant.get("creationid")) or None,
        )
    if pair and seen and not (translated or len(seen) == len(document.source_languages)):
        document.warn(f"it has no {pair} translations; its languages are {', '.join(sorted(seen))}")
