"""A plan's points as table cells, which the terminal and the page share."""

from dap.curves.estimates import METRIC
from dap.planning.plan import Plan
from dap.report.wording import chance, gain_range, goal, money, signed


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
    if terms.rate is not None:
        columns.append(["last point", *(money(p.last_point_cost) if p.last_point_cost else "" for p in points)])
    if levels := [p.chrf for p in points if p.chrf]:
        columns.append([METRIC, *(f"{level.value:.1f}" for level in levels)])
        columns.append(["80% range", *(f"{level.low:.1f} to {level.high:.1f}" for level in levels)])
    columns.append([f"{terms.unit}s", *(f"{p.price.units:,}" for p in points)])
    if plan.target:
        columns.append(["chance", *(chance(p.chance or 0) for p in points)])
    columns.append(["domains", *(str(p.domains) for p in points)])
    return [list(row) for row in zip(*columns, strict=True)]


def legend(plan: Plan) -> list[str]:
    keys = ["domains: how many were measured that far"]
    if plan.question.terms.rate is not None:
        keys.insert(0, "last point: what the last point of that gain costs, pro rata under one")
    if plan.target:
        keys.insert(0, f"chance: of reaching {goal(plan)}")
    if any(each.extrapolated for each in plan.points):
        keys.append("* extrapolated")
    if not all(each.on_hand for each in plan.points):
        keys.append("^ more text than you have")
    if have := plan.forecast.curve.have:
        keys.append(f"segments: on top of the {have:,} you have")
    return keys
