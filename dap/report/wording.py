"""A plan in sentences and in table cells, which the terminal and the page share."""

from dap.curves.estimates import Estimate
from dap.forecasting.pipeline import CurveForecast
from dap.planning.offer import Price
from dap.planning.plan import Plan, Point
from dap.text.readers.walk import counted


def money(amount: float) -> str:
    return f"{amount:,.2f}"


def signed(gain: float) -> str:
    return f"{gain:+z.1f}"


def gain_range(gain: Estimate) -> str:
    return f"{signed(gain.low)} to {signed(gain.high)}"


def chance(share: float) -> str:
    """The ends of the scale claim more than a few dozen domains can show."""
    return "<5%" if share < 0.05 else ">95%" if share > 0.95 else f"{share:.0%}"


def priced(price: Price, unit: str) -> str:
    cost = "" if price.cost is None else f", costing {money(price.cost)}"
    return f"{counted(price.sentences, 'segment')} ({counted(price.units, unit)}{cost})"


def _effect(plan: Plan, batch: Point) -> str:
    now, gain = plan.points[0].chrf, signed(batch.gain.value)
    change = f"change chrF by {gain}"
    if now and batch.chrf:
        change = f"take chrF from {now.value:.1f} to {batch.chrf.value:.1f}, a gain of {gain}"
    return f"should {change} (80% range {gain_range(batch.gain)})" + ", by extrapolation" * batch.extrapolated


def goal(plan: Plan) -> str:
    """The target as a score or, where only the gain can be forecast, as a gain."""
    assert plan.target is not None
    return signed(plan.target_gain or 0) if plan.target.chrf is None else f"{plan.target.chrf:.1f}"


def _size_answer(plan: Plan, batch: Point) -> str:
    if not batch.sentences:
        return f"With no further translation, chrF should {f'be {batch.chrf}' if batch.chrf else 'stay as it is'}."
    more = f" on top of the {plan.forecast.curve.have:,} you have" if plan.forecast.curve.have else ""
    return f"Translating {priced(batch.price, plan.question.terms.unit)}{more} {_effect(plan, batch)}."


def _budget_answer(plan: Plan, budget: float, batch: Point) -> str:
    if not batch.sentences:
        why = "the first costs more" if plan.offer.billable.segments else "none is left to translate"
        return f"A budget of {money(budget)} buys no segment: {why}."
    bought = priced(batch.price, plan.question.terms.unit)
    return f"A budget of {money(budget)} buys {bought}, which {_effect(plan, batch)}."


def _target_answer(plan: Plan) -> str:
    target, batch, curve, now = plan.target, plan.at_target, plan.forecast.curve, plan.points[0]
    assert target is not None
    if batch is None:
        hope = "" if target.low is None else f"; with luck, {target.low:,} would do"
        hope = "; today's score is uncertain enough that it may be met already" if target.low == 0 else hope
        return (
            f"chrF {goal(plan)} is not forecast within {curve.horizon:,} segments, which is as far as DaP looks{hope}."
        )
    if not batch.sentences:
        return f"chrF {goal(plan)} should be met already: the forecast with no further translation is {now.chrf}."
    upper = "upward, with no upper bound" if target.high is None else f"to {target.high:,}"
    change = f"Going from chrF {now.chrf.value:.1f} to {goal(plan)}" if now.chrf else f"A gain of {goal(plan)} chrF"
    return (
        f"{change} should take "
        f"{priced(batch.price, plan.question.terms.unit)}{', by extrapolation' if batch.extrapolated else ''}; "
        f"the 80% range runs from {target.low:,} {upper}."
    )


def answers(plan: Plan) -> list[str]:
    """A sentence for each question asked."""
    found = []
    if plan.question.budget is not None and plan.at_budget:
        found.append(_budget_answer(plan, plan.question.budget, plan.at_budget))
    if plan.target:
        found.append(_target_answer(plan))
    return found or [_size_answer(plan, plan.headline)]


