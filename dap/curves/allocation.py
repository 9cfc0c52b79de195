"""Splitting one budget across several domains."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from dap.curves.budget import BillableUnits
from dap.curves.curve import Curve

_SHARES = 2000  # the budget is split in steps of one such part


@dataclass(frozen=True)
class Candidate:
    curve: Curve
    billable: BillableUnits
    weight: float


def _best_batches(candidate: Candidate, allowances: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each allowance, the smallest batch within it that gains the most, and its weighted gain."""
    sizes = np.arange(min(candidate.billable.segments, candidate.curve.horizon) + 1)
    best = np.maximum.accumulate(candidate.curve.gains(sizes))
    gains = best[np.searchsorted(candidate.billable.totals[sizes], allowances, side="right") - 1]
    return np.searchsorted(best, gains), gains * candidate.weight


def split(candidates: Sequence[Candidate], units: int) -> list[int]:
    """Sentences for each domain that give the greatest weighted gain for at most `units` words or characters.

    Curves start slowly and may dip, which misleads a greedy choice, so this is a knapsack over shares of the budget.
    """
    wanted = [each.billable.units(min(each.billable.segments, each.curve.horizon)) for each in candidates]
    if units >= sum(wanted):
        return [int(_best_batches(each, np.array([most]))[0][0]) for each, most in zip(candidates, wanted, strict=True)]
    shares = np.arange(min(units, _SHARES) + 1)
    allowances = shares * units // max(1, shares[-1])
    options = [_best_batches(candidate, allowances) for candidate in candidates]
    others = shares[:, None] - shares  # [shares in all, shares of this domain]
    total, choices = np.zeros(len(shares)), []
    for _, gains in options:
        combined = np.where(others >= 0, total[others] + gains, -np.inf)
        choices.append(combined.argmax(1))
        total = combined.max(1)
    batches, left = [], shares[-1]
    for (sizes, _), choice in zip(reversed(options), reversed(choices), strict=True):
        batches.append(int(sizes[choice[left]]))
        left -= choice[left]
    return batches[::-1]
