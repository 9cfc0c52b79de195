"""Everything that a predictor may know of a domain. Banks and forecasts build it with the same functions.

Every feature has a name, by which it is stored and read. The columns of the three groups are fixed, and NaN where one
was not computed; any other feature goes into `added`.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from dap_features.closeness import CLOSENESS, closeness_feature
from dap_features.clustering import clustering
from dap_features.corpus import CORPUS, Vocabulary, corpus_features
from dap_features.difficulty import DIFFICULTY, difficulty
from dap_features.encoder import pool
from dap_features.repetition import repetition_features
from dap_features.surface import SURFACE, surface

VERSION = 5  # names cached features; raise it with each new one
GRID = np.array(
    [0, 10, 20, 30, 50, 100, 200, 300, 500, 1000, 2000, 3000, 5000, 10_000, 20_000, 40_000, 100_000, 160_000, 1_600_000]
)
POOL_LIMIT = 160_000  # segments read for the text features; growth laws take over from there

Named = Mapping[str, np.ndarray]


def _by_name(names: Sequence[str], values: np.ndarray) -> dict[str, np.ndarray]:
    """[..., names] -> the columns that were computed."""
    return {name: values[..., at] for at, name in enumerate(names) if not np.isnan(values[..., at]).all()}


def _popped(names: Sequence[str], named: dict[str, np.ndarray], shape: tuple[int, ...]) -> np.ndarray:
    """The inverse of `_by_name`: [*shape, names]."""
    return np.stack([named.pop(name, np.full(shape, np.nan, np.float32)) for name in names], -1)


@dataclass(frozen=True, eq=False)
class SegmentFeatures:
    """From the baseline's pass over some segments; a row for each."""

    encoder: np.ndarray  # [segments, width]
    difficulty: np.ndarray  # [segments, len(DIFFICULTY)]
    surface: np.ndarray  # [segments, len(SURFACE)]
    added: Named = field(default_factory=dict)  # [segments] each

    @classmethod
    def of(
        cls,
        sources: Sequence[str],
        translations: Sequence[str],
        steps: Sequence[np.ndarray],
        states: Sequence[np.ndarray],
        embeddings: np.ndarray | None,
    ) -> "SegmentFeatures":
        """`embeddings` holds the sources' rows, then the translations'; without them the cosine is NaN."""
        sides = np.split(np.full((2 * len(sources), 1), np.nan) if embeddings is None else embeddings, 2)
        return cls(pool(states), difficulty(steps, *sides), surface(sources, translations, steps))

    @classmethod
    def empty(cls) -> "SegmentFeatures":
        """For a system whose states are out of reach."""
        return cls.from_named({"encoder": np.zeros((0, 0), np.float32)})

    @classmethod
    def from_named(cls, named: Named) -> "SegmentFeatures":
        rest = dict(named)
        encoder = rest.pop("encoder")
        rows = encoder.shape[:1]
        return cls(encoder, _popped(DIFFICULTY, rest, rows), _popped(SURFACE, rest, rows), rest)

    @cached_property
    def named(self) -> Named:
        groups = _by_name(DIFFICULTY, self.difficulty) | _by_name(SURFACE, self.surface)
        return {"encoder": self.encoder, **groups, **self.added}

    def columns(self, names: Sequence[str]) -> np.ndarray:
        """[segments, names]"""
        named = self.named
        return np.stack([named[name] for name in names], 1)

    def __len__(self) -> int:
        return len(self.encoder)

    def __getitem__(self, rows: slice) -> "SegmentFeatures":
        return self.from_named({name: values[rows] for name, values in self.named.items()})

    def __add__(self, more: "SegmentFeatures") -> "SegmentFeatures":
        return self.from_named({name: np.concatenate([own, more.named[name]]) for name, own in self.named.items()})

    def mean_entropy(self) -> float:
        return float(self.difficulty[:, DIFFICULTY.index("entropy")].mean())

    @cached_property
    def mean_encoder(self) -> np.ndarray:
        return self.encoder.mean(0, float)

    @cached_property
    def clustering(self) -> float:
        return clustering(self.encoder)


@dataclass(frozen=True)
class TextFeatures:
    """From source text alone, on a grid of sizes."""

    sizes: np.ndarray
    corpus: np.ndarray  # [sizes, len(CORPUS)]
    added: Named = field(default_factory=dict)  # [sizes] each

    @classmethod
    def of(cls, scored: Sequence[str], pool: Sequence[str], vocabulary: Vocabulary) -> "TextFeatures":
        pool = pool[:POOL_LIMIT]
        return cls(GRID, corpus_features(pool, GRID, vocabulary), repetition_features(scored, pool, GRID))

    @classmethod
    def of_repetition(cls, scored: Sequence[str], pool: Sequence[str]) -> "TextFeatures":
        """Those alone, which need no model."""
        return cls.from_named({"sizes": GRID, **repetition_features(scored, pool[:POOL_LIMIT], GRID)})

    def with_closeness(self, scored: Sequence[str], pool: Sequence[str]) -> "TextFeatures":
        """With the feature that only matches in the prompt need."""
        return replace(self, added={**self.added, CLOSENESS: closeness_feature(scored, pool[:POOL_LIMIT], self.sizes)})

    @classmethod
    def from_named(cls, named: Named) -> "TextFeatures":
        rest = dict(named)
        sizes = rest.pop("sizes")
        return cls(sizes, _popped(CORPUS, rest, sizes.shape), rest)

    @cached_property
    def named(self) -> Named:
        return {"sizes": self.sizes, **_by_name(CORPUS, self.corpus), **self.added}

    def _between(self, values: np.ndarray, sizes: np.ndarray) -> np.ndarray:
        """Linear in log(1 + n) between the grid's points, and level past the last."""
        place = np.interp(np.log1p(sizes), np.log1p(self.sizes), np.arange(len(self.sizes)))
        below = np.minimum(place.astype(int), len(self.sizes) - 2)
        part = (place - below).reshape(-1, *[1] * (values.ndim - 1))
        return values[below] * (1 - part) + values[below + 1] * part

    def corpus_at(self, sizes: np.ndarray) -> np.ndarray:
        """[sizes, len(CORPUS)], interpolated in logarithms, as counts grow by power laws."""
        return np.expm1(self._between(np.log1p(self.corpus), sizes))

    def at(self, sizes: np.ndarray, names: Sequence[str]) -> np.ndarray:
        """[sizes, names] of the added features."""
        return self._between(np.stack([self.added[name] for name in names], 1), sizes)


@dataclass(frozen=True)
class Profile:
    segments: SegmentFeatures
    text: TextFeatures

    @property
    def names(self) -> set[str]:
        """Of the features that were computed."""
        return {*self.segments.named, *self.text.named}

    def without(self, names: Collection[str]) -> "Profile":
        def kept(named: Named) -> Named:
            return {name: values for name, values in named.items() if name not in names}

        return Profile(self.segments.from_named(kept(self.segments.named)), self.text.from_named(kept(self.text.named)))
