"""Ways of choosing segments that `coverage` is measured against. Each orders a pool that is in random order."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache

import numpy as np

from dap.selection import coverage
from dap.systems import DEFAULT_MODEL, Translations, load_translator
from dap.systems.recipe import Recipe
from dap.text.languages import Pair
from dap.text.segments import count_words
from dap_features.difficulty import STEP_STATISTICS

SHORTLIST = 2500  # segments that the model reads


def short(pool: Sequence[str]) -> list[int]:
    """The control: random segments of the lengths that `coverage` picks, so with its words and its optimiser steps."""
    by_length = defaultdict(list)
    for at in reversed(range(len(pool))):
        by_length[count_words(pool[at])].append(at)
    return [by_length[count_words(pool[at])].pop() for at in coverage.order(pool)]


@cache
def _analysed(segments: tuple[str, ...]) -> Translations:
    return load_translator(DEFAULT_MODEL, Pair.parse("en-de")).analyse(segments, Recipe().max_tokens)


def uncertainty(pool: Sequence[str]) -> list[int]:
    """Joins it with diversity: the half of a random shortlist with most entropy, in the order of `coverage`."""
    entropy = [steps[:, STEP_STATISTICS.index("entropy")].mean() for steps in _analysed(tuple(pool[:SHORTLIST])).steps]
    unsure = set(np.argsort(entropy)[len(entropy) // 2 :].tolist())
    return [at for at in coverage.order(pool) if at in unsure]


def embedding(pool: Sequence[str]) -> list[int]:
    """Facility location on a random shortlist: the most cosine added to the rest, for a word. The encoder embeds."""
    vectors = np.stack([states.mean(0) for states in _analysed(tuple(pool[:SHORTLIST])).states])
    vectors -= vectors.mean(0)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    words = np.array([max(1, count_words(segment)) for segment in pool[:SHORTLIST]], np.float32)
    added = (vectors @ vectors.T).clip(0) * words  # [chosen, served], and a longer segment counts for more
    np.fill_diagonal(added, 0)
    chosen: list[int] = []
    for _ in words:
        worth = added.sum(1) / words
        worth[chosen] = -1
        chosen.append(int(worth.argmax()))
        np.maximum(added - added[chosen[-1]], 0, out=added)
    return chosen
