"""RIBES (Isozaki, Hirao, Duh, Sudoh and Tsukada 2010): how far a translation keeps the reference's word order."""

from collections.abc import Sequence
from itertools import combinations
from math import exp

_ALPHA, _BETA = 0.25, 0.10


def _places(words: Sequence[str], gram: Sequence[str], among: list[int], offset: int) -> list[int]:
    """Those of the positions `among` that stand `offset` words into an occurrence of `gram`."""
    return [at for at in among if at >= offset and words[at - offset : at - offset + len(gram)] == gram]


def _aligned(hypothesis: Sequence[str], reference: Sequence[str], at: int) -> int | None:
    """A word's place in the reference, by the shortest context, following or else preceding, that both hold once."""
    same = [[i for i, word in enumerate(words) if word == hypothesis[at]] for words in (hypothesis, reference)]
    for reach in range(min(len(hypothesis), len(reference)) if same[1] else 0):
        for start in (at, at - reach):
            if start >= 0 and len(gram := hypothesis[start : start + reach + 1]) > reach:
                theirs = _places(reference, gram, same[1], at - start)
                if len(theirs) == 1 and len(_places(hypothesis, gram, same[0], at - start)) == 1:
                    return theirs[0]
    return None


def sentence_ribes(translation: str, wanted: str) -> float:
    """From 0 to 1, on words split at spaces: the share of aligned pairs in order, by precision and brevity."""
    hypothesis, reference = translation.split(), wanted.split()
    order = [place for at in range(len(hypothesis)) if (place := _aligned(hypothesis, reference, at)) is not None]
    if len(order) < min(2, max(1, len(reference))):
        return 0.0
    pairs = [first < second for first, second in combinations(order, 2)] or [True]
    brevity = min(1.0, exp(1 - len(reference) / len(hypothesis)))
    return sum(pairs) / len(pairs) * (len(order) / len(hypothesis)) ** _ALPHA * brevity**_BETA
