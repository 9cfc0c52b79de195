"""The answer in sentences: the recommendation, then a sentence for each question asked."""

from dap.decision.plan import Plan, Point
from dap.report import recommendation
from dap.report.wording import effect, goal, priced


def _size_answer(plan: Plan, batch: Point) -> str:
    if not batch.sentences:
        level = f"be {plan.metric.estimate(batch.level)}" if batch.level else "stay as it is"
        return f"With no further translation, {plan.metric} should {level}."
    more = f" on top of the {plan.forecast.curve.have:,} you have" if plan.forecast.curve.have else ""
    return f"Translating {priced(batch.price, plan.question.terms.unit)}{more} {effect(plan, batch)}."


def _target_answer(plan: Plan) -> str:
    target, batch, now = plan.target, plan.at_target, plan.points[0]
    assert target is not None
    if batch is None:
        hope = "" if target.low is None else f"; with luck, {target.low:,} would do"
        hope = "; today's score is uncertain enough that it may be met already" if target.low == 0 else hope
        return f"{plan.metric} {goal(plan)} is not forecast at any size that DaP looks at{hope}."
    if not batch.sentences and now.level:
        level = plan.metric.estimate(now.level)
        return f"{plan.metric} {goal(plan)} should be met already: the forecast with no further translation is {level}."
    upper = "upward, with no upper bound" if target.high is None else f"to {target.high:,}"
    change = f"A gain of {goal(plan)} {plan.metric}"
    if now.level:
        change = f"Going from {plan.metric} {plan.metric.level(now.level.value)} to {goal(plan)}"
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
