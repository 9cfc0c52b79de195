"""One output given twice, once spoilt. Beside its twin it shows faults that are too slight to see in it alone."""

from collections import defaultdict
from collections.abc import Sequence

from dap.errors import DapError
from dap.text.checks.failures import Cause
from dap.text.checks.likeness import bare, overlaps
from dap.text.checks.mismatch import FEW_MISPLACED
from dap.text.checks.outputs import CheckedOutput

_FEWEST = 5  # differing segments; fewer can settle nothing
_MOSTLY = 0.9

Texts = dict[int, str]  # by row


def _moved(own: Texts, other: Texts, references: Sequence[str]) -> list[int]:
    """The rows that hold what the other output has for another segment, if that fits the references better."""
    homes = defaultdict(set)
    for row, text in other.items():
        homes[text].add(references[row])
    rows = [row for row, text in own.items() if homes[text] - {references[row]}]
    wanted = [references[row] for row in rows]
    lead = overlaps([other[row] for row in rows], wanted) - overlaps([own[row] for row in rows], wanted)
    return rows if lead.sum() > 0 else []


def _is_cut(own: Texts, other: Texts) -> bool:
    beginnings = [row for row, text in own.items() if other[row].startswith(text.rstrip("….\ufffd"))]
    shortened = [row for row in beginnings if bare(own[row]) != bare(other[row])]
    return len(shortened) >= _FEWEST and len(beginnings) >= _MOSTLY * len(own)


def _lost_letters(own: str, other: str) -> bool:
    """Whether it was saved in an encoding that has a question mark for each letter that it lacks."""
    return own.count("?") > other.count("?") and own.encode("ascii", "replace") == other.encode("ascii", "replace")


def beside(
    checked: CheckedOutput, other: CheckedOutput, references: Sequence[str], lines: Sequence[int] | None = None
) -> CheckedOutput:
    """`checked` without the segments that are spoilt copies of `other`'s. Refuses it if that is all it differs by."""
    lines = lines or range(len(references))
    both = enumerate(zip(checked.texts, other.texts, strict=True))
    differing = {row: (one, two) for row, (one, two) in both if one and two and one != two}
    own = {row: pair[0] for row, pair in differing.items()}
    others = {row: pair[1] for row, pair in differing.items()}
    if _is_cut(own, others):
        raise DapError(
            f"{checked.name} differs from {other.name} only in that segments break off, first at segment "
            f"{lines[min(own)] + 1:,}; give its whole output"
        )
    moved = _moved(own, others, references)
    if len(moved) > max(_FEWEST, FEW_MISPLACED * len(references)):
        raise DapError(
            f"{len(moved):,} segments of {checked.name} are those of {other.name} on other lines, first at segment "
            f"{lines[moved[0]] + 1:,}; look there for a line too many or too few"
        )
    causes = {row: Cause.GARBLED for row in own if _lost_letters(own[row], others[row])}
    return checked.without(causes | dict.fromkeys(moved, Cause.MISPLACED), lines)
