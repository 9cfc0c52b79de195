"""What every batch of a text would cost. Prices are whole millionths of the currency, as in the books."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import fmean

import numpy as np

from dap.answer import Price
from dap.books.rates import NO_MATCH, Rates, exact, millionths, money
from dap.forecasting.pipeline import CurveForecast
from dap.project import Prices
from dap.storage.keeping import kept_with_first
from dap.text.segments import TEST_SEGMENTS

FEWEST_TESTED = 50
USUAL_WORDS = 15  # of a segment, where there is no text to count
_FIRST_MATCHED = 5000  # segments. Matching is slow, so it goes only as far as the money does, by doubling.


def money_left(budget: float | None, spent: float = 0) -> float:
    """In millionths; infinite without a budget."""
    return math.inf if budget is None else max(0, math.floor(exact(budget) * millionths(1)) - millionths(spent))


@dataclass(frozen=True, eq=False)
class RunningTotal:
    """Of words, characters or prices, over segments in the order in which they would be bought."""

    sums: np.ndarray  # [segments + 1]: the first n segments hold sums[n]
    typical: float  # a segment's mean, which stands in for text that the user has yet to find

    @classmethod
    def of(cls, counts: np.ndarray, typical: float) -> "RunningTotal":
        return cls(np.r_[0.0, np.cumsum(counts, dtype=float)], typical)

    @property
    def segments(self) -> int:
        return len(self.sums) - 1

    def at(self, sizes: np.ndarray | int) -> np.ndarray:
        on_hand = np.minimum(sizes, self.segments)
        return self.sums[on_hand] + np.round((sizes - on_hand) * self.typical)

    def within(self, amounts: np.ndarray | float) -> np.ndarray:
        """The most segments on hand that hold no more."""
        return np.searchsorted(self.sums, amounts, side="right") - 1


@dataclass(frozen=True)
class OnSale:
    words: RunningTotal
    units: RunningTotal  # what the rate is charged on
    prices: RunningTotal


@dataclass(frozen=True)
class Quote:
    """The untranslated text as something to buy. A job is a batch with its test set."""

    rates: Rates
    pool: OnSale
    tests: OnSale
    test_is_set: bool  # by the buyer, and so not fitted to the job
    has_text: bool = True

    @classmethod
    def typical(cls, prices: Prices, segments: int, tested: int = TEST_SEGMENTS, words: float = USUAL_WORDS) -> "Quote":
        """For segments of one length."""
        rates = Rates(prices)
        rate = rates.by_band[NO_MATCH]

        def part(size: int) -> OnSale:
            counts = RunningTotal(np.round(words * np.arange(size + 1)), words)
            return OnSale(counts, counts, RunningTotal(counts.sums * rate, words * rate))

        return cls(rates, part(segments), part(tested), prices.test_sentences is not None, has_text=False)

    @property
    def segments(self) -> int:
        return self.pool.prices.segments

    @property
    def is_priced(self) -> bool:
        return self.rates.prices.rate is not None

    def cost(self, prices: np.ndarray | float) -> np.ndarray:
        """In money, to weigh against a saving. What has no price weighs nothing."""
        return np.asarray(prices) / millionths(1) * self.is_priced

    def tested(self, share: np.ndarray | float) -> np.ndarray:
        """The test set that costs about so much, unless the buyer set its size."""
        most = self.tests.prices.segments
        return self.tests.prices.within(share).clip(most if self.test_is_set else min(most, FEWEST_TESTED), most)

    def tested_with(self, sizes: np.ndarray | int) -> np.ndarray:
        """The test set of each batch is at most a third of the job."""
        return np.where(sizes, self.tested(self.pool.prices.at(sizes) // 2), 0)

    def job_prices(self, sizes: np.ndarray | int, tested: np.ndarray | int) -> np.ndarray:
        prices = self.pool.prices.at(sizes) + self.tests.prices.at(tested)
        return np.where(sizes + tested, np.maximum(prices, self.rates.minimum), 0)

    def later_prices(self, bought: int, sizes: np.ndarray | int) -> np.ndarray:
        """Of a job of its own, which takes a batch from one size to a larger one."""
        prices = self.pool.prices.at(sizes) - self.pool.prices.at(bought)
        return np.where(sizes > bought, np.maximum(prices, self.rates.minimum), 0)

    def within(self, limit: float) -> "Quote":
        """A test set that the buyer set is cut only if it would take the whole budget."""
        return self if self.tests.prices.sums[-1] < limit else replace(self, test_is_set=False)

    def _price(self, bought: int, sentences: int, tested: int, price: np.ndarray) -> Price:
        def count(pool: RunningTotal, tests: RunningTotal) -> int | None:
            return int(pool.at(sentences) - pool.at(bought) + tests.at(tested)) if self.has_text else None

        return Price(
            sentences=sentences - bought + tested,
            words=count(self.pool.words, self.tests.words),
            units=count(self.pool.units, self.tests.units),
            cost=money(int(price)) if self.is_priced else None,
        )

    def batch(self, sentences: int) -> Price:
        """Exact for the text on hand, and at its mean length for any more."""
        return self._price(0, sentences, 0, self.pool.prices.at(sentences))

    def test(self, tested: int) -> Price:
        return self._price(0, 0, tested, self.tests.prices.at(tested))

    def job(self, sentences: int, tested: int) -> Price:
        return self._price(0, sentences, tested, self.job_prices(sentences, tested))

    def later(self, bought: int, sentences: int) -> Price:
        return self._price(bought, sentences, 0, self.later_prices(bought, sentences))


def _segments(forecast: CurveForecast, is_test: bool) -> Sequence[str]:
    assert forecast.candidates is not None
    return forecast.candidates.test if is_test else forecast.candidates.pool


@kept_with_first
def _counts(forecast: CurveForecast, is_test: bool, unit: str) -> np.ndarray:
    count = Rates(Prices.of({"rate_unit": unit})).count
    return np.array([count(each) for each in _segments(forecast, is_test)], float)


@kept_with_first
def _typical(forecast: CurveForecast, unit: str) -> float:
    counts = np.r_[_counts(forecast, False, unit), _counts(forecast, True, unit)]
    if len(counts):
        return float(counts.mean())
    assert forecast.memory is not None
    return fmean(map(Rates(Prices.of({"rate_unit": unit})).count, forecast.memory.partition.domain))


@kept_with_first
def _bands(
    forecast: CurveForecast, is_test: bool, most: int, matches: tuple[int, ...], repeats: bool, post_edited: bool
) -> list[str]:
    """Of the first segments. They follow from which rates there are, and not from how high those are."""
    assert forecast.memory is not None
    kinds = {"matches": dict.fromkeys(matches, 1.0), "repetitions": 1 if repeats else None}
    rates = Rates(Prices.of(kinds | {"post_editing": 1 if post_edited else None}))
    segments = _segments(forecast, is_test)[:most]
    find = rates.test_bands if is_test else rates.bands
    found = find(segments, forecast.memory.partition.to_match)
    return [found[each] for each in segments] if found else []


def _on_sale(forecast: CurveForecast, rates: Rates, is_test: bool, size: int, matched: int) -> OnSale:
    prices = rates.prices
    kinds = tuple(prices.matches), prices.repetitions is not None, prices.post_editing is not None
    bands = _bands(forecast, is_test, matched, *kinds)[:size]
    units = _counts(forecast, is_test, prices.rate_unit)[:size]
    typical = _typical(forecast, prices.rate_unit)
    each = np.full(len(units), float(rates.by_band[NO_MATCH]))
    each[: len(bands)] = [rates.by_band[band] for band in bands]
    return OnSale(
        RunningTotal.of(_counts(forecast, is_test, "word")[:size], _typical(forecast, "word")),
        RunningTotal.of(units, typical),
        RunningTotal.of(units * each, typical * rates.by_band[NO_MATCH]),
    )


def quote_for(forecast: CurveForecast, prices: Prices, has_test: bool, limit: float) -> Quote:
    """`limit` is the most that can be spent."""
    if forecast.candidates is None:
        return Quote.typical(prices, forecast.curve.horizon, tested=0)
    rates = Rates(prices)
    tested = TEST_SEGMENTS if prices.test_sentences is None else prices.test_sentences
    tests = _on_sale(forecast, rates, True, 0 if has_test else tested, TEST_SEGMENTS)
    size = len(forecast.candidates.pool)
    matched = _FIRST_MATCHED
    while True:
        pool = _on_sale(forecast, rates, False, size, matched)
        if matched >= min(size, forecast.curve.horizon) or pool.prices.at(matched) > limit:
            return Quote(rates, pool, tests, prices.test_sentences is not None).within(limit)
        matched *= 2
