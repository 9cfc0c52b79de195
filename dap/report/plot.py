"""The pictures: the curve against segments, the choices side by side, and the gain and the money against months."""

import io
import textwrap
from collections.abc import Callable, Sequence
from dataclasses import astuple, dataclass
from itertools import cycle
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from dap.answer import Answer, Band, LineAnswer, Payback
from dap.metrics.scale import CHRF
from dap.report import grounds, questions, wording
from dap.report.fonts import fonts_for

_BLUE = "#1f5fa8"
_ORANGE = "#c2570c"
_GREY = "#5b6470"
_COLOURS = (_BLUE, "#2e8b57", "#8a4fb0", "#b8860b", "#b03060", "#008b8b")
_OWN_MARKERS = {"pilot": "P", "rehearsal": "*", "scores": "X"}
_STYLE: Any = {"font.size": 10, "axes.spines.top": False, "axes.spines.right": False, "svg.hashsalt": "dap"}
_STYLE |= {"axes.grid": True, "grid.color": "#e3e6ea", "axes.axisbelow": True, "axes.titlelocation": "left"}
_STYLE |= {"text.parse_math": False, "axes.titleweight": "bold"}  # a domain's or model's name is no formula
_TICKS = [step * 10**power for power in range(2, 9) for step in (1, 3)]
_LINEAR_BELOW = 50

Panel = Callable[[Axes, Answer], None]


@dataclass(frozen=True)
class SizeAxis:
    """Logarithmic, as learning is, but with room for 0."""

    largest: int

    def place(self, sizes: np.ndarray | float) -> np.ndarray:
        """From 0 at size 0 to 1 at the largest."""
        return np.log1p(np.asarray(sizes) / _LINEAR_BELOW) / np.log1p(self.largest / _LINEAR_BELOW)

    @property
    def ticks(self) -> list[int]:
        within = [size for size in _TICKS if size <= self.largest]
        return [0, *(within if len(within) <= 6 else within[::2])]


def _columns(band: Band) -> np.ndarray:
    """[4, places]: the axis, the value, and the two ends of its range."""
    return np.array([(at, *astuple(estimate)) for at, estimate in band]).T


def _band(panel: Axes, axis: SizeAxis, band: Band, last: int, colour: str, label: str) -> None:
    """Sizes past `last` are extrapolated."""
    sizes, value, low, high = _columns(band)
    x = axis.place(sizes)
    panel.fill_between(
        x, low, high, color=colour, alpha=0.15, linewidth=0, label="80% range" if colour == _BLUE else ""
    )
    panel.plot(x[sizes <= last], value[sizes <= last], color=colour, linewidth=2.2, label=label)
    if last < sizes[-1]:
        panel.plot(x[sizes >= last], value[sizes >= last], "--", color=colour, linewidth=2.2, label="extrapolated")


def _size_axis(panel: Axes, largest: float, label: str, costs: Any = None) -> SizeAxis:
    axis = SizeAxis(round(largest))
    labels = [f"{size:,}\n{costs[size]:,.0f}" if costs else f"{size:,}" for size in axis.ticks]
    panel.set_xticks(axis.place(np.array(axis.ticks)), labels, fontsize=9)
    panel.set(xlim=(0, 1.02), xlabel=f"{label}, and cost" if costs else label)
    return axis


def _mark_batch(panel: Axes, answer: Answer, x: np.ndarray, y: float) -> None:
    chosen = answer.lines[0].recommendation
    if batch := chosen.now.sentences:
        kind = {"pilot": "first order of", "quote": "quote for"}.get(chosen.action, "buy")
        label = f"{kind} {batch:,}: {answer.metric.gain(chosen.now.scores.gain.value)}"
        panel.plot(x, y, "o", color=_ORANGE, markersize=8, zorder=5, label=label)


def _gain_axis(panel: Axes, answer: Answer) -> None:
    panel.axhline(0, color=_GREY, linewidth=0.8)
    panel.yaxis.set_major_formatter(lambda points, _: f"{points * answer.metric.point:g}")
    panel.set_title(f"Gain in {answer.metric}")
    line = answer.lines[0]
    if line.target and len(answer.lines) == 1:
        panel.axhline(line.target.gain, color=_ORANGE, linestyle=":", label=f"target {wording.goal(answer, line)}")


