"""The forecast of a held-out domain beside its measured curve, and the errors that follow."""

from dataclasses import dataclass, replace

import numpy as np

from dap.model.curve import Curve
from dap.observations.bank.records import MeasuredCurve
from dap.research.evaluation.splitters import Fold

GAIN_FROM = 1000  # the smallest size that counts toward the gain's RMSE
RANGES = ("low", "high", "gain_low", "gain_high", "needed")


def _ranges(domain: MeasuredCurve, curve: Curve, at: int) -> list[float]:
    """As `RANGES`. `needed` is the size forecast for a gain that this anchor had and no smaller one."""
    more, gains = int(domain.sizes[at]) - curve.have, domain.gains
    if more < 0 or len(curve.scores) == 1:
        return [np.nan] * len(RANGES)
    level, gain, needed = curve.score(more), curve.gain(more), np.nan
    if at and not curve.have and gains[at] > gains[:at].max():
        needed = replace(curve, scores=curve.scores[:1]).sentences_for_gain(gains[at]).sentences or np.inf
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
        predicted = curve.drawn_scores(domain.sizes)[0]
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

    def coverage(self, of_gain: bool) -> np.ndarray:
        """[3, sizes]: whether the 80% range held, its width and its interval score. NaN where a size does not count.

        The score is the width plus ten times any miss (Gneiting and Raftery, 2007), so that width is no free pass.
        """
        low, high = (self.ranges[f"gain_{bound}" if of_gain else bound] for bound in ("low", "high"))
        start = np.isfinite(low).argmax()
        truth = self.measured - self.measured[start] if of_gain else self.measured
        counts = self.scored & np.isfinite(low) & (self.sizes >= self.sizes[start] + of_gain)
        miss = np.maximum(low - truth, 0) + np.maximum(truth - high, 0)
        return np.where(counts, [miss == 0, high - low, high - low + 10 * miss], np.nan)
