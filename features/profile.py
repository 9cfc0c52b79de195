"""Everything that a predictor may know of a domain. Banks and forecasts build it with the same functions."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from dap_features.corpus import Vocabulary, corpus_features
from dap_features.coverage import coverage_features
from dap_features.difficulty import DIFFICULTY, difficulty
from dap_features.encoder import pool
from dap_features.surface import surface

VERSION = 2  # names cached features; raise it when a definition changes
GRID = np.array(
    [0, 10, 20, 30, 50, 100, 200, 300, 500, 1000, 2000, 3000, 5000, 10_000, 20_000, 40_000, 100_000, 160_000, 1_600_000]
)
POOL_LIMIT = 160_000  # segments read for the text features; growth laws take over from there


@dataclass(frozen=True)
class SegmentFeatures:
    """From the baseline's pass over some segments; a row for each."""

    encoder: np.ndarray
    difficulty: np.ndarray
    surface: np.ndarray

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

    def __len__(self) -> int:
        return len(self.difficulty)

    def __getitem__(self, rows: slice) -> "SegmentFeatures":
        return SegmentFeatures(self.encoder[rows], self.difficulty[rows], self.surface[rows])

    def __add__(self, more: "SegmentFeatures") -> "SegmentFeatures":
        return SegmentFeatures(*map(np.concatenate, zip(vars(self).values(), vars(more).values(), strict=True)))

    def mean_entropy(self) -> float:
        return float(self.difficulty[:, DIFFICULTY.index("entropy")].mean())


@dataclass(frozen=True)
class TextFeatures:
    """From source text alone, on a grid of sizes."""

    sizes: np.ndarray
    corpus: np.ndarray  # [sizes, features]
    coverage: np.ndarray  # [sizes, scored segments, kinds]

    @classmethod
    def of(cls, scored: Sequence[str], pool: Sequence[str], vocabulary: Vocabulary) -> "TextFeatures":
        pool = pool[:POOL_LIMIT]
        return cls(GRID, corpus_features(pool, GRID, vocabulary), coverage_features(scored, pool, GRID, vocabulary))

    def _between(self, values: np.ndarray, sizes: np.ndarray) -> np.ndarray:
        """Linear in log(1 + n) between the grid's points, and level past the last."""
        place = np.interp(np.log1p(sizes), np.log1p(self.sizes), np.arange(len(self.sizes)))
        below = np.minimum(place.astype(int), len(self.sizes) - 2)
        part = (place - below).reshape(-1, *[1] * (values.ndim - 1))
        return values[below] * (1 - part) + values[below + 1] * part

    def corpus_at(self, sizes: np.ndarray) -> np.ndarray:
        return np.expm1(self._between(np.log1p(self.corpus), sizes))

    def mean_coverage_at(self, sizes: np.ndarray) -> np.ndarray:
        """[sizes, kinds]"""
        return self._between(self.coverage.mean(1), sizes)


@dataclass(frozen=True)
class Profile:
    segments: SegmentFeatures
    text: TextFeatures
