"""How many random segments a chosen batch is worth.

A chosen word does the work of several random ones at first. That lead must shrink as the text is used up, for the whole
text is one batch in any order. So a share s of its words is worth a share 1 - (1 - s)^lead of its segments.
"""

from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from dap.estimates import Estimate
from dap.model.curve import RANGE, SIZES, Curve


@dataclass(frozen=True)
class Lead:
    """The random words that the first chosen word is worth. It is log-normal over texts."""

    median: float
    spread: float  # the standard deviation of its logarithm
    words: int  # of the largest chosen batch that was measured
    measured_on: str  # the model and pair

    def at(self, deviations: np.ndarray) -> np.ndarray:
        return self.median * np.exp(self.spread * deviations)


@dataclass(frozen=True, eq=False)
class Worth:
    """Sizes are totals: `drawn` random segments, then the chosen ones, and past those random ones again."""

    drawn: int
    words: np.ndarray  # [chosen + 1]: the first n chosen segments hold words[n]
    lead: Lead

    def _shares(self, sizes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        chosen = np.clip(sizes - self.drawn, 0, len(self.words) - 1)
        return chosen, self.words[chosen] / max(self.words[-1], 1)

    def random_sizes(self, sizes: np.ndarray, leads: np.ndarray) -> np.ndarray:
        """[leads, sizes]: the random batches that would score the same."""
        chosen, share = self._shares(sizes)
        return sizes - chosen + (len(self.words) - 1) * (1 - (1 - share) ** leads[:, None])

    def curve(self, of_random: Curve) -> Curve:
        """Each drawn curve gets a lead of its own."""
        deviations = np.r_[0, np.random.default_rng(3).standard_normal(len(of_random.scores) - 1)]
        return of_random.resized(self.random_sizes(SIZES, self.lead.at(deviations)))

    def price_ratio(self, have: int, sentences: int) -> Estimate:
        """The words of the random batch that would gain as much, over the words of these further segments."""
        ends = np.array([have, have + sentences])
        leads = np.append(self.lead.at(np.array([0, *map(NormalDist().inv_cdf, RANGE)])), 1)
        *ratios, own = np.diff(self.random_sizes(ends, leads))[:, 0]  # at a lead of 1, segments stand for words
        ratios = [float(each / own) if own else 1.0 for each in ratios]
        return Estimate(ratios[0], min(ratios), max(ratios))
