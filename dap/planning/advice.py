"""When the honest answer is not simply "buy this batch"."""

from collections.abc import Iterator
from dataclasses import dataclass

from dap.planning.plan import Plan
from dap.text.readers.walk import counted

NOTICEABLE = 1.0  # chrF; two runs of one recipe can differ by half of this
PILOT_SEGMENTS = 300
_LIKELY = 0.8


@dataclass(frozen=True)
class Advice:
    code: str  # dont_buy, cannot_tell, pilot_first, buy_less or not_enough_text
    text: str


def _dont_buy(plan: Plan) -> str | None:
    batch = plan.headline
    if plan.target and plan.target.status == "met" and (plan.points[0].chance or 0) >= _LIKELY:
        return "the target is probably met already."
    if plan.question.max_cost_per_point is not None and plan.diminishing and not plan.diminishing.sentences:
        return "no batch is forecast to gain a chrF point for what you would pay for one."
    if batch.sentences and batch.gain.value < NOTICEABLE and batch is not plan.at_target:
        size = counted(batch.sentences, "segment")
        return f"the forecast gain from {size} is under {NOTICEABLE:g} chrF point, which readers would hardly notice."
    return None


def _cannot_tell(plan: Plan) -> str | None:
    curve = plan.forecast.curve
    if plan.headline.sentences > curve.horizon or (plan.target and plan.target.sentences is None):
        return (
            f"the answer lies too far past the {curve.measured:,} sentences that the predictor was measured at. "
            "Buy in steps, and give each step's score as --observed."
        )
    return None


def _pilot_first(plan: Plan) -> str | None:
    batch, forecast = plan.headline, plan.forecast
    evidence, goal = forecast.request, plan.question.goal
    if goal and not goal.relative and not (evidence.pilot or evidence.observed):
        level = forecast.curve.chrf(0)
        if level.low <= goal.amount <= level.high + plan.points[-1].gain.value:
            return (
                f"today's score is known only to lie between {level.low:.0f} and {level.high:.0f}, and the size "
                "needed hangs on it. Have 100 segments translated, and give them as --pilot."
            )
    if batch.sentences <= PILOT_SEGMENTS or any(evidence.observed.keys() - {0}):
        return None
    reasons = {
        "DaP has not measured this model and pair": not forecast.predictor.calibrated,
        "the text is short or unlike the measured domains": forecast.atypical,
        "this batch could gain next to nothing": batch.gain.low < NOTICEABLE,
        "no domain was measured at this size": batch.extrapolated,
    }
    if reason := next((reason for reason, holds in reasons.items() if holds), None):
        return (
            f"{reason}. Have {PILOT_SEGMENTS} segments and the test set translated, run 'dap measure', and give its "
            "scores as --observed. They count toward the larger batch."
        )
    return None


def _buy_less(plan: Plan) -> str | None:
    batch, enough = plan.at_budget, plan.diminishing
    if batch and plan.at_target and 0 < plan.at_target.sentences < batch.sentences:
        return f"{counted(plan.at_target.sentences, 'segment')} have about an even chance of reaching the target."
    if batch and enough and 0 < enough.sentences < batch.sentences and batch.gain.value > 0:
        share, price = enough.gain.value / batch.gain.value, enough.price.units / batch.price.units
        size = counted(enough.sentences, "segment")
        return f"{size} should bring {share:.0%} of the budget's gain for {price:.0%} of its cost."
    return None


def _not_enough_text(plan: Plan) -> str | None:
    offer, budget = plan.offer, plan.question.budget
    asked = plan.points if plan.question.sentences is not None else [plan.headline]
    short = not all(each.on_hand for each in (*asked, *filter(None, [plan.at_target])))
    unspent = budget is not None and offer.units_for(budget) >= offer.billable.units(offer.billable.segments + 1)
    if not (short or unspent):
        return None
    if not plan.forecast.text.untranslated:
        return "every segment in these files has a translation already. Add text that has none."
    left = counted(offer.billable.segments, "segment")
    return f"the files leave {left} to translate beside the test set. Collect more of the same kind."


def _advice(plan: Plan) -> Iterator[Advice]:
    if reason := _cannot_tell(plan):
        yield Advice("cannot_tell", f"DaP can't tell: {reason}")
    if reason := _dont_buy(plan):
        yield Advice("dont_buy", f"Don't buy: {reason}")
    else:
        if reason := _pilot_first(plan):
            yield Advice("pilot_first", f"Buy a small pilot first: {reason}")
        if reason := _buy_less(plan):
            yield Advice("buy_less", f"Consider buying less: {reason}")
    if reason := _not_enough_text(plan):
        yield Advice("not_enough_text", f"You don't have that much text: {reason}")


def advise(plan: Plan) -> list[Advice]:
    return list(_advice(plan))
