"""A plan's curve as a picture."""

import io
from collections.abc import Callable
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from dap.curves.estimates import Estimate
from dap.planning.plan import Plan
from dap.predictors.uncertainty.out_of_fold import OutOfFold
from dap.report.axis import Axis
from dap.report.wording import goal, signed

SIMILAR = 3  # measured domains drawn beside the forecast
_BLUE, _ORANGE, _GREY = "#1f5fa8", "#c2570c", "#5b6470"
_MEASURED_STYLES = (("#2e8b57", "s"), ("#8a4fbf", "^"), ("#8c6d31", "D"))
_STYLE: Any = {"font.size": 10, "axes.spines.top": False, "axes.spines.right": False, "svg.hashsalt": "dap"}
_STYLE |= {"text.parse_math": False}  # a domain's or model's name is no formula


def _forecast(panel: Axes, plan: Plan, axis: Axis, at: Callable[[int], Estimate]) -> None:
    curve = plan.forecast.curve
    last = min(max(0, curve.measured - curve.have), axis.largest)
    sizes = np.unique([*axis.sizes(80), last])
    x = axis.place(sizes)
    value, low, high = np.array([(each.value, each.low, each.high) for each in map(at, sizes)]).T
    panel.fill_between(x, low, high, color=_BLUE, alpha=0.15, linewidth=0, label="80% range")
    panel.plot(x[sizes <= last], value[sizes <= last], color=_BLUE, linewidth=2.2, label="forecast")
    if last < axis.largest:
        panel.plot(x[sizes >= last], value[sizes >= last], "--", color=_BLUE, linewidth=2.2, label="extrapolated")
    if (batch := plan.headline).sentences:
        label = f"{batch.sentences:,} segments: {signed(batch.gain.value)}"
        panel.plot(axis.place(batch.sentences), at(batch.sentences).value, "o", color=_ORANGE, zorder=5, label=label)


def _label_sizes(panel: Axes, plan: Plan, axis: Axis) -> None:
    priced, have = plan.question.terms.rate is not None, plan.forecast.curve.have
    labels = [f"{size:,}" + (f"\n{plan.offer.price(size).cost:,.0f}" if priced else "") for size in axis.ticks]
    panel.set_xticks(axis.place(np.array(axis.ticks)), labels, fontsize=9)
    panel.set_xlim(0, 1.02)
    panel.set_xlabel("Segments translated" + (f" after the first {have:,}" if have else "") + ", and cost" * priced)
    panel.grid(color="#e3e6ea")
    panel.set_axisbelow(True)


def _measured(panel: Axes, axis: Axis, domains: list[OutOfFold]) -> None:
    for domain, (colour, marker) in zip(domains, _MEASURED_STYLES, strict=False):
        shown = domain.sizes <= axis.largest
        x, label = axis.place(domain.sizes[shown]), f"measured: {domain.name}"
        panel.plot(x, domain.gains[shown], color=colour, marker=marker, markersize=4, linewidth=1, label=label)


def picture(plan: Plan, kind: str, stacked: bool = False) -> bytes:
    """`kind` is png or svg. Stacked panels suit a narrow screen."""
    forecast, axis, content = plan.forecast, Axis.of(plan), io.BytesIO()
    with matplotlib.rc_context(_STYLE):
        curve = forecast.curve
        shown = {"Gain in chrF": curve.gain} | ({"chrF": curve.chrf} if curve.has_level else {})
        figure = Figure(figsize=(4.4, 2 + 3 * len(shown)) if stacked else (10, 4.4), layout="constrained")
        panels = figure.subplots(*((len(shown), 1) if stacked else (1, len(shown))), squeeze=False).ravel()
        for panel, (title, at) in zip(panels, shown.items(), strict=True):
            _forecast(panel, plan, axis, at)
            _label_sizes(panel, plan, axis)
            panel.set_title(title, loc="left", fontweight="bold")
        gain = panels[0]
        gain.axhline(0, color=_GREY, linewidth=0.8)
        if not curve.have:  # the measured gains count from 0
            _measured(gain, axis, forecast.predictor.nearest(forecast.profile)[:SIMILAR])
        keys, setup = gain.get_legend_handles_labels()[0], forecast.predictor.setup
        if plan.target:
            height = plan.target.chrf if curve.has_level else plan.target_gain
            keys.append(panels[-1].axhline(height, color=_ORANGE, linestyle=":", label=f"target {goal(plan)}"))
        holds, columns = f"for {setup.model} {setup.pair} only", 2 if stacked else 4
        if not forecast.predictor.calibrated:  # its measured curves have long names
            holds, columns = f"uncalibrated for {setup.model} {setup.pair}", 1 if stacked else 3
        figure.legend(handles=keys, loc="outside lower center", ncols=columns, frameon=False, fontsize=9)
        figure.suptitle(f"Mean sentence chrF, {holds}", fontsize=9, color=_GREY, wrap=True)
        figure.savefig(content, format=kind, dpi=130, metadata={"Date": None} if kind == "svg" else None)
    return content.getvalue()
