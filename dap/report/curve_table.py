"""A plan's points as table cells, which the terminal and the page share."""

from dap.decision.plan import Plan
from dap.report.wording import chance, goal, money


def curve_rows(plan: Plan) -> list[list[str]]:
    """A header, and a row for each size."""
    terms, points = plan.question.terms, plan.points
    sizes = [f"{p.sentences:,}" + "*" * p.extrapolated + "^" * (not p.on_hand) for p in points]
    columns = [["segments", *sizes]]
    if terms.rate is not None:
        columns.append(["cost", *(money(p.price.cost or 0) for p in points)])
    columns += [
        ["gain", *(plan.metric.gain(p.gain.value) if p.sentences else "" for p in points)],
        ["80% range", *(plan.metric.gain_range(p.gain) if p.sentences else "" for p in points)],
    ]
    if terms.rate is not None:
        columns.append(["last point", *(money(p.last_point_cost) if p.last_point_cost else "" for p in points)])
    if levels := [p.level for p in points if p.level]:
        columns.append([str(plan.metric), *(plan.metric.level(level.value) for level in levels)])
        columns.append(["80% range", *map(plan.metric.level_range, levels)])
    if plan.forecast.text:
        columns.append([f"{terms.unit}s", *(f"{p.price.count:,}" for p in points)])
    if plan.target:
        columns.append(["chance", *(chance(p.chance or 0) for p in points)])
    columns.append(["domains", *(str(p.domains) for p in points)])
    return [list(row) for row in zip(*columns, strict=True)]


def legend(plan: Plan) -> list[str]:
    keys = ["domains: how many were measured that far"]
    if plan.question.terms.rate is not None:
        keys.insert(0, "last point: what the last point of that gain costs, pro rata under one")
    if plan.metric.point != 1:
        keys.append(f"a point is {plan.metric.point:g} {plan.metric}")
    if plan.target:
        keys.insert(0, f"chance: of reaching {goal(plan)}")
    if any(each.extrapolated for each in plan.points):
        keys.append("* extrapolated")
    if not all(each.on_hand for each in plan.points):
        keys.append("^ more text than you have")
    if have := plan.forecast.curve.have:
        keys.append(f"segments: on top of the {have:,} you have")
    return keys
