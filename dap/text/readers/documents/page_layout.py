"""Printed lines as paragraphs, without running headers, footers, page numbers and code."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby, pairwise
from statistics import median
from typing import NamedTuple

from dap.text.segments import UNSPACED, joined_lines
from dap.text.sentences import SENTENCE_END

HYPHEN = "\ufffe"  # PDFium's mark for a hyphen at the end of a line

_BULLET = re.compile(r"[•◦▪■●‣\x7f\uf0a7\uf0b7]\s*|[-–*]\s+")
_NUMBERED = re.compile(r"\(?(?:\d{1,2}|[a-z])[.)]\s")
LIST_MARK = re.compile(f"(?:{_BULLET.pattern}|{_NUMBERED.pattern})\\s*")
_LEADERS = re.compile(r"(?:\. ?){8}")  # in a table of contents
_FULL_STOP = re.compile(r"[.!?](?: |$)|[。！？]")
_GUTTERS = 40  # places that are tried on a page
_FIRST_WORD = re.compile(rf"[{UNSPACED}]|[^\s{UNSPACED}]+\s?")


class PrintedLine(NamedTuple):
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


def _signatures(line: PrintedLine) -> set[tuple[int, str]]:
    """What a running header shares with its like on other pages: its place, and its text but for the page number."""
    texts = {line.text}
    for number in () if SENTENCE_END.search(line.text) else re.finditer(r"\d{1,5}", line.text):
        texts.add(f"{line.text[: number.start()]}\0{int(number[0]) - line.page}\0{line.text[number.end() :]}")
    return {(round(line.baseline / 10), text) for text in texts}


def _body(lines: list[PrintedLine]) -> list[PrintedLine]:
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


def _is_beside(line: PrintedLine, others: list[PrintedLine], reach: float = 0.5) -> bool:
    return any(other is not line and abs(other.baseline - line.baseline) < reach * line.size for other in others)


def _is_wide(lines: list[PrintedLine]) -> bool:
    return bool(lines) and median((line.right - line.left) / line.size for line in lines) > 7


def _is_running_text(lines: list[PrintedLine]) -> bool:
    """Whether sentences go on from line to line, as they do in a column and not in a table."""
    rows = [next(row) for _, row in groupby(lines, lambda line: round(line.baseline))]
    ends = [bool(SENTENCE_END.search(line.text)) for line in rows]
    wrapped = sum(not ended and not below.text[0].isupper() for ended, below in zip(ends, rows[1:], strict=False))
    return _is_wide(rows) and wrapped >= len(rows) / 5 and any(_FULL_STOP.search(line.text) for line in rows)


def _bands(lines: list[PrintedLine], gutter: float) -> Iterator[list[PrintedLine]]:
    """The stretches of a page between wide blanks, lines that cross the gutter, and headings that stand alone."""
    usual = median(line.size for line in lines)

    def parts(line: PrintedLine) -> bool:
        reach = 0.9 if line.size > 1.1 * usual else 1.5
        is_heading = not line.text[0].islower() and not SENTENCE_END.search(line.text)
        return line.left < gutter < line.right or (is_heading and not _is_beside(line, lines, reach))

    band: list[PrintedLine] = []
    for line in sorted(lines, key=lambda line: (round(line.baseline), line.left)):
        is_parting = parts(line)
        if band and (is_parting or line.baseline - band[-1].baseline > 4 * usual):
            yield band
            band = []
        if not is_parting:
            band.append(line)
    yield band


def _by_column(lines: list[PrintedLine]) -> list[PrintedLine]:
    """A page in reading order. That is the file's own, unless it draws its columns row by row."""
    steps = ((a, b) for a, b in pairwise(lines) if abs(a.baseline - b.baseline) < 1.5 * a.size)
    starts = {math.floor(max(a.left, b.left)) for a, b in steps if b.left > a.right or a.left > b.right}
    for gutter in (start - 0.5 for start in sorted(starts)[:_GUTTERS]):
        for band in _bands(lines, gutter):
            sides = [line for line in band if line.left < gutter], [line for line in band if line.left >= gutter]
            if _is_running_text(sides[0]) and _is_wide(sides[1]):
                others = [line for line in lines if line not in band]
                above = [line for line in others if line.baseline < band[0].baseline]
                columns = ([line._replace(is_cell=_is_beside(line, side)) for line in side] for side in sides)
                parts = [above, *columns, [line for line in others if line.baseline >= band[0].baseline]]
                return [line for part in parts for line in _by_column(part)]
    return lines


def _leading(lines: list[PrintedLine]) -> float:
    """The widest step between two lines of a paragraph, in font sizes. Some documents are double-spaced."""
    wrapped = ((above, below) for above, below in pairwise(lines) if below.text[0].islower())
    steps = [(below.baseline - above.baseline) / above.size for above, below in wrapped]
    return max(1.6, 1.1 * median([step for step in steps if 0.5 < step < 3] or [0]))


def _margin(line: PrintedLine, near: list[PrintedLine], page: list[PrintedLine]) -> float:
    """Where the nearby lines of the same column end, but for those that run on over the next column."""
    beside = (other for other in page if other.left > line.right and abs(other.baseline - line.baseline) < line.size)
    wall = min((other.left for other in beside), default=math.inf)
    return max(other.right for other in near if abs(other.left - line.left) <= 4 * line.size and other.right < wall)


def _is_full(above: PrintedLine, below: PrintedLine, margin: float) -> bool:
    """Whether the next word would have had little or no room."""
    word = len(_FIRST_WORD.findall(f"{below.text} ")[0])
    width = above.right - above.left + word * (below.right - below.left) / len(below.text)
    return width > 0.8 * (margin - above.left) and margin - above.left > 10 * above.size


def _continues(above: PrintedLine, below: PrintedLine, margin: float, leading: float) -> bool:
    if above.text.endswith(HYPHEN):
        return True
    ended = bool(SENTENCE_END.search(above.text))
    step = below.baseline - above.baseline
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


def _joined(lines: list[PrintedLine], words: set[str]) -> str:
    text = lines[0].text
    text = text[bullet.end() :] if (bullet := _BULLET.match(text)) else text
    pieces = [text]
    for line in lines[1:]:
        last = pieces[-1]
        if last.endswith(HYPHEN):
            # The hyphen belongs to a word that the document has elsewhere with it, or that goes on with a capital.
            compound = f"{last.split()[-1][:-1]}-{line.text.split()[0]}".strip(".,;:!?()").lower()
            keeps_hyphen = compound in words or not line.text[0].islower()
            pieces[-1] = (last if keeps_hyphen else last[:-1]) + line.text
        else:
            pieces.append(line.text)
    return joined_lines(pieces).replace(HYPHEN, "-")


def paragraphs(printed: list[PrintedLine]) -> Iterator[tuple[int, str]]:
    """Each paragraph, with the page that it starts on."""
    pages = {number: _by_column(list(page)) for number, page in groupby(_body(printed), lambda line: line.page)}
    lines = [line for page in pages.values() for line in page]
    leading = _leading(lines)
    compounds = {word.strip(".,;:!?()").lower() for line in lines if "-" in line.text for word in line.text.split()}
    start = 0
    for i, above in enumerate(lines, 1):
        margin = _margin(above, lines[max(0, i - 8) : i + 8], pages[above.page])
        if i == len(lines) or not _continues(above, lines[i], margin, leading):
            yield lines[start].page, _joined(lines[start:i], compounds)
            start = i
