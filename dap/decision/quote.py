"""The untranslated text as something to buy, in the order in which `dap sample` hands it out."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import fmean

import numpy as np

from dap.curves import budget
from dap.curves.budget import BillableUnits
from dap.decision.question import Terms
from dap.decision.recommendation import Prices
from dap.forecasting.pipeline import CurveForecast
from dap.selection import Selection
from dap.text.segments import TEST_SEGMENTS, count_characters, count_words

_COUNTERS = {"word": count_words, "character": count_characters}


@dataclass(frozen=True)
class Price:
    sentences: int
    words: int  # 0 where there is no text
    units: int  # what the rate is charged on: words again, characters, or a plan's millionths of its currency
    count: int  # of the terms' unit
    cost: float | None  # None without a rate


def _billable(count: Callable[[str], int], selection: Selection, example: Sequence[str], minimum: int = 0) -> Prices:
    batch, test = list(map(count, selection.pool)), list(map(count, selection.test))
    typical = fmean(batch + test or map(count, example))
    return Prices(BillableUnits.of(batch, typical), BillableUnits.of(test, typical), minimum)


@dataclass(frozen=True)
class Quote:
    terms: Terms
    selection: Selection | None  # None where there is no text, and so nothing to count
    words: Prices
    prices: Prices  # in the units that the rate is charged on

    @classmethod
    def of(cls, forecast: CurveForecast, terms: Terms) -> "Quote":
        """At one flat rate."""
        if forecast.partition is None or forecast.sale is None:
            tested = TEST_SEGMENTS if terms.test_sentences is None else terms.test_sentences
            batch, test = (BillableUnits(np.zeros(size + 1, int), 0) for size in (forecast.curve.horizon, tested))
            free = Prices(batch, test)
            return cls(terms, None, free, free)
        count = None if terms.unit == "word" else _COUNTERS[terms.unit]
        return cls.priced(terms, forecast.sale, forecast.partition.domain, count)

    @classmethod
    def priced(
        cls, terms: Terms, left: Selection, example: Sequence[str], count: Callable[[str], int] | None, minimum: int = 0
    ) -> "Quote":
        """`count` gives a segment's units, if they are not its words. `example` stands for text yet to be found."""
        left = Selection(left.test[: terms.test_sentences], left.pool)
        words = _billable(count_words, left, example)
        return cls(terms, left, words, _billable(count, left, example, minimum) if count else words)

    @property
    def billable(self) -> BillableUnits:
        return self.prices.batch

    @property
    def test(self) -> Price:
        return self.test_price(self.prices.test.segments)

    def _price(self, sentences: int, words: int, units: int) -> Price:
        cost = None if self.terms.rate is None else budget.cost(units, self.terms.rate)
        return Price(sentences, words, units, words if self.terms.unit == "word" else units, cost)

    def price(self, sentences: int) -> Price:
        """Exact for the text on hand, and at its mean length for any more."""
        return self._price(sentences, self.words.batch.units(sentences), self.billable.units(sentences))

    def test_price(self, sentences: int) -> Price:
        return self._price(sentences, self.words.test.units(sentences), self.prices.test.units(sentences))

    def with_test(self, batch: Price, test: Price | None = None) -> Price:
        """One job: with the whole test set, unless another is given. An empty batch needs none."""
        if not batch.sentences:
            return batch
        test = test or self.test
        units = max(batch.units + test.units, self.prices.minimum)
        return self._price(batch.sentences + test.sentences, batch.words + test.words, units)

    def further(self, bought: int, sentences: int) -> Price:
        """A job of its own, which takes a batch from one size to a larger one."""
        before, after = self.price(bought), self.price(sentences)
        units = max(after.units - before.units, self.prices.minimum * (sentences > bought))
        return self._price(sentences - bought, after.words - before.words, units)

    def units_for(self, money: float) -> int:
        assert self.terms.rate is not None
        return budget.affordable(money, self.terms.rate)
