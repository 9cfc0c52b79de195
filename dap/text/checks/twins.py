"""One output given twice, once spoilt. Beside its twin it shows faults that are too slight to see in it alone."""

from collections import defaultdict
from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import chain, compress

import numpy as np

from dap.errors import DapError
from dap.text.checks.failures import UNLIKE, Cause
from dap.text.checks.likeness import bare, overlaps, unpunctuated
from dap.text.checks.mismatch import FEW_MISPLACED
from dap.text.checks.outputs import CheckedOutput
from dap.text.segments import normalise

_FEWEST = 5  # differing segments; fewer can settle nothing
_MOSTLY = 0.9
_MOST = 2 / 3  # of the differing segments
_MANY = 30  # of them; among fewer, two systems' headings can lie inside each other by chance
_SAMPLED = 300  # of them
_MOVED = 1 / 3  # of the differing segments
_ENCODINGS = ("cp1252", "cp1250", "cp1251", "cp850", "cp437", "mac-roman")  # that UTF-8 is taken for

Texts = dict[int, str]  # by row


def _moved(own: Texts, other: Texts, references: Sequence[str]) -> list[int]:
    """The rows that hold what the other output has for another segment, if that fits the references better."""
    homes = defaultdict(set)
    for row, text in other.items():
        homes[text].add(references[row])
    rows = [row for row, text in own.items() if homes[text] - {references[row]}]
    if len(rows) < _MOVED * len(own):  # two systems can agree by chance, on sources that mean the same
        return []
    wanted = [references[row] for row in rows]
    lead = overlaps([other[row] for row in rows], wanted) - overlaps([own[row] for row in rows], wanted)
    return rows if lead.sum() > 0 else []


def _is_inside(inner: str, outer: str) -> bool:
    """Other punctuation around the same words is a system's own, unless it encloses all that the other wrote."""
    letters = bare(inner)
    if letters == bare(outer):
        return inner in outer[1:]
    return bool(letters) and letters in bare(outer)


def _shared(one: str, other: str) -> str:
    """Their longest common run of words."""
    words = unpunctuated(one).split()
    found = SequenceMatcher(None, words, unpunctuated(other).split(), autojunk=False).find_longest_match()
    return " ".join(words[found.a : found.a + found.size])


def _is_rewrapped(own: Texts, other: Texts, references: Sequence[str]) -> bool:
    """Whether most rows differ only around one translation: it is the whole of one, or fits better than both."""
    rows = list(own)[:: 1 + len(own) // _SAMPLED]
    wanted = [references[row] for row in rows]
    wholes = np.maximum(*(overlaps([texts[row] for row in rows], wanted) for texts in (own, other)))
    shared = overlaps([_shared(own[row], other[row]) for row in rows], wanted)
    inside = [_is_inside(own[row], other[row]) or _is_inside(other[row], own[row]) for row in rows]
    share = _MOST if len(rows) >= _MANY else _MOSTLY
    return bool(np.sum(np.array(inside, bool) | (shared > wholes)) >= max(_FEWEST, share * len(rows)))


def _stand_ins(own: Texts, other: Texts, references: Sequence[str]) -> list[int]:
    """The rows with some text that fills many, such as a failed cell's, if those are most of what differs."""
    served = defaultdict(set)
    for row, text in own.items():
        served[text].add(other[row])
    rows = [row for row, text in own.items() if len(served[text]) > 1]
    fits = overlaps([own[row] for row in rows], [references[row] for row in rows])
    rows = list(compress(rows, fits < UNLIKE))
    return rows if len(rows) >= max(_FEWEST, _MOST * len(own)) else []


def _is_respelt(own: Texts, other: Texts) -> bool:
    """As by a step that lowers the case or parts the words for a toolkit."""
    alike = sum(text.lower().replace(" ", "") == other[row].lower().replace(" ", "") for row, text in own.items())
    return alike >= max(_FEWEST, _MOSTLY * len(own))


def _is_garbled(own: str, other: str) -> bool:
    """Whether it is the other, saved without the letters beyond ASCII or read in a wrong encoding."""
    start = other[:8]
    if other.isascii() or (start.isascii() and not own.startswith(start.rstrip())):
        return False
    lossy = (other.encode("ascii", errors).decode() for errors in ("replace", "ignore"))
    misread = (other.encode(errors="replace").decode(encoding, "replace") for encoding in _ENCODINGS)
    return any(own == normalise(each) for each in chain(lossy, misread))


def beside(
    checked: CheckedOutput, other: CheckedOutput, references: Sequence[str], lines: Sequence[int] | None = None
) -> CheckedOutput:
    """`checked` without the segments that are spoilt copies of `other`'s. Refuses it if that is all it differs by."""
    lines = lines or range(len(references))
    both = enumerate(zip(checked.texts, other.texts, strict=True))
    differing = {row: (one, two) for row, (one, two) in both if one and two and one != two}
    own = {row: pair[0] for row, pair in differing.items()}
    others = {row: pair[1] for row, pair in differing.items()}
    if _is_respelt(own, others):
        raise DapError(
            f"{checked.name} differs from {other.name} only in case or spacing, first at segment "
            f"{lines[min(own)] + 1:,}; give each system's output as it wrote it"
        )
    if _is_rewrapped(own, others, references):
        raise DapError(
            f"{checked.name} and {other.name} hold the same translations, with a part missing or something around "
            f"them, first at segment {lines[min(own)] + 1:,}; give each system's whole output, and nothing else"
        )
    moved = _moved(own, others, references)
    if len(moved) > max(_FEWEST, FEW_MISPLACED * len(references)):
        raise DapError(
            f"{len(moved):,} segments of {checked.name} are those of {other.name} on other lines, first at segment "
            f"{lines[moved[0]] + 1:,}; look there for a line too many or too few"
        )
    causes = {row: Cause.GARBLED for row in own if _is_garbled(own[row], others[row])}
    causes |= dict.fromkeys(_stand_ins(own, others, references), Cause.MESSAGE)
    return checked.without(causes | dict.fromkeys(moved, Cause.MISPLACED), lines)
