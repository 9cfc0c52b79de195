"""What was asked, in sentences: what a size gains, what a target takes, and which system to use."""

from collections.abc import Iterator

from dap.answer import Answer, Job, LineAnswer, Option, Point, TargetAnswer
from dap.metrics.scale import CHRF
from dap.report import payback, wording
from dap.report.wording import chance, counted, money


def _jobs(line: LineAnswer) -> list[Job]:
    return [job for job in (line.asked, line.target and line.target.job) if job]


def is_asked(line: LineAnswer, batch: Point) -> bool:
    return any(job.point.sentences == batch.sentences for job in _jobs(line))


def _own_payback(answer: Answer, line: LineAnswer, job: Job) -> Iterator[str]:
    """An advised batch has its payback with the advice."""
    chosen = line.recommendation
    if job.month is not None and job.point.sentences:
        yield f"Post-edits alone bring {job.point.sentences:,} pairs in about {wording.duration(job.month)}."
    if job.payback and line.has_worth and job.point.sentences != chosen.now.sentences:
        subject = "that batch's net saving is" if job.month is None else "buying those now, rather than waiting, nets"
        yield payback.net(job.payback, answer.currency, subject)


def _size(answer: Answer, line: LineAnswer, job: Job) -> Iterator[str]:
    batch = job.point
    if not batch.sentences:
        level = f"be {answer.metric.estimate(batch.scores.level)}" if batch.scores.level else "stay as it is"
        yield f"With no further translation, {answer.metric} should {level}."
        return
    more = f" on top of the {line.basis.relevant:,} you have" if line.basis.relevant else ""
    yield f"Translating {wording.priced(answer, line, batch.price)}{more} {wording.effect(answer, line, batch)}."
    yield from _own_payback(answer, line, job)


def _takes(answer: Answer, line: LineAnswer, job: Job) -> str:
    said = counted(job.point.sentences, "segment")
    if job.total.cost is not None:
        said += f", for {money(job.total.cost, answer.currency)}{' with a test set' if job.test.sentences else ''}"
    elif job.point.price.units is not None:
        said += f" ({wording.volume(line, job.point.price)})"
    if line.basis.relevant + job.point.sentences == line.system.least_pairs > 1:
        return f"{said}, as {line.system.title} takes no fewer"
    if job.point.too_small:
        return f"{said}, which is below the smallest size measured ({line.basis.smallest_measured:,})"
    return f"{said}, by extrapolation" if job.point.extrapolated else said


def _target(answer: Answer, line: LineAnswer, target: TargetAnswer) -> Iterator[str]:
    metric = answer.metric
    goal = wording.goal(answer, line)
    today = line.points[0].scores.level
    if not target.job:
        largest = target.at_largest
        said = f"No size has an even chance of {goal}"
        if largest.sentences:
            said += f"; at {largest.sentences:,} segments, as far as was measured, it is {chance(largest.chance or 0)}"
        yield f"{said}."
    elif not target.job.point.sentences and today:
        when = "with what you own, the forecast" if line.basis.relevant else "today's forecast"
        yield f"{goal} should be met already: {when} is {metric.estimate(today)}."
    else:
        if line.basis.relevant:
            goal += f", on top of the {line.basis.relevant:,} segments you have,"
        yield f"An even chance of {goal} takes {_takes(answer, line, target.job)}."
        likely = target.likely_job
        if likely and likely.point.sentences <= line.basis.horizon:
            yield f"Four chances in five take {_takes(answer, line, likely)}."
        else:
            yield "No size that DaP can vouch for has four chances in five."
    if target.percent and today:
        start = metric.level(today.value)
        start = f"the {start} that your own translations should bring" if line.basis.relevant else f"today's {start}"
        yield f"{target.percent:g}% of {start} is {metric.gain(target.gain)[1:]} points."
    if target.job:
        yield from _own_payback(answer, line, target.job)


def as_asked(answer: Answer, line: LineAnswer) -> Iterator[str]:
    """With a sentence for where the question goes past the forecast or the text."""
    if not line.system.learns:
        return
    if line.target:
        yield from _target(answer, line, line.target)
    if line.asked:
        yield from _size(answer, line, line.asked)
    reason = line.recommendation.reason
    batches = [job.point for job in _jobs(line)]
    if any(each.sentences > line.basis.horizon for each in batches) and reason != "horizon":
        yield f"DaP can't tell: that lies too far past the {line.basis.largest_measured:,} segments that were measured."
    if not all(each.on_hand for each in batches) and (reason != "no_text" or line.recommendation.schedule):
        yield f"You don't have that much text: the files leave {counted(line.on_sale, 'segment')} to translate."


def option_name(line: LineAnswer, option: Option) -> str:
    names = {each.system.name for each in line.options}
    if len(names) == 1:
        return wording.way(option.system)
    return (
        option.system.name if len(names) == len(line.options) else f"{option.system.name}, {wording.way(option.system)}"
    )


def engine(answer: Answer, line: LineAnswer) -> Iterator[str]:
    if not line.options:
        return
    best, *others = line.options
    rivals = [each for each in others if not each.in_use]
    if best.difference and best.difference.is_settled and best.difference.gain.value > 0:
        least = "at least " if best.difference.is_least else ""
        yield f"Switch to {best.system.name}: it is ahead today by {least}{wording.gain(CHRF, best.difference.gain)}."
        if best.by_switching:
            yield f"That alone should save {wording.roughly(best.by_switching, answer.currency)} in editing."
    elif not best.in_use:
        yield f"Switch to {best.system.name}: it is not clearly ahead today, but should be once it is adapted."
    elif any(each.difference is None for each in rivals):
        yield f"This is for {best.system.name}: to compare engines, give ⟦pilot⟧ and each one's ⟦engine_output⟧."
    elif any(each.difference and each.difference.is_biased for each in rivals):
        yield (
            "DaP can't tell which engine is better: the references are post-edits, which flatter the engine that they "
            f"began with. Compare on references translated from scratch, and until then keep {best.system.name}."
        )
    elif rivals:
        yield f"Keep {best.system.name}: no other engine is clearly better."


def way(line: LineAnswer) -> Iterator[str]:
    if not (line.options and line.recommendation.is_advised):
        return
    best, *others = line.options
    for other in others:
        if other.system.name == best.system.name:
            later = f", not {wording.way(other.system)}"
            if other.ahead_from:
                later = (
                    f" now; {wording.way(other.system)} should score higher from about {other.ahead_from:,} segments"
                )
            yield f"Adapt by {wording.way(best.system)}{later}."
