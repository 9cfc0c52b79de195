"""The untranslated text as something to buy, in the order in which `dap sample` hands it out."""

from dataclasses import dataclass
from statistics import fmean

from dap.curves import budget
from dap.curves.budget import BillableUnits
from dap.forecasting.pipeline import CurveForecast
from dap.planning.question import Terms
from dap.planning.recommendation import Prices
from dap.selection import Selection, select
from dap.text.readers import Text
from dap.text.segments import count_characters, count_words

_COUNTERS = {"word": count_words, "character": count_characters}


@dataclass(frozen=True)
class Price:
    sentences: int
    words: int
    units: int  # what the rate is charged on: words again, or characters
    cost: float | None  # None without a rate


def on_offer(text: Text, have: int, seed: int) -> tuple[Selection, int]:
    """What is left to buy, and how many were bought: those of `have` that did not come with the text."""
    selection, bought = select(text.untranslated, seed), max(0, have - len(text.translated))
    return Selection(selection.test, selection.pool[bought:]), bought


class Offer:
    def __init__(self, forecast: CurveForecast, terms: Terms) -> None:
        text, self.terms = forecast.text, terms
        selection = on_offer(text, forecast.curve.have, forecast.request.seed)[0]
        on_sale, test = selection.pool, selection.test[: terms.test_sentences]
        example = text.untranslated or list(text.translated)
        units = {"word", terms.unit}
        typical = {unit: fmean(map(_COUNTERS[unit], example)) for unit in units}
        self._batch, self._test = (
            {unit: BillableUnits.of(list(map(_COUNTERS[unit], segments)), typical[unit]) for unit in units}
            for segments in (on_sale, test)
        )
        self.billable = self._batch[terms.unit]
        self.prices = Prices(self.billable, self._test[terms.unit])
        self.test = self.test_price(len(test))

    def _price(self, sentences: int, words: int, units: int) -> Price:
        return Price(sentences, words, units, None if self.terms.rate is None else budget.cost(units, self.terms.rate))

    def price(self, sentences: int) -> Price:
        """Exact for the text on hand, and at its mean length for any more."""
        return self._price(sentences, self._batch["word"].units(sentences), self.billable.units(sentences))

    def test_price(self, sentences: int) -> Price:
        return self._price(sentences, self._test["word"].units(sentences), self.prices.test.units(sentences))

    def with_test(self, batch: Price, test: Price | None = None) -> Price:
        """With the whole test set, unless another is given. An empty batch needs none."""
        if not batch.sentences:
            return batch
        test = test or self.test
        return self._price(batch.sentences + test.sentences, batch.words + test.words, batch.units + test.units)

    def units_for(self, money: float) -> int:
        assert self.terms.rate is not None
        return budget.affordable(money, self.terms.rate)
