"""The words and phrases that an engine keeps getting wrong in the same way, and a first glossary from them."""

import csv
import io
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, product
from pathlib import Path
from statistics import mode
from typing import NamedTuple

from dap.adaptation.glossary import mark_of
from dap.adaptation.termbases.tables import RESTS_ON
from dap.adaptation.terms import uses
from dap.storage.writing import write_bytes
from dap.text.checks.likeness import unpunctuated
from dap.text.languages import Pair
from dap.text.readers.tables.csv import NEEDS_APOSTROPHE

_KATAKANA = "\u30a1-\u30ff"
_HIRAGANA = "\u3041-\u309f"
_HAN = "\u3005\u3400-\u9fff"
_THAI_AND_KIN = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff"
_UNSPACED = f"{_KATAKANA}{_HIRAGANA}{_HAN}{_THAI_AND_KIN}"
# A Thai syllable is approximated by a consonant with the vowels and marks about it.
_THAI_CLUSTER = f"[\u0e40-\u0e44]?[{_THAI_AND_KIN}][\u0e30-\u0e3a\u0e47-\u0e4e]*"
_TOKEN = re.compile(f"[{_KATAKANA}]+|[{_HIRAGANA}]+|[{_HAN}]|{_THAI_CLUSTER}|(?P<word>[^ {_UNSPACED}]+)")
_PART_OF_A_WORD = re.compile(f"[{_HAN}{_THAI_AND_KIN}]")
_JOINS = ("", " ", "-", "'", "’", "/", "・")  # other punctuation ends a phrase
_DENSE = re.compile(f"[{_KATAKANA}{_HAN}\uac00-\ud7a3]")  # two of these make a word
_UNSPACED_OR_DENSE = re.compile(f"[{_UNSPACED}\uac00-\ud7a3]")
_LONGEST = (3, 8)  # words, and tokens of any kind
_SHORTEST_WORD = 4
_FEWEST_SEGMENTS = 2
_COMMON = 0.025  # a function word is in at least this share of the outputs and references, and on both sides
_LONGEST_FUNCTION_WORD = 5
_LEAST_DICE = 0.6  # of a term with its translation
_RIVAL = 0.85  # a phrase with this share of the best one's Dice coefficient could as well be the term
_FEWEST_MISSES = 3  # segments, for a term to be written
_SURE = 20  # segments; a term that more have rests on none of them
_FREQUENT = 0.1  # a share of the segments


@dataclass(frozen=True)
class Correction:
    output: str  # what the engine wrote
    reference: str  # what the references have in its place
    segments: int


class _Phrase(NamedTuple):
    text: str  # as written
    tokens: range
    middle: float  # as a share of its segment


_Key = tuple[str, ...]  # a phrase's tokens, without case
_Phrases = dict[_Key, _Phrase]  # of a segment


def _phrases(segment: str) -> _Phrases:
    tokens = list(_TOKEN.finditer(unpunctuated(segment)))
    folded = [token[0].casefold() for token in tokens]
    found: _Phrases = {}
    for first in range(len(tokens)):
        words = 0
        for last in range(first, min(first + _LONGEST[1], len(tokens))):
            words += bool(tokens[last]["word"])
            gap = segment[tokens[last - 1].end() : tokens[last].start()] if last > first else ""
            if words > _LONGEST[0] or gap not in _JOINS:
                break
            start = tokens[first].start()
            end = tokens[last].end()
            phrase = _Phrase(segment[start:end], range(first, last + 1), (start + end) / 2 / len(segment))
            found.setdefault(tuple(folded[first : last + 1]), phrase)
    return found


def _function_words(written: Counter[_Key], wanted: Counter[_Key], segments: int) -> set[str]:
    """Short and frequent words, found from the text so that no language needs a list."""
    often = max(5, _COMMON * segments)
    shared = (key for key in written.keys() & wanted.keys() if len(key) == 1 and written[key] + wanted[key] >= often)
    return {word for (word,) in shared if len(word) <= _LONGEST_FUNCTION_WORD and not _DENSE.match(word)}


