"""Dividing parallel text. Pairs with one source stay together, so that none is scored after being trained on."""

from collections.abc import Sequence
from dataclasses import dataclass

from dap.errors import DapError
from dap.selection.random import shuffled

Pairs = Sequence[tuple[str, str]]
FEWEST_PAIRS, MOST_SCORED = 40, 1000
_DEVELOPMENT_PART = 20


@dataclass(frozen=True)
class Splits:
    train: Pairs
    development: Pairs  # decides when to stop
    scored: Pairs  # after each epoch; it decides nothing

    @classmethod
    def of(cls, pairs: Pairs, development: Pairs = (), test: Pairs = (), seed: int = 0) -> "Splits":
        """Without development pairs, a twentieth of the training pairs serve. Without test pairs, those are scored."""
        pairs = _without(pairs, [*development, *test])
        order = _shuffled(pairs, seed)
        if len(order) < FEWEST_PAIRS:
            raise DapError(
                f"only {len(order)} distinct training pairs are not among the development or test pairs; "
                f"give at least {FEWEST_PAIRS}, and many thousands if you can"
            )
        development = development or _among(pairs, order[: min(len(order) // _DEVELOPMENT_PART, MOST_SCORED)])
        return cls(_without(pairs, development), development, (test or development)[:MOST_SCORED])


def _shuffled(pairs: Pairs, seed: int) -> list[str]:
    return shuffled((source.casefold() for source, _ in pairs), seed)


def _among(pairs: Pairs, sources: Sequence[str]) -> Pairs:
    wanted = set(sources)
    return [pair for pair in pairs if pair[0].casefold() in wanted]


def _without(pairs: Pairs, others: Pairs) -> Pairs:
    taken = {source.casefold() for source, _ in others}
    return [pair for pair in pairs if pair[0].casefold() not in taken]


def folds(pairs: Pairs, count: int, seed: int) -> list[Splits]:
    """Every pair is a test pair in one fold."""
    order = _shuffled(pairs, seed)
    if not 2 <= count <= min(len(order), 100):
        raise DapError(f"⟦folds⟧ is {count}; give from 2 to 100, and no more than there are pairs")
    return [Splits.of(pairs, test=_among(pairs, order[fold::count]), seed=seed) for fold in range(count)]
