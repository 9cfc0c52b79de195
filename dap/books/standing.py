"""Where a purchase stands, in plain figures: all that a decision needs to know of the books."""

from dataclasses import dataclass
from pathlib import Path

from dap.estimates import Estimate
from dap.observations.results import Result


@dataclass(frozen=True)
class OrderStanding:
    name: str
    domain: str
    pair: str
    books: Path  # the folder that holds its record
    sentences: int
    test_sentences: int
    cost: float | None  # None for an order without a rate
    missing: int  # segments of the batch that are not delivered
    missing_test: int
    have: int = 0  # the size that its forecast counted from
    forecast: Estimate | None = None  # the batch's gain in chrF, as it was forecast when it was ordered

    @property
    def is_out(self) -> bool:
        return bool(self.missing or self.missing_test)


@dataclass(frozen=True)
class AdaptationStanding:
    folder: Path
    system: str | None
    trained_on: int
    result: Result | None  # in chrF; None until an engine's outputs are scored


@dataclass(frozen=True)
class Standing:
    """Of one line."""

    orders: tuple[OrderStanding, ...] = ()  # the oldest first, like the adaptations
    adaptations: tuple[AdaptationStanding, ...] = ()
    spent: float = 0  # with what came back without an order
    waiting: bool = False  # for an order of which nothing is delivered
    awaits_test: bool = False  # too little of an ordered test set is delivered to measure anything
    has_test: bool = False  # a test set is ordered or fixed, so no other is to be bought
    next_folder: Path = Path("adapted")  # a free name for the next adaptation


@dataclass(frozen=True)
class Totals:
    """Of all the books, with the orders of domains and languages that have left the plan."""

    spent: float = 0  # of the budget
    still_out: tuple[OrderStanding, ...] = ()
    warnings: tuple[str, ...] = ()
