"""How sums, gains and batches are written, in sentences and in table cells."""

from dap.curves.estimates import METRIC, Estimate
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


def effect(plan: Plan, batch: Point) -> str:
    now, gain = plan.points[0].chrf, signed(batch.gain.value)
    change = f"change {METRIC} by {gain}"
    if now and batch.chrf:
        change = f"take {METRIC} from {now.value:.1f} to {batch.chrf.value:.1f}, a gain of {gain}"
    return f"should {change} (80% range {gain_range(batch.gain)})" + ", by extrapolation" * batch.extrapolated


def goal(plan: Plan) -> str:
    """The target as a score or, where only the gain can be forecast, as a gain."""
    assert plan.target is not None
    return signed(plan.target_gain or 0) if plan.target.chrf is None else f"{plan.target.chrf:.1f}"
