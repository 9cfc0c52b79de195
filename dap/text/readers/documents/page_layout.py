"""Printed lines as paragraphs, without running headers, footers, page numbers and code."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from dap.text.sentences import SENTENCE_END

HYPHEN = "\ufffe"  # PDFium's mark for a hyphen at the end of a line

_BULLET = re.compile(r"[•◦▪■●‣\x7f\uf0a7\uf0b7]\s*|[-–*]\s+")
_NUMBERED = re.compile(r"\(?(?:\d{1,2}|[a-z])[.)]\s")
LIST_MARK = re.compile(f"(?:{_BULLET.pattern}|{_NUMBERED.pattern})\\s*")
_LEADERS = re.compile(r"(?:\. ?){8}")  # in a table of contents
_UNSPACED = re.compile("[\u0e00-\u0e7f\u3000-\u30ff\u3400-\u9fff\uff00-\uffef]")


class Line(NamedTuple):
    """Lengths are in points."""

    text: str
    page: int
    left: float
    right: float
    baseline: float  # from the top of the page
    size: float
    in_margin: bool  # at the top or bottom of the page
    is_cell: bool  # other text stands beside it
    is_fixed_width: bool


def _signatures(line: Line) -> set[tuple[int, str]]:
    """What a running header shares with its like on other pages: its place, and its text but for the page number."""
    texts = {line.text}
    for number in () if SENTENCE_END.search(line.text) else re.finditer(r"\d{1,5}", line.text):
        texts.add(f"{line.text[: number.start()]}\0{int(number[0]) - line.page}\0{line.text[number.end() :]}")
    return {(round(line.baseline / 10), text) for text in texts}


def _body(lines: list[Line]) -> list[Line]:
    outer = [line for line in lines if line.in_margin and len(line.text) < 300]
    seen = defaultdict(set)
    for line in outer:
        for signature in _signatures(line):
            seen[signature].add(line.page)
    running = {line for line in outer if any(len(seen[signature]) > 1 for signature in _signatures(line))}
    # A document that is all typewritten is no code.
    typed = sum(line.is_fixed_width for line in lines) > 0.8 * len(lines)
    kept = (line for line in lines if line not in running and (typed or not line.is_fixed_width))
    return [line for line in kept if not _LEADERS.search(line.text)]


def _leading(lines: list[Line]) -> float:
    """The widest step between two lines of a paragraph, in font sizes. Some documents are double-spaced."""
    wrapped = ((above, below) for above, below in pairwise(lines) if below.text[0].islower())
    steps = [(below.baseline - above.baseline) / above.size for above, below in wrapped]
    return max(1.6, 1.1 * median([step for step in steps if 0.5 < step < 3] or [0]))


def _is_full(above: Line, below: Line, margin: float) -> bool:
    """Whether the next word would have had little or no room."""
    word = 1 if _UNSPACED.match(below.text) else len(below.text.split()[0]) + 1
    width = above.right - above.left + word * (below.right - below.left) / len(below.text)
    return width > 0.8 * (margin - above.left) and above.right - above.left > 10 * above.size


def _continues(above: Line, below: Line, margin: float, leading: float) -> bool:
    if above.text.endswith(HYPHEN):
        return True
    ended, step = bool(SENTENCE_END.search(above.text)), below.baseline - above.baseline
    if abs(above.size - below.size) > 0.12 * above.size or _BULLET.match(below.text):
        return False
    if above.page == below.page and abs(step) < above.size / 2:
        return False  # the next cell of a row
    in_step = above.page == below.page and 0 < step < leading * above.size
    if below.text[0].islower() and not _NUMBERED.match(below.text):
        return (in_step and not below.is_cell) or (not ended and _is_full(above, below, margin))
    if above.is_cell or below.is_cell or (_NUMBERED.match(below.text) and (ended or below.text[0].islower())):
        return False
    next_column = above.page != below.page or step < 0
    return _is_full(above, below, margin) and (in_step or (next_column and not ended))


def _joined(lines: list[Line], words: set[str]) -> str:
    text = lines[0].text
    text = text[bullet.end() :] if (bullet := _BULLET.match(text)) else text
    pieces = [text]
    for line in lines[1:]:
        last = pieces[-1]
        if last.endswith(HYPHEN):
            # The hyphen belongs to a word that the document has elsewhere with it, or that goes on with a capital.
            compound = f"{last.split()[-1][:-1]}-{line.text.split()[0]}".strip(".,;:!?()").lower()
            pieces[-1] = last[:-1] + "-" * (compound in words or not line.text[0].islower())
        elif not (_UNSPACED.match(last[-1:]) and _UNSPACED.match(line.text)):
            pieces.append(" ")
        pieces.append(line.text)
    return "".join(pieces).replace(HYPHEN, "-")


def paragraphs(printed: list[Line]) -> Iterator[tuple[int, str]]:
    """Each paragraph, with the page that it starts on."""
    lines = _body(printed)
    leading = _leading(lines)
    compounds = {word.strip(".,;:!?()").lower() for line in lines if "-" in line.text for word in line.text.split()}
    start = 0
    for i, above in enumerate(lines, 1):
        # The right margin is where the nearby lines of the same column end.
        near = lines[max(0, i - 8) : i + 8]
        margin = max(line.right for line in near if line is above or abs(line.left - above.left) <= 4 * above.size)
        if i == len(lines) or not _continues(above, lines[i], margin, leading):
            yield lines[start].page, _joined(lines[start:i], compounds)
            start = i
