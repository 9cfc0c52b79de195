"""What a user can say about their files."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from dap.errors import renamed, settings_in
from dap.text.languages import Pair

SPLITS = ("sentences", "none")


@dataclass(frozen=True)
class ReadOptions:
    """None leaves a choice to the file."""

    pair: Pair | None = None
    encoding: str | None = None
    source_column: str | None = None
    target_column: str | None = None
    format: str | None = None
    sheet: str | None = None
    split: str | None = None  # one of SPLITS
    checked: bool = True  # False for a system's outputs, which have checks of their own
    swapped: bool = False  # a table without headings has the pair's target language first
    # The caller's names for the settings above, where they differ. None stands for a setting that it does not have.
    names: Mapping[str, str | None] = field(default_factory=dict, compare=False)

    def advice(self, with_settings: str, without: str) -> str:
        """The first, in the caller's names, if the caller has the settings that it marks. Otherwise the second."""
        names = {name: self.names.get(name, name) or "" for name in settings_in(with_settings)}
        return renamed(with_settings, names) if all(names.values()) else without
