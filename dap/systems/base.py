"""What the rest of DaP needs from a translation model."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import cycle
from pathlib import Path
from typing import TYPE_CHECKING, Protocol
from urllib.parse import urlsplit

import numpy as np

from dap.errors import DapError
from dap.systems.recipe import Recipe

if TYPE_CHECKING:
    from dap.systems.own import OwnSystem

MAX_REQUESTS = 2000
Conversation = tuple[str, ...]  # the turns of the user and the model by turns; the first and the last are the user's


def checked_url(url: str) -> str:
    """An endpoint's base. Messages name it, so it may hold no secret, and a refused one is not repeated."""
    try:
        parts = urlsplit(url.strip())
        is_whole = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_whole = False
    if not is_whole or not url.isprintable() or " " in url.strip():
        raise DapError("⟦url⟧ is not a web address; give one like http://localhost:8080/v1")
    if "@" in parts.netloc or parts.query or parts.fragment:
        raise DapError("⟦url⟧ may hold no password and nothing after ? or #; a key goes in DAP_API_KEY")
    return parts.geturl().rstrip("/").removesuffix("/chat/completions")


@dataclass(frozen=True)
class System:
    """How to reach what translates: a local model, an engine of that name behind a `url`, or the user's `own`."""

    model: str
    url: str | None = None
    prompt: str = ""  # empty for the recipe's
    device: str | None = None  # None for the best that the machine has
    max_requests: int = MAX_REQUESTS  # for all that is asked of this object
    sent: list[int] = field(default_factory=lambda: [0], compare=False, repr=False)  # the count of them so far
    announced: set[Conversation] = field(default_factory=set, compare=False, repr=False)
    own: "OwnSystem | None" = None

    def __post_init__(self) -> None:
        if self.url is not None:
            object.__setattr__(self, "url", checked_url(self.url))

    @property
    def is_local(self) -> bool:
        """Whether DaP runs the model itself. Any other system's translations are paid for, and so are stored."""
        return not (self.url or self.own)


def messages(turns: Sequence[str]) -> list[dict[str, str]]:
    """As chat templates and endpoints take them."""
    return [{"role": role, "content": turn} for role, turn in zip(cycle(("user", "assistant")), turns)]


@dataclass(frozen=True)
class Translations:
    """One greedy pass over some segments. Every list has an entry for each segment."""

    texts: list[str]
    steps: list[np.ndarray]  # [steps, 4], as dap_features.difficulty.STEP_STATISTICS; the end token is a step
    states: list[
        np.ndarray
    ]  # [tokens, width] last layer's states over the source, without prompt, tag, end token or padding
    cut: np.ndarray  # whether the source or its translation met the length limit


@dataclass(frozen=True)
class Replies:
    """A language model's translations, one for each conversation."""

    texts: Sequence[str | None]  # None where an endpoint's reply was cut, empty or refused
    cut: int  # that met the length limit, or are None
    prompt_tokens: np.ndarray  # [conversations]


@dataclass(frozen=True)
class Training:
    """What happened in one fine-tuning run."""

    precision: str
    cut: int  # pairs with a side past the length limit
    seconds: float  # with those spent before a resumed checkpoint


@dataclass(frozen=True)
class Checkpoint:
    """Where a long fine-tuning run saves itself, and resumes from."""

    path: Path
    on_save: Callable[[], None] = lambda: None

    def remove(self) -> None:
        self.path.unlink(missing_ok=True)


class Translator(Protocol):
    """Its answers never change, so they can be cached and it can be shared."""

    device: str
    precision: str
    revision: str  # of the weights that it started from: the hub's commit, or a digest of a folder's
    warnings: list[str]

    def without_prefix(self, segment: str) -> str:
        """The segment less a task prefix or language tag that the user has put there already."""

    def single_tokens(self, words: Sequence[str]) -> np.ndarray:
        """Whether each word is one token of the model's vocabulary."""

    def lacking(self, letters: str) -> list[str]:
        """Those that the model cannot write."""

    def too_long(self, segments: Sequence[str], max_tokens: int) -> int:
        """How many of the segments the model would have to cut."""

    def analyse(self, segments: Sequence[str], max_tokens: int) -> Translations:
        """Translate greedily, keeping step statistics and the source's states."""

    def translate(self, segments: Sequence[str], recipe: Recipe) -> tuple[list[str], int]:
        """Translate with the recipe's search. Returns the translations and how many were cut."""


class ChatModel(Protocol):
    """A language model that can be shown earlier turns."""

    device: str
    precision: str
    revision: str

    def reply(self, conversations: Sequence[Conversation], max_tokens: int) -> Replies:
        """Greedily, and with nothing but the translation in each text."""
