"""N-best lists in the format of Moses and Marian, `0 ||| translation ||| features ||| score`, and their reranking."""

import math
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from dap.errors import DapError

Candidates = list[tuple[str, float]]  # translations of one source, with their system's scores; higher is better


def format_lists(lists: Iterable[Candidates]) -> Iterator[str]:
    for number, candidates in enumerate(lists):
        yield from (f"{number} ||| {text} ||| F0= {score:.6f} ||| {score:.6f}" for text, score in candidates)


def parse_lists(lines: Iterable[str], sources: Sequence[str], name: str) -> list[Candidates]:
    lists: list[Candidates] = [[] for _ in sources]
    for at, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            first, *text, _, last = line.split("|||")
            number, score = int(first), float(last)
            if not (text and math.isfinite(score)):
                raise ValueError(line)
        except ValueError as error:
            raise DapError(f"{name}, line {at} is not like '0 ||| translation ||| features ||| score'") from error
        if not 0 <= number < len(sources):
            raise DapError(f"{name}, line {at} is of source {number}, and those given run from 0 to {len(sources) - 1}")
        lists[number].append(("|||".join(text).strip(), score))
    if missing := [number for number, source in enumerate(sources) if source and not lists[number]]:
        raise DapError(f"{name} has no translation of source {missing[0]}; its numbers must count lines from 0")
    return lists


def _standardised(scores: Sequence[float]) -> np.ndarray:
    return (np.array(scores) - np.mean(scores)) / max(float(np.std(scores)), 1e-9)


def rerank(lists: Sequence[Candidates], log_probabilities: Iterable[float], weight: float) -> Iterator[str]:
    """Both scores are standardised within each list, as another system's may be on any scale."""
    own = iter(log_probabilities)
    for candidates in lists:
        if not candidates:
            yield ""
            continue
        theirs, ours = _standardised([score for _, score in candidates]), _standardised([next(own) for _ in candidates])
        yield candidates[int(np.argmax((1 - weight) * theirs + weight * ours))][0]