def _has_content(key: _Key, function_words: set[str]) -> bool:
    text = "".join(key)
    if re.search(f"[{_THAI_AND_KIN}]", text):
        return len(text) >= _SHORTEST_WORD
    words = (token for token in key if token not in function_words and not re.match(f"[{_HIRAGANA}0-9]", token))
    return len(_DENSE.findall(text)) >= 2 or any(len(word) >= _SHORTEST_WORD for word in words)


def _differing(side: Sequence[_Phrases], other: Sequence[_Phrases], function_words: set[str]) -> list[list[_Key]]:
    """Each segment's recurring phrases that its counterpart lacks."""

    def is_own(key: _Key, counterpart: _Phrases) -> bool:
        """A word that both have does not start or end a phrase, though part of a word may."""
        shared = (token for token in (key[0], key[-1]) if (token,) in counterpart)
        return key not in counterpart and all(map(_PART_OF_A_WORD.match, shared))

    own = [[key for key in phrases if is_own(key, theirs)] for phrases, theirs in zip(side, other, strict=True)]
    counts = Counter(chain(*own))
    kept = {key for key, count in counts.items() if count >= _FEWEST_SEGMENTS and _has_content(key, function_words)}
    return [[key for key in keys if key in kept] for keys in own]


def _is_ending(one: _Key, other: _Key, function_words: set[str]) -> bool:
    """Whether two phrases differ only as 'der kleine' and 'des kleinen' do, which the rest of the sentence decides."""
    left, right = (
        [token for token in key if _UNSPACED_OR_DENSE.match(token) or _has_content((token,), function_words)]
        for key in (one, other)
    )
    words = (sorted(both, key=len) for both in zip(left, right, strict=True))
    return len(left) == len(right) and all(
        len(long) - len(short) <= 2 and long.startswith(short[: max(3, len(short) - 1)]) for short, long in words
    )


def _candidates(written: Sequence[_Phrases], wanted: Sequence[_Phrases]) -> list[tuple[_Key, _Key, list[int]]]:
    """A wrong phrase, a right one that goes with it, and the segments that have both; the surest first."""
    in_outputs = Counter(chain(*written))
    in_references = Counter(chain(*wanted))
    function_words = _function_words(in_outputs, in_references, len(written))
    wrong = _differing(written, wanted, function_words)
    right = _differing(wanted, written, function_words)
    missed = Counter(chain(*right))
    together = defaultdict(list)
    for at, sides in enumerate(zip(wrong, right, strict=True)):
        for both in product(*sides):
            together[both].append(at)
    ranked = []
    for (old, new), places in together.items():
        dice = 2 * len(places) / (in_outputs[old] + missed[new])
        if len(places) < _FEWEST_SEGMENTS or dice < 0.5 or _is_ending(old, new, function_words):
            continue
        apart = [abs(written[at][old].middle - wanted[at][new].middle) for at in places]
        # Two segments agree by chance, unless the phrases occur nowhere else and stand in about the same place.
        if len(places) > _FEWEST_SEGMENTS or (dice >= 0.8 and max(apart) < 0.2):
            distance = sum(apart) / len(apart)
            ranked.append(((-len(places) * dice, int(distance * 5), -len(old) - len(new), distance), old, new, places))
    return [(old, new, places) for _, old, new, places in sorted(ranked)]


def recurring_corrections(references: Sequence[str], outputs: Sequence[str], most: int = 15) -> list[Correction]:
    """The most frequent first. Of corrections that cover the same words of the same segments, one is kept."""
    rows = sorted(zip(outputs, references, strict=True))
    written = [_phrases(output) for output, _ in rows]
    wanted = [_phrases(reference) for _, reference in rows]
    taken: set[tuple[int, int, int]] = set()  # segment, side and token
    found = []
    for old, new, places in _candidates(written, wanted):
        met = {at: (written[at][old], wanted[at][new]) for at in places}
        claims = [{(at, side, token) for side in (0, 1) for token in met[at][side].tokens} for at in places]
        if sum(claim.isdisjoint(taken) for claim in claims) > len(places) / 2:
            taken.update(*claims)
            output, reference = (mode(use[side].text for use in met.values()) for side in (0, 1))
            found.append(Correction(output, reference, len(places)))
    return sorted(found, key=lambda each: -each.segments)[:most]


