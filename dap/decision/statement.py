"""What a line has cost, what was forecast for that at the time, and what was measured."""

from dataclasses import astuple, fields
from statistics import NormalDist
from typing import Literal

from dap.answer import Order, Statement
from dap.books.standing import OrderStanding
from dap.decision.options import measured_estimate
from dap.decision.payback import measured_payback
from dap.decision.weighing import Weighing
from dap.estimates import Estimate
from dap.metrics.scale import CHRF
from dap.metrics.score import SIGNIFICANCE


def order_of(standing: OrderStanding) -> Order:
    return Order(**{field.name: getattr(standing, field.name) for field in fields(Order)})


def _last_run(weighing: Weighing) -> tuple[int, float, float, bool] | None:
    """Its size, its gain in chrF with the standard error, and whether its references were post-edits."""
    results = [each.result for each in weighing.standing.adaptations if each.result]
    runs = [(each.trained_on, each.score - each.baseline, each.gain_error, each.post_edited) for each in results]
    if not runs and weighing.forecast.metric == CHRF:
        rows = weighing.forecast.evidence.observed
        runs = [(row.size, row.score - row.start, row.error, False) for row in rows if row.start is not None]
    return max(reversed(runs), key=lambda run: run[0], default=None)


def _verdict(gain: float, error: float, is_post_edited: bool) -> Literal["deploy", "keep", "unclear"]:
    """Post-edits flatter the old system, so they can show a gain, and never a loss."""
    if gain > NormalDist().inv_cdf(1 - SIGNIFICANCE) * error:
        return "deploy"
    return "keep" if gain <= 0 and not is_post_edited else "unclear"


def statement_of(weighing: Weighing) -> Statement | None:
    """None until something is bought or adapted."""
    standing = weighing.standing
    if not (standing.orders or standing.adaptations or standing.spent):
        return None
    run = _last_run(weighing)
    batches = [each for each in standing.orders if each.sentences and (not run or each.have < run[0])]
    forecasts = [astuple(each.forecast) for each in batches if each.forecast]
    forecast = None
    if forecasts and len(forecasts) == len(batches):
        forecast = Estimate(*map(sum, zip(*forecasts, strict=True)))
    orders = tuple(map(order_of, standing.orders))
    if not run:
        return Statement(standing.spent, orders, forecast)
    size, gain, error, is_post_edited = run
    verdict = _verdict(gain, error, is_post_edited)
    payback = None
    if verdict == "deploy" or not is_post_edited:
        payback = measured_payback(weighing.line, weighing.line, standing.spent, gain, error, weighing.units_per_word)
    return Statement(
        spent=standing.spent,
        orders=orders,
        forecast=forecast,
        trained_on=size,
        includes_owned=bool(batches) and batches[0].have > 0,
        measured=measured_estimate(gain, error),
        payback=payback,
        verdict=verdict,
    )
