"""What a batch costs, what a budget buys, and where more money stops paying."""

import math
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from dap.curves.curve import Curve

_FINEST = 20_000  # sizes tried within a batch
_LEAST_GAIN = 0.05  # points; less is printed as 0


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

    def covered(self, units: int) -> int:
        """As `within`, if there were text without end."""
        return self.within(units) + int(max(0, units - int(self.totals[-1])) / max(self.typical, 1))


def cost(units: int, rate: float) -> float:
    return float(units * exact(rate))


def affordable(budget: float, rate: float) -> int:
    """Whole words or characters."""
    return math.floor(exact(budget) / exact(rate))


def last_point(curve: Curve, billable: BillableUnits, sentences: int) -> int | None:
    """The units that the last point of a batch's gain takes, pro rata if it gains less; None if it gains nothing."""
    sizes = np.linspace(0, sentences, min(sentences, _FINEST) + 1).round().astype(int)
    gains, units = curve.gains(sizes), billable.units(sentences)
    if gains[-1] < 1:
        return round(units / gains[-1]) if gains[-1] >= _LEAST_GAIN else None
    return units - billable.units(int(sizes[gains <= gains[-1] - 1][-1]))


def last_worthwhile(curve: Curve, billable: BillableUnits, units_a_point: float) -> int:
    """The size past which a further point takes more than `units_a_point`; 0 if no batch is worth its price.

    It maximises worth less cost, so a slow start or a dip does not hide a good buy behind it.
    """
    sizes = np.arange(min(billable.segments, curve.horizon) + 1)
    return int(np.argmax(curve.gains(sizes) - billable.totals[sizes] / units_a_point))


def knee(curve: Curve, billable: BillableUnits) -> int:
    """The size past which a further point costs more than the average point of the largest batch on offer."""
    most = min(billable.segments, curve.horizon)
    gain = float(curve.gains(np.arange(most + 1)).max())
    return (last_worthwhile(curve, billable, billable.units(most) / gain) or most) if gain > 0 else 0
