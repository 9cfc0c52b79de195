"""Outputs and references that do not belong together: shifted, shuffled, unrelated, cut short, or the same text."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from dap.errors import DapError
from dap.progress import tracked
from dap.text.checks.alignment import Misfit, kinship, misfits
from dap.text.checks.likeness import bare, is_ended, length, vectors
from dap.text.readers.document import counted
from dap.text.segments import has_letters

FEW_MISPLACED = 0.05  # up to this share of rows are left out; with more, the rest are in doubt too
_COPIES = 0.9  # a post-editor leaves many segments as they are, but not so many
_FEWEST_COPIES = 5
_COPIED_IN_A_ROW = 20
_LENGTH = (0.75, 0.6)  # of the references and of the sources: worth a warning, and refused if it is also cut off
# Cut outputs are so many times as like their references' first halves as the second: if none has a full stop, and else.
_BEGINNINGS = (1.4, 2.5)
_REPETITIVE = 0.75  # of the compressed size of as much of the references
_RELATED = 3.0  # standard errors of kinship
_BLOCK = 1000  # rows that are all compared with each other
_FEWEST_ALIGNED = 6
_ROW_BY_ROW = "check that each row holds the translation of its own source"


@dataclass(frozen=True)
class Rows:
    """A system's translations beside their references, in the order of their file."""

    outputs: Sequence[str]
    references: Sequence[str]
    sources: Sequence[str]  # empty where they are not known
    lines: Sequence[int]  # where each stood in the file, from 0
    name: str  # of the output
    references_name: str
    may_have_slipped: bool  # else DaP made the output itself, and only the references can be on the wrong lines

    def at(self, places: Sequence[int] | np.ndarray) -> "Rows":
        outputs, references, sources = (
            [side[at] for at in places] for side in (self.outputs, self.references, self.sources)
        )
        lines = [self.lines[at] for at in places]
        return Rows(outputs, references, sources, lines, self.name, self.references_name, self.may_have_slipped)

    def place(self, at: int) -> str:
        return f"segment {self.lines[at] + 1:,} ({(self.sources[at] or self.references[at])[:40]!r})"


def _is_copy(one: str, other: str) -> bool:
    """Most pairs differ within their first words, which spares reading the rest."""
    short, long = sorted((bare(one[:20]), bare(other[:20])), key=len)
    return long.startswith(short) and bare(one) == bare(other)


def copies(left: Sequence[str], right: Sequence[str]) -> list[bool]:
    """For the rows with something to translate."""
    return [_is_copy(one, other) for one, other in zip(left, right, strict=True) if has_letters(one)]


def has_copied_stretch(same: Sequence[bool]) -> bool:
    """Whether more rows are copies one after another than their share among the other rows can explain."""
    run = max((len(list(rows)) for copied, rows in groupby(same) if copied), default=0)
    elsewhere = (sum(same) - run + 1) / (len(same) - run + 2)
    return run >= max(_COPIED_IN_A_ROW, len(same) / 5) and elsewhere**run < 1e-6


def check_distinct(rows: Rows, post_edited: bool) -> None:
    """Refuses references that are the output itself. Those that are known to be post-edits need only some edit."""
    same = copies(rows.references, rows.outputs)
    is_copy = all(same) if post_edited else sum(same) > _COPIES * len(same)
    if (is_copy and len(same) >= _FEWEST_COPIES) or has_copied_stretch(same):
        raise DapError(
            f"{sum(same):,} of {len(same):,} segments are the same in {rows.name} and in {rows.references_name}, "
            "which cannot show what the system gets wrong; give its own output, and a translator's work"
        )


def is_repetitive(outputs: Sequence[str], references: Sequence[str]) -> bool:
    """Whether the outputs say the same things over and over, as a model does in a language that it hardly knows."""
    step = 1 + len(outputs) // (_BLOCK + 1)
    texts = ["\n".join(side[::step]).encode() for side in (outputs, references)]
    size = min(map(len, texts))
    packed = [len(zlib.compress(text[:size])) for text in texts]
    return packed[0] < _REPETITIVE * packed[1]


