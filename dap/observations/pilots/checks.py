"""What makes a pilot useless, or doubtful. experiments/pilot_checks.py measures these checks on real text."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from dap.errors import DapError
from dap.observations.pilots.reading import PILOT_PAIRS, PilotText
from dap.selection.random import shuffled
from dap.text.checks.likeness import vectors
from dap.text.checks.mismatch import copies, has_copied_stretch
from dap.text.checks.outputs import CheckedOutput, Origin, check_output

_SOURCE_COPIES = (0.2, 0.5)  # the share that is worth a warning, and the one that is refused
_ALIKE = 0.8  # cosine of two texts
_COMPARED = 1000  # segments of the text


def _check_translated(pilot: PilotText) -> list[str]:
    in_order = [pair for _, pair in sorted(zip(pilot.rows, pilot.pairs, strict=True))]
    same = copies([target for _, target in in_order], [source for source, _ in in_order])
    said = f"{sum(same):,} of the sample's {len(in_order):,} translations are copies of their source"
    if sum(same) > _SOURCE_COPIES[1] * len(same) or has_copied_stretch(same):
        raise DapError(f"{said}; have them translated or take them out, and check ⟦pilot_target_column⟧")
    return [f"{said}; take out any that are only untranslated."] if sum(same) > _SOURCE_COPIES[0] * len(same) else []


def check_pilot(pilot: PilotText, outputs: Sequence[str | None], origin: Origin) -> CheckedOutput:
    """A system's translations of the pilot, with None where one is not to be scored. Refuses a useless pilot."""
    warnings = _check_translated(pilot)
    unnamed = "the model's output" if origin is Origin.MODEL else "the engine's output"
    checked = check_output(
        outputs,
        [target for _, target in pilot.pairs],
        [source for source, _ in pilot.pairs],
        name=f"the output of {pilot.engine}" if pilot.engine else unnamed,
        origin=origin,
        lines=pilot.rows,
        pilot=True,
        post_edited=pilot.said_post_edited,
    )
    if (sound := len(outputs) - len(checked.causes)) < PILOT_PAIRS[0]:
        raise DapError(f"only {sound} of the sample's pairs can be scored; give more. {checked.warnings[-1][:-1]}")
    return replace(checked, warnings=warnings + checked.warnings)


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
