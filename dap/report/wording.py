"""How sums, sizes, times and chances are written, in sentences and in table cells."""

from collections.abc import Sequence

from dap.answer import Answer, LineAnswer, Payback, Point, Price, System
from dap.estimates import Estimate
from dap.metrics.scale import Metric

_MONTH = 365.25 / 12  # days


def counted(count: int, singular: str, plural: str = "") -> str:
    return f"{count:,} {singular if count == 1 else plural or singular + 's'}"


def money(amount: float, currency: str = "") -> str:
    return f"{amount:,.2f} {currency}".strip()


def roughly(figure: float, currency: str = "") -> str:
    """To two digits, which is more than a forecast knows."""
    return f"{float(f'{figure:.2g}'):z,.0f} {currency}".strip()


def per_word(amount: float, currency: str = "") -> str:
    return f"{amount:z.4f} {currency}".strip()


def chance(share: float) -> str:
    """The ends of the scale claim more than a few dozen domains can show."""
    if share < 0.05:
        return "<5%"
    return ">95%" if share > 0.95 else f"{share:.0%}"


def listed(names: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def duration(months: float) -> str:
    if months < 0.4:
        return counted(max(1, round(months * _MONTH)), "day")
    if months < 1.75:
        return counted(round(months * _MONTH / 7), "week")
    return counted(round(months), "month")


def years(count: float) -> str:
    return f"{count:g} {'year' if count == 1 else 'years'}"


def gain(metric: Metric, estimate: Estimate) -> str:
    return f"{metric.gain(estimate.value)} (80% range {metric.gain_range(estimate)})"


def volume(line: LineAnswer, price: Price) -> str:
    return counted(price.units or 0, line.unit)


def priced(answer: Answer, line: LineAnswer, price: Price) -> str:
    segments = counted(price.sentences, "segment")
    if price.units is None:
        return segments
    cost = "" if price.cost is None else f", costing {money(price.cost, answer.currency)}"
    return f"{segments} ({volume(line, price)}{cost})"


def effect(answer: Answer, line: LineAnswer, batch: Point) -> str:
    metric = answer.metric
    today = line.points[0].scores.level
    change = f"should change {metric} by"
    if today and (level := batch.scores.level):
        change = f"should take {metric} from {metric.level(today.value)} to {metric.level(level.value)}, a gain of"
    return f"{change} {gain(metric, batch.scores.gain)}{', by extrapolation' if batch.extrapolated else ''}"


def goal(answer: Answer, line: LineAnswer) -> str:
    """The target as it was asked: a score, or a gain."""
    target = line.target
    assert target is not None
    if target.is_gain or target.even.chrf is None:
        return f"{answer.metric.gain(target.gain)} {answer.metric}"
    return f"{answer.metric} {answer.metric.level(target.even.chrf)}"


def way(system: System) -> str:
    return "matches" if system.way == "matches" else "fine-tuning"


def label(answer: Answer, line: LineAnswer) -> str:
    return f"{line.name} {line.pair}" if len({each.pair for each in answer.lines}) > 1 else line.name


def break_even(payback: Payback) -> tuple[str, str]:
    """When it is as likely as not, in time or else in words, and the 80% range of that."""
    if payback.months:
        median, soonest, latest = (None if each is None else duration(each) for each in payback.months)
    else:
        median, soonest, latest = (None if each is None else f"{roughly(each)} words" for each in payback.words)
    if soonest is None:
        return "never", "it should never"
    if latest is None:
        return median or "probably never", f"{soonest} at best, but it may never"
    return median or "", f"80% range {soonest} to {latest}"
