"""The answer in sentences: the recommendation, then a sentence for each question asked."""

from dap.curves.estimates import METRIC
from dap.planning.plan import Plan, Point
from dap.report import recommendation
from dap.report.wording import effect, goal, priced


def _size_answer(plan: Plan, batch: Point) -> str:
    if not batch.sentences:
        return f"With no further translation, {METRIC} should {f'be {batch.chrf}' if batch.chrf else 'stay as it is'}."
    more = f" on top of the {plan.forecast.curve.have:,} you have" if plan.forecast.curve.have else ""
    return f"Translating {priced(batch.price, plan.question.terms.unit)}{more} {effect(plan, batch)}."


def _target_answer(plan: Plan) -> str:
    target, batch, now = plan.target, plan.at_target, plan.points[0]
    assert target is not None
    if batch is None:
        hope = "" if target.low is None else f"; with luck, {target.low:,} would do"
        hope = "; today's score is uncertain enough that it may be met already" if target.low == 0 else hope
        return f"{METRIC} {goal(plan)} is not forecast at any size that DaP looks at{hope}."
    if not batch.sentences:
        return f"{METRIC} {goal(plan)} should be met already: the forecast with no further translation is {now.chrf}."
    upper = "upward, with no upper bound" if target.high is None else f"to {target.high:,}"
    change = (
        f"Going from {METRIC} {now.chrf.value:.1f} to {goal(plan)}" if now.chrf else f"A gain of {goal(plan)} {METRIC}"
    )
    return (
        f"{change} should take "
        f"{priced(batch.price, plan.question.terms.unit)}{', by extrapolation' if batch.extrapolated else ''}; "
        f"the 80% range runs from {target.low:,} {upper}."
    )


def answers(plan: Plan) -> list[str]:
    """A budget needs no sentence of its own, and nor does a size that is the one recommended."""
    found = recommendation.sentences(plan)
    if plan.target:
        found.append(_target_answer(plan))
    asked = plan.points[-1]
    if plan.question.sentences is not None and (not asked.sentences or asked.sentences != plan.recommended.sentences):
        found.append(_size_answer(plan, asked))
    return found
