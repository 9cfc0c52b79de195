"""A belief in the score at size 0, and what it is for an engine that nobody has tried on the text."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean

import numpy as np

from dap.observations import levels
from dap.observations.levels import Starts
from dap.observations.rows import Observation

_ENOUGH_ROWS = 5  # of a pair. With fewer, they may be one system's on one text, and it keeps its script's spread.


@dataclass(frozen=True)
class Level:
    """A normal belief in the score at size 0."""

    mean: float
    deviation: float

    def given(self, observations: Sequence[Observation]) -> "Level":
        seen = [(self.mean, self.deviation), *((each.score, each.error) for each in observations if not each.size)]
        values, errors = np.transpose(seen)
        return Level(float(np.average(values, weights=errors**-2)), float(np.sum(errors**-2) ** -0.5))


def pooled_deviation(groups: Iterable[Sequence[float]]) -> float:
    """The standard deviation within groups. 0 if none has two values."""
    listed = list(groups)
    squares = sum(np.var(each) * len(each) for each in listed)
    return float(np.sqrt(squares / max(1, sum(len(each) - 1 for each in listed))))


def of_engine(pair: str, domain_gap: float, known: Starts) -> Level | None:
    """Where production systems start in the pair, or else in the target's script. None for a script with no score.

    Their texts are general ones, so `domain_gap`, the standard deviation over special domains, is added.
    """
    scripts = levels.by_script(known)
    means = scripts.get(levels.script_of(pair))
    if not means:
        return None
    scores = {name: [each.chrf for each in own] for name, own in known.items()}
    within = pooled_deviation(scores.values())
    own = scores.get(pair, [])
    if len(own) >= _ENOUGH_ROWS:
        return Level(fmean(own), float(np.hypot(within, domain_gap)))
    between = pooled_deviation(scripts.values()) * np.sqrt(1 + 1 / len(means))
    return Level(fmean([fmean(means), *own]), float(np.linalg.norm([between, within, domain_gap])))
