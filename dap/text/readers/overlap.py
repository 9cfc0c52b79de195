"""When two segments are the same text: in another typography, or cut in another way, as paragraphs and sentences."""

import html
import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import filterfalse

from dap.text.placeholders import TAG
from dap.text.readers.document import Unit
from dap.text.segments import count_words, normalise

_TAG = re.compile(TAG)
_LINK_ADDRESS = re.compile(r"\]\([^()]*\)")
_PLAIN_FORMS = {"'": "‘’‚‛ʼ´", '"': "“”„‟«»", "-": "‐‑‒–—−", "...": "…", "": "\u00ad\u200b\ufeff"}
_PLAIN = {sign: plain for plain, signs in _PLAIN_FORMS.items() for sign in signs}
_TYPOGRAPHIC = re.compile(f"[{''.join(_PLAIN)}]")
# Wherever a sentence splitter or a CAT tool may cut.
_CUT = re.compile(r"""[.!?:;。！？](?:["')\]]*+ |(?<=[。！？])[。！？"」』)]*+ ?)""")
_MOST_CUTS = 12  # that are tried within one translated segment
_FEWEST_WORDS = 3  # of a sentence that shows where it was cut from


def spelling(segment: str) -> str:
    """With plain quotes and dashes, which word processors and translators' tools change unasked."""
    return segment if segment.isascii() else _TYPOGRAPHIC.sub(lambda sign: _PLAIN[sign[0]], segment)


def _bare(text: str) -> str:
    """Without tags and spaces, which two readings of one text may differ in."""
    if "<" in text or "&" in text:
        text = html.unescape(_TAG.sub("", text))
    return "".join(spelling(unicodedata.normalize("NFC", text)).split())


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", _LINK_ADDRESS.sub("", text))


def _ends(spelt: str) -> list[int]:
    return [*(cut.end() for cut in _CUT.finditer(spelt) if cut.end() < len(spelt)), len(spelt)]


def _sentences(segment: str) -> Iterator[str]:
    spelt = spelling(segment)
    start = 0
    for end in _ends(spelt):
        yield spelt[start:end].strip()
        start = end


class Sources:
    """In the forms by which they are compared. A plan's memory works these out once, for all its lines."""

    def __init__(self, sources: Collection[str] = ()) -> None:
        self._sources = sources

    def __len__(self) -> int:
        return len(self._sources)

    @cached_property
    def respelt(self) -> dict[str, str]:
        """The plain spelling of each that has another."""
        return {each: spelt for each in filterfalse(str.isascii, self._sources) if (spelt := spelling(each)) != each}

    @cached_property
    def spellings(self) -> set[str]:
        return {*self._sources, *self.respelt.values()}

    @cached_property
    def bare(self) -> set[str]:
        return set(map(_bare, self._sources))


def _is_among(spelt: str, paid: Sequence[Sources]) -> bool:
    return any(spelt in each.spellings for each in paid)


def _is_made_of(segment: str, paid: Sequence[Sources]) -> bool:
    """Whether it is one of them, or several of them end to end."""
    spelt = spelling(segment)
    starts = [0]
    if not _CUT.search(spelt):
        return _is_among(spelt, paid)
    for end in _ends(spelt):
        if any(_is_among(spelt[start:end].strip(), paid) for start in starts[-_MOST_CUTS:]):
            starts.append(end)
    return starts[-1] == len(spelt)


class Overlap:
    """Shown the units that were cut out of something, it finds the segments that would be paid for twice."""

    def __init__(self) -> None:
        self._cuts: list[tuple[tuple[str, ...], list[str]]] = []  # what was cut, and the segments that it gave
        self._translated: list[str] = []

    def note(self, unit: Unit) -> None:
        if unit.target and not unit.fuzzy:
            self._translated += unit.within
        elif self._cuts and self._cuts[-1][0] is unit.within:
            self._cuts[-1][1].append(unit.source)
        elif unit.within or unit.markup:
            self._cuts.append((unit.within or (unit.source,), [unit.source]))

    def plus(self, units: Iterable[Unit]) -> "Overlap":
        """A copy that has also been shown these, which are of other files."""
        larger = Overlap()
        larger._cuts = list(self._cuts)
        larger._translated = list(self._translated)
        for unit in units:
            larger.note(unit)
        return larger

    def wholes(self) -> set[str]:
        """The paragraphs and lines that segments were cut from."""
        return {normalise(piece) for within, _ in self._cuts for piece in within}

    def paid_for(
        self, segments: Collection[str], paid: Collection[str], recut: Iterable[str] = (), more: Sequence[Sources] = ()
    ) -> set[str]:
        """The segments that are in paid text. This is the one rule for memories, batches and orders.

        `recut` are sold segments that the text no longer holds as such. Whatever has a sentence of theirs is paid for.
        `more` are paid for too, and come with their forms worked out.
        """
        if not (segments and (paid or any(more))):
            return set()
        known = [Sources([*paid, *self._translated]), *more]
        found = {each for each in segments if _is_made_of(each, known)}
        if sold := {each for whole in recut for each in _sentences(whole) if count_words(each) >= _FEWEST_WORDS}:
            found.update(each for each in segments if not sold.isdisjoint(_sentences(each)))
        return found | set(self._cut_from(known)).intersection(segments)

    def _cut_from(self, paid: Sequence[Sources]) -> Iterator[str]:
        for within, sources in self._cuts:
            pieces = [piece for piece in map(_bare, within) if piece]
            found = [piece for piece in pieces if any(piece in each.bare for each in paid)]
            if found and len(found) == len(pieces):
                yield from sources
            elif letters := _letters("".join(found)):
                yield from (source for source in sources if _letters(source) in letters)

    def read_in_parts(self, untranslated: Collection[str]) -> set[str]:
        """The paragraphs, as in a batch that has not come back, whose sentences are segments too."""
        cut = {source for _, sources in self._cuts for source in sources}
        uncut = [source for source in untranslated if source not in cut] if cut else []
        wholes = {_bare(within[0]) for within, _ in self._cuts if len(within) == 1} if uncut else set()
        return {source for source in uncut if _bare(source) in wholes}
