"""An answer's figures for Plotly. Each hover says a point in words."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass
from html import escape
from itertools import cycle
from typing import Any

from dap.answer import Answer, Band, LineAnswer, Point
from dap.report import wording

_BLUE = "#1f5fa8"
_ORANGE = "#c2570c"
_COLOURS = (_BLUE, "#2e8b57", "#8a4fb0", "#b8860b", "#b03060", "#008b8b")
_Trace = dict[str, Any]


@dataclass(frozen=True)
class Chart:
    name: str
    title: str
    figure: dict[str, Any]


def _line(band: Band, scale: float = 1, **style: Any) -> _Trace:
    x = [at for at, _ in band]
    y = [each.value * scale for _, each in band]
    return {"x": x, "y": y, "mode": "lines", "hoverinfo": "skip", "line": {"color": _BLUE, "width": 2.5} | style}


def _range(band: Band, scale: float = 1, shape: str = "linear") -> list[_Trace]:
    x = [at for at, _ in band]
    edge = {"x": x, "mode": "lines", "line": {"width": 0, "shape": shape}, "hoverinfo": "skip"}
    low = edge | {"y": [each.low * scale for _, each in band], "showlegend": False}
    high = edge | {"y": [each.high * scale for _, each in band], "name": "80% range"}
    return [low, high | {"fill": "tonexty", "fillcolor": "rgba(31,95,168,0.13)"}]


def _dots(x: Sequence[float], y: Sequence[float], said: Sequence[str], name: str, colour: str, size: int) -> _Trace:
    marker = {"color": colour, "size": size, "line": {"color": "white", "width": 1.5}}
    hover = {"hovertext": said, "hoverinfo": "text"}
    return {"x": x, "y": y, "mode": "markers", "marker": marker, "name": name, "cliponaxis": False, **hover}


def _chart(name: str, title: str, traces: list[_Trace], x: dict[str, Any], y: dict[str, Any]) -> Chart:
    axis = {"fixedrange": True, "gridcolor": "#eceef1", "zerolinecolor": "#9aa3ae", "automargin": True}
    layout = {
        "xaxis": axis | {"zeroline": False} | x,
        "yaxis": axis | y,
        "margin": {"l": 10, "r": 10, "t": 30, "b": 10},
        "height": 320,
        "font": {"family": "system-ui, sans-serif", "size": 13, "color": "#3b4450"},
        "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom", "itemclick": False, "traceorder": "normal"},
        "hovermode": "closest",
        "hoverdistance": -1,
        "hoverlabel": {"bgcolor": "white", "bordercolor": "#9aa3ae", "font": {"color": "#1c2128"}, "align": "left"},
    }
    return Chart(name, title, {"data": traces, "layout": layout})


def _said(answer: Answer, point: Point) -> str:
    said = [wording.counted(point.sentences, "segment"), f"Gain {wording.gain(answer.metric, point.scores.gain)}"]
    if point.price.cost is not None:
        said.append(f"Cost {wording.money(point.price.cost, answer.currency)}, without a test set")
    if not point.on_hand:
        said.append("More text than you have")
    return "<br>".join(escape(each, quote=False) for each in said)


def _points(answer: Answer, points: Sequence[Point], name: str, colour: str, size: int) -> _Trace:
    gains = [each.scores.gain.value * answer.metric.point for each in points]
    return _dots(
        [each.sentences for each in points], gains, [_said(answer, each) for each in points], name, colour, size
    )


def curve(answer: Answer, line: LineAnswer) -> Chart:
    scale = answer.metric.point
    points = [each for each in line.points if each.sentences]
    batch = line.recommendation.now
    first = min([100, *(each.sentences for each in (*points, batch) if each.sentences)])
    band = tuple(each for each in line.curves.gains if each[0] >= first / 2)
    last = line.basis.largest_measured - line.basis.relevant
    traces = [
        *_range(band, scale),
        _line(tuple(each for each in band if each[0] <= last), scale) | {"name": "Forecast"},
    ]
    if len(beyond := tuple(each for each in band if each[0] >= last)) > 1:
        traces.append(_line(beyond, scale, dash="dash") | {"name": "Extrapolated"})
    if line.target:
        level = [line.target.gain * scale] * 2
        dotted: dict[str, Any] = {"color": _ORANGE, "dash": "dot", "width": 1.5}
        traces.append(_line((band[0], band[-1]), **dotted) | {"y": level, "name": "Target"})
    traces.append(_points(answer, points, "", _BLUE, 8) | {"showlegend": False})
    if batch.sentences:
        traces.append(_points(answer, [batch], "This order", _ORANGE, 14))
    more = f" on top of {line.basis.relevant:,}" if line.basis.relevant else ""
    ticks = [step * 10**power for power in range(1, 9) for step in (1, 3)]
    x = {"type": "log", "title": {"text": f"Segments translated{more}"}, "tickvals": ticks, "tickformat": ",d"}
    y = {"title": {"text": escape(f"Gain in {answer.metric}")}, "rangemode": "tozero"}
    return _chart(f"curve-{line.name}.{line.pair}", "What more translations should gain", traces, x, y)


def schedule(answer: Answer) -> Chart | None:
    lines = [line for line in answer.lines if any(step.month for step in line.recommendation.schedule)]
    if not (lines and answer.payback):
        return None
    scale = answer.metric.point
    end = min(12 * answer.payback.years, 1.5 * max(line.recommendation.schedule[-1].month for line in lines))
    traces = []
    for line, colour in zip(lines, cycle(_COLOURS)):
        steps = [(step, step.scores.gain) for step in line.recommendation.schedule if step.scores]
        band = (*((step.month, gain) for step, gain in steps), (end, steps[-1][1]))
        name = "Forecast" if len(answer.lines) == 1 else escape(wording.label(answer, line))
        traces += _range(band, scale, "hv") if len(lines) == 1 else []
        traces.append(_line(band, scale, color=colour, shape="hv") | {"name": name})
        said = [
            f"Adapt on {step.sentences:,} pairs{f', after {wording.duration(step.month)}' if step.month else ''}"
            f"<br>Gain {wording.gain(answer.metric, gain)}"
            for step, gain in steps
        ]
        months = [step.month for step, _ in steps]
        dots = _dots(months, [gain.value * scale for _, gain in steps], said, "Adapt", _ORANGE, 11)
        traces.append(dots | {"showlegend": line is lines[0]})
    x = {"title": {"text": "Months of post-editing"}, "rangemode": "tozero"}
    y = {"title": {"text": escape(f"Gain in {answer.metric}")}, "rangemode": "tozero"}
    return _chart("schedule", "When to adapt, and what it should gain", traces, x, y)


def saving(answer: Answer) -> Chart | None:
    """Only what is advised has its money drawn."""
    band = answer.payback.by_month if answer.payback else ()
    if not (band and any(line.recommendation.is_advised for line in answer.lines)):
        return None
    said = []
    for month, net in band:
        value, low, high = map(wording.roughly, astuple(net))
        said.append(f"Month {month:.0f}: {value} {escape(answer.currency)}<br>80% range {low} to {high}")
    traces = [
        *_range(band),
        _line(band) | {"name": "Average of what may happen", "hovertext": said, "hoverinfo": "text"},
    ]
    y = {"title": {"text": escape(answer.currency)}, "tickformat": ",d"}
    return _chart("saving", "Editing saved, less the costs", traces, {"title": {"text": "Months of post-editing"}}, y)
