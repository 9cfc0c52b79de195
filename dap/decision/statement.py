"""What a line has cost, what was forecast for that at the time, and what was measured."""

from collections.abc import Sequence
from dataclasses import astuple, fields
from statistics import NormalDist
from typing import Literal, NamedTuple

from dap.answer import Order, Statement
from dap.books.standing import OrderStanding
from dap.decision.payback import measured_payback
from dap.decision.weighing import Weighing
from dap.estimates import Estimate
from dap.metrics.scale import CHRF
from dap.metrics.score import SIGNIFICANCE
from dap.model.curve import RANGE
from dap.observations.results import Result, from_the_start


def order_of(standing: OrderStanding) -> Order:
    return Order(**{field.name: getattr(standing, field.name) for field in fields(Order)})


class _Run(NamedTuple):
    """In chrF."""

    size: int
    gain: float
    error: float
    on_new_documents: bool
    post_edited: bool = False
    defective: bool = False
    is_behind: bool = False  # an earlier adaptation scored as much on the same test set

    @classmethod
    def of(cls, result: Result, earlier: Sequence[Result]) -> "_Run":
        gain = result.score - result.baseline
        is_new = result.held_out == "documents"
        rivals = [
            each.score for each in earlier if each.test_set == result.test_set and each.trained_on < result.trained_on
        ]
        is_behind = result.score <= max(rivals, default=-1)
        return cls(result.trained_on, gain, result.gain_error, is_new, result.post_edited, result.defective, is_behind)

    @property
    def verdict(self) -> Literal["deploy", "keep", "unclear"]:
        """Post-edits flatter the old system, so they can show a gain, and never a loss."""
        if self.defective or self.is_behind or (self.gain <= 0 and not self.post_edited):
            return "keep"
        return "deploy" if self.gain > NormalDist().inv_cdf(1 - SIGNIFICANCE) * self.error else "unclear"


def _last_run(weighing: Weighing) -> _Run | None:
    """The largest, and of equals the newest."""
    forecast = weighing.forecast
    results = from_the_start([each.result for each in weighing.standing.adaptations if each.result])
    runs = [_Run.of(each, results) for each in results]
    if not runs and forecast.metric == CHRF:
        rows = forecast.evidence.observed
        is_new = forecast.is_on_new_documents
        runs = [_Run(row.size, row.score - row.start, row.error, is_new) for row in rows if row.start is not None]
    return max(reversed(runs), key=lambda run: run.size, default=None)


def statement_of(weighing: Weighing) -> Statement | None:
    """None until something is bought or adapted."""
    standing = weighing.standing
    if not (standing.orders or standing.adaptations or standing.spent):
        return None
    run = _last_run(weighing)
    batches = [each for each in standing.orders if each.sentences and (not run or each.have < run.size)]
    forecasts = [astuple(each.forecast) for each in batches if each.forecast]
    forecast = None
    if forecasts and len(forecasts) == len(batches):
        forecast = Estimate(*map(sum, zip(*forecasts, strict=True)))
    orders = tuple(map(order_of, standing.orders))
    if not run:
        return Statement(standing.spent, orders, forecast)
    line = weighing.line
    payback = None
    if run.verdict == "deploy" or not (run.post_edited or run.defective):
        payback = measured_payback(
            line, line, standing.spent, run.gain, run.error, weighing.units_per_word, run.on_new_documents
        )
    return Statement(
        spent=standing.spent,
        orders=orders,
        forecast=forecast,
        trained_on=run.size,
        includes_owned=bool(batches) and batches[0].have > 0,
        measured=Estimate(run.gain, *(run.gain + run.error * NormalDist().inv_cdf(end) for end in RANGE)),
        payback=payback,
        verdict=run.verdict,
    )
