"""Table cells, which the terminal and the pages share. The first row is a header."""

from collections.abc import Sequence

from dap.decision import ways
from dap.decision.plan import Plan, Point
from dap.metrics.scale import CHRF
from dap.report import answer
from dap.report.wording import break_even, chance, goal, money, roughly

_BRIEF = 4  # rows


def table(rows: Sequence[Sequence[str]], left: int = 0) -> str:
    """Columns aligned right, but for the first `left` of them."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    aligns = ["<"] * left + [">"] * (len(widths) - left)
    cells = ([f"{c:{a}{w}}" for c, a, w in zip(row, aligns, widths, strict=True)] for row in rows)
    return "\n".join("  ".join(row).rstrip() for row in cells)


def _shown(plan: Plan, brief: bool) -> list[Point]:
    """A brief table has a few of the usual sizes, up to the first that the text cannot fill."""
    if not brief or plan.question.sentences is not None:
        return plan.points
    last = next((at for at, each in enumerate(plan.points) if not each.on_hand), len(plan.points) - 1)
    return plan.points[: max(last, _BRIEF - 1) + 1][-_BRIEF:]


def curve_rows(plan: Plan, brief: bool = False) -> list[list[str]]:
    terms, points, metric = plan.quote.terms, _shown(plan, brief), plan.metric
    marks = (("*" if p.extrapolated else "") + ("" if p.on_hand else "^") for p in points)
    columns = [["segments", *(f"{p.sentences:,}{mark}" for p, mark in zip(points, marks, strict=True))]]
    if terms.rate is not None:
        columns.append(["cost", *(money(p.price.cost or 0) for p in points)])
    columns.append(["gain", *(metric.gain(p.gain.value) if p.sentences else "" for p in points)])
    columns.append(["80% range", *(metric.gain_range(p.gain) if p.sentences else "" for p in points)])
    if levels := [p.level for p in points if p.level]:
        columns.append([str(metric), *(metric.level(level.value) for level in levels)])
        columns.append(["80% range", *map(metric.level_range, levels)])
    if plan.forecast.text:
        columns.append([f"{terms.unit}s", *(f"{p.price.units:,}" for p in points)])
    if plan.target:
        columns.append(["chance", *(chance(p.chance or 0) for p in points)])
    columns.append(["domains", *(str(p.domains) for p in points)])
    return [list(row) for row in zip(*columns, strict=True)]


def curve_legend(plan: Plan, brief: bool = False) -> str:
    points = _shown(plan, brief)
    keys = {
        f"segments: on top of {plan.forecast.curve.have:,}": plan.forecast.curve.have,
        f"chance: of reaching {goal(plan) if plan.target else ''}": plan.target,
        "domains: measured that far": True,
        "* extrapolated": any(each.extrapolated for each in points),
        "^ more text than you have": not all(each.on_hand for each in points),
    }
    return "; ".join(key for key, shown in keys.items() if shown)


def way_rows(plan: Plan) -> list[list[str]]:
    """Each way's gain and payback count what the buyer owns, too."""
    plans = [plan, *plan.others]
    rows = [["way", "to buy", "cost", "gain in chrF", "80% range", "breaks even after", "net saving"]]
    for each in plans:
        payback, planned = ways.whole_payback(each, plans), each.recommendation.planned
        gain = ways.from_common_start(each, plans).gain(each.forecast.chrf.have + planned)
        row = [answer.way(each), f"{planned:,}", "" if each.quote.terms.rate is None else money(payback.cost)]
        row += [CHRF.gain(gain.value), CHRF.gain_range(gain), break_even(payback)[0] if payback.cost else ""]
        rows.append([*row, roughly(payback.net.value) if payback.net else ""])
    return rows
