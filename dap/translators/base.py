"""What the rest of DaP needs from a translation model."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

import numpy as np

from dap.translators.recipe import Recipe


@dataclass(frozen=True)
class Translations:
    """One greedy pass over some segments. Every list has an entry for each segment."""

    texts: list[str]
    steps: list[np.ndarray]  # [steps, 4], as dap_features.difficulty.STEP_STATISTICS; the end token is a step
    states: list[np.ndarray]  # [tokens, width] last encoder states, without prefix, tag, end token or padding
    cut: np.ndarray  # whether the source or its translation met the length limit


@dataclass(frozen=True)
class Training:
    """What happened in one fine-tuning run."""

    precision: str
    cut: int  # pairs with a side past the length limit
    seconds: float  # with those spent before a resumed checkpoint


class Translator(Protocol):
    device: str
    warnings: list[str]

    def without_prefix(self, segment: str) -> str:
        """The segment less a task prefix or language tag that the user has put there already."""

    def single_tokens(self, words: Sequence[str]) -> np.ndarray:
        """Whether each word is one token of the model's vocabulary."""

    def too_long(self, segments: Sequence[str], max_tokens: int) -> int:
        """How many of the segments the model would have to cut."""

    def analyse(self, segments: Sequence[str], max_tokens: int) -> Translations:
        """Translate greedily, keeping step statistics and encoder states."""

    def translate(self, segments: Sequence[str], recipe: Recipe) -> tuple[list[str], int]:
        """Translate with the recipe's search. Returns the translations and how many were cut."""

    def fine_tune(
        self, pairs: Sequence[tuple[str, str]], recipe: Recipe, seed: int, checkpoint: Path | None = None
    ) -> Training:
        """Change the weights in place; a long run saves to `checkpoint` and resumes from it."""
