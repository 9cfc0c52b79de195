"""What a bank records."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from dap.errors import DapError
from dap.selection import RANDOM
from dap.systems.recipe import Recipe
from dap.text.languages import Pair
from dap_features.profile import Profile, SegmentFeatures


@dataclass(frozen=True)
class Setup:
    """What a curve holds for."""

    model: str
    pair: Pair
    recipe: Recipe

    def difference(self, other: "Setup") -> str:
        """How this differs from `other`, in words; empty if it does not."""
        if self.model != other.model:
            return f"the model {self.model}, not {other.model}"
        if self.pair != other.pair:
            return f"the pair {self.pair}, not {other.pair}"
        return f"a recipe with {self.recipe.differences(other.recipe)}" if self.recipe != other.recipe else ""


@dataclass(frozen=True, order=True)
class Run:
    """Names one anchor. Sample 0 takes the pairs in the file's order; any other seeds a shuffle of them."""

    domain: str
    sentences: int
    seed: int = 0
    sample: int = 0
    strategy: str = RANDOM  # how the sentences were picked from those pairs

    @property
    def name(self) -> str:
        return f"{self.sentences}-{self.seed}-{self.sample}" + ("" if self.strategy == RANDOM else f"-{self.strategy}")

    def __str__(self) -> str:
        repeat = f" (seed {self.seed}, sample {self.sample})" if self.seed or self.sample else ""
        return f"{self.domain} at {self.sentences:,}{repeat}" + (
            "" if self.strategy == RANDOM else f" by {self.strategy}"
        )


@dataclass(frozen=True)
class Anchor:
    run: Run
    chrf: float  # mean of sentence-level chrF, 0-100
    corpus_chrf: float
    bleu: float
    seconds: float  # of fine-tuning and scoring
    device: str
    threads: int
    precision: str
    cut_train: int
    cut_test: int
    general_chrf: float | None = None
    revision: str = ""  # of the baseline's weights on the hub, where it is known


@dataclass(frozen=True)
class Corpus:
    """A domain's text, by counts and digests."""

    domain: str
    family: str
    train_pairs: int
    train_digest: str
    scored: int
    test_digest: str
    dropped: int  # test pairs that also occur in training


@dataclass(frozen=True)
class Pilot:
    """The baseline on the first training pairs."""

    features: SegmentFeatures
    chrf: np.ndarray
    misses: np.ndarray = field(default_factory=lambda: np.zeros(0))  # as `recurring_misses` gives them


@dataclass(frozen=True)
class MeasuredCurve:
    """A domain as predictors learn from it. Repeated runs at a size are averaged.

    A segment for which an endpoint gave no translation at some size is left out at every size.
    """

    name: str
    family: str
    profile: Profile
    pilot: Pilot  # empty, as the profile's segments are, in a bank of text features alone
    sizes: np.ndarray  # ascending from 0
    chrf: np.ndarray  # [sizes, scored segments], 0-100
    setup: Setup
    bleu: Mapping[int, float] = field(default_factory=dict)  # by size
    # With matches in the prompt, [sizes, scored segments] each:
    closeness: np.ndarray | None = None  # of the best match, not squared
    match_chrf: np.ndarray | None = None  # of the best match's translation alone, as a control

    @property
    def curve(self) -> np.ndarray:
        """[sizes] mean sentence chrF."""
        return self.chrf.mean(1)

    @property
    def gains(self) -> np.ndarray:
        return self.curve - self.curve[0]


def check_domain_name(name: str) -> None:
    if not re.fullmatch(r"\w[\w.-]{0,63}", name):
        raise DapError(f"{name!r} cannot name a domain; use up to 64 letters, digits, dots, dashes or underscores")
