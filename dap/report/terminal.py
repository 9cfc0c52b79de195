"""Plans and comparisons as plain text: the answer first."""

import textwrap
from collections.abc import Sequence

import numpy as np

from dap.decision.plan import Plan
from dap.decision.split import Split
from dap.report import basis, recommendation
from dap.report import split as worded
from dap.report.advice import cautions
from dap.report.answers import answers
from dap.report.axis import Axis
from dap.report.curve_table import curve_rows, legend
from dap.report.tables import table

_ROWS, _COLUMNS, _LINE = 8, 56, 100


def _sketch(plan: Plan) -> str:
    """The gain and its range, in ASCII so that every console can print it."""
    axis, batch = Axis.of(plan), plan.recommended.sentences
    marked = round(float(axis.place(batch)) * (_COLUMNS - 1)) if batch else None
    gains = [plan.forecast.curve.gain(size) for size in axis.sizes(_COLUMNS)]
    bottom, top = min(0, *(gain.low for gain in gains)), max(1, *(gain.high for gain in gains))
    cells = np.full((_ROWS, _COLUMNS), " ")
    for column, gain in enumerate(gains):
        low, value, high = (
            round((_ROWS - 1) * (y - bottom) / (top - bottom)) for y in (gain.low, gain.value, gain.high)
        )
        cells[low : high + 1, column] = "."
        cells[value, column] = "X" if column == marked else "o"
    labels = {0: plan.metric.gain(bottom), _ROWS - 1: plan.metric.gain(top)}
    lines = [f"{labels.get(row, ''):>6} |{''.join(cells[row])}".rstrip() for row in reversed(range(_ROWS))]
    ticks = ""
    for size in axis.ticks:
        start = 8 + round(float(axis.place(size)) * (_COLUMNS - 1)) - len(f"{size:,}") // 2
        if start > len(ticks):
            ticks = f"{ticks:<{start}}{size:,}"
    title = f"Gain in {plan.metric} (o) and its 80% range (.), by segments" + "; X is what to buy now" * bool(batch)
    return "\n".join([title, *lines, f"{'+':>8}{'-' * _COLUMNS}", ticks])


def _paragraphs(sentences: list[str], indent: str = "") -> str:
    wrapper = textwrap.TextWrapper(_LINE, indent, indent, break_on_hyphens=False)
    return "\n".join(map(wrapper.fill, sentences))


def plan_text(plan: Plan) -> str:
    first, *rest = answers(plan)
    notes = [*(each.text for each in cautions(plan)), *basis.notes(plan)]
    blocks = [
        "\n".join(filter(None, [first, _paragraphs(rest)])),
        _paragraphs(notes),
        "\n".join(recommendation.next_steps(plan)),
        f"{table(curve_rows(plan))}\n{_paragraphs(['; '.join(legend(plan))])}",
        _sketch(plan),
        _paragraphs([basis.scope(plan.forecast)]),
    ]
    return "\n\n".join(filter(None, blocks))


def split_text(split: Split, currency: str = "", spent: float = 0, steps: Sequence[str] = ()) -> str:
    first, *rest = worded.headline(split, currency, spent)
    blocks = [_paragraphs([first, " ".join(rest)]).strip()]
    blocks.append(f"{table(worded.rows(split), left=3)}\n{_paragraphs([worded.legend(split)])}")
    for share in split.shares:
        said = _paragraphs([" ".join(worded.sentences(share)), *worded.notes(share)], "  ")
        blocks.append(f"{split.label(share)}\n{said}")
    return "\n\n".join(filter(None, [*blocks, "\n".join(steps), _paragraphs(worded.scopes(split))]))
