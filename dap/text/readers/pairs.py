"""Parallel text, for measuring and scoring."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from dap.errors import DapError
from dap.text.readers.aligned import line_file
from dap.text.readers.dispatch import normalised
from dap.text.readers.document import Unit, some
from dap.text.readers.options import ReadOptions
from dap.text.readers.versions import Versions
from dap.text.readers.walk import Walk, counted

_TOLERATED = 0.01  # the share of broken pairs up to which they are kept


@dataclass(frozen=True)
class Parallel:
    pairs: list[tuple[str, str]]  # in file order, repeats kept
    warnings: list[str]
    units: list[Unit] = field(default_factory=list, compare=False, repr=False)  # of the same pairs


def read_pairs(
    inputs: Sequence[str | Path], options: ReadOptions, targets: str | Path | None = None, training: bool = False
) -> Parallel:
    """The segments that have a usable translation: beside them, or on the same line of `targets`.

    A test set that DaP handed out is left out of pairs for `training`. Several translations of a source all stay,
    but for those that a newer one has replaced. A few broken pairs stay too, with a warning: a bank knows its text
    by a digest, and a run trains on the first lines, so public corpora must be read as they were published.
    """
    walk = Walk(inputs, options, targets)
    units = []
    missing = fuzzy = tested = 0
    for unit, _ in walk:
        if training and unit.role == "test":
            tested += 1
        elif not unit.target:
            missing += 1
        elif unit.fuzzy and not unit.fault:
            fuzzy += 1
        else:
            units.append(unit)
    broken = [unit for unit in units if unit.fault]
    if len(broken) > _TOLERATED * len(units):
        units = [unit for unit in units if not unit.fault]
    elif broken:
        walk.warnings = [each for each in walk.warnings if each not in walk.fault_warnings]
        places = some([unit.place for unit in broken])
        walk.warnings.append(f"Kept {counted(len(broken), 'broken pair')} of {len(units):,} in {walk.name}: {places}.")
    versions = Versions(unit for unit in units if unit.date)
    if versions.conflicts:
        units = [unit for unit in units if unit.fault or not (unit.date and versions.is_outdated(unit))]
        walk.warnings += versions.warnings()
    pairs = [unit[:2] for unit in units]
    if not pairs and tested:
        raise DapError(f"{walk.name} is a test set, which is never trained on; give its batch")
    if not pairs and fuzzy:
        raise DapError(f"every translation in {walk.name} is marked as fuzzy, draft or in need of review; confirm them")
    if not pairs:
        raise DapError(
            f"{walk.name} holds no translations; give a bilingual file or two aligned files, "
            f"and {options.advice('check ⟦pair⟧ and ⟦target_column⟧', 'check its languages')}. "
            + " ".join(walk.warnings[:1])
        )
    if tested:
        walk.warnings.append(f"Left out {counted(tested, 'segment')} of a test set in {walk.name}.")
    if missing:
        walk.warnings.append(f"Skipped {counted(missing, 'segment')} without a translation in {walk.name}.")
    if fuzzy:
        marked = "marked as fuzzy, draft or in need of review"
        walk.warnings.append(f"Skipped {counted(fuzzy, 'translation')} {marked} in {walk.name}.")
    if not options.pair and len(found := {code for file in walk.files for code in file.target_languages}) > 1:
        walk.warnings.append(f"The translations are in {', '.join(sorted(found))}; ⟦pair⟧ picks one language.")
    return Parallel(pairs, walk.warnings, units)


def read_lines(path: str | Path, options: ReadOptions) -> list[str]:
    """One entry for each line, blank ones too, so that a system's output stays aligned with its source."""
    with line_file(path, options) as document:
        return [unit.source for unit in normalised(document)]