def _gains(panel: Axes, answer: Answer) -> None:
    line = answer.lines[0]
    curves = line.curves
    have = line.basis.relevant
    label = f"Segments translated after the first {have:,}" if have else "Segments translated"
    axis = _size_axis(panel, curves.gains[-1][0], label, curves.costs)
    name = f"the method {line.system.method}" if line.system.method else "forecast"
    _band(panel, axis, curves.gains, line.basis.largest_measured - have, _BLUE, name)
    if curves.default_gains:
        sizes, value, *_ = _columns(curves.default_gains)
        panel.plot(axis.place(sizes), value, color=_COLOURS[1], linewidth=1.6, label="the default")
    now = line.recommendation.now
    _mark_batch(panel, answer, axis.place(now.sentences), now.scores.gain.value)
    _gain_axis(panel, answer)


def _levels(panel: Axes, answer: Answer) -> None:
    """Its sizes are totals, so that the buyer's earlier runs have a place on it."""
    line = answer.lines[0]
    basis = line.basis
    largest = max([line.curves.levels[-1][0], *(each.sentences for each in basis.own_scores)])
    axis = _size_axis(panel, largest, "Segments translated in all")
    _band(panel, axis, line.curves.levels, basis.largest_measured, _BLUE, "")
    now = line.recommendation.now
    if now.scores.level:
        _mark_batch(panel, answer, axis.place(basis.relevant + now.sentences), now.scores.level.value)
    if have := basis.relevant:
        panel.axvline(float(axis.place(have)), color=_GREY, linewidth=0.8, linestyle="-.", label=f"you have {have:,}")
    for kind, marker in _OWN_MARKERS.items():
        if own := [(each.sentences, each.score) for each in basis.own_scores if each.by == kind]:
            sizes, scores = np.array(own).T
            label = f"your {grounds.OWN_SCORES[kind]}"
            panel.plot(axis.place(sizes), scores, marker, color="black", zorder=6, clip_on=False, label=label)
    panel.yaxis.set_major_formatter(lambda points, _: f"{answer.metric.score(points):g}")
    panel.set_title(str(answer.metric))


def _options(panel: Axes, answer: Answer) -> None:
    line = answer.lines[0]
    axis = _size_axis(panel, max(each.gains[-1][0] for each in line.options), "Pairs trained on")
    for each, colour in zip(line.options, cycle(_COLOURS)):
        _band(panel, axis, each.gains, each.largest_measured, colour, questions.option_name(line, each))
        panel.plot(axis.place(each.size), each.gain.value, "o", color=colour, markersize=8)
    panel.set_title(f"Gain in {CHRF} over the system in use")


def _awaits_edits(line: LineAnswer) -> bool:
    return any(step.month for step in line.recommendation.schedule)


def _schedules(panel: Axes, answer: Answer) -> None:
    assert answer.payback is not None
    end = 12 * answer.payback.years
    for line, colour in zip(filter(_awaits_edits, answer.lines), cycle(_COLOURS)):
        steps = [(step.month, step.scores.gain) for step in line.recommendation.schedule if step.scores]
        months, value, low, high = np.c_[np.zeros(4), _columns((*steps, (end, steps[-1][1])))]
        is_alone = len(answer.lines) == 1
        if is_alone:
            panel.fill_between(months, low, high, step="post", color=colour, alpha=0.15, linewidth=0, label="80% range")
        label = "forecast" if is_alone else wording.label(answer, line)
        panel.step(months, value, where="post", color=colour, linewidth=2.2, label=label)
        panel.plot(months[1:-1], value[1:-1], "o", color=_ORANGE, markersize=5, label="adapt", clip_on=False)
    _gain_axis(panel, answer)
    panel.set(xlim=(0, end), xlabel="Months of post-editing")


