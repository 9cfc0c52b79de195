"""Format versions. What an earlier release stored is migrated in memory as it is read."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from dap.errors import DapError
from dap.storage.writing import write_json

Manifest = dict[str, Any]


@dataclass(frozen=True)
class Format:
    """`migrations[0]` turns a manifest of format 1 into one of format 2, and so on."""

    name: str
    migrations: Sequence[Callable[[Manifest], Manifest]] = ()

    @property
    def version(self) -> int:
        return len(self.migrations) + 1

    def read(self, file: Path) -> Manifest:
        """The manifest in today's form; its `format` is still the stored one."""
        manifest = json.loads(file.read_bytes())
        if (stored := manifest["format"]) not in range(1, self.version + 1):
            raise DapError(
                f"{file.parent} has {self.name} format {stored}, and this DaP reads up to {self.version}; upgrade DaP"
            )
        for migrate in self.migrations[stored - 1 :]:
            manifest = migrate(manifest)
        return manifest

    def write(self, file: Path, manifest: Manifest) -> None:
        write_json(file, {"format": self.version} | manifest)
