"""A vendor's rates, and what a job costs at them. Prices are whole millionths of the currency, so sums are exact."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from dap.project import Prices
from dap.text.matching import Memory, template
from dap.text.segments import count_characters, count_words

REPETITIONS = "repetitions"
NO_MATCH = "no match"
FROM_SCRATCH = "from scratch"  # of a test set whose batch is post-edited
_MILLION = 10**6
_COUNTERS = {"word": count_words, "character": count_characters}
_AT_ONCE = 5000  # segments matched before the money is counted again


def exact(amount: float) -> Fraction:
    """The decimal that was typed. In binary, 0.1 x 3 is more than 0.3, and a budget would buy a word too few."""
    return Fraction(repr(float(amount)))


def millionths(amount: float) -> int:
    return round(exact(amount) * _MILLION)


def money(price: int) -> float:
    return float(Fraction(int(price), _MILLION))


@dataclass(frozen=True)
class Rates:
    """Without a rate, a word or a character costs 1, and nothing has a cost in money."""

    prices: Prices

    def count(self, segment: str) -> int:
        """The words or characters that the rate is charged on."""
        return _COUNTERS[self.prices.rate_unit](segment)

    @cached_property
    def _names(self) -> dict[int, str]:
        """Of the bands of matches, by their lower ends, the best first."""
        lows = sorted(self.prices.matches, reverse=True)
        ends = zip(lows, [101, *lows], strict=False)
        return {low: f"{low}%" if above == low + 1 else f"{low}% to {above - 1}%" for low, above in ends}

    @cached_property
    def by_band(self) -> dict[str, int]:
        """The price of a word or character. No match or repetition costs more than a segment without one."""
        prices = self.prices
        full = millionths(prices.rate or 1)
        unmatched = millionths(prices.post_editing) if prices.post_editing else full
        found = {} if prices.repetitions is None else {REPETITIONS: millionths(prices.repetitions)}
        found |= {name: round(full * exact(prices.matches[low])) for low, name in self._names.items()}
        found = {band: min(price, unmatched) for band, price in found.items()} | {NO_MATCH: unmatched}
        if prices.post_editing:
            found[FROM_SCRATCH] = full
        return found

    @property
    def minimum(self) -> int:
        return millionths(self.prices.minimum)

    def price(self, segment: str, band: str = NO_MATCH) -> int:
        return self.count(segment) * self.by_band[band]

    def bands(self, segments: Sequence[str], memory: Memory, most: float = float("inf")) -> dict[str, str]:
        """For the distinct segments of one file, in order. It stops soon after their price passes `most`."""
        if not self.prices.matches and self.prices.repetitions is None:
            return {}
        found = {}
        seen = set()
        spent = 0
        for start in range(0, len(segments), _AT_ONCE):
            part = segments[start : start + _AT_ONCE]
            matches = memory.matches(part, min(self._names)).tolist() if self._names else [0] * len(part)
            for segment, match in zip(part, matches, strict=True):
                found[segment] = next((name for low, name in self._names.items() if match >= low), NO_MATCH)
                if self.prices.repetitions is not None and match < 100:
                    if (form := template(segment)) in seen:
                        found[segment] = REPETITIONS
                    seen.add(form)
                spent += self.price(segment, found[segment])
            if spent > most:
                break
        return found

    def test_bands(self, test: Sequence[str], memory: Memory) -> dict[str, str]:
        """A test set is translated from scratch, as post-edits would flatter the engine that they began with."""
        if self.prices.post_editing:
            return dict.fromkeys(test, FROM_SCRATCH)
        return self.bands(test, memory)

    def job(self, batch: Sequence[str], test: Sequence[str], memory: Memory) -> "Job":
        return Job(self, self.bands(batch, memory) | self.test_bands(test, memory), batch, test)


@dataclass(frozen=True)
class Job:
    """A batch with its test set, at a vendor's rates."""

    rates: Rates
    bands: Mapping[str, str]  # by segment; one that is missing has no match
    batch: Sequence[str]
    test: Sequence[str]

    def by_band(self) -> Iterator[tuple[str, int, int, int]]:
        """Each band with its segments, its words or characters, and the price of one of those."""
        for band, rate in self.rates.by_band.items():
            own = [each for each in (*self.batch, *self.test) if self.bands.get(each, NO_MATCH) == band]
            yield band, len(own), sum(map(self.rates.count, own)), rate

    @cached_property
    def price(self) -> int:
        return max(sum(count * rate for _, _, count, rate in self.by_band()), self.rates.minimum)

    @property
    def cost(self) -> float | None:
        return None if self.rates.prices.rate is None else money(self.price)
