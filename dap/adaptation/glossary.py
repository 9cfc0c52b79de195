"""Adapting a language model by naming, in each prompt, the terms that occur in its segment."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from dap.errors import DapError
from dap.text.languages import Pair, distance
from dap.text.readers import ReadOptions, read_pairs
from dap.text.readers.aligned import single_file
from dap.text.readers.document import Document
from dap.text.readers.markup import XML_LANG, Element, elements, local_name, words
from dap.text.segments import normalise
from dap_features.closeness import folded_words

Term = tuple[str, str]  # and its translation

_MOST_TERMS = 20  # in one prompt
_LONGEST_ENDING, _SHORTEST_STEM = 2, 4  # letters
_STATUSES = ("administrativeStatus", "normativeAuthorization", "termStatus")
_FORBIDDEN = ("deprecated", "superseded", "notrecommended", "obsolete", "forbidden")


def _stems(word: str) -> set[str]:
    """The word, and what it may be an inflection of: 'valves' is one of 'valve'."""
    return {word, *(word[:-cut] for cut in range(1, _LONGEST_ENDING + 1) if len(word) - cut >= _SHORTEST_STEM)}


class Glossary:
    def __init__(self, terms: Iterable[Term], warnings: Sequence[str] = ()) -> None:
        self.terms, self.warnings = list(dict.fromkeys(terms)), list(warnings)
        self._by_first_word: defaultdict[str, list[tuple[list[str], Term]]] = defaultdict(list)
        for term in self.terms:
            if own := folded_words(term[0]):
                self._by_first_word[own[0]].append((own, term))

    def terms_in(self, segment: str) -> list[Term]:
        """Whole words in any case, with a short ending or none. Of terms that overlap, the longest counts."""
        stems = [_stems(word) for word in folded_words(segment)]
        found: list[Term] = []
        at = 0
        while at < len(stems):
            starting = [entry for stem in sorted(stems[at]) for entry in self._by_first_word.get(stem, ())]
            fitting = [
                ((len(own), sum(map(len, own))), term)
                for own, term in starting
                if at + len(own) <= len(stems) and all(word in stems[at + step] for step, word in enumerate(own))
            ]
            longest = max((length for length, _ in fitting), default=(1, 0))
            found += [term for length, term in fitting if length == longest]
            at += longest[0]
        return list(dict.fromkeys(found))[:_MOST_TERMS]


def _status(term: Element) -> str:
    """TBX 2 may hold the term in a group of its own, and TBX 3 may name the status by its tag."""
    notes = term.getparent().iter("{*}termNote", *(f"{{*}}{name}" for name in _STATUSES))
    return " ".join(note.text or "" for note in notes if note.get("type", local_name(note.tag)) in _STATUSES).lower()


def _terms(entry: Element, language: str) -> list[Element]:
    """In the closest variety that the entry has."""
    sections = entry.iterchildren("{*}langSet", "{*}langSec")
    near = [(gap, each) for each in sections if (gap := distance(each.get(XML_LANG) or "und", language)) is not None]
    closest = min((gap for gap, _ in near), default=0)
    return [term for gap, each in near if gap == closest for term in each.iter("{*}term") if words(term).strip()]


def _tbx_terms(document: Document, pair: Pair) -> Iterator[Term]:
    """Every source term of a concept, with the preferred translation and never a forbidden one."""
    for entry in elements(document, "termEntry", "conceptEntry"):
        allowed = [each for each in _terms(entry, pair.target) if not any(map(_status(each).__contains__, _FORBIDDEN))]
        if allowed:
            target = normalise(words(min(allowed, key=lambda each: "preferred" not in _status(each))))
            yield from ((normalise(words(each)), target) for each in _terms(entry, pair.source))


def read_glossary(path: Path, pair: Pair) -> Glossary:
    """From TBX, or any file of pairs."""
    options = ReadOptions(pair=pair)
    if {".tbx", ".xml"}.isdisjoint(suffix.lower() for suffix in path.suffixes[-2:]):
        table = read_pairs([path], options)
        return Glossary(table.pairs, table.warnings)
    with single_file(path, options) as document:
        glossary = Glossary(_tbx_terms(document, pair), document.warnings)
    if not glossary.terms:
        raise DapError(f"{path} has no TBX entry with terms in both {pair.source} and {pair.target}; check ⟦pair⟧")
    return glossary
