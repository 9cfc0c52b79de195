"""What a user asks of a curve."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from dap.curves.curve import NO_LEVEL, Curve
from dap.curves.estimates import Target
from dap.curves.metric import CHRF, Metric
from dap.errors import DapError
from dap.forecasting.request import Request
from dap.storage.settings import Rule
from dap.text.sizes import size

UNITS = ("word", "character")
AMOUNT = Rule(float, 1e-9, 1e15)  # of money, or a weight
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

    @property
    def needs_level(self) -> bool:
        return self.percent or not self.relative

    def gain(self, curve: Curve) -> float:
        if not self.relative:
            return self.amount - curve.chrf(0).value
        if not self.percent:
            return self.amount
        return self.amount / 100 * abs(self.metric.score(curve.chrf(0).value)) / self.metric.point

    def target(self, curve: Curve) -> Target:
        if curve.has_level and (level := curve.chrf(0).value) + (gain := self.gain(curve)) > 100 + 1e-9:
            metric = self.metric
            raise DapError(
                f"the target is off {metric}'s scale: a gain of {metric.gain(gain)} from {metric.level(level)} passes "
                f"{metric.high:g}; give one of up to +{math.floor(10 * (100 - level)) / 10 * metric.point:g}"
            )
        return curve.sentences_for_gain(self.gain(curve)) if self.relative else curve.sentences_for_chrf(self.amount)

    def chance(self, curve: Curve, sentences: int) -> float:
        if self.relative:
            return curve.chance_of_gain(self.gain(curve), sentences)
        return curve.chance_of_chrf(self.amount, sentences)


def _amount(value: float | None, name: str) -> float | None:
    return None if value is None else float(AMOUNT.check(value, name))


@dataclass(frozen=True)
class Terms:
    """How translation is paid for."""

    rate: float | None = None
    unit: str = UNITS[0]
    test_sentences: int | None = None  # None takes the whole of the selection's test set

    @classmethod
    def of(cls, rate: float | None, unit: str, test_sentences: int | None) -> "Terms":
        tested = None if test_sentences is None else size(test_sentences, "the size of the test set")
        return cls(_amount(rate, "the rate"), Rule(str, choices=UNITS).check(unit, "the rate's unit"), tested)


@dataclass(frozen=True)
class Question:
    terms: Terms = Terms()
    sentences: Sequence[int] | None = None
    goal: Goal | None = None
    budget: float | None = None
    max_cost_per_point: float | None = None

    @classmethod
    def of(
        cls,
        terms: Terms,
        sentences: int | Iterable[int] | None = None,
        target: str | float | None = None,
        budget: float | None = None,
        max_cost_per_point: float | None = None,
        metric: Metric = CHRF,
    ) -> "Question":
        for flag, amount in (("--budget", budget), ("--max-cost-per-point", max_cost_per_point)):
            if amount is not None and terms.rate is None:
                raise DapError(f"{flag} needs a price; give --rate too, like --rate 0.12")
        sizes = (
            None
            if sentences is None
            else list(map(size, sentences if isinstance(sentences, Iterable) else [sentences]))
        )
        goal = None if target is None else Goal.parse(str(target), metric)
        return cls(terms, sizes, goal, _amount(budget, "the budget"), _amount(max_cost_per_point, "the cost per point"))

    @property
    def needs_level(self) -> bool:
        return self.goal is not None and self.goal.needs_level

    def check_answerable(self, request: Request, has_text: bool) -> None:
        if self.needs_level and not request.gives_level:
            raise DapError(NO_LEVEL)
        if self.terms.rate is not None and not has_text:
            raise DapError("--rate prices the words of your text; give its files, or leave the prices out")
