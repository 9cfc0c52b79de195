"""What a baseline is made of, and how it is trained."""

from dataclasses import dataclass

from dap.errors import DapError

ARCHITECTURES = ("transformer", "gru", "lstm")
ATTENTIONS = ("bahdanau", "dot", "general", "concat")  # the last three are Luong's
UNITS = ("pieces", "words", "characters")  # with characters, the source is read in words
HEADS = 4
_LIMITS = {"width": (8, 2048), "layers": (1, 12), "vocabulary": (20, 200_000), "batch": (1, 4096)}
_LIMITS |= {"epochs": (1, 10_000), "patience": (1, 10_000)}


@dataclass(frozen=True)
class Design:
    architecture: str = "transformer"
    attention: str = "general"
    units: str = "pieces"
    copy: bool = False
    reward: bool = False
    fold_case: bool = False
    clean: bool = False
    width: int = 256
    layers: int = 1  # a side
    vocabulary: int = 8000  # pieces in all, or words a side

    @property
    def max_tokens(self) -> int:
        return 256 if self.units == "characters" else 128

    def check(self) -> None:
        _check_limits(self)
        if self.architecture not in ARCHITECTURES or self.attention not in ATTENTIONS or self.units not in UNITS:
            raise DapError("the baseline has an architecture, attention or units that this DaP lacks; upgrade DaP")
        if self.width % (2 * HEADS):
            raise DapError(f"the width is {self.width}; give a multiple of {2 * HEADS}")
        if self.copy and (self.architecture == "transformer" or self.units == "characters"):
            raise DapError("copying needs --architecture lstm or gru, and the same --units on both sides")


@dataclass(frozen=True)
class Schedule:
    epochs: int = 30  # at most
    patience: int = 5  # epochs without a lower development loss before training stops
    batch: int = 32  # pairs
    learning_rate: float = 2e-3
    dropout: float = 0.2
    seed: int = 0
    embeddings: str | None = None  # a BERT model to start them from

    def check(self) -> None:
        _check_limits(self)
        if not (0 < self.learning_rate <= 1 and 0 <= self.dropout <= 0.9):
            raise DapError("give a learning rate above 0 and up to 1, and a dropout from 0 to 0.9")


def _check_limits(settings: Design | Schedule) -> None:
    for name, (low, high) in _LIMITS.items():
        if not low <= getattr(settings, name, low) <= high:
            raise DapError(f"--{name} is {getattr(settings, name):,}; give a number from {low} to {high:,}")
