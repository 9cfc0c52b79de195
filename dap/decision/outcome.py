"""The payback of a gain that has been measured."""

from dataclasses import dataclass
from statistics import fmean
from typing import Any

import numpy as np

from dap.decision.payback import EDITING_SHARE, RULES, Payback, Savings, Stakes
from dap.decision.prices import Terms
from dap.errors import DapError
from dap.metrics.score import paired_gain
from dap.model.curve import SIZES, Curve
from dap.model.posterior import DRAWS
from dap.observations.proof import Proof
from dap.text.segments import count_words


@dataclass(frozen=True)
class Outlay:
    rate: float | None
    spent: float | None  # None prices the pairs at the rate
    stakes: Stakes

    @classmethod
    def of(cls, rate: float | None = None, spent: float | None = None, **stakes: Any) -> "Outlay":
        spent = None if spent is None else float(RULES["fixed_cost"].check(spent, "what was spent"))
        found = cls(Terms(rate).rate, spent, Stakes(**stakes))
        priced = spent is not None or any(found.stakes.priced.values())
        if priced and rate is None and (spent is None or found.stakes.editing_cost is None):
            raise DapError("a payback needs prices; give ⟦rate⟧, or ⟦spent⟧ with ⟦editing_cost⟧")
        return found

    def payback(self, proof: Proof) -> Payback | None:
        """None without prices, or without a comparison. Its range is that of the gain and of the saving."""
        editing_cost = self.stakes.editing_cost or EDITING_SHARE * (self.rate or 0)
        if not (proof.before and editing_cost):
            return None
        spent, pairs = self.spent, proof.provenance.trained_on
        if spent is None:
            if not pairs:
                raise DapError("a payback needs what the translations cost; give ⟦spent⟧, or ⟦trained_on=N⟧")
            segments = proof.sources if any(proof.sources) else proof.references
            spent = (self.rate or 0) * (pairs + len(segments)) * fmean(map(count_words, segments))
        gain = paired_gain(proof.before.chrf, proof.after.chrf, proof.seed)
        gains = np.r_[gain.value, np.random.default_rng(0).normal(gain.value, gain.standard_error, DRAWS)]
        curve = Curve(np.outer(gains, SIZES > 0), 1)
        return Savings(curve, curve, self.stakes, editing_cost).payback(1, spent)
