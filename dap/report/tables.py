"""Table cells, which the terminal and the pages share."""

from collections.abc import Sequence
from typing import NamedTuple

from dap.answer import Answer, Difference, LineAnswer, Payback, Point
from dap.estimates import Estimate
from dap.metrics.scale import CHRF
from dap.report import questions, wording
from dap.report.wording import chance, money, roughly

_BRIEF = 4  # rows
_EMPTY = "-"
VERDICTS = {
    "deploy": "deploy",
    "keep": "keep the old system",
    "unclear": "can't tell: test on more",
    None: "not measured yet",
}


class Table(NamedTuple):
    title: str
    rows: list[list[str]]  # the first is a header
    legend: str = ""
    left: int = 0  # the columns that are text


def table(rows: Sequence[Sequence[str]], left: int = 0) -> str:
    """Columns aligned right, but for the first `left` of them."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    aligns = ["<"] * left + [">"] * (len(widths) - left)
    cells = ([f"{c:{a}{w}}" for c, a, w in zip(row, aligns, widths, strict=True)] for row in rows)
    return "\n".join("  ".join(row).rstrip() for row in cells)


def _filled(rows: Sequence[Sequence[str]]) -> list[list[str]]:
    """Without the columns that have nothing to say."""
    columns = [column for column in zip(*rows, strict=True) if any(column[1:])]
    return [[cell or _EMPTY for cell in row] for row in zip(*columns, strict=True)]


def _keys(keys: dict[str, object]) -> str:
    return "; ".join(key for key, shown in keys.items() if shown)


def _shown(line: LineAnswer, brief: bool) -> Sequence[Point]:
    """A brief table has a few of the usual sizes, up to the first that the text cannot fill."""
    if not brief or line.asked:
        return line.points
    last = next((at for at, each in enumerate(line.points) if not each.on_hand), len(line.points) - 1)
    return line.points[: max(last, _BRIEF - 1) + 1][-_BRIEF:]


def curve(answer: Answer, line: LineAnswer, brief: bool = False) -> Table:
    metric = answer.metric
    points = _shown(line, brief)
    has_others = any(each.pair_domains < each.domains for each in points)
    rows = [["segments", "cost", "gain", "80% range", "default's gain", str(metric), "80% range", f"{line.unit}s"]]
    rows[0] += ["chance", "domains", f"in {line.pair}"]
    for each in points:
        gain = each.scores.gain if each.sentences else None
        level = each.scores.level
        marks = {"*": each.extrapolated, "^": not each.on_hand, "~": each.too_small}
        rows.append(
            [
                f"{each.sentences:,}{''.join(mark for mark, holds in marks.items() if holds)}",
                "" if each.price.cost is None else money(each.price.cost),
                *([metric.gain(gain.value), metric.gain_range(gain)] if gain else ["", ""]),
                metric.gain(each.default_gain.value) if gain and each.default_gain else "",
                *([metric.level(level.value), metric.level_range(level)] if level else ["", ""]),
                "" if each.price.units is None else f"{each.price.units:,}",
                "" if each.chance is None else chance(each.chance),
                str(each.domains),
                str(each.pair_domains) if has_others else "",
            ]
        )
    by_others = "" if line.system.calibrated else ", with other systems"
    keys: dict[str, object] = {
        f"segments: on top of {line.basis.relevant:,}": line.basis.relevant,
        f"chance: of {wording.goal(answer, line) if line.target else ''}": line.target,
        f"domains: measured that far{', in any pair' if has_others else ''}{by_others}": True,
        "* extrapolated": any(each.extrapolated for each in points),
        "^ more text than you have": not all(each.on_hand for each in points),
        "~ below the sizes measured": any(each.too_small for each in points),
    }
    return Table("Forecast by size", _filled(rows), _keys(keys))


def schedule(answer: Answer) -> Table | None:
    """Of the lines whose post-edits are awaited."""
    metric = answer.metric
    rows = [["for", "adapt", "on pairs", "gain", "80% range"]]
    for line in answer.lines:
        steps = line.recommendation.schedule
        for step in steps if any(each.month for each in steps) else ():
            assert step.scores is not None
            when = f"after {wording.duration(step.month)}" if step.month else "now" if step.is_due else "on delivery"
            name = wording.label(answer, line) if len(answer.lines) > 1 else ""
            gain = step.scores.gain
            rows.append([name, when, f"{step.sentences:,}", metric.gain(gain.value), metric.gain_range(gain)])
    if len(rows) == 1:
        return None
    legend = f"gain: in {metric} over the system as it is; later steps are provisional, and end where the evidence does"
    return Table("When to adapt", _filled(rows), legend, 1 + (len(answer.lines) > 1))


def _test(difference: Difference | None) -> str:
    if not difference:
        return ""
    if difference.is_biased:
        return "no verdict"
    return "p < 0.001" if difference.p < 0.001 else f"p = {difference.p:.3f}"


def options(answer: Answer, line: LineAnswer) -> Table | None:
    """Each one's gain and saving count what the buyer owns, too."""
    if not line.options:
        return None
    rows = [["choice", "chrF today", "lead", "paired test", "pairs", "cost", "gain", "80% range", "editing left"]]
    for each in line.options:
        rows.append(
            [
                questions.option_name(line, each),
                "" if each.today is None else CHRF.level(each.today),
                CHRF.gain(each.difference.gain.value) if each.difference else "",
                _test(each.difference),
                f"{each.size:,}",
                money(each.payback.cost) if each.payback else "",
                CHRF.gain(each.gain.value),
                CHRF.gain_range(each.gain),
                "" if each.editing_left is None else roughly(each.editing_left),
            ]
        )
    where = " on new documents" if line.on_new_documents else ""
    in_use = next(each.system.name for each in line.options if each.in_use)
    keys: dict[str, object] = {
        f"gain: in chrF over {in_use} today{where}, once adapted on so many pairs": True,
        "editing left: to pay for, over all the years": line.options[0].editing_left is not None,
    }
    title = "The choices" if len(answer.lines) == 1 else f"The choices for {wording.label(answer, line)}"
    return Table(title, _filled(rows), _keys(keys), 1)


