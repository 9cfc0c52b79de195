"""What a user can say about their files."""

from dataclasses import dataclass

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
