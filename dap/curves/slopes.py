"""A curve as its slopes, in the units in which their errors are normal."""

import numpy as np

_FIRST = 30  # sentences: one optimiser step, below which a curve is straight in n
_STEEPEST = 8.0  # in arcsinh units; such a slope leaves the scale at once


def log_size(sizes: np.ndarray | int) -> np.ndarray:
    return np.log1p(np.asarray(sizes) / _FIRST)


def to_slopes(gains: np.ndarray, sizes: np.ndarray, scale: float) -> np.ndarray:
    """[rows, sizes] points -> [rows, sizes - 1]: arcsinh of the points for each unit of log size, over `scale`."""
    return np.arcsinh(np.diff(gains) / np.diff(log_size(sizes)) / scale)


def from_slopes(slopes: np.ndarray, sizes: np.ndarray, scale: float) -> np.ndarray:
    """The inverse, starting from a gain of 0."""
    steps = scale * np.sinh(slopes.clip(-_STEEPEST, _STEEPEST)) * np.diff(log_size(sizes))
    return np.hstack([np.zeros((len(steps), 1)), steps.cumsum(1)])
