"""Plain text, with a segment on each line or else in paragraphs, and any document's paragraphs as sentences."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import chain, groupby, islice, pairwise

from dap.text.readers.decoding import lines
from dap.text.readers.document import Document, Unit
from dap.text.segments import UNSPACED, is_translatable, joined_lines, normalise
from dap.text.sentences import SENTENCE_END, split_sentences, unmarked

_INVISIBLE = re.compile("[\u00ad\u200b\ufeff]")  # hints for breaking lines
_SAMPLED_LINES = 500
_LONG_LINE = 150  # bytes of UTF-8, which say about as much in every script
_MARGINS = range(40, 133)  # the columns at which editors wrap lines
_LIST_ITEM = re.compile(r"\s*(?:(?:[-*•]|(?:\d{1,2}|[가나다라마바사])[.)])\s|[・①-⑳]|[\d一二三四五六七八九十]{1,2}、)")
_FIRST_WORD = re.compile(rf"[{UNSPACED}]|[^\s{UNSPACED}]+")


def sentences_of(paragraph: str, document: Document) -> list[str]:
    pair = document.options.pair
    return split_sentences(normalise(paragraph), pair.source if pair else document.language or "en")


def sentence_units(paragraphs: Iterable[Unit], document: Document) -> Iterator[Unit]:
    """Numbers, signs and addresses that stand alone are left out."""
    for paragraph in paragraphs:
        text = _INVISIBLE.sub("", paragraph.source)
        if "\n" in text:
            text = joined_lines(text.split("\n"))
        within = paragraph.within or (unmarked(paragraph.source),)
        for sentence in [unmarked(text)] if document.options.split == "none" else sentences_of(text, document):
            if is_translatable(sentence):
                yield Unit(sentence, "", paragraph.place, within=within)


def _blocks(units: Iterable[Unit]) -> Iterator[list[Unit]]:
    """The runs of lines between blank ones."""
    return (list(run) for filled, run in groupby(units, lambda unit: bool(unit.source.strip())) if filled)


def _margin(sample: list[Unit]) -> int | None:
    """The column at which paragraphs are wrapped, if they are: lines break in mid-sentence, where they are full."""
    blocks = [[unit.source.rstrip() for unit in block] for block in _blocks(sample)]
    blocks = [block for block in blocks if len(block) > 1]
    breaks = [pair for block in blocks for pair in pairwise(block)]
    if len(breaks) < 3 or sum(bool(SENTENCE_END.search(block[-1])) for block in blocks) <= len(blocks) / 2:
        return None
    margin = sorted(_columns(line) for line, _ in breaks)[len(breaks) * 9 // 10]
    full = sum(_is_full(line, following, margin) for line, following in breaks)
    running = sum(_runs_on(line, following) for line, following in breaks)
    return margin if margin in _MARGINS and full > 0.7 * len(breaks) and running > 0.4 * len(breaks) else None


def _columns(text: str) -> int:
    if text.isascii():
        return len(text)
    return len(text) + sum(unicodedata.east_asian_width(character) in "WF" for character in text)


def _runs_on(line: str, following: str) -> bool:
    """In a script without capitals, any letter may go on with a sentence."""
    first = following.lstrip()[0]
    return not SENTENCE_END.search(line) and first.isalpha() and not first.isupper()


def _is_full(line: str, following: str, margin: int) -> bool:
    return _columns(line.rstrip()) + 1 + _columns(_FIRST_WORD.findall(following)[0]) > 0.85 * margin


def _unwrapped(units: Iterable[Unit], margin: int) -> Iterator[Unit]:
    for block in _blocks(units):
        cuts = [
            i
            for i, (above, below) in enumerate(pairwise(unit.source for unit in block), 1)
            if not _is_full(above, below, margin) or _LIST_ITEM.match(below)
        ]
        for start, end in pairwise([0, *cuts, len(block)]):
            parts = tuple(unit.source for unit in block[start:end])
            yield Unit(joined_lines(parts), "", block[start].place, within=parts)


def _has_paragraphs(sample: list[Unit], document: Document) -> bool:
    """Whether most of the text is in lines of three sentences, or of two long ones."""
    sizes = [len(unit.source.encode()) for unit in sample]
    in_paragraphs = sum(
        size
        for size, unit in zip(sizes, sample, strict=True)
        if size > _LONG_LINE / 2 and len(sentences_of(unit.source, document)) > (1 if size > _LONG_LINE else 2)
    )
    return in_paragraphs > 0.6 * sum(sizes)


def read(document: Document) -> Iterator[Unit]:
    # Files joined end to end keep their byte-order marks.
    rest = (Unit(line.removeprefix("\ufeff"), "", f"line {number}") for number, line in enumerate(lines(document), 1))
    if document.options.split == "none":
        return rest
    sample = list(islice(rest, _SAMPLED_LINES))
    units = chain(sample, rest)
    margin = _margin(sample)
    if not document.options.split:
        if not margin and not _has_paragraphs(sample, document):
            return units
        advice = document.options.advice("; ⟦split=none⟧ keeps each line whole", "")
        document.warn(f"it holds paragraphs, which were split into sentences{advice}")
    return sentence_units(_unwrapped(units, margin) if margin else units, document)
