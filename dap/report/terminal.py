"""Plans and comparisons as plain text: the answer first."""

import textwrap

import numpy as np

from dap.planning.advice import advise
from dap.planning.comparison import Split
from dap.planning.plan import Plan
from dap.report import wording
from dap.report.axis import Axis
from dap.report.tables import table
from dap.report.wording import money, signed

_ROWS, _COLUMNS, _LINE = 8, 56, 100


def _sketch(plan: Plan) -> str:
    """The gain and its range, in ASCII so that every console can print it."""
    axis = Axis.of(plan)
    gains = [plan.forecast.curve.gain(size) for size in axis.sizes(_COLUMNS)]
    bottom, top = min(0, *(gain.low for gain in gains)), max(1, *(gain.high for gain in gains))
    cells = np.full((_ROWS, _COLUMNS), " ")
    for column, gain in enumerate(gains):
        low, value, high = (
            round((_ROWS - 1) * (y - bottom) / (top - bottom)) for y in (gain.low, gain.value, gain.high)
        )
        cells[low : high + 1, column] = "."
        cells[value, column] = "o"
    labels = {0: signed(bottom), _ROWS - 1: signed(top)}
    lines = [f"{labels.get(row, ''):>6} |{''.join(cells[row])}".rstrip() for row in reversed(range(_ROWS))]
    ticks = ""
    for size in axis.ticks:
        start = 8 + round(float(axis.place(size)) * (_COLUMNS - 1)) - len(f"{size:,}") // 2
        if start > len(ticks):
            ticks = f"{ticks:<{start}}{size:,}"
    return "\n".join(
        ["Gain in chrF (o) and its 80% range (.), by segments", *lines, f"{'+':>8}{'-' * _COLUMNS}", ticks]
    )


def _paragraphs(sentences: list[str]) -> str:
    return "\n".join(textwrap.fill(sentence, _LINE, break_on_hyphens=False) for sentence in sentences)


def plan_text(plan: Plan) -> str:
    blocks = [
        "\n".join(wording.answers(plan)),
        _paragraphs([*(advice.text for advice in advise(plan)), *wording.notes(plan)]),
        f"{table(wording.curve_rows(plan))}\n{_paragraphs(['; '.join(wording.legend(plan))])}",
        _sketch(plan),
        _paragraphs([wording.scope(plan.forecast)]),
    ]
    return "\n\n".join(filter(None, blocks))


def split_text(split: Split) -> str:
    shares = split.shares
    bought = [f"{money(share.batch.price.cost)} on {share.name}" for share in shares if share.batch.price.cost]
    answer = "Don't buy: within this budget, no domain has a batch that is forecast to gain anything."
    notes = []
    if bought:
        answer = f"Spend {' and '.join(bought)}, for a forecast gain of {signed(split.gain)} chrF, weighted by volume."
        notes.append(
            f"That is {money(split.cost)} of {money(split.budget)}, "
            f"and {money(split.total_cost)} in all with the test sets."
        )
    if bought and split.cost < 0.95 * split.budget:
        notes.append("The rest buys nothing more: the text runs out, or the forecast does not reach further.")
    rows = [["domain", "weight", "segments", f"{shares[0].offer.terms.unit}s", "cost", "chrF", "gain", "80% range"]]
    for share in shares:
        batch = share.batch
        row = [share.name, f"{share.weight:.0%}", f"{batch.sentences:,}" + "*" * batch.extrapolated]
        row += [
            f"{batch.price.units:,}",
            money(batch.price.cost or 0),
            f"{batch.chrf.value:.1f}" if batch.chrf else "-",
        ]
        rows.append([*row, signed(batch.gain.value), wording.gain_range(batch.gain)])
    key = "\n* extrapolated" * any(share.batch.extrapolated for share in shares)
    scope = _paragraphs([f"Each domain gets its own fine-tuned model. {wording.scope(shares[0].forecast)}"])
    return "\n\n".join(filter(None, [answer, _paragraphs(notes), table(rows, left=1) + key, scope]))