def _is_cut_off(rows: Rows) -> bool:
    """Whether short outputs are beginnings. A poor engine's are short too, but it ends them, or errs throughout."""
    both = zip(rows.references, rows.outputs, strict=True)
    short = [(wanted, output) for wanted, output in both if length(output) < _LENGTH[0] * length(wanted)]
    ended = [is_ended(output) for wanted, output in short if is_ended(wanted)]
    if len(short) < _FEWEST_ALIGNED or sum(ended) > len(ended) / 2:
        return False
    halves = [half for text, _ in short for half in (text[: len(text) // 2], text[len(text) // 2 :])]
    left, right = vectors(halves, [output for _, output in short for _ in range(2)])
    first, second = np.asarray(left.multiply(right).sum(1)).reshape(-1, 2).T
    never_ends = len(ended) >= 10 and sum(ended) < 0.1 * len(ended)
    return bool(first.mean() > _BEGINNINGS[0 if never_ends else 1] * second.mean())


def check_length(rows: Rows) -> list[str]:
    """Refuses a file of outputs that break off, and warns of short ones."""
    rows = rows.at(range(0, len(rows.lines), 1 + len(rows.lines) // (_BLOCK + 1)))
    # The sources have a say, as references may be long by a house style that gives both genders or a gloss.
    sides = [rows.outputs, rows.references, *([rows.sources] if all(rows.sources) else [])]
    written, *others = (np.array(list(map(length, side))) + 1 for side in sides)
    # The total shows long segments that were cut, and the median is not swayed by a few that ramble.
    shares = [min(written.sum() / other.sum(), np.median(written / other)) for other in others]
    short = f"segments of {rows.name} are only {shares[0]:.0%} as long as {rows.references_name}"
    remedy = "check that the output was not cut off" if rows.may_have_slipped else "check ⟦model⟧ and ⟦pair⟧"
    if max(shares) < _LENGTH[1] and rows.may_have_slipped and _is_cut_off(rows):
        raise DapError(f"the {short}, and break off before the end; {remedy}")
    return [f"The {short}, and were scored as they are; {remedy}."] if max(shares) < _LENGTH[0] else []


def _described(misfit: Misfit, blames_output: bool, rows: Rows) -> str:
    subject = f"{rows.name} looks" if blames_output else f"{rows.references_name} look"
    against = "the sources" if all(rows.sources) else rows.references_name
    first, last = misfit.places[[0, -1]]
    where = f"from about {rows.place(first)} on" if rows.lines[first] > 2 else "from the start"
    if last < 0.9 * len(rows.lines):
        where += f", as far as {rows.place(last)}"
    if misfit.shift:
        way = "down" if (misfit.shift > 0) != blames_output else "up"
        return (
            f"{subject} shifted {way} by {counted(abs(misfit.shift), 'row')} against {against}, {where}; "
            "look there for a line too many or too few"
        )
    if misfit.shuffled:
        return (
            f"{subject} out of order: at least {len(misfit.places):,} of {len(rows.lines):,} rows fit another row "
            f"better, such as {rows.place(first)}; {_ROW_BY_ROW}"
        )
    return f"{subject} unrelated to {against}, {where}; {_ROW_BY_ROW}"


def _blame(misfit: Misfit, own: Rows) -> tuple[bool, bool]:
    """Whether the output is the side that is wrong, and whether that side is in order after all."""
    if all(own.sources):
        of_references = kinship(own.sources, own.references)
        of_outputs = kinship(own.sources, own.outputs)
        blames_output = own.may_have_slipped and of_outputs < of_references
        related = of_outputs if blames_output else of_references
    else:
        blames_output = True
        related = kinship(own.references, own.outputs)
    if related > _RELATED or misfit.shift or misfit.shuffled:
        return blames_output, related > _RELATED and not misfit.shift
    # A poor engine's output is unrelated too, but the rows' own translations are in order.
    return blames_output, blames_output and (misfit.is_typical or is_repetitive(own.outputs, own.references))


def misplaced(rows: Rows) -> tuple[list[int], list[str]]:
    """The few places whose output and reference are of different sources, and warnings. Refuses more than a few."""
    places: list[int] = []
    hopeless = 0
    if len(rows.lines) < _FEWEST_ALIGNED:
        return [], []
    blocks = np.array_split(np.arange(len(rows.lines)), -(-len(rows.lines) // _BLOCK))
    for block in tracked(blocks, f"Checking the order of {rows.name}"):
        part = rows.at(block)
        for misfit in misfits(part.outputs, part.references, np.array(part.lines)):
            blames_output, is_in_order = _blame(misfit, part.at(misfit.places))
            if not is_in_order and len(misfit.places) > FEW_MISPLACED * len(block):
                raise DapError(_described(misfit, blames_output, part))
            if not is_in_order:
                places += block[misfit.places].tolist()
            elif not misfit.shuffled:
                hopeless += len(misfit.places)
    warning = (
        f"{hopeless:,} segments of {rows.name} have next to nothing in common with {rows.references_name}; "
        "check ⟦pair⟧, and that the rows are aligned."
    )
    return places, [warning] if hopeless else []
