"""The axis of sizes: logarithmic, as learning is, but with room for 0."""

from dataclasses import dataclass

import numpy as np

from dap.decision.plan import Plan

_TICKS = [step * 10**power for power in range(2, 9) for step in (1, 3)]
_LINEAR_BELOW = 50


@dataclass(frozen=True)
class Axis:
    largest: int

    @classmethod
    def of(cls, plan: Plan) -> "Axis":
        return cls(max(_TICKS[0], *(each.sentences for each in plan.shown)))

    def place(self, sizes: np.ndarray | float) -> np.ndarray:
        """From 0 at size 0 to 1 at the largest."""
        return np.log1p(np.asarray(sizes) / _LINEAR_BELOW) / np.log1p(self.largest / _LINEAR_BELOW)

    def sizes(self, count: int) -> list[int]:
        """So many sizes at even distances along the axis."""
        sizes = _LINEAR_BELOW * np.expm1(np.linspace(0, np.log1p(self.largest / _LINEAR_BELOW), count))
        return [round(size) for size in sizes]

    @property
    def ticks(self) -> list[int]:
        within = [size for size in _TICKS if size <= self.largest]
        return [0, *(within if len(within) <= 6 else within[::2])]
