"""One budget across several lines, each of which gets an adapted system of its own."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from dap.decision.rule import Advice, Choices

_SHARES = 500  # the budget is split in steps of one such part, and what that leaves is handed out after


def knapsack(values: np.ndarray) -> list[int]:
    """From [lines, shares + 1], what each line brings for 0, 1, ... equal shares: the shares that bring most.

    A job has fixed costs, which mislead a greedy choice, so this is the multiple-choice knapsack.
    """
    shares = np.arange(values.shape[1])
    others = shares[:, None] - shares  # [shares in all, shares of this line]
    total = np.zeros(len(shares))
    choices = []
    for own in values:
        combined = np.where(others >= 0, total[others] + own, -np.inf)
        choices.append(combined.argmax(1))
        total = combined.max(1)
    taken = []
    left = shares[-1]
    for choice in reversed(choices):
        taken.append(int(choice[left]))
        left -= choice[left]
    return taken[::-1]


def _first_shares(lines: Sequence[Choices], weights: Sequence[float], limit: float) -> tuple[list[float], np.ndarray]:
    """What each line is allowed, and the lines in the order of what that adds."""
    offers = [each.added(limit) for each in lines]
    divided = min(limit, 2 * sum(prices[-1] for prices, _ in offers))
    allowances = np.arange(_SHARES + 1) * divided // _SHARES
    values = np.zeros((len(lines), _SHARES + 1))
    for at, (prices, added) in enumerate(offers):
        values[at] = np.maximum.accumulate(added)[np.searchsorted(prices, allowances, side="right") - 1]
        savings = lines[at].savings
        if savings.stakes.max_cost_per_point or not savings.is_money:
            values[at] *= weights[at] * len(lines)  # a point counts alike in every line, so the volume weighs it
    taken = knapsack(values)
    return allowances[taken].tolist(), np.argsort(-values[np.arange(len(lines)), taken], kind="stable")


def split_budget(lines: Sequence[Choices], weights: Sequence[float], limit: float) -> list[tuple[Advice, float]]:
    """For the greatest expected net saving in all, or else the greatest gain. Each advice has the limit that it met."""
    if len(lines) == 1 or math.isinf(limit):
        return [(each.advise(limit), limit) for each in lines]
    held, order = _first_shares(lines, weights, limit)
    found: dict[int, tuple[Advice, float]] = {}

    def offer(at: int, more: float) -> None:
        found[at] = lines[at].advise(held[at] + more), held[at] + more
        held[at] = found[at][0].price

    # First in proportion, so that no line's test set takes the others'. Then each may have all that is left.
    spare = limit - sum(held)
    for at in order:
        offer(at, math.floor(spare * weights[at]))
    for at in order:
        offer(at, limit - sum(held))
    for at, (advice, own) in found.items():
        if not advice.planned and advice.reason != "order":
            alone = lines[at].advise(limit)
            found[at] = replace(advice, reason="elsewhere" if alone.planned else alone.reason), own
    return [found[at] for at in range(len(lines))]
