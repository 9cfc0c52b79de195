"""The design of a model trained from scratch, and its schedule."""

from dataclasses import dataclass

from dap.errors import DapError
from dap.storage.settings import Rule

ARCHITECTURES = ("transformer", "gru", "lstm")
ATTENTIONS = ("bahdanau", "dot", "general", "concat")  # the last three are Luong's
UNITS = ("pieces", "words", "characters")  # with characters, the source is read in words
HEADS = 4
_RULES = {
    "architecture": Rule(str, choices=ARCHITECTURES),
    "attention": Rule(str, choices=ATTENTIONS),
    "units": Rule(str, choices=UNITS),
    "width": Rule(int, 8, 2048),
    "layers": Rule(int, 1, 12),
    "vocabulary": Rule(int, 20, 200_000),
    "epochs": Rule(int, 1, 10_000),
    "patience": Rule(int, 1, 10_000),
    "batch": Rule(int, 1, 4096),
    "learning_rate": Rule(float, 1e-12, 1),
    "dropout": Rule(float, 0, 0.9),
}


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
        if self.width % (2 * HEADS):
            raise DapError(f"the width is {self.width}; give a multiple of {2 * HEADS}")
        if self.copy and (self.architecture == "transformer" or self.units == "characters"):
            raise DapError("copying needs ⟦architecture=lstm⟧ or gru, and the same ⟦units⟧ on both sides")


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


def _check_limits(settings: Design | Schedule) -> None:
    for name, value in vars(settings).items():
        if name in _RULES:
            _RULES[name].check(value, f"⟦{name}⟧")