def _total(plan: Plan) -> str | None:
    offer, batch, budget = plan.offer, plan.headline, plan.question.budget
    total = offer.with_test(batch.price).cost
    if total is None or not batch.sentences or not offer.test.sentences:
        return None
    text = f"The test set that checks the result adds {priced(offer.test, offer.terms.unit)}: {money(total)} in all."
    if budget is not None and total > budget:
        fitting = offer.billable.within(offer.units_for(budget) - offer.test.units)
        remedy = f"buy {counted(fitting, 'segment')}" if fitting > 0 else "give fewer --test-sentences"
        text += f" To keep both within the budget, {remedy}."
    return text


def _diminishing(plan: Plan) -> str | None:
    at, limit = plan.diminishing, plan.question.max_cost_per_point
    if at is None or not at.sentences:
        return None
    batch = f"{priced(at.price, plan.question.terms.unit)} and a gain of {signed(at.gain.value)}"
    if at.sentences >= min(plan.offer.billable.segments, plan.forecast.curve.horizon):
        return f"Returns hold up as far as the text and the forecast go, to {batch}."
    rule = "the curve's knee" if limit is None else f"a further point would cost more than {money(limit)}"
    return f"Returns diminish after {batch}: {rule}."


def _sharpened(forecast: CurveForecast) -> str | None:
    if not (sources := [each.name for each in forecast.evidence]):
        return None
    size, curves = forecast.curve.measured, (forecast.prior, forecast.curve.after(0))
    level, gain = (
        ("from " if len(estimates) > 1 else "to ") + " to ".join(f"{each.high - each.low:.1f}" for each in estimates)
        for estimates in ([c.chrf(size) for c in curves if c.has_level], [c.gain(size) for c in curves])
    )
    return (
        f"Your {' and '.join(sources)} changed the width of the 80% range at {size:,} sentences in all: "
        f"{level} points for chrF, and {gain} for the gain."
    )


def notes(plan: Plan) -> list[str]:
    return list(filter(None, (_total(plan), _diminishing(plan), _sharpened(plan.forecast))))


def scope(forecast: CurveForecast) -> str:
    predictor, setup = forecast.predictor, forecast.predictor.setup
    holds = f"This holds for {setup.model}, {setup.pair}, with {predictor.recipe}, and for no other engine or recipe."
    if not predictor.calibrated:
        holds = (
            f"This is uncalibrated for {setup.model}, {setup.pair}, which DaP has not measured. It assumes "
            f"{predictor.recipe}."
        )
    return f"{holds} chrF is the mean of sentence-level chrF, from 0 to 100."


def curve_rows(plan: Plan) -> list[list[str]]:
    """A header, and a row for each size."""
    terms, points = plan.question.terms, plan.points
    sizes = [f"{p.sentences:,}" + "*" * p.extrapolated + "^" * (not p.on_hand) for p in points]
    columns = [["segments", *sizes]]
    if terms.rate is not None:
        columns.append(["cost", *(money(p.price.cost or 0) for p in points)])
    columns += [
        ["gain", *(signed(p.gain.value) if p.sentences else "" for p in points)],
        ["80% range", *(gain_range(p.gain) if p.sentences else "" for p in points)],
    ]
    if levels := [p.chrf for p in points if p.chrf]:
        columns.append(["chrF", *(f"{level.value:.1f}" for level in levels)])
        columns.append(["80% range", *(f"{level.low:.1f} to {level.high:.1f}" for level in levels)])
    columns.append([f"{terms.unit}s", *(f"{p.price.units:,}" for p in points)])
    if plan.target:
        columns.append(["chance", *(chance(p.chance or 0) for p in points)])
    columns.append(["domains", *(str(p.domains) for p in points)])
    return [list(row) for row in zip(*columns, strict=True)]


def legend(plan: Plan) -> list[str]:
    keys = ["domains: how many were measured that far"]
    if plan.target:
        keys.insert(0, f"chance: of reaching {goal(plan)}")
    if any(each.extrapolated for each in plan.points):
        keys.append("* extrapolated")
    if not all(each.on_hand for each in plan.points):
        keys.append("^ more text than you have")
    if have := plan.forecast.curve.have:
        keys.append(f"segments: on top of the {have:,} you have")
    return keys
