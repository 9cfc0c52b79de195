"""A vendor's rates, and the band that each segment of a job falls in."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property

from dap.decision.prices import exact
from dap.text.matching import Memory, template
from dap.text.segments import count_words

UNIT = 1e-6  # of the currency; prices are whole numbers of these, so that sums are exact
REPETITIONS, NO_MATCH = "repetitions", "no match"
_AT_ONCE = 5000  # segments matched before the money is counted again


def units(amount: float | Fraction) -> int:
    return round((amount if isinstance(amount, Fraction) else exact(amount)) / exact(UNIT))


@dataclass(frozen=True)
class Rates:
    word: float
    minimum: float = 0  # for each job
    matches: Mapping[int, float] = field(default_factory=dict)  # the share of `word`, from this match up
    post_editing: float | None = None  # for a word, in place of `word` where there is no match
    repetitions: float | None = None  # for a word

    @cached_property
    def _names(self) -> dict[int, str]:
        """Of the bands, by their lower ends, the best first."""
        lows = sorted(self.matches, reverse=True)
        ends = zip(lows, [101, *lows], strict=False)
        return {low: f"{low}%" if above == low + 1 else f"{low}% to {above - 1}%" for low, above in ends}

    @cached_property
    def by_band(self) -> dict[str, int]:
        """The price of a word, in units."""
        prices = {} if self.repetitions is None else {REPETITIONS: units(self.repetitions)}
        prices |= {name: units(exact(self.word) * exact(self.matches[low])) for low, name in self._names.items()}
        return prices | {NO_MATCH: units(self.word if self.post_editing is None else self.post_editing)}

    def price(self, segment: str, band: str) -> int:
        return count_words(segment) * self.by_band[band]

    def bands(self, segments: Sequence[str], memory: Memory, money: float = float("inf")) -> dict[str, str]:
        """For the distinct segments of one file, in order. It stops soon after they cost more than `money` units."""
        found, seen, spent = {}, set(), 0
        for start in range(0, len(segments), _AT_ONCE):
            part = segments[start : start + _AT_ONCE]
            matches = memory.matches(part, min(self.matches)).tolist() if self.matches else [0] * len(part)
            for segment, match in zip(part, matches, strict=True):
                found[segment] = next((name for low, name in self._names.items() if match >= low), NO_MATCH)
                if self.repetitions is not None and match < 100:
                    if (form := template(segment)) in seen:
                        found[segment] = REPETITIONS
                    seen.add(form)
                spent += self.price(segment, found[segment])
            if spent > money:
                break
        return found
