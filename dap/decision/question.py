"""What a user asks of a curve."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from dap.decision.payback import Stakes
from dap.decision.prices import AMOUNT, Terms
from dap.errors import DapError
from dap.estimates import Target
from dap.metrics.scale import CHRF, Metric
from dap.model.curve import Curve
from dap.text.sizes import size

_GOAL = re.compile(r"(?P<plus>\+?)\s*(?P<amount>-?[0-9]+\.?[0-9]*|\.[0-9]+)\s*(?P<percent>%?)")


@dataclass(frozen=True)
class Goal:
    """A score to reach or a gain, in points, or a gain as a percentage of the present score."""

    amount: float
    relative: bool = False
    percent: bool = False
    metric: Metric = CHRF

    @classmethod
    def parse(cls, text: str, metric: Metric = CHRF) -> "Goal":
        """From the metric's own scale."""
        match, example = _GOAL.fullmatch(text.strip()), f"{metric.score(62):g}"
        if not match or (match["percent"] and not match["plus"]):
            raise DapError(
                f"{text!r} is no target; write a {metric} like {example}, or a gain like +{5 * metric.point:g} or +10%"
            )
        amount, relative, percent = float(match["amount"]), bool(match["plus"]), bool(match["percent"])
        amount = amount if percent else amount / metric.point if relative else metric.points(amount)
        if not relative and not 1 < amount <= 100 + 1e-9:
            raise DapError(
                f"the target {text} is off {metric}'s scale; give a score above {metric.score(1):g} and up to "
                f"{metric.high:g}, like {example}"
            )
        if not 0 < amount <= (1000 if percent else 100 + 1e-9):
            raise DapError(
                f"the target {text} is no possible gain; give one above 0 that keeps {metric} within {metric.high:g}"
            )
        return cls(amount, relative, percent, metric)

    def gain(self, curve: Curve) -> float:
        if not self.relative:
            return self.amount - curve.score(0).value
        if not self.percent:
            return self.amount
        return self.amount / 100 * abs(self.metric.score(curve.score(0).value)) / self.metric.point

    def target(self, curve: Curve) -> Target:
        if curve.has_level and (level := curve.score(0).value) + (gain := self.gain(curve)) > 100 + 1e-9:
            metric = self.metric
            raise DapError(
                f"the target is off {metric}'s scale: a gain of {metric.gain(gain)} from {metric.level(level)} passes "
                f"{metric.high:g}; give one of up to +{math.floor(10 * (100 - level)) / 10 * metric.point:g}"
            )
        return curve.sentences_for_gain(self.gain(curve)) if self.relative else curve.sentences_for_score(self.amount)

    def chance(self, curve: Curve, sentences: int) -> float:
        if self.relative:
            return curve.chance_of_gain(self.gain(curve), sentences)
        return curve.chance_of_score(self.amount, sentences)


@dataclass(frozen=True)
class Question:
    terms: Terms = field(default_factory=Terms)
    stakes: Stakes = field(default_factory=Stakes)
    budget: float | None = None
    sentences: Sequence[int] | None = None
    goal: Goal | None = None

    def __post_init__(self) -> None:
        priced = {"⟦budget⟧": self.budget, **self.stakes.priced}
        if self.terms.rate is None and (flag := next((flag for flag, each in priced.items() if each), None)):
            raise DapError(f"{flag} needs a price; give ⟦rate⟧ too, like ⟦rate=0.12⟧")


def budget_of(given: float | None) -> float | None:
    return None if given is None else float(AMOUNT.check(given, "the budget"))


def sizes_of(given: int | Iterable[int] | None) -> list[int] | None:
    return None if given is None else list(map(size, given if isinstance(given, Iterable) else [given]))
