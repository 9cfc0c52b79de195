"""A plan's curve as a picture."""

import io
from collections.abc import Callable
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from dap.curves.estimates import Estimate
from dap.curves.metric import CHRF
from dap.decision.plan import Plan
from dap.predictors.uncertainty.out_of_fold import OutOfFold
from dap.report import basis
from dap.report.axis import Axis
from dap.report.wording import goal

SIMILAR = 3  # measured domains drawn beside the forecast
_BLUE, _ORANGE, _GREY = "#1f5fa8", "#c2570c", "#5b6470"
_OWN_MARKERS = {"pilot": "P", "rehearsal": "*", "scores": "X"}
_MEASURED_STYLES = (("#2e8b57", "s"), ("#8a4fbf", "^"), ("#8c6d31", "D"))
_STYLE: Any = {"font.size": 10, "axes.spines.top": False, "axes.spines.right": False, "svg.hashsalt": "dap"}
_STYLE |= {"text.parse_math": False}  # a domain's or model's name is no formula


def _forecast(panel: Axes, plan: Plan, axis: Axis, at: Callable[[int], Estimate], start: int) -> None:
    """`at` takes the panel's sizes, among which the segments translated already end at `start`."""
    curve = plan.forecast.curve
    last = min(max(0, curve.measured - curve.have + start), axis.largest)
    sizes = np.unique([*axis.sizes(80), last])
    x = axis.place(sizes)
    value, low, high = np.array([(each.value, each.low, each.high) for each in map(at, sizes)]).T
    panel.fill_between(x, low, high, color=_BLUE, alpha=0.15, linewidth=0, label="80% range")
    panel.plot(x[sizes <= last], value[sizes <= last], color=_BLUE, linewidth=2.2, label="forecast")
    if last < axis.largest:
        panel.plot(x[sizes >= last], value[sizes >= last], "--", color=_BLUE, linewidth=2.2, label="extrapolated")
    if start:
        panel.axvline(float(axis.place(start)), color=_GREY, linewidth=0.8, linestyle="-.", label=f"you have {start:,}")
    if (batch := plan.recommended).sentences:
        label = f"{'pilot of' if plan.recommendation.action == 'pilot' else 'buy'} {batch.sentences:,}"
        size, label = (
            start + batch.sentences,
            f"{label}{' more' * bool(curve.have)}: {plan.metric.gain(batch.gain.value)}",
        )
        panel.plot(axis.place(size), at(size).value, "o", color=_ORANGE, markersize=8, zorder=5, label=label)


def _own(panel: Axes, plan: Plan, axis: Axis) -> None:
    for kind, scores in plan.own_scores.items():
        x, y = axis.place(np.array(list(scores))), list(scores.values())
        panel.plot(x, y, _OWN_MARKERS[kind], color="black", zorder=6, clip_on=False, label=f"your {kind}")


def _label_sizes(panel: Axes, plan: Plan, axis: Axis, start: int) -> None:
    priced, have = plan.question.terms.rate is not None and not start, plan.forecast.curve.have
    labels = [f"{size:,}" + (f"\n{plan.offer.price(size).cost:,.0f}" if priced else "") for size in axis.ticks]
    panel.set_xticks(axis.place(np.array(axis.ticks)), labels, fontsize=9)
    panel.set_xlim(0, 1.02)
    counted = " in all" if start else f" after the first {have:,}" if have else ""
    panel.set_xlabel(f"Segments translated{counted}" + ", and cost" * priced)
    panel.grid(color="#e3e6ea")
    panel.set_axisbelow(True)


def _measured(panel: Axes, axis: Axis, domains: list[OutOfFold]) -> None:
    for domain, (colour, marker) in zip(domains, _MEASURED_STYLES, strict=False):
        shown = domain.sizes <= axis.largest
        x, label = axis.place(domain.sizes[shown]), f"measured: {domain.name}"
        panel.plot(x, domain.gains[shown], color=colour, marker=marker, markersize=4, linewidth=1, label=label)


def _gain_panel(panel: Axes, plan: Plan) -> None:
    forecast, axis = plan.forecast, Axis.of(plan)
    _forecast(panel, plan, axis, forecast.curve.gain, 0)
    _label_sizes(panel, plan, axis, 0)
    panel.set_title(f"Gain in {plan.metric}", loc="left", fontweight="bold")
    panel.axhline(0, color=_GREY, linewidth=0.8)
    panel.yaxis.set_major_formatter(lambda points, _: f"{points * plan.metric.point:g}")
    if forecast.profile and plan.metric == CHRF and not forecast.curve.have:  # the measured gains count from 0
        _measured(panel, axis, forecast.predictor.nearest(forecast.profile)[:SIMILAR])


def _level_panel(panel: Axes, plan: Plan) -> None:
    """Its sizes are totals, so that the buyer's earlier runs have a place on it."""
    curve, own = plan.forecast.curve, [size for scores in plan.own_scores.values() for size in scores]
    axis = Axis(max([curve.have + Axis.of(plan).largest, *own]))
    _forecast(panel, plan, axis, curve.after(0).chrf, curve.have)
    _own(panel, plan, axis)
    _label_sizes(panel, plan, axis, curve.have)
    panel.yaxis.set_major_formatter(lambda points, _: f"{plan.metric.score(points):g}")
    panel.set_title(str(plan.metric), loc="left", fontweight="bold")


def figure(plan: Plan, stacked: bool = False) -> Figure:
    """Stacked panels suit a narrow screen."""
    forecast = plan.forecast
    drawn = [_gain_panel, _level_panel] if forecast.curve.has_level else [_gain_panel]
    made = Figure(figsize=(4.4, 2 + 3 * len(drawn)) if stacked else (10, 4.4), layout="constrained")
    panels = made.subplots(*((len(drawn), 1) if stacked else (1, len(drawn))), squeeze=False).ravel()
    for panel, draw in zip(panels, drawn, strict=True):
        draw(panel, plan)
    if plan.target:
        height = plan.target.chrf if forecast.curve.has_level else plan.target_gain
        panels[-1].axhline(height, color=_ORANGE, linestyle=":", label=f"target {goal(plan)}")
    keys = {key.get_label(): key for panel in panels for key in panel.get_legend_handles_labels()[0]}
    columns = 2 if stacked else 4
    if not forecast.predictor.calibrated:  # its measured curves have long names
        columns -= 1
    made.legend(handles=list(keys.values()), loc="outside lower center", ncols=columns, frameon=False, fontsize=9)
    made.suptitle(
        f"{'Mean sentence ' * (plan.metric == CHRF)}{plan.metric}, {basis.model(forecast)}",
        fontsize=9,
        color=_GREY,
        wrap=True,
    )
    return made


def picture(plan: Plan, kind: str, stacked: bool = False) -> bytes:
    """`kind` is png or svg."""
    content = io.BytesIO()
    with matplotlib.rc_context(_STYLE):
        figure(plan, stacked).savefig(content, format=kind, dpi=130, metadata={"Date": None} if kind == "svg" else None)
    return content.getvalue()
