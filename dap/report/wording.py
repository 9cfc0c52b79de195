"""How sums, sizes and chances are written, in sentences and in table cells."""

from collections.abc import Sequence

from dap.decision.payback import Payback
from dap.decision.plan import Plan, Point
from dap.decision.prices import Price
from dap.text.readers.document import counted


def money(amount: float, currency: str = "") -> str:
    return f"{amount:,.2f} {currency}".strip()


def roughly(figure: float) -> str:
    """To two digits, which is more than a forecast knows."""
    return f"{float(f'{figure:.2g}'):z,.0f}"


def chance(share: float) -> str:
    """The ends of the scale claim more than a few dozen domains can show."""
    return "<5%" if share < 0.05 else ">95%" if share > 0.95 else f"{share:.0%}"


def listed(names: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def volume(plan: Plan, price: Price) -> str:
    unit = plan.quote.terms.unit
    return counted(price.words if unit == "word" else price.units, unit)


def priced(plan: Plan, price: Price) -> str:
    segments, cost = counted(price.sentences, "segment"), "" if price.cost is None else f", costing {money(price.cost)}"
    return f"{segments} ({volume(plan, price)}{cost})" if plan.quote.selection else segments


def gain(plan: Plan, batch: Point) -> str:
    return f"{plan.metric.gain(batch.gain.value)} (80% range {plan.metric.gain_range(batch.gain)})"


def effect(plan: Plan, batch: Point) -> str:
    metric, now = plan.metric, plan.points[0].level
    change = f"should change {metric} by"
    if now and batch.level:
        change = f"should take {metric} from {metric.level(now.value)} to {metric.level(batch.level.value)}, a gain of"
    return f"{change} {gain(plan, batch)}{', by extrapolation' if batch.extrapolated else ''}"


def goal(plan: Plan) -> str:
    """The target as a score or, where only the gain can be forecast, as a gain."""
    assert plan.target is not None and plan.goal is not None
    if plan.target.chrf is None:
        return plan.metric.gain(plan.goal.gain(plan.forecast.curve))
    return plan.metric.level(plan.target.chrf)


def break_even(payback: Payback) -> tuple[str, str]:
    """In months, or else in words, and its 80% range."""
    ends = [payback.words, *payback.words_range]
    unit = "words"
    if payback.words_per_year:
        ends, unit = [payback.months(each) for each in ends], "months"
    value, soonest, latest = ("never" if each is None else roughly(max(each, 1)) for each in ends)
    value = value if ends[0] is None else f"{value} {unit[:-1] if value == '1' else unit}"
    return value, f"{soonest} to {latest}" if ends[1] is not None else "never"