def _shares(panel: Axes, answer: Answer) -> None:
    gains = [line.recommendation.whole.scores.gain for line in answer.lines]
    _, value, low, high = _columns(tuple((0, each) for each in gains))
    names = [wording.label(answer, line) for line in answer.lines]
    panel.barh(range(len(names)), value, xerr=[value - low, high - value], color=_BLUE, tick_label=names)
    panel.invert_yaxis()
    panel.xaxis.set_major_formatter(lambda points, _: f"{points * answer.metric.point:g}")
    panel.set_title(f"Gain in {answer.metric} from what is planned, with its 80% range")


def _money(panel: Axes, answer: Answer) -> None:
    payback = _charted(answer)
    assert payback is not None
    months, value, low, high = _columns(payback.by_month)
    panel.fill_between(months, low, high, color=_BLUE, alpha=0.15, linewidth=0, label="80% range")
    panel.plot(months, value, color=_BLUE, linewidth=2.2, label="forecast")
    panel.axhline(0, color=_GREY, linewidth=0.8)
    if payback.cost and payback.months and (even := payback.months[0]) and even <= months[-1]:
        label = f"even odds of breaking even: {wording.duration(even)}"
        panel.axvline(even, color=_ORANGE, linestyle=":", label=label)
    panel.set(xlim=(0, months[-1]), xlabel="Months of post-editing")
    panel.yaxis.set_major_formatter("{x:,.0f}")
    panel.set_title("Editing saved, less the costs")


def _charted(answer: Answer) -> Payback | None:
    """Only what is advised has its money drawn."""
    is_advised = any(line.recommendation.is_advised for line in answer.lines)
    return answer.payback if is_advised and answer.payback and answer.payback.by_month else None


def over_time(answer: Answer) -> list[Panel]:
    if not _charted(answer):
        return []
    return [_schedules, _money] if any(map(_awaits_edits, answer.lines)) else [_money]


def by_size(answer: Answer) -> list[Panel]:
    line = answer.lines[0]
    if len(answer.lines) > 1:
        return [_shares]
    if line.options:
        return [_options]
    return [_gains, _levels] if line.curves.levels else [_gains]


def leading(answer: Answer) -> list[Panel]:
    """A schedule where there is one, and else the curve."""
    return over_time(answer) if _schedules in over_time(answer) else by_size(answer)


def _legend(made: Figure, narrow: bool) -> None:
    keys = {key.get_label(): key for panel in made.axes for key in panel.get_legend_handles_labels()[0]}
    columns = 4
    if narrow:
        columns = 1 if any(len(str(label)) > 28 for label in keys) else 2
    if keys:
        made.legend(handles=list(keys.values()), loc="outside lower center", ncols=columns, frameon=False, fontsize=9)


def _figure(answer: Answer, panels: Sequence[Panel], narrow: bool) -> Figure:
    made = Figure(figsize=(4.4, 2 + 3 * len(panels)) if narrow else (10, 4.4), layout="constrained")
    shape = (len(panels), 1) if narrow else (1, len(panels))
    for axes, draw in zip(made.subplots(*shape, squeeze=False).ravel(), panels, strict=True):
        draw(axes, answer)
    _legend(made, narrow)
    if len(answer.lines) == 1 and _options not in panels:
        # Matplotlib's own wrapping reads dollar signs as a formula, whatever the style says.
        title = textwrap.fill(f"For {grounds.system(answer.lines[0])}", 55 if narrow else 130)
        made.suptitle(title, fontsize=9, color=_GREY)
    return made


def picture(answer: Answer, kind: str, narrow: bool = False, panels: Sequence[Panel] = ()) -> bytes:
    """`kind` is png or svg."""
    content = io.BytesIO()
    names = [line.name for line in answer.lines]
    names += [answer.lines[0].system.name, *(each.system.name for each in answer.lines[0].options)]
    with matplotlib.rc_context(_STYLE), fonts_for(" ".join(names)):
        made = _figure(answer, panels or leading(answer), narrow)
        made.savefig(content, format=kind, dpi=130, metadata={"Date": None} if kind == "svg" else None)
    return content.getvalue()
