"""What makes a pilot useless, or doubtful. experiments/pilot_checks.py measures these checks on real text."""

import unicodedata
import zlib
from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np

from dap.errors import DapError
from dap.selection.random import shuffled
from dap.text.checks.alignment import Misfit, kinship, misfits
from dap.text.checks.likeness import bare, length, vectors
from dap.text.readers.document import counted
from dap.text.segments import has_letters

# Each has the share that is worth a warning, and the one that is refused.
_SOURCE_COPIES = (0.2, 0.5)
_OUTPUT_COPIES = (0.6, 0.9)  # a post-editor leaves many segments as they are
_EMPTY = (0, 0.1)
_LENGTH = (0.75, 0.6)  # of the length of the references, and of the sources
# Cut outputs are so many times as like their references' first halves as the second: if none has a full stop, and else.
_BEGINNINGS = (1.4, 2.5)
_REPETITIVE = 0.75  # of the compressed size of as much of the references
_COPIED_IN_A_ROW = 20
_FEW_MISALIGNED = 0.05  # this share of rows moves the score by less than its sampling error
_RELATED = 3.0  # standard errors of kinship
_ALIKE = 0.8  # cosine of two texts
_COMPARED = 1000  # segments of the text
_ROW_BY_ROW = "check that each row holds the translation of its own source"


def _share(flags: Sequence[bool]) -> float:
    return sum(flags) / max(len(flags), 1)


def _same(left: Sequence[str], right: Sequence[str]) -> list[bool]:
    """For the rows with something to translate."""
    return [bare(one) == bare(other) for one, other in zip(left, right, strict=True) if has_letters(one)]


def _has_copied_stretch(same: Sequence[bool]) -> bool:
    """Whether more rows are copies one after another than their share among the other rows can explain."""
    run = max((len(list(rows)) for copied, rows in groupby(same) if copied), default=0)
    elsewhere = (sum(same) - run + 1) / (len(same) - run + 2)
    return run >= max(_COPIED_IN_A_ROW, len(same) / 5) and elsewhere**run < 1e-6


def _copies(sources: Sequence[str], references: Sequence[str], outputs: Sequence[str], who: str) -> Iterator[str]:
    same = _same(references, sources)
    copies = f"{sum(same):,} of the pilot's {len(sources):,} translations are copies of their source"
    if _share(same) > _SOURCE_COPIES[1] or _has_copied_stretch(same):
        raise DapError(f"{copies}; have them translated or take them out, and check ⟦pilot_target_column⟧")
    if _share(same) > _SOURCE_COPIES[0]:
        yield f"{copies}; take out any that are only untranslated."
    same = _same(references, outputs)
    copies = f"{sum(same):,} of the pilot's {len(sources):,} translations are the {who}'s own output"
    if _share(same) > _OUTPUT_COPIES[1] or _has_copied_stretch(same):
        raise DapError(f"{copies}, and cannot show what it gets wrong; give a translator's work, or post-edit them")
    if _share(same) > _OUTPUT_COPIES[0]:
        yield f"{copies}; if they were not all checked by a translator, the score is too high and the gain too low."
    if who == "engine" and _share(same := _same(sources, outputs)) > _OUTPUT_COPIES[1]:
        raise DapError(f"{sum(same):,} of the engine's outputs are copies of their source; give its translations")


