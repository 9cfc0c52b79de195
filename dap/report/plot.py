"""The pictures: a plan's curve, and money over time."""

import io
import textwrap
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from dap.decision import ways
from dap.decision.payback import VOLUMES, Payback
from dap.decision.plan import Plan
from dap.estimates import Estimate
from dap.metrics.scale import CHRF
from dap.model.curve import RANGE
from dap.report import answer, basis
from dap.report.wording import break_even, goal

_BLUE, _ORANGE, _GREY, _GREEN = "#1f5fa8", "#c2570c", "#5b6470", "#2e8b57"
_OWN_MARKERS = {"pilot": "P", "rehearsal": "*", "scores": "X"}
_STYLE: Any = {"font.size": 10, "axes.spines.top": False, "axes.spines.right": False, "svg.hashsalt": "dap"}
_STYLE |= {"axes.grid": True, "grid.color": "#e3e6ea", "axes.axisbelow": True, "axes.titlelocation": "left"}
_STYLE |= {"text.parse_math": False}  # a domain's or model's name is no formula
_TICKS = [step * 10**power for power in range(2, 9) for step in (1, 3)]
_LINEAR_BELOW = 50


@dataclass(frozen=True)
class SizeAxis:
    """Logarithmic, as learning is, but with room for 0."""

    largest: int

    def place(self, sizes: np.ndarray | float) -> np.ndarray:
        """From 0 at size 0 to 1 at the largest."""
        return np.log1p(np.asarray(sizes) / _LINEAR_BELOW) / np.log1p(self.largest / _LINEAR_BELOW)

    @property
    def sizes(self) -> np.ndarray:
        return np.round(_LINEAR_BELOW * np.expm1(np.linspace(0, np.log1p(self.largest / _LINEAR_BELOW), 60))).astype(
            int
        )

    @property
    def ticks(self) -> list[int]:
        within = [size for size in _TICKS if size <= self.largest]
        return [0, *(within if len(within) <= 6 else within[::2])]


def _band(panel: Axes, axis: SizeAxis, at: Callable[[int], Estimate], last: int, colour: str, label: str) -> None:
    """Sizes past `last` are extrapolated."""
    sizes = np.unique([*axis.sizes, np.clip(last, 0, axis.largest)])
    x, (value, low, high) = axis.place(sizes), np.array([(e.value, e.low, e.high) for e in map(at, sizes)]).T
    panel.fill_between(
        x, low, high, color=colour, alpha=0.15, linewidth=0, label="80% range" if colour == _BLUE else ""
    )
    panel.plot(x[sizes <= last], value[sizes <= last], color=colour, linewidth=2.2, label=label)
    if last < axis.largest:
        panel.plot(x[sizes >= last], value[sizes >= last], "--", color=colour, linewidth=2.2, label="extrapolated")


def _mark_batch(panel: Axes, plan: Plan, axis: SizeAxis, at: Callable[[int], Estimate], start: int) -> None:
    if (batch := plan.now).sentences:
        label = f"{'pilot of' if plan.recommendation.action == 'pilot' else 'buy'} {batch.sentences:,}"
        size, label = start + batch.sentences, f"{label}: {plan.metric.gain(batch.gain.value)}"
        panel.plot(axis.place(size), at(size).value, "o", color=_ORANGE, markersize=8, zorder=5, label=label)
    if start:
        panel.axvline(float(axis.place(start)), color=_GREY, linewidth=0.8, linestyle="-.", label=f"you have {start:,}")


def _size_axis(panel: Axes, plan: Plan, start: int, own: list[int]) -> SizeAxis:
    """Among its sizes, the segments translated already end at `start`."""
    shown = [each.sentences for each in (*plan.points, plan.weighed, plan.at_target) if each]
    axis, have = SizeAxis(max(_TICKS[0], start + max(shown), *own)), plan.forecast.curve.have
    priced = plan.quote.terms.rate is not None and not start
    labels = [f"{size:,}\n{plan.quote.batch(size).cost:,.0f}" if priced else f"{size:,}" for size in axis.ticks]
    panel.set_xticks(axis.place(np.array(axis.ticks)), labels, fontsize=9)
    counted = " in all" if start else f" after the first {have:,}" if have else ""
    panel.set(xlim=(0, 1.02), xlabel=f"Segments translated{counted}{', and cost' if priced else ''}")
    return axis


def _gain_panel(panel: Axes, plan: Plan) -> None:
    curve, axis = plan.forecast.curve, _size_axis(panel, plan, 0, [])
    _band(panel, axis, curve.gain, curve.measured - curve.have, _BLUE, "forecast")
    _mark_batch(panel, plan, axis, curve.gain, 0)
    panel.set_title(f"Gain in {plan.metric}", fontweight="bold")
    panel.axhline(0, color=_GREY, linewidth=0.8)
    panel.yaxis.set_major_formatter(lambda points, _: f"{points * plan.metric.point:g}")
    if plan.target and plan.goal:
        panel.axhline(plan.goal.gain(curve), color=_ORANGE, linestyle=":", label=f"target {goal(plan)}")


