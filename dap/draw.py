"""Segments that were drawn to be translated, and what became of them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True)
class Draw:
    """A draw that is not written is no order."""

    batch: list[str]
    test: list[str]
    cost: float | None  # None without a rate
    translated: int  # segments left out because they came with a translation
    out: int  # segments left out because they are in an order
    bought: int  # segments left out as the start of the draw, which the user says were bought
    warnings: list[str]
    owned: Mapping[str, list[str]] = field(default_factory=dict)  # sources of a slice and a test set from the memory
    files: Mapping[str, Path] = field(default_factory=dict)  # of the batch, the test set and each part of `owned`
    order: Path | None = None  # its record
    is_again: bool = False  # that order was there already
    books_are_new: bool = False
