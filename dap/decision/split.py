"""One budget across several domains and languages, each of which gets a model of its own."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from dap.curves import allocation, budget
from dap.decision.plan import Plan, Point, footing, plan_of, point, size_warnings
from dap.decision.question import AMOUNT, Question
from dap.decision.quote import Price, Quote
from dap.decision.recommendation import Footing, Reason, Recommendation, gains_within, recommend
from dap.errors import DapError
from dap.forecasting.pipeline import CurveForecast

_SHARES = 500  # the budget is split in steps of one such part, and what that leaves is handed out after
_MOVED = 0.25  # of a domain's money; a pilot that could move no more is not worth the wait


@dataclass(frozen=True)
class Claim:
    """A domain in one language."""

    name: str
    volume: float
    forecast: CurveForecast
    offer: Quote
    bought: int = 0  # segments ordered so far, beside a test set
    waiting: bool = False  # for an order, of which nothing has come back

    @property
    def footing(self) -> Footing:
        own = footing(self.forecast)
        return replace(own, piloted=max(own.piloted, self.bought))


@dataclass(frozen=True)
class Share:
    claim: Claim
    weight: float  # the shares' weights add up to 1
    plan: Plan  # what to buy now
    whole: Point  # that, and what is to follow a pilot

    @property
    def later(self) -> Price:
        """While an order is out, that is all of it."""
        if self.claim.waiting:
            return self.plan.offer.further(0, self.whole.sentences)
        return self.plan.offer.further(self.plan.recommended.sentences, self.whole.sentences)

    @property
    def units(self) -> int:
        return self.plan.total.units + self.later.units


@dataclass(frozen=True)
class Split:
    budget: float
    rate: float
    shares: list[Share]

    @property
    def gain(self) -> float:
        return sum(share.weight * share.whole.gain.value for share in self.shares)

    @property
    def cost_now(self) -> float:
        return budget.cost(sum(share.plan.total.units for share in self.shares), self.rate)

    @property
    def total_cost(self) -> float:
        """Of every stage, with test sets and minimum fees."""
        return budget.cost(sum(share.units for share in self.shares), self.rate)

    @property
    def warnings(self) -> list[str]:
        """One that holds for every share is said once."""
        found = [each.plan.forecast.warnings + size_warnings(each.plan.forecast, [each.whole]) for each in self.shares]
        shared = [warning for warning in found[0] if all(warning in own for own in found)]
        named = zip(map(self.label, self.shares), found, strict=True)
        return shared + [f"{name}: {warning}" for name, own in named for warning in own if warning not in shared]

    def label(self, share: Share) -> str:
        pairs = {each.plan.forecast.predictor.setup.pair for each in self.shares}
        return share.claim.name + f" {share.plan.forecast.predictor.setup.pair}" * (len(pairs) > 1)


def check_domains(names: Sequence[str], volumes: Sequence[float] | None) -> None:
    if len(set(names)) < max(2, len(names)):
        raise DapError("give two or more different domains, each once; for a single one, use 'dap forecast'")
    if volumes and len([AMOUNT.check(volume, "a volume") for volume in volumes]) != len(names):
        raise DapError(f"--volumes has {len(volumes)} numbers for {len(names)} domains; give one for each")


def _share(claim: Claim, weight: float, question: Question, money: int, contested: bool) -> Share:
    offer, forecast = claim.offer, claim.forecast
    question = replace(question, budget=budget.cost(money, question.terms.rate or 0))
    chosen = recommend(forecast.curve, offer.prices, question, claim.footing, contested)
    whole = chosen.weighed if chosen.sentences else 0
    if claim.waiting:
        chosen = replace(chosen, sentences=0, test_sentences=0)
    plan = plan_of(forecast, question, offer, chosen)
    if (left := money - plan.total.units) < offer.further(chosen.sentences, whole).units:  # a second minimum fee
        most = offer.billable.within(plan.recommended.price.units + left)
        whole = most if left >= offer.prices.minimum else chosen.sentences
        plan = plan_of(forecast, question, offer, replace(chosen, weighed=whole))
    return Share(claim, weight, plan, point(forecast, offer, whole))


def _contested(claim: Claim, values: np.ndarray, taken: int, totals: np.ndarray, allowance: int) -> bool:
    """Whether the domain's share would move, were its gain at either end of its range.

    The money would come from the other domains, or go to them, at what the last tenth of the budget brings.
    """
    gain = claim.forecast.curve.gain(claim.offer.billable.within(allowance))
    if not taken or gain.value <= 0 or claim.footing.piloted or claim.footing.scored:
        return False
    tenth = max(1, len(totals) // 10)
    forgone = (totals[-1] - totals[-1 - tenth]) / tenth * np.arange(len(values))
    low, high = (np.argmax(end / gain.value * values - forgone) for end in (gain.low, gain.high))
    return bool(high - low > _MOVED * taken)


def _unfunded(share: Share, question: Question, money: int) -> Share:
    """With the reason that holds for the whole budget, not for the little that was left."""
    alone = _share(share.claim, share.weight, question, money, False)
    if not alone.units:
        return alone
    chosen = Recommendation("dont_buy", Reason.BETTER_ELSEWHERE)
    return replace(share, plan=plan_of(share.plan.forecast, question, share.plan.offer, chosen))


def split_budget(claims: Sequence[Claim], question: Question) -> Split:
    """For the greatest sum of gains, each weighted by its volume. A single claim gets `recommend`'s own answer."""
    rate, amount = question.terms.rate, question.budget
    if rate is None or amount is None:
        raise DapError("a comparison needs a budget and a rate; give both")
    weights = np.array([each.volume for each in claims]) / sum(each.volume for each in claims)
    money = budget.affordable(amount, rate)
    wanted = sum(each.offer.with_test(each.offer.price(each.offer.billable.segments)).units for each in claims)
    steps = max(1, min(_SHARES, divided := min(money, 2 * wanted)))
    allowances = [step * divided // steps for step in range(steps + 1)]
    gains = [
        gains_within(each.forecast.curve, each.offer.prices, question, each.footing, allowances) for each in claims
    ]
    values = weights[:, None] * np.array(gains)
    taken, totals = allocation.split(values)

    rivals, held = int(np.count_nonzero(values[:, -1])) > 1, [allowances[step] for step in taken]
    shares = {}
    # Twice, so that what the last leaves is offered to the first as well.
    for at in 2 * sorted(range(len(claims)), key=lambda at: -values[at, taken[at]]):
        contested = rivals and _contested(claims[at], values[at], taken[at], totals, allowances[taken[at]])
        shares[at] = _share(claims[at], float(weights[at]), question, held[at] + money - sum(held), contested)
        held[at] = shares[at].units
    found = [shares[at] if held[at] else _unfunded(shares[at], question, money) for at in range(len(claims))]
    return Split(amount, rate, found)