def _is_cut_off(references: Sequence[str], outputs: Sequence[str]) -> bool:
    """Whether short outputs are beginnings. A poor engine's are short too, but it ends them, or errs throughout."""
    rows = [(wanted, output) for wanted, output in zip(references, outputs, strict=True) if output]
    short = [(wanted, output) for wanted, output in rows if length(output) < _LENGTH[0] * length(wanted)]
    ended = [_is_ended(output) for wanted, output in short if _is_ended(wanted)]
    if not short or _share(ended) > 0.5:
        return False
    halves = [half for text, _ in short for half in (text[: len(text) // 2], text[len(text) // 2 :])]
    left, right = vectors(halves, [output for _, output in short for _ in range(2)])
    first, second = np.asarray(left.multiply(right).sum(1)).reshape(-1, 2).T
    never_ends = len(ended) >= 10 and _share(ended) < 0.1
    return bool(first.mean() > _BEGINNINGS[0 if never_ends else 1] * second.mean())


def _is_ended(segment: str) -> bool:
    return unicodedata.category(segment[-1])[0] == "P" and segment[-1] not in ",-"


def is_repetitive(outputs: Sequence[str], references: Sequence[str]) -> bool:
    """Whether the outputs say the same things over and over, as a model does in a language that it hardly knows."""
    texts = ["\n".join(side).encode() for side in (outputs, references)]
    size = min(map(len, texts))
    packed = [len(zlib.compress(text[:size])) for text in texts]
    return packed[0] < _REPETITIVE * packed[1]


def _shortfalls(sources: Sequence[str], references: Sequence[str], outputs: Sequence[str], who: str) -> Iterator[str]:
    remedy = "check that its output was not cut off" if who == "engine" else "check ⟦model⟧ and ⟦pair⟧"
    empty = sum(not output for output in outputs)
    blank = f"{empty:,} of the {who}'s {len(outputs):,} translations of the pilot {'is' if empty == 1 else 'are'} empty"
    # A model that DaP ran itself has earned its score, however bad, so only an engine's output is refused.
    if empty > _EMPTY[1] * len(outputs) and who == "engine":
        raise DapError(f"{blank}; {remedy}")
    if empty > _EMPTY[0] * len(outputs):
        yield f"{blank}, which scores 0."
    written, *others = (np.array(list(map(length, side))) + 1 for side in (outputs, references, sources))
    # The total shows long segments that were cut, and the median is not swayed by a few that ramble.
    shares = [min(written.sum() / other.sum(), np.median(written / other)) for other in others]
    short = f"{who}'s translations are only {shares[0]:.0%} as long as the pilot's"
    # The sources have a say, as references may be long by a house style that gives both genders or a gloss.
    if max(shares) < _LENGTH[1] and who == "engine" and _is_cut_off(references, outputs):
        raise DapError(f"the {short}, and break off before the end; {remedy}")
    if max(shares) < _LENGTH[0]:
        yield f"The {short}, and were scored as they are; {remedy}."


def _cause(misfit: Misfit, blames_engine: bool, sources: Sequence[str]) -> str:
    subject = "the engine's output looks" if blames_engine else "the pilot's translations look"
    first, last = misfit.places[[0, -1]]
    where = f"from about the source {sources[first][:40]!r} on" if first > 2 else "from the start"
    if last < 0.9 * len(sources):
        where += f", as far as {sources[last][:40]!r}"
    if misfit.shift:
        way = "down" if (misfit.shift > 0) != blames_engine else "up"
        return (
            f"{subject} shifted {way} by {counted(abs(misfit.shift), 'row')} against the sources, {where}; "
            "look there for a line too many or too few"
        )
    if misfit.shuffled:
        return (
            f"{subject} out of order: at least {len(misfit.places):,} of {len(sources):,} rows fit another source "
            f"better, such as the one beside {sources[first][:40]!r}; {_ROW_BY_ROW}"
        )
    return f"{subject} unrelated to the sources, {where}; {_ROW_BY_ROW}"


def _misalignments(
    sources: Sequence[str], references: Sequence[str], outputs: Sequence[str], rows: np.ndarray, engine: bool
) -> Iterator[str]:
    for misfit in misfits(outputs, references, rows):
        own, *sides = ([side[at] for at in misfit.places] for side in (sources, references, outputs))
        of_references, of_outputs = (kinship(own, side) for side in sides)
        blames_engine = engine and of_outputs < of_references
        is_sound = (of_outputs if blames_engine else of_references) > _RELATED
        if not misfit.shift and not misfit.shuffled and not is_sound:
            # A poor engine's output is unrelated too, but the rows' own translations are in order.
            is_sound = blames_engine and (misfit.is_typical or is_repetitive(sides[1], sides[0]))
        if is_sound and misfit.shuffled:
            continue
        if is_sound and not misfit.shift:
            yield (
                f"{len(own):,} of the {'engine' if engine else 'model'}'s translations have next to nothing in common "
                "with the pilot's; check ⟦pair⟧, and that the pilot's rows are aligned."
            )
            continue
        cause = _cause(misfit, blames_engine, sources)
        if len(own) > _FEW_MISALIGNED * len(sources):
            raise DapError(cause)
        yield f"{cause[0].upper()}{cause[1:]}."


def check_pilot(
    pairs: Sequence[tuple[str, str]],
    outputs: Sequence[str],
    *,
    rows: Sequence[int] | None = None,
    engine: bool = False,
) -> list[str]:
    """Refuses a useless pilot, and returns warnings on a doubtful one.

    `rows` are the pairs' places in the pilot's file, if they are not in that order. `engine` says that the user gave
    the outputs, so that they may be what is wrong.
    """
    places = np.arange(len(pairs)) if rows is None else np.array(rows)
    sources, references, texts = zip(*((*pairs[at], outputs[at]) for at in places.argsort()), strict=True)
    who = "engine" if engine else "model"
    warnings = [*_copies(sources, references, texts, who), *_shortfalls(sources, references, texts, who)]
    warnings += _misalignments(sources, references, texts, np.sort(places), engine)
    return warnings


def likeness(pilot_sources: Sequence[str], source_text: Sequence[str]) -> float:
    """The cosine of the two texts' mean vectors: near 1 for two samples of one text, whatever their sizes."""
    pilot = set(pilot_sources)
    others = shuffled(set(source_text) - pilot)[:_COMPARED]
    if len(others) < 20 or len(pilot) < 2:  # the pilot is all but the whole text
        return 1.0
    sides = vectors(sorted(pilot), others)
    sums = [np.asarray(side.sum(0)).ravel() for side in sides]
    counts = np.array([side.shape[0] for side in sides])
    # Without each segment's product with itself, which is 1, and would make a small sample seem unlike anything.
    within = np.array([total @ total for total in sums]) - counts
    return float(sums[0] @ sums[1] / counts.prod() / np.sqrt((within / (counts * (counts - 1))).prod()))


def unlike_text(pilot_sources: Sequence[str], source_text: Sequence[str]) -> bool:
    """Whether the pilot seems to come from another domain than the text."""
    return likeness(pilot_sources, source_text) < _ALIKE
