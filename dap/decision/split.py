"""One budget across several domains and languages, each of which gets a model of its own."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from dap.decision import prices
from dap.decision.payback import Payback, Stakes
from dap.decision.plan import Plan, Point, choices_of
from dap.decision.prices import AMOUNT, Quote
from dap.decision.question import Question
from dap.decision.rule import Choices, Recommendation, supposed_words
from dap.errors import DapError
from dap.forecasting.pipeline import CurveForecast

_SHARES = 500  # the budget is split in steps of one such part, and what that leaves is handed out after


@dataclass(frozen=True)
class LineItem:
    """A domain in one language."""

    name: str
    volume: float
    forecast: CurveForecast
    quote: Quote
    stakes: Stakes
    waiting: bool = False  # for an order, of which nothing has come back


@dataclass(frozen=True)
class Share:
    item: LineItem
    weight: float  # the shares' weights add up to 1
    plan: Plan

    @cached_property
    def whole(self) -> Point:
        """What is bought now, with what is to follow."""
        return self.plan.point(self.plan.recommendation.planned)

    @property
    def units(self) -> int:
        return self.plan.total.units + self.plan.later.units


@dataclass(frozen=True)
class Split:
    budget: float
    rate: float
    shares: list[Share]

    @property
    def gain(self) -> float:
        return sum(share.weight * share.plan.forecast.chrf.gain(share.whole.sentences).value for share in self.shares)

    @property
    def cost_now(self) -> float:
        return prices.cost(sum(share.plan.total.units for share in self.shares), self.rate)

    @property
    def total_cost(self) -> float:
        """Of every stage, with test sets and minimum fees."""
        return prices.cost(sum(share.units for share in self.shares), self.rate)

    @cached_property
    def payback(self) -> Payback:
        """Of all that is planned."""
        parts = [
            each.plan.choices.savings.payback(each.whole.sentences, prices.cost(each.units, self.rate))
            for each in self.shares
        ]
        return Payback.of_all(parts, [each.weight for each in self.shares])

    @property
    def warnings(self) -> list[str]:
        """Each once, with the shares that it holds for unless that is all of them."""
        found: dict[str, list[str]] = {}
        for share in self.shares:
            for warning in dict.fromkeys(share.plan.forecast.warnings):
                found.setdefault(warning, []).append(self.label(share))
        return [
            said if len(names) == len(self.shares) else f"{', '.join(names)}: {said}" for said, names in found.items()
        ]

    def label(self, share: Share) -> str:
        pairs = {each.plan.forecast.baseline.pair for each in self.shares}
        return f"{share.item.name} {share.plan.forecast.baseline.pair}" if len(pairs) > 1 else share.item.name


def check_domains(names: Sequence[str], volumes: Sequence[float] | None) -> None:
    if len(set(names)) < max(2, len(names)):
        raise DapError("give two or more different domains, each once; for a single one, use 'dap forecast'")
    if volumes and len([AMOUNT.check(volume, "a volume") for volume in volumes]) != len(names):
        raise DapError(f"⟦volumes⟧ has {len(volumes)} numbers for {len(names)} domains; give one for each")


def knapsack(values: np.ndarray) -> list[int]:
    """From [domains, shares + 1], what each domain brings for 0, 1, ... equal shares: the shares that bring most.

    A job has fixed costs, which mislead a greedy choice, so this is the multiple-choice knapsack.
    """
    shares = np.arange(values.shape[1])
    others = shares[:, None] - shares  # [shares in all, shares of this domain]
    total, choices = np.zeros(len(shares)), []
    for own in values:
        combined = np.where(others >= 0, total[others] + own, -np.inf)
        choices.append(combined.argmax(1))
        total = combined.max(1)
    taken, left = [], shares[-1]
    for choice in reversed(choices):
        taken.append(int(choice[left]))
        left -= choice[left]
    return taken[::-1]


def _nets_within(choices: Choices, allowances: np.ndarray, words: float) -> np.ndarray:
    _, units, nets = choices.nets(int(allowances[-1]), words)
    return np.maximum.accumulate(nets)[np.searchsorted(units, allowances, side="right") - 1]


def split_budget(items: Sequence[LineItem], question: Question) -> Split:
    """For the greatest expected net saving in all. A single item gets the answer of a forecast."""
    rate, amount = question.terms.rate, question.budget
    if rate is None or amount is None:
        raise DapError("a comparison needs a budget and a rate; give both")
    weights = np.array([each.volume for each in items]) / sum(each.volume for each in items)
    questions = [replace(question, stakes=each.stakes) for each in items]
    choices = [choices_of(each.forecast, each.quote, own) for each, own in zip(items, questions, strict=True)]
    money = prices.affordable(amount, rate)
    divided = min(money, 2 * sum(int(each.nets(None, 0)[1][-1]) for each in choices))
    allowances = np.array([step * divided // _SHARES for step in range(_SHARES + 1)])

    def values(words: float) -> np.ndarray:
        """`words` are those of the mean domain. A point's worth is the same in all, so there the volume weighs it."""
        scales = weights * len(items)
        nets = [_nets_within(each, allowances, words * scale) for each, scale in zip(choices, scales, strict=True)]
        return np.array(nets) * np.where([each.stakes.max_cost_per_point or 0 for each in items], scales, 1)[:, None]

    words = supposed_words(lambda each: bool(values(each).any()))
    worth = values(words)
    taken = knapsack(worth)
    held, shares = [int(allowances[step]) for step in taken], {}
    # Twice, so that what the last leaves is offered to the first as well.
    for at in 2 * sorted(range(len(items)), key=lambda at: -worth[at, taken[at]]):
        chosen = choices[at].recommend(held[at] + money - sum(held), words * weights[at] * len(items))
        if not chosen.planned and chosen.reason != "untried":
            chosen = choices[at].recommend(money, words * weights[at] * len(items))
            chosen = Recommendation("dont_buy", "elsewhere") if chosen.planned else chosen
        chosen = replace(chosen, sentences=0) if items[at].waiting else chosen
        plan = Plan(items[at].forecast, questions[at], choices[at], chosen)
        shares[at] = Share(items[at], float(weights[at]), plan)
        held[at] = shares[at].units
    return Split(amount, rate, [shares[at] for at in range(len(items))])
