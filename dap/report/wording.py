"""How sums, gains and batches are written, in sentences and in table cells."""

from dap.curves.metric import Metric
from dap.decision.plan import Plan, Point
from dap.decision.quote import Price
from dap.text.readers.walk import counted


def money(amount: float) -> str:
    return f"{amount:,.2f}"


def chance(share: float) -> str:
    """The ends of the scale claim more than a few dozen domains can show."""
    return "<5%" if share < 0.05 else ">95%" if share > 0.95 else f"{share:.0%}"


def priced(price: Price, unit: str) -> str:
    cost = "" if price.cost is None else f", costing {money(price.cost)}"
    return counted(price.sentences, "segment") + f" ({counted(price.count, unit)}{cost})" * bool(price.count)


def effect(plan: Plan, batch: Point) -> str:
    metric, now = plan.metric, plan.points[0].level
    gain = metric.gain(batch.gain.value)
    change = f"change {metric} by {gain}"
    if now and batch.level:
        change = f"take {metric} from {metric.level(now.value)} to {metric.level(batch.level.value)}, a gain of {gain}"
    return f"should {change} (80% range {metric.gain_range(batch.gain)})" + ", by extrapolation" * batch.extrapolated


def goal(plan: Plan) -> str:
    """The target as a score or, where only the gain can be forecast, as a gain."""
    assert plan.target is not None
    return plan.metric.gain(plan.target_gain or 0) if plan.target.chrf is None else plan.metric.level(plan.target.chrf)


def a_point(metric: Metric) -> str:
    """As in "gains under ..."."""
    return f"one {metric} point" if metric.point == 1 else f"{metric.point:g} {metric}"
