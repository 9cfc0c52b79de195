"""How much of a scored segment the n translated sentences already hold. Not among the published groups."""

import itertools
from collections import defaultdict
from collections.abc import Container, Sequence

import numpy as np

from dap_features.corpus import Vocabulary
from dap_features.growth import extend_share
from dap_features.words import words

# name: (words in the n-gram, times that it must have been seen, which n-grams count)
_KINDS = {
    "words": (1, 1, "all"),
    "bigrams": (2, 1, "all"),
    "trigrams": (3, 1, "all"),
    "fourgrams": (4, 1, "all"),
    "terms": (1, 1, "terms"),  # words outside the baseline's vocabulary
    "frequent_terms": (1, 3, "terms"),
    "frequent_bigrams": (2, 3, "all"),
    "frequent_trigrams": (3, 3, "all"),
    "content_words": (1, 1, "content"),
    "frequent_content_words": (1, 3, "content"),
    "content_bigrams": (2, 1, "content"),
}
# Function words are short, and every text repeats them. Characters in a content n-gram's shortest word, by order:
_CONTENT = {1: 5, 2: 4}
COVERAGE = tuple(_KINDS)
_ORDERS, _MOST_TIMES = (1, 2, 3, 4), 3
Gram = tuple[str, ...]


def _grams(tokens: list[str], order: int) -> list[Gram]:
    """Past single words, a segment's two edges count as words, so that even a short term has an n-gram."""
    if order > 1:
        tokens = ["", *tokens, ""]
    return list(zip(*(tokens[i:] for i in range(order)), strict=False)) or [tuple(tokens)]


def _arrivals(wanted: set[Gram], pool: Sequence[str]) -> defaultdict[Gram, list[int]]:
    """The positions of the first few segments that hold each wanted n-gram."""
    arrivals: defaultdict[Gram, list[int]] = defaultdict(list)
    wanted = set(wanted)
    for position, segment in enumerate(pool):
        tokens = words(segment.lower())
        for gram in wanted.intersection(itertools.chain(*(_grams(tokens, order) for order in _ORDERS))):
            arrivals[gram].append(position)
            if len(arrivals[gram]) == _MOST_TIMES:
                wanted.remove(gram)
    return arrivals


def coverage_features(
    scored: Sequence[str], pool: Sequence[str], sizes: np.ndarray, vocabulary: Vocabulary
) -> np.ndarray:
    """[sizes, scored, len(COVERAGE)]: the share of each segment's n-grams found in `pool[:n]`, ignoring case."""
    own = [{order: _grams(words(segment.lower()), order) for order in _ORDERS} for segment in scored]
    spelt = sorted({word for segment in scored for word in words(segment) if not word.isdigit()})
    terms = {(word.lower(),) for word, known in zip(spelt, vocabulary(spelt), strict=True) if not known}
    wanted = {gram for grams in own for order in _ORDERS for gram in grams[order]}
    content = {gram for gram in wanted if min(map(len, gram), default=0) >= _CONTENT.get(len(gram), 1)}
    counting: dict[str, Container[Gram]] = {"all": wanted, "terms": terms, "content": content}
    stops = np.unique([0, *sizes[sizes <= len(pool)], min(len(pool), sizes.max())])
    arrivals = _arrivals(wanted, pool[: stops[-1]])

    def shares(order: int, times: int, which: str) -> np.ndarray:
        """[stops + 1, scored]; the last row is for a pool that holds every n-gram."""
        grams, counts = [gram for each in own for gram in each[order]], np.array([len(each[order]) for each in own])
        at = np.array([arrivals[gram][times - 1] if len(arrivals[gram]) >= times else len(pool) for gram in grams])
        held = (at < np.append(stops, len(pool) + 1)[:, None]) & [gram in counting[which] for gram in grams]
        return np.add.reduceat(held, counts.cumsum() - counts, 1, int) / counts

    found = np.stack([shares(*kind) for kind in _KINDS.values()], 2)
    known, ceiling = found[:-1], found[-1]
    beyond = _extended(stops, known, ceiling, sizes[sizes > len(pool)])
    return np.concatenate([known[np.isin(stops, sizes)], beyond]).astype(np.float32)


def _extended(stops: np.ndarray, known: np.ndarray, ceiling: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """The mean follows the growth law; every segment closes the same part of what it still lacks."""
    reached = known.mean(1) / np.maximum(ceiling.mean(0), 1e-9)  # [stops, kinds]
    ahead = np.stack([extend_share(stops, kind, wanted) for kind in reached.T], 1)
    closed = (ahead - reached[-1]) / np.maximum(1 - reached[-1], 1e-9)
    return known[-1] + closed[:, None] * (ceiling - known[-1])
