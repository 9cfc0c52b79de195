"""The forecast of a held-out domain beside its measured curve, and the errors that follow."""

from dataclasses import dataclass

import numpy as np

from dap.curves.curve import Curve
from dap.observations.bank.records import MeasuredCurve
from dap.research.evaluation.splitters import Fold

GAIN_FROM = 1000  # the smallest size that counts toward the gain's RMSE
RANGES = ("low", "high", "gain_low", "gain_high", "needed")


def _ranges(domain: MeasuredCurve, curve: Curve, at: int) -> list[float]:
    """As `RANGES`. `needed` is the size forecast for a gain that this anchor had and no smaller one."""
    more, gains = int(domain.sizes[at]) - curve.have, domain.gains
    if more < 0 or len(curve.paths) == 1:
        return [np.nan] * len(RANGES)
    level, gain, needed = curve.chrf(more), curve.gain(more), np.nan
    if at and not curve.have and gains[at] > gains[:at].max():
        needed = curve.sentences_for_gain(gains[at]).sentences or np.inf
    return [level.low, level.high, gain.low, gain.high, needed]


@dataclass(frozen=True, eq=False)
class HeldOut:
    """The arrays run over the domain's sizes, from 0. Errors are on the scale of 0 to 1, as published."""

    domain: str
    seed: int
    sizes: np.ndarray
    scored: np.ndarray  # whether each size counts
    measured: np.ndarray
    predicted: np.ndarray
    ranges: dict[str, np.ndarray]  # NaN where there is none, as below the size that gains count from

    @classmethod
    def of(cls, fold: Fold, domain: MeasuredCurve, curve: Curve, seed: int) -> "HeldOut":
        scored = np.isin(domain.sizes, domain.sizes if fold.scored is None else fold.scored)
        predicted = curve.chrf(0).value + curve.gains(domain.sizes)
        ranges = np.transpose([_ranges(domain, curve.after(fold.have), at) for at in range(len(scored))])
        return cls(
            domain.name, seed, domain.sizes, scored, domain.curve, predicted, dict(zip(RANGES, ranges, strict=True))
        )

    @property
    def rmse(self) -> float:
        return float(np.sqrt(np.mean((self.predicted - self.measured)[self.scored] ** 2))) / 100

    @property
    def gain_rmse(self) -> float:
        """NaN if no size counts."""
        errors = self.predicted - self.predicted[0] - (self.measured - self.measured[0])
        errors = errors[self.scored & (self.sizes >= GAIN_FROM)]
        return float(np.sqrt(np.mean(errors**2))) / 100 if len(errors) else np.nan

    def coverage(self, of_gain: bool) -> tuple[np.ndarray, np.ndarray]:
        """[sizes] each: 1 where the 80% range held, 0 where it did not, and its width. NaN where none counts."""
        low, high = (self.ranges["gain_" * of_gain + bound] for bound in ("low", "high"))
        start = np.isfinite(low).argmax()
        truth = self.measured - self.measured[start] * of_gain
        counts = self.scored & np.isfinite(low) & (self.sizes >= self.sizes[start] + of_gain)
        return np.where(counts, (low <= truth) & (truth <= high), np.nan), np.where(counts, high - low, np.nan)
