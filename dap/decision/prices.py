"""What a batch costs, in whole units so that sums are exact: words, characters, or a plan's millionths of money."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from statistics import fmean

import numpy as np

from dap.selection import Selection
from dap.storage.settings import Rule
from dap.text.segments import TEST_SEGMENTS, count_characters, count_words
from dap.text.sizes import size

COUNTERS = {"word": count_words, "character": count_characters}
AMOUNT = Rule(float, 1e-9, 1e15)  # of money, or a weight
_FEWEST_TESTED = 50
_USUAL_WORDS = 15  # of a segment, where there is no text to count


def exact(amount: float) -> Fraction:
    """The decimal that was typed. In binary, 0.1 x 3 is more than 0.3, and a budget would buy a word too few."""
    return Fraction(repr(amount))


@dataclass(frozen=True, eq=False)
class BillableUnits:
    """The segments on sale, in the order in which they would be bought, as counts of words or of characters."""

    totals: np.ndarray  # [segments + 1]: the first n segments hold totals[n]
    typical: float  # a segment's mean, which stands in for text that the user has yet to find

    @classmethod
    def of(cls, counts: list[int], typical: float) -> "BillableUnits":
        return cls(np.cumsum([0, *counts]), typical)

    @property
    def segments(self) -> int:
        return len(self.totals) - 1

    def units_at(self, sizes: np.ndarray) -> np.ndarray:
        within = np.minimum(sizes, self.segments)
        return self.totals[within] + np.round((sizes - within) * self.typical)

    def units(self, sentences: int) -> int:
        return int(self.units_at(np.array(sentences)))

    def within(self, units: int) -> int:
        """The most segments on sale that hold no more than `units`."""
        return int(np.searchsorted(self.totals, min(units, int(self.totals[-1])), side="right")) - 1


def cost(units: int, rate: float) -> float:
    return float(units * exact(rate))


def affordable(budget: float, rate: float) -> int:
    """Whole words or characters."""
    return math.floor(exact(budget) / exact(rate))


@dataclass(frozen=True)
class Terms:
    """How translation is paid for."""

    rate: float | None = None
    unit: str = "word"
    test_sentences: int | None = None  # None fits the test set to the batch

    def __post_init__(self) -> None:
        size(self.test_sentences or 0, "the size of the test set")
        Rule(str, choices=tuple(COUNTERS)).check(self.unit, "the rate's unit")
        if self.rate is not None:
            object.__setattr__(self, "rate", float(AMOUNT.check(self.rate, "the rate")))


@dataclass(frozen=True)
class Price:
    sentences: int
    words: int
    units: int  # what the rate is charged on
    cost: float | None  # None without a rate


@dataclass(frozen=True)
class _Counts:
    batch: BillableUnits
    test: BillableUnits

    @classmethod
    def of(cls, count: Callable[[str], int], selection: Selection, example: Sequence[str]) -> "_Counts":
        batch, test = list(map(count, selection.pool)), list(map(count, selection.test))
        typical = fmean(batch + test or map(count, example))
        return cls(BillableUnits.of(batch, typical), BillableUnits.of(test, typical))


@dataclass(frozen=True)
class Quote:
    """The untranslated text as something to buy, in the order in which `dap sample` hands it out."""

    terms: Terms
    selection: Selection | None  # None where there is no text, and the counts are only typical
    words: _Counts
    units: _Counts
    minimum: int = 0  # for a job: a batch with its test set

    @classmethod
    def of(
        cls, terms: Terms, left: Selection, example: Sequence[str], count: Callable[[str], int] | None = None
    ) -> "Quote":
        """`count` gives a segment's units, if the terms do not. `example` stands for text yet to be found."""
        left, count = Selection(left.test[: terms.test_sentences], left.pool), count or COUNTERS[terms.unit]
        words = _Counts.of(count_words, left, example)
        return cls(terms, left, words, words if count is count_words else _Counts.of(count, left, example))

    @classmethod
    def typical(cls, terms: Terms, segments: int, tested: int = TEST_SEGMENTS, words: float = _USUAL_WORDS) -> "Quote":
        parts = (BillableUnits(np.round(words * np.arange(most + 1)).astype(int), words) for most in (segments, tested))
        return cls(terms, None, counts := _Counts(*parts), counts)

    @property
    def segments(self) -> int:
        return self.units.batch.segments

    @property
    def rate(self) -> float:
        """Without one, money is counted in units. The advice is the same, as editing costs a share of the rate."""
        return self.terms.rate or 1.0

    def tested(self, sizes: np.ndarray) -> np.ndarray:
        """The test set of each batch: what the buyer chose, or else at most a third of the job."""
        test, most = self.units.test, self.units.test.segments
        fitting = np.searchsorted(test.totals, self.units.batch.units_at(sizes) // 2, side="right") - 1
        fewest = most if self.terms.test_sentences is not None else min(most, _FEWEST_TESTED)
        return np.where(sizes, fitting.clip(fewest, most), 0)

    def job_units(self, sizes: np.ndarray, tested: np.ndarray | int) -> np.ndarray:
        units = self.units.batch.units_at(sizes) + self.units.test.totals[tested]
        return np.where(sizes, np.maximum(units, self.minimum), 0)

    def later_units(self, bought: int, sizes: np.ndarray) -> np.ndarray:
        """Of a job of its own, which takes a batch from one size to a larger one."""
        units = self.units.batch.units_at(sizes) - self.units.batch.units(bought)
        return np.where(sizes > bought, np.maximum(units, self.minimum), 0)

    def _price(self, sentences: int, words: int, units: int) -> Price:
        return Price(sentences, words, units, None if self.terms.rate is None else cost(units, self.terms.rate))

    def batch(self, sentences: int) -> Price:
        """Exact for the text on hand, and at its mean length for any more."""
        return self._price(sentences, self.words.batch.units(sentences), self.units.batch.units(sentences))

    def test(self, sentences: int) -> Price:
        return self._price(sentences, self.words.test.units(sentences), self.units.test.units(sentences))

    def job(self, sentences: int, tested: int) -> Price:
        words = self.batch(sentences).words + self.test(tested).words
        return self._price(sentences + tested, words, int(self.job_units(np.array(sentences), tested)))

    def later(self, bought: int, sentences: int) -> Price:
        words = self.batch(sentences).words - self.batch(bought).words
        return self._price(sentences - bought, words, int(self.later_units(bought, np.array(sentences))))

    def within(self, budget: float | None) -> "Quote":
        """A test set that the buyer chose is cut only if it would take the whole budget."""
        if budget is None or self.units.test.totals[-1] < affordable(budget, self.rate):
            return self
        return replace(self, terms=replace(self.terms, test_sentences=None))
