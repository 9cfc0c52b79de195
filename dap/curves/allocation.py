"""Splitting one budget across several domains."""

import numpy as np


def split(values: np.ndarray) -> tuple[list[int], np.ndarray]:
    """From [domains, shares + 1], what each domain brings for 0, 1, ... equal shares of the budget.

    Returns the shares of each that bring the most in all, and [shares + 1] that most for every smaller budget. Curves
    start slowly, and a job has fixed costs. Both mislead a greedy choice, so this is the multiple-choice knapsack.
    """
    shares = np.arange(values.shape[1])
    others = shares[:, None] - shares  # [shares in all, shares of this domain]
    total, choices = np.zeros(len(shares)), []
    for own in values:
        combined = np.where(others >= 0, total[others] + own, -np.inf)
        choices.append(combined.argmax(1))
        total = combined.max(1)
    taken, left = [], shares[-1]
    for choice in reversed(choices):
        taken.append(int(choice[left]))
        left -= choice[left]
    return taken[::-1], total
