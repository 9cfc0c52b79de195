"""Conditioning drawn curves on what has been measured: the ensemble Kalman update, in its square-root form."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Observation:
    of: Callable[[np.ndarray], np.ndarray]  # [rows, state] -> [rows]: what each row would have shown
    value: float
    noise: float  # standard deviation


def update(rows: np.ndarray, observations: Sequence[Observation], shares: Sequence[float] = (1.0,)) -> np.ndarray:
    """[1 + draws, state], the central row first. It is exact for normal draws and linear observations.

    For others, take the evidence in several passes, whose `shares` add up to 1 (Emerick and Reynolds, 2013).
    """
    for share in shares:
        for each in observations:
            seen, noise = each.of(rows), each.noise / np.sqrt(share)
            mean = seen[1:].mean()
            variance = seen[1:].var() + noise**2
            weights = (seen[1:] - mean) @ rows[1:] / (len(rows) - 1) / variance
            moves = each.value - mean - (seen - mean) / (1 + noise / np.sqrt(variance))
            moves[0] = each.value - seen[0]
            rows = rows + np.outer(moves, weights)
    return rows
