"""A target, and the size that reaches it with a given chance."""

import math
import re
from dataclasses import dataclass, replace

import numpy as np

from dap.errors import DapError
from dap.estimates import Target
from dap.metrics.scale import CHRF, Metric
from dap.model.curve import FURTHEST_TARGET, RANGE, SIZES, Curve
from dap.project import Line, Project

EVEN = 0.5
LIKELY = 0.8
_GOAL = re.compile(r"(?P<plus>\+?)\s*(?P<amount>-?[0-9]+\.?[0-9]*|\.[0-9]+)\s*(?P<percent>%?)")
_LOWEST_CHRF = 20  # points. Nobody aims lower, so such a target is a gain that lost its sign.
_LOWEST_SCORE = 10  # the same in any other metric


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
        match = _GOAL.fullmatch(text.strip())
        example = f"{metric.score(62):g}"
        if not match or (match["percent"] and not match["plus"]):
            raise DapError(
                f"⟦target⟧: {text!r} is no target; write a {metric} like {example}, or a gain like "
                f"+{5 * metric.point:g} or +10%"
            )
        amount = float(match["amount"])
        if match["plus"]:
            percent = bool(match["percent"])
            points = amount if percent else amount / metric.point
            if not 0 < points <= (1000 if percent else 100 + 1e-9):
                raise DapError(
                    f"⟦target⟧: {text} is no possible gain; give one above 0 that keeps {metric} within {metric.high:g}"
                )
            return cls(points, True, percent, metric)
        points = metric.points(amount)
        if not 1 < points <= 100 + 1e-9:
            raise DapError(
                f"⟦target⟧: {text} is off {metric}'s scale; give a score up to {metric.high:g}, like {example}"
            )
        if points < (_LOWEST_CHRF if metric == CHRF else _LOWEST_SCORE):
            raise DapError(f'⟦target⟧: a {metric} of {amount:g} is too low to aim for; for a gain, write "+{amount:g}"')
        return cls(points, metric=metric)

    def gain(self, curve: Curve) -> float:
        if not self.relative:
            return self.amount - curve.score(0).value
        if not self.percent:
            return self.amount
        return self.amount / 100 * abs(self.metric.score(curve.score(0).value)) / self.metric.point

    def chances(self, curve: Curve, sizes: np.ndarray) -> np.ndarray:
        """Of reaching it with each size. A percentage is of each draw's own start, which may be far from sure."""
        if not self.relative:
            return np.mean(curve.drawn_scores(sizes)[1:] >= self.amount, 0)
        wanted = np.array(self.amount)
        if self.percent:
            wanted = wanted / 100 * abs(curve.drawn_scores(0)[1:, None] + self.metric.low / self.metric.point)
        return np.mean(curve.drawn_gains(sizes)[1:] >= wanted, 0)

    def chance(self, curve: Curve, sentences: int) -> float:
        return float(self.chances(curve, np.array([sentences]))[0])


def goal_of(project: Project, line: Line) -> Goal | None:
    return None if line.target is None else Goal.parse(line.target, project.metric)


def check(project: Project) -> None:
    """Refuses a question that no forecast could answer."""
    for line in project.lines:
        goal_of(project, line)
        if line.rate is not None and not line.has_text:
            raise DapError("⟦rate⟧ prices the words of your text; give its files, or leave the prices out")


def _check_scale(curve: Curve, goal: Goal) -> None:
    if not curve.has_level:
        return
    level = curve.score(0).value
    gain = goal.gain(curve)
    if level + gain > 100 + 1e-9:
        metric = goal.metric
        raise DapError(
            f"⟦target⟧ is off {metric}'s scale: a gain of {metric.gain(gain)} from {metric.level(level)} passes "
            f"{metric.high:g}; give one of up to +{math.floor(10 * (100 - level)) / 10 * metric.point:g}"
        )


def first_with_chance(curve: Curve, goal: Goal, chance: float) -> int | None:
    """The chance may dip, so narrow down between the first knot that has it and the one before."""
    sizes = np.unique((SIZES - curve.have).clip(0, max(curve.horizon, FURTHEST_TARGET)))
    while True:
        reached = np.flatnonzero(goal.chances(curve, sizes) >= chance)
        if not len(reached):
            return None
        first = reached[0]
        if first == 0 or sizes[first] - sizes[first - 1] == 1:
            return int(sizes[first])
        sizes = np.unique(np.linspace(sizes[first - 1], sizes[first], 12).round().astype(int))


def size_for(curve: Curve, goal: Goal, chance: float = EVEN) -> Target:
    """The fewest segments that reach the goal with this chance. The central forecast is the one with an even chance."""
    if not 0 < chance < 1:
        raise DapError(f"⟦chance⟧ is {chance!r}; give one between 0 and 1, like {LIKELY}")
    _check_scale(curve, goal)
    even = curve.sentences_for_gain(goal.gain(curve)) if goal.relative else curve.sentences_for_score(goal.amount)
    if goal.percent:
        low, high = (first_with_chance(curve, goal, each) for each in RANGE)
        even = replace(even, low=low, high=high)
    if chance == EVEN:
        return even
    sentences = first_with_chance(curve, goal, chance)
    if sentences is None:
        return replace(even, status="not_within_range", sentences=None)
    if sentences == 0:
        return replace(even, status="met", sentences=0)
    return replace(even, status="extrapolated" if curve.extrapolated(sentences) else "reached", sentences=sentences)