class _Side:
    """A sample's sources, or its references."""

    def __init__(self, segments: Sequence[str]) -> None:
        self.phrases = [_phrases(each) for each in segments]
        self.places: defaultdict[_Key, set[int]] = defaultdict(set)
        for at, phrases in enumerate(self.phrases):
            for key in phrases:
                self.places[key].add(at)

    def _is_idle(self, token: str) -> bool:
        """Whether it is like an article or a particle, which may stand beside a term and is no part of it."""
        if _UNSPACED_OR_DENSE.match(token):
            return bool(re.match(f"[{_HIRAGANA}]", token))
        return len(token) < _SHORTEST_WORD or len(self.places[(token,)]) > _FREQUENT * len(self.phrases)

    def counterpart(self, places: set[int], without: set[int]) -> _Key | None:
        """The phrase that comes and goes with these segments. None if there are rivals, as in a repeated sentence."""
        counts = Counter(key for at in places - without for key in self.phrases[at])
        dice = {
            key: 2 * count / (len(self.places[key] - without) + len(places - without))
            for key, count in counts.items()
            if count >= _FEWEST_MISSES
        }
        least = max(_LEAST_DICE, _RIVAL * max(dice.values(), default=0))
        strong = {key for key, each in dice.items() if each >= least}
        whole = [key for key in strong if all((end,) in strong or not self._is_idle(end) for end in (key[0], key[-1]))]
        tokens = set(chain(*whole))
        covering = [key for key in whole if tokens.issubset(key) and _has_content(key, set())]
        return min(covering, key=lambda key: (len(key), key), default=None)

    def text(self, key: _Key) -> str:
        return mode(self.phrases[at][key].text for at in sorted(self.places[key]))


class _Sample:
    def __init__(self, pairs: Sequence[tuple[str, str]], outputs: Sequence[str]) -> None:
        rows = sorted((*pair, output) for pair, output in zip(pairs, outputs, strict=True) if output)
        self.segments = [source for source, _, _ in rows]
        self.sources = _Side(self.segments)
        self.references = _Side([reference for _, reference, _ in rows])
        self.outputs = [output for _, _, output in rows]

    def term(self, wanted: _Key, without: set[int]) -> tuple[str, str] | None:
        """The term behind a phrase of the references: each side is the other's counterpart, and it is often missed."""
        source = self.sources.counterpart(self.references.places[wanted], without)
        target = source and self.references.counterpart(self.sources.places[source], without)
        if not (source and target) or set(target).isdisjoint(wanted):
            return None
        translation = self.references.text(target)
        both = (self.sources.places[source] & self.references.places[target]) - without
        misses = sum(not uses(self.outputs[at], translation) for at in both)
        return (self.sources.text(source), translation) if misses >= _FEWEST_MISSES else None

    def rests_on(self, wanted: _Key) -> list[str]:
        """The marks of the segments without each of which this term would not be found."""
        term = self.term(wanted, set())
        places = self.references.places[wanted]
        if len(places) > _SURE:
            return []
        return sorted({mark_of(self.segments[at]) for at in places if self.term(wanted, {at}) != term})


def write_glossary(path: Path, pair: Pair, pairs: Sequence[tuple[str, str]], outputs: Sequence[str]) -> int:
    """The recurring corrections whose source term can be told, as a CSV file. Returns how many."""
    sample = _Sample(pairs, outputs)
    rows: dict[str, list[str]] = {}
    for correction in recurring_corrections([reference for _, reference in pairs], outputs, most=len(pairs)):
        wanted = max(_phrases(correction.reference), key=len)
        if (term := sample.term(wanted, set())) and term[0] not in rows:
            cells = [f"'{cell}" if NEEDS_APOSTROPHE.match(cell) else cell for cell in term]
            note = f"the engine wrote {correction.output} in {correction.segments} segments"
            rows[term[0]] = [*cells, note, " ".join(sample.rests_on(wanted))]
    table = io.StringIO()
    csv.writer(table, quoting=csv.QUOTE_ALL).writerows([[pair.source, pair.target, "note", RESTS_ON], *rows.values()])
    write_bytes(path, table.getvalue().encode("utf-8-sig"))  # without the mark, Excel reads Windows-1252
    return len(rows)
