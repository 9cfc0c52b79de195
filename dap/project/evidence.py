"""The settings for what a team has translated or measured already."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

from pydantic import PlainValidator

from dap.project.fields import Settings, setting
from dap.project.text import Column
from dap.project.values import FileOrValues, Size, by_number, file_or_values, is_path, several

OF_A_SAMPLE = ("pilot", "pilot_target", "pilot_source_column", "pilot_target_column")  # the sample's own settings
_SCORES = "0=48.1,500=53.0"


def _observed(given: Any) -> dict[int, float] | Path:
    is_typed = isinstance(given, str) and ("=" in given or given[:1].isdigit()) and not os.access(given, os.F_OK)
    if is_typed or isinstance(given, Mapping):
        return by_number(given, f"{_SCORES}, or name a result's file")
    if not is_path(given):
        raise ValueError("give scores by size, like {0: 48.1, 300: 51.0}, or the file of a result")
    return Path(given)


def _outputs(given: Any) -> tuple[Any, ...]:
    """A list of strings is one engine's translations, unless every one names a file."""
    items = several(given)
    if all(isinstance(each, str) for each in items) and len(items) > 1:
        return tuple(map(Path, items)) if all(map(_exists, items)) else (list(items),)
    return tuple(map(file_or_values, items))


def _exists(name: str) -> bool:
    return bool(name) and len(name.encode(errors="replace")) < 255 and "\0" not in name and Path(name).exists()


Observed = Annotated[tuple[Any, ...], PlainValidator(lambda given: tuple(map(_observed, several(given))))]
Outputs = Annotated[tuple[Any, ...], PlainValidator(_outputs)]


class EvidenceSettings(Settings):
    """What you have translated or measured"""

    pilot: FileOrValues = setting(
        "A scored sample: about 300 human translations of this text. They pin today's score, and count as owned.",
        shown="FILE",
    )
    pilot_target: Path | None = setting("The sample's translations, aligned with it by line.", shown="FILE")
    pilot_source_column: Column | None = setting("The column that holds the sample's sources.", shown="COLUMN")
    pilot_target_column: Column | None = setting("The column that holds the sample's translations.", shown="COLUMN")
    engine_output: Outputs = setting(
        "The engine's translations of the sample: one file for each engine, or a sheet with a column for each.",
        (),
        "FILE",
    )
    post_edited: bool | None = setting(
        "Whether your translations are post-edits of this system's output. By default DaP tells from the files."
    )
    observed: Observed = setting(
        f"Your own runs: scores by total size, like {_SCORES}, or a result's file. The books' results count anyway.",
        (),
        "SCORES",
    )
    have: Size | None = setting(
        "How many segments are translated already. The default is what the files, the sample and the books show, or "
        "else the largest size that was measured.",
        shown="N",
    )
    rehearse: bool = setting("Adapt on your memory or on parts of the sample, and score the rest.", False, key=False)
    glossary: Path | None = setting(
        "Terms, as TBX, MultiTerm's XML or a table. The answer says how often they are missed, "
        "and a rehearsal what they add.",
        shown="FILE",
    )
    ray: str | None = setting("The Ray cluster to rehearse on.", shown="ADDRESS", key=False)
