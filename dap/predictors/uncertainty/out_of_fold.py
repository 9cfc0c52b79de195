"""What a predictor remembers of each training domain: its curve, beside the forecast made without it."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from dap.curves.curve import Curve
from dap.observations.bank.records import MeasuredCurve


@dataclass(frozen=True, eq=False)
class OutOfFold:
    name: str  # in a predictor of several banks, followed by a comma and the bank's model and pair
    family: str
    sizes: np.ndarray  # ascending from 0
    measured: np.ndarray  # [sizes] chrF
    forecast_level: float | None  # chrF at 0
    forecast_gains: np.ndarray  # [sizes]
    traits: np.ndarray  # as `Method.traits`
    misses: np.ndarray = field(default_factory=lambda: np.zeros(0))  # of its pilot, where the bank has them
    bleu: np.ndarray = field(default_factory=lambda: np.zeros(0))  # [sizes], likewise

    @classmethod
    def of(cls, domain: MeasuredCurve, forecast: Curve, traits: np.ndarray, with_bank: bool) -> "OutOfFold":
        name = domain.name + f", {domain.setup.model.split('/')[-1]} {domain.setup.pair}" * with_bank
        gains, bleu = forecast.gains(domain.sizes), np.array([domain.bleu[n] for n in domain.sizes if n in domain.bleu])
        return cls(
            name, domain.family, domain.sizes, domain.curve, forecast.level, gains, traits, domain.pilot.misses, bleu
        )

    @property
    def domain(self) -> str:
        return self.name.partition(",")[0]

    @property
    def gains(self) -> np.ndarray:
        return self.measured - self.measured[0]

    def gains_at(self, size: int) -> np.ndarray:
        """[2] measured and forecast, linear in log(1 + n) between sizes."""
        place, known = np.log1p(size), np.log1p(self.sizes)
        return np.array([np.interp(place, known, gains) for gains in (self.gains, self.forecast_gains)])

    @property
    def level_error(self) -> float:
        """Measured less forecast, like `gain_errors`; 0 where no level was forecast."""
        return 0.0 if self.forecast_level is None else float(self.measured[0] - self.forecast_level)

    @property
    def gain_errors(self) -> np.ndarray:
        return self.gains - self.forecast_gains


def drifts_past(domains: Sequence[OutOfFold], size: int) -> list[float]:
    """How much more than forecast each domain measured past `size` gained there, in chrF for each unit of log n.

    A stretch shorter than one unit counts as a whole one, or the noise of two runs would pass for a steep slope.
    """
    drifts = []
    for each in domains:
        if each.sizes[-1] > size:
            errors, logs = each.gain_errors, np.log1p(each.sizes) - np.log1p(size)
            drifts.append(float((errors[-1] - np.interp(0, logs, errors)) / max(logs[-1], 1)))
    return drifts
