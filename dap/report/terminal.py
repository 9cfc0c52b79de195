"""Plans and comparisons as plain text: the answer first."""

import textwrap

import numpy as np

from dap.curves.metric import CHRF
from dap.planning.comparison import Split
from dap.planning.plan import Plan
from dap.report import basis, recommendation
from dap.report.advice import cautions
from dap.report.answers import answers
from dap.report.axis import Axis
from dap.report.curve_table import curve_rows, legend
from dap.report.tables import table
from dap.report.wording import money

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


def _paragraphs(sentences: list[str]) -> str:
    return "\n".join(textwrap.fill(sentence, _LINE, break_on_hyphens=False) for sentence in sentences)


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


def split_text(split: Split) -> str:
    shares = split.shares
    bought = [f"{money(share.batch.price.cost)} on {share.name}" for share in shares if share.batch.price.cost]
    answer = "This budget buys no batch that is forecast to gain anything; 'dap forecast' gives each domain's range."
    notes = []
    if bought:
        gain = f"{CHRF.gain(split.gain)} {CHRF}"
        answer = f"Spend {' and '.join(bought)}, for a forecast gain of {gain}, weighted by volume."
        notes.append(
            f"That is {money(split.cost)} of {money(split.budget)}. Test sets are priced on top of it, and make "
            f"{money(split.total_cost)} in all."
        )
    if bought and split.cost < 0.95 * split.budget:
        notes.append("The rest buys nothing more: the text runs out, or the forecast does not reach further.")
    rows = [["domain", "weight", "segments", f"{shares[0].offer.terms.unit}s", "cost", str(CHRF), "gain", "80% range"]]
    for share in shares:
        batch = share.batch
        row = [share.name, f"{share.weight:.0%}", f"{batch.sentences:,}" + "*" * batch.extrapolated]
        row += [
            f"{batch.price.units:,}",
            money(batch.price.cost or 0),
            f"{batch.level.value:.1f}" if batch.level else "-",
        ]
        rows.append([*row, CHRF.gain(batch.gain.value), CHRF.gain_range(batch.gain)])
    key = "\n* extrapolated" * any(share.batch.extrapolated for share in shares)
    scope = _paragraphs([f"Each domain gets its own fine-tuned model. {basis.scope(shares[0].forecast)}"])
    return "\n\n".join(filter(None, [answer, _paragraphs(notes), table(rows, left=1) + key, scope]))
