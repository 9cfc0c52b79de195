"""The same text cut in two ways, such as a batch of paragraphs and a document that is read by the sentence."""

import html
import re
import unicodedata
from collections.abc import Collection, Iterable
from functools import cache

from dap.text.placeholders import TAG
from dap.text.readers.document import Unit

_TAG = re.compile(TAG)
_LINK_ADDRESS = re.compile(r"\]\([^()]*\)")


def _bare(text: str) -> str:
    """Without tags and spaces, which two readings of one text may differ in."""
    if "<" in text or "&" in text:
        text = html.unescape(_TAG.sub("", text))
    return "".join(unicodedata.normalize("NFC", text).split())


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", _LINK_ADDRESS.sub("", text))


class Overlap:
    """Shown the units that were cut out of something, it finds the segments that would be paid for twice."""

    def __init__(self) -> None:
        self._within: dict[str, tuple[str, ...]] = {}
        self._repeats: set[tuple[str, tuple[str, ...]]] = set()
        self._translated: list[str] = []

    def note(self, unit: Unit) -> None:
        if unit.target and not unit.fuzzy:
            self._translated += unit.within
            return
        within = unit.within or (unit.source,)
        if self._within.setdefault(unit.source, within) != within:
            self._repeats.add((unit.source, within))

    def _places(self) -> Iterable[tuple[str, tuple[str, ...]]]:
        yield from self._within.items()
        yield from self._repeats

    def paid_for(self, untranslated: Collection[str], translated: Collection[str]) -> set[str]:
        """The segments of which every word has been translated, as part of something else."""
        if not (self._within or self._translated) or not (untranslated and translated):
            return set()
        done = set(map(_bare, [*translated, *self._translated]))

        @cache
        def bought(within: tuple[str, ...]) -> tuple[bool, str]:
            pieces = [piece for piece in map(_bare, within) if piece]
            found = [piece for piece in pieces if piece in done]
            return 0 < len(found) == len(pieces), _letters("".join(found))

        paid = set(self._translated)
        for source, within in self._places():
            whole, letters = bought(within)
            if whole or (letters and _letters(source) in letters):
                paid.add(source)
        return paid.intersection(untranslated)

    def read_in_parts(self, untranslated: Collection[str]) -> set[str]:
        """The paragraphs, as in a batch that has not come back, whose sentences are segments too."""
        uncut = [source for source in untranslated if source not in self._within] if self._within else []
        if not uncut:
            return set()
        wholes = {_bare(within[0]) for within in {within for _, within in self._places()} if len(within) == 1}
        return {source for source in uncut if _bare(source) in wholes}
