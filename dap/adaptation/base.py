"""What every way of adapting is given, and what it gives back."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Protocol

import numpy as np

from dap.adaptation.glossary import Glossary
from dap.systems import System, Training, Translations
from dap.systems.recipe import Recipe
from dap.text.languages import Pair

Pairs = Sequence[tuple[str, str]]


@dataclass(frozen=True)
class Lesson:
    """A system, a way of adapting it, and the pairs to adapt it on. Without pairs, it is the system as it is."""

    system: System
    pair: Pair
    recipe: Recipe
    pairs: Pairs = ()
    seed: int = 0
    spare: Pairs = ()  # of the domain; they stand in where DaP has no general examples for a prompt
    glossary: Glossary | None = None  # its terms are shown in a prompt
    is_kept: bool = False  # the model will be saved, so it must translate as it will once it is loaded again


@dataclass(frozen=True)
class Output:
    """A system's translations of some segments. Every array is [segments]."""

    texts: Sequence[str | None]  # None where the system gave no translation
    cut: int = 0  # how many met the length limit, or are None
    analysis: Translations | None = None  # of an unadapted model's greedy pass, which features come from too
    # With matches in the prompt:
    closeness: np.ndarray = field(default_factory=lambda: np.zeros(0))  # of the best match
    copied: Sequence[str] = ()  # the best match's translation
    added_tokens: float = 0.0  # the mean that the examples add to a prompt
    warnings: Sequence[str] = ()


@dataclass(frozen=True)
class Conditions:
    """What a system was adapted and run on."""

    device: str
    threads: int  # 0 where DaP does not run the system itself
    training: Training
    revision: str = ""  # of the weights that it started from, or the name that an endpoint gave its model
    warnings: Sequence[str] = ()


class Adapted(Protocol):
    """A way of adapting is a class that is made from a `Lesson` and an optional `Checkpoint`, and has these."""

    def translate(self, segments: Pairs) -> Output:
        """Each segment comes with its reference or an empty one, which serves only to keep it out of a prompt."""

    @property
    def conditions(self) -> Conditions:
        """Read it after translating, as an endpoint names its model only in a reply."""
