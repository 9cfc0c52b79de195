"""Termbases in XML: TBX in its versions and dialects, and MultiTerm's own export."""

from collections.abc import Iterator

from dap.adaptation.termbases.entries import Entry, Status, entries_of, overall, stated
from dap.text.languages import Pair, distance, language_of
from dap.text.readers.document import Document
from dap.text.readers.markup import XML_LANG, Element, elements, local_name, words
from dap.text.segments import normalise


def _language(section: Element) -> str:
    """MultiTerm names it in a child, by a code or by its name alone."""
    if (own := section.find("{*}language")) is not None:
        return own.get("lang") or language_of(own.get("type", "")) or "und"
    return section.get(XML_LANG) or section.get("lang") or "und"


def _terms(concept: Element, language: str) -> list[Element]:
    """In the closest variety that the concept has."""
    sections = concept.iterchildren("{*}langSet", "{*}langSec", "{*}languageGrp")
    near = [(gap, each) for each in sections if (gap := distance(_language(each), language)) is not None]
    closest = min((gap for gap, _ in near), default=0)
    return [term for gap, each in near if gap == closest for term in each.iter("{*}term") if words(term).strip()]


def _fields(term: Element, concept: Element) -> Iterator[Element]:
    """Those of the term, of its language and of its concept, but not those of another term."""
    for group in term.iterancestors():
        for child in group:
            if next(child.iter("{*}term"), None) is None:
                yield from child.iter("{*}*")
        if group is concept:
            return


def _status(term: Element, concept: Element, document: Document) -> Status:
    """A field is named by its type, or in some dialects by its tag."""
    fields = _fields(term, concept)
    return overall(stated(each.get("type") or local_name(each.tag), each.text or "", document) for each in fields)


def read(document: Document, pair: Pair) -> Iterator[tuple[Entry, Status]]:
    for concept in elements(document, "termEntry", "conceptEntry", "conceptGrp"):
        sources = [normalise(words(each)) for each in _terms(concept, pair.source)]
        targets = [(normalise(words(each)), _status(each, concept, document)) for each in _terms(concept, pair.target)]
        yield from entries_of(sources, targets)