def action(line: LineAnswer) -> str:
    chosen = line.recommendation
    if line.awaits_score and not chosen.now.sentences:
        return "score it"
    if chosen.adapt_first:
        return "adapt now"
    if chosen.action == "wait":
        return "wait for the order" if chosen.reason == "order" else "wait for post-edits"
    return {"pilot": "first order", "dont_buy": "don't buy"}.get(chosen.action, chosen.action)


def _saves(payback: Payback | None) -> list[str]:
    if not payback:
        return ["", ""]
    per_word = "" if payback.point_worth else wording.per_word(payback.per_word.value)
    return [per_word, roughly(payback.net.value) if payback.net else ""]


def split(answer: Answer) -> Table:
    metric = answer.metric
    rows = [["domain", "pair", "action", "now", "cost", "later", "cost", "gain", "80% range"]]
    rows[0] += ["saves a word", "net saving"]
    for line in answer.lines:
        chosen = line.recommendation
        row = [line.name, line.pair, action(line), f"{chosen.now.sentences:,}" if chosen.now.sentences else ""]
        row.append(money(chosen.total.cost) if chosen.total.cost else "")
        row += [f"{chosen.later.sentences:,}", money(chosen.later.cost or 0)] if chosen.later else ["", ""]
        scores = chosen.whole.scores if chosen.whole.sentences else None
        if chosen.schedule and not (scores and chosen.now.sentences):
            scores = chosen.schedule[0].scores
        mark = "*" if chosen.whole.extrapolated else ""
        row += [metric.gain(scores.gain.value) + mark, metric.gain_range(scores.gain)] if scores else ["", ""]
        rows.append([*row, *_saves(chosen.payback if line.has_worth and chosen.is_advised else None)])
    keys: dict[str, object] = {
        "now, later: segments to translate": any(line.recommendation.whole.sentences for line in answer.lines),
        "cost: with any test set": answer.total_cost,
        f"gain: in {metric}, of what is bought or else of the next adapting": any(row[7] for row in rows[1:]),
        "* extrapolated": any(line.recommendation.whole.extrapolated for line in answer.lines),
    }
    return Table("The budget by domain and language", _filled(rows), _keys(keys), 3)


def _with_range(gain: Estimate | None) -> str:
    return f"{CHRF.gain(gain.value)} ({CHRF.gain_range(gain)})" if gain else ""


def statement(answer: Answer) -> Table | None:
    stated = [(line, line.statement) for line in answer.lines if line.statement]
    if not stated:
        return None
    rows = [["domain", "pair", "verdict", "spent", "forecast", "measured", "saves a word", "net saving"]]
    for line, found in stated:
        measured = _with_range(found.measured) + ("*" if found.includes_owned else "")
        row = [line.name, line.pair, VERDICTS[found.verdict], money(found.spent), _with_range(found.forecast)]
        rows.append([*row, measured, *_saves(found.payback)])
    keys: dict[str, object] = {
        "gains are in chrF, with their 80% ranges; the forecast is from the time of the order": True,
        "savings count the gain on new documents": any(found.payback for _, found in stated),
        "* with translations that you owned before": any(found.includes_owned for _, found in stated),
    }
    return Table("Statement", _filled(rows), _keys(keys), 3)


def main(answer: Answer, brief: bool = False) -> list[Table]:
    """All but the statement. In brief, a schedule or a choice takes the place of the curve."""
    found = [split(answer)] if len(answer.lines) > 1 else []
    found += filter(None, [*(options(answer, line) for line in answer.lines), schedule(answer)])
    line = answer.lines[0]
    is_replaced = brief and (found or line.statement) and not line.asked
    if len(answer.lines) == 1 and len(line.points) > 1 and not is_replaced:
        found.append(curve(answer, line, brief))
    return found
