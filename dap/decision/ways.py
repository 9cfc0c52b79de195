"""Several ways of adapting one system, side by side."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from dap.decision.payback import VOLUMES, Payback
from dap.decision.plan import Plan
from dap.model.curve import SIZES, Curve


def _start(plans: Sequence[Plan]) -> float | None:
    """A prompt's general examples can raise the score for nothing, so every way counts from the best start."""
    curves = [each.forecast.chrf for each in plans]
    return max(each.scores[0, 0] for each in curves) if all(each.has_level for each in curves) else None


def from_common_start(plan: Plan, plans: Sequence[Plan]) -> Curve:
    """In chrF, by total size."""
    curve, start = plan.forecast.chrf.after(0), _start(plans)
    scores = curve.scores.copy()
    scores[:, 0] += 0 if start is None else start - scores[0, 0]
    return replace(curve, scores=scores)


def whole_payback(plan: Plan, plans: Sequence[Plan]) -> Payback:
    """Of taking up this way at all: with what is owned, and what is planned."""
    curve, size = from_common_start(plan, plans), plan.forecast.chrf.have + plan.recommendation.planned
    savings = replace(plan.choices.savings, chrf=curve, curve=plan.forecast.curve.after(0))
    return savings.payback(size, (plan.total.units + plan.later.units) * plan.quote.rate)


def best_way(plans: Sequence[Plan]) -> Plan:
    def net(plan: Plan) -> float:
        payback = whole_payback(plan, plans)
        return payback.net.value if payback.net else float(payback.per_word.mean()) * VOLUMES[1] - payback.cost

    best, *others = sorted(plans, key=net, reverse=True)
    return replace(best, others=tuple(others))


def overtakes(other: Plan, best: Plan) -> int | None:
    """The total size, past the planned one, from which the other way is forecast to score higher."""
    planned = best.forecast.chrf.have + best.recommendation.planned
    sizes = SIZES[(planned < SIZES) & (best.forecast.chrf.after(0).horizon >= SIZES)]
    ahead, behind = (from_common_start(each, [best, other]).central_gains(sizes) for each in (other, best))
    lags = np.flatnonzero(ahead <= behind)
    first = lags[-1] + 1 if len(lags) else 0
    return int(sizes[first]) if len(lags) and first < len(sizes) else None
