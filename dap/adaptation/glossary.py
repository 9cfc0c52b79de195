"""Adapting a language model by naming, in each prompt, the terms that occur in its segment."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from dap.adaptation.termbases import markup, tables
from dap.adaptation.termbases.entries import Status
from dap.adaptation.terms import forms, words_of
from dap.errors import DapError
from dap.text.checks.likeness import bare, length
from dap.text.languages import Pair
from dap.text.readers import ReadOptions, read_pairs
from dap.text.readers.aligned import single_file

Term = tuple[str, str]  # and its translation

_MOST_TERMS = 20  # in one prompt
_LONGEST_TERM = 40  # letters; anything longer is a sentence
_FULL_STOPS = tuple(".!?。！？؟।")
_LONGEST_ACRONYM = 5  # letters, on average
_READERS = {".tbx": markup.read, ".xml": markup.read}
_READERS |= dict.fromkeys((".csv", ".tsv", ".tab", ".txt", ".xlsx", ".xlsm"), tables.read)
_NOT_FOR_A_GLOSSARY = dict.fromkeys(("encoding", "source_column", "target_column", "format", "sheet", "split"))


def mark_of(segment: str) -> str:
    """It stands for a segment in a file, without its text. The letter keeps a spreadsheet from reading a number."""
    return "s" + hashlib.sha256(bare(segment).encode(errors="replace")).hexdigest()[:8]


class _Spelt(NamedTuple):
    words: list[str]  # in lower case, but for acronyms
    term: Term


def _is_typed_in_capitals(terms: Sequence[Term]) -> bool:
    """Whether capitals are the glossary's habit, and so do not mark acronyms."""
    sources = [source for source, _ in terms]
    is_long = sum(map(len, sources)) > _LONGEST_ACRONYM * len(sources)
    return len(sources) > 2 and is_long and all(each == each.upper() for each in sources)


def _is_sentence(text: str) -> bool:
    """Two words and a full stop may be an abbreviation."""
    return length(text) > _LONGEST_TERM or (text.endswith(_FULL_STOPS) and len(words_of(text)) > 2)


class Glossary:
    def __init__(
        self,
        terms: Iterable[Term],
        warnings: Sequence[str] = (),
        forbidden: int = 0,
        rests_on: Mapping[Term, frozenset[str]] | None = None,
    ) -> None:
        """`forbidden` counts the translations that were left out as such.

        `rests_on` is of a glossary that DaP wrote: the marks of the segments without which it would lack each term.
        """
        self.terms = list(dict.fromkeys(terms))
        self.warnings = list(warnings)
        self.forbidden = forbidden
        self.rests_on = rests_on or {}
        self._by_first_word: defaultdict[str, list[_Spelt]] = defaultdict(list)
        has_acronyms = not _is_typed_in_capitals(self.terms)
        for term in self.terms:
            words = words_of(term[0])
            keeps_capitals = has_acronyms and not (term[0].isupper() and " " in term[0])
            if words := [word if keeps_capitals and word.isupper() else word.casefold() for word in words]:
                self._by_first_word[words[0]].append(_Spelt(words, term))

    def _places(self, segment: str) -> Iterator[tuple[int, _Spelt]]:
        """Each term that occurs, after the place of its first word. A heading in capitals shows no acronym."""
        is_heading = " " in segment and all(map(str.isupper, filter(str.isalpha, segment)))
        found = [forms(word) for word in words_of(segment.lower() if is_heading else segment)]
        for at, own in enumerate(found):
            for first in sorted(own & self._by_first_word.keys()):
                for spelt in self._by_first_word[first]:
                    following = found[at : at + len(spelt.words)]
                    if len(following) == len(spelt.words) and all(map(frozenset.__contains__, following, spelt.words)):
                        yield at, spelt

    def _gives_away(self, spelt: _Spelt, segment: str, reference: str) -> bool:
        """Whether the entry is here only because this very segment was translated, as it would not be for new text."""
        source, target = spelt.term
        if len(spelt.words) == len(words_of(segment)) or bare(target) == bare(reference):
            return True
        if _is_sentence(source) and bare(target) in bare(reference):
            return True
        return spelt.term in self.rests_on and mark_of(segment) in self.rests_on[spelt.term]

    def terms_in(self, segment: str, reference: str = "") -> list[Term]:
        """Whole words, with a short ending or none. Of terms that overlap, the longest counts.

        A segment that is to be scored comes with its reference, and is not shown what would give that away.
        """
        starting: defaultdict[int, list[_Spelt]] = defaultdict(list)
        for at, spelt in self._places(segment):
            if not (reference and self._gives_away(spelt, segment, reference)):
                starting[at].append(spelt)
        found: list[Term] = []
        free = 0  # the first word that no term has taken
        for at, fitting in starting.items():
            if at >= free:
                lengths = [(len(each.words), sum(map(len, each.words))) for each in fitting]
                found += [each.term for each, own in zip(fitting, lengths, strict=True) if own == max(lengths)]
                free = at + max(lengths)[0]
        return list(dict.fromkeys(found))[:_MOST_TERMS]

    def segments_shown(self, pairs: Iterable[tuple[str, str]]) -> int:
        """How many of these scored pairs are shown a term. With none, there is nothing to measure."""
        return sum(bool(self.terms_in(*each)) for each in pairs)


def read_glossary(path: Path, pair: Pair) -> Glossary:
    """From a termbase, a table, or any other file of pairs."""
    options = ReadOptions(pair=pair, checked=False, names=_NOT_FOR_A_GLOSSARY)
    suffixes = [suffix for suffix in map(str.lower, path.suffixes[-2:]) if suffix in _READERS]
    if not suffixes or path.is_dir():
        parallel = read_pairs([path], options)
        return Glossary(parallel.pairs, parallel.warnings)
    with single_file(path, options) as document:
        found = list(_READERS[suffixes[-1]](document, pair))
    entries = [entry for entry, status in found if status != Status.FORBIDDEN]
    forbidden = len({entry.target for entry, status in found if status == Status.FORBIDDEN})
    if not entries and forbidden:
        raise DapError(f"every translation into {pair.target} in {path} is marked as forbidden; add those to use")
    if not entries:
        raise DapError(f"{path} has no entry with terms in both {pair.source} and {pair.target}; check it and ⟦pair⟧")
    rests_on = {(entry.source, entry.target): entry.rests_on for entry in entries if entry.rests_on}
    return Glossary([(entry.source, entry.target) for entry in entries], document.warnings, forbidden, rests_on)
