"""`dap.translate`."""

import dataclasses
import os
from pathlib import Path
from typing import Any

from dap.api.arguments import File
from dap.progress import listening


@dataclasses.dataclass(frozen=True)
class Translation:
    """What `dap.translate` wrote to `out`. A place is like "line 7" or "unit 12"."""

    out: Path | None
    pairs: list[tuple[str, str]] = dataclasses.field(repr=False)  # each translated segment, with its translation
    left_alone: int  # segments that had a translation, or are locked
    mended: list[str]  # the places where DaP put back a placeholder that the system had lost
    failed: list[str]  # the places for which the system gave no translation
    warnings: list[str]

    def to_dict(self) -> dict[str, Any]:
        """What `dap translate --json` prints."""
        counts = {"format": 1, "out": str(self.out), "translated": len(self.pairs), "left_alone": self.left_alone}
        return counts | {"mended": self.mended, "failed": self.failed, "warnings": self.warnings}

    def to_text(self) -> str:
        """What `dap translate` prints."""
        from dap.text.readers.document import counted

        written = f"Wrote the machine translation of {counted(len(self.pairs), 'segment')} to {self.out}."
        if self.left_alone:
            return f"{written} It has {self.left_alone:,} more that were translated or locked already."
        return written


def translate(
    folder: File,
    file: File,
    *,
    out: File | None = None,
    model: File | None = None,
    url: str | None = None,
    max_requests: int | None = None,
    device: str | None = None,
    force: bool = False,
    format: str | None = None,
    encoding: str | None = None,
    source_column: str | None = None,
    target_column: str | None = None,
    sheet: str | None = None,
    progress: Any = True,
) -> Translation:
    """Translate text, XLIFF or a table with a folder of `dap.adapt`, into `out` or else onto standard output.

    `model` and `url` say where the folder's base is, if it has moved. Raises `DapError` for a mistake in the input.
    """
    from dap.deployment.deployed import deployed
    from dap.deployment.translating import translate_file
    from dap.storage.destinations import check_destination, unless_forced
    from dap.storage.settings import Rule
    from dap.systems.base import MAX_REQUESTS
    from dap.systems.device import device_name
    from dap.text.readers import ReadOptions

    destination = Path(out) if out else None
    check_destination("⟦out⟧", destination, (), [file], unless_forced(force))
    limit = MAX_REQUESTS if max_requests is None else Rule(int, 1).check(max_requests, "⟦max_requests⟧")
    options = ReadOptions(None, encoding, source_column, target_column, format, sheet)
    with listening(progress):
        system = deployed(Path(folder), os.fspath(model) if model else None, url, device and device_name(device), limit)
        done = translate_file(system, os.fspath(file), destination, options)
    pairs = [(source, translation) for _, source, translation in done.rows]
    return Translation(destination, pairs, done.left_alone, done.mended, done.failed, done.warnings)