def _level_panel(panel: Axes, plan: Plan) -> None:
    """Its sizes are totals, so that the buyer's earlier runs have a place on it."""
    curve = plan.forecast.curve
    axis = _size_axis(panel, plan, curve.have, [size for scores in plan.own_scores.values() for size in scores])
    _band(panel, axis, curve.after(0).score, curve.measured, _BLUE, "forecast")
    _mark_batch(panel, plan, axis, curve.after(0).score, curve.have)
    for kind, scores in plan.own_scores.items():
        x, y = axis.place(np.array(list(scores))), list(scores.values())
        panel.plot(x, y, _OWN_MARKERS[kind], color="black", zorder=6, clip_on=False, label=f"your {kind}")
    panel.yaxis.set_major_formatter(lambda points, _: f"{plan.metric.score(points):g}")
    panel.set_title(str(plan.metric), fontweight="bold")


def _ways_panel(panel: Axes, plan: Plan) -> None:
    plans, axis = [plan, *plan.others], _size_axis(panel, plan, plan.forecast.chrf.have, [])
    for each, colour in zip(plans, (_BLUE, _GREEN), strict=True):
        curve, payback = ways.from_common_start(each, plans), ways.whole_payback(each, plans)
        priced = each.quote.terms.rate is not None and payback.cost
        label = (
            f"{answer.way(each)}: {payback.cost:,.0f}, even after {break_even(payback)[0]}"
            if priced
            else answer.way(each)
        )
        _band(panel, axis, curve.gain, curve.measured, colour, label)
        size = each.forecast.chrf.have + each.recommendation.planned
        panel.plot(axis.place(size), curve.gain(size).value, "o", color=colour, markersize=8)
    panel.set_title(f"Gain in {CHRF} over today, by way of adapting", fontweight="bold")


def _legend(made: Figure, narrow: bool) -> None:
    keys = {key.get_label(): key for panel in made.axes for key in panel.get_legend_handles_labels()[0]}
    columns = 1 if narrow and any(len(str(label)) > 28 for label in keys) else 2 if narrow else 4
    made.legend(handles=list(keys.values()), loc="outside lower center", ncols=columns, frameon=False, fontsize=9)


def _saved(draw: Callable[[], Figure], kind: str) -> bytes:
    content = io.BytesIO()
    with matplotlib.rc_context(_STYLE):
        draw().savefig(content, format=kind, dpi=130, metadata={"Date": None} if kind == "svg" else None)
    return content.getvalue()


def picture(plan: Plan, kind: str, narrow: bool = False) -> bytes:
    """`kind` is png or svg."""

    def draw() -> Figure:
        drawn = [_gain_panel, _level_panel] if plan.forecast.curve.has_level else [_gain_panel]
        drawn = [_ways_panel] if plan.others else drawn
        made = Figure(figsize=(4.4, 2 + 3 * len(drawn)) if narrow else (10, 4.4), layout="constrained")
        panels = made.subplots(*((len(drawn), 1) if narrow else (1, len(drawn))), squeeze=False).ravel()
        for panel, each in zip(panels, drawn, strict=True):
            each(panel, plan)
        _legend(made, narrow)
        title = plan.forecast.baseline.name if plan.others else basis.system(plan.forecast)
        # Matplotlib's own wrapping reads dollar signs as a formula, whatever the style says.
        made.suptitle(textwrap.fill(f"For {title}", 55 if narrow else 130), fontsize=9, color=_GREY)
        return made

    return _saved(draw, kind)


def money_picture(payback: Payback, years: float, narrow: bool = False) -> bytes:
    """The saving less the cost, as an SVG: by month or, where the buyer has not said how many a year, by words."""

    def draw() -> Figure:
        made = Figure(figsize=(4.4, 4) if narrow else (10, 3.6), layout="constrained")
        panel, yearly = made.subplots(), payback.words_per_year
        most = yearly * years if yearly else min(max(2 * (payback.words or 0), VOLUMES[1]), VOLUMES[2])
        words, scale = np.array([0, most]), 12 / yearly if yearly else 1e-6
        low, high = (each * words - payback.cost for each in np.quantile(payback.per_word, RANGE))
        panel.fill_between(words * scale, low, high, color=_BLUE, alpha=0.15, linewidth=0, label="80% range")
        panel.plot(words * scale, payback.per_word.mean() * words - payback.cost, color=_BLUE, lw=2.2, label="expected")
        panel.axhline(0, color=_GREY, linewidth=0.8)
        if payback.words and payback.words <= most:
            label = f"breaks even after {break_even(payback)[0]}"
            panel.plot(payback.words * scale, 0, "o", color=_ORANGE, markersize=8, label=label)
        panel.set(xlim=(0, most * scale), xlabel="Months in use" if yearly else "Millions of words post-edited")
        panel.yaxis.set_major_formatter("{x:,.0f}")
        panel.set_title("Editing saved, less the cost", fontweight="bold")
        _legend(made, narrow)
        return made

    return _saved(draw, "svg")
