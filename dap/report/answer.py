"""The answer in sentences: what to do, when it pays back, what was asked, and the next command."""

import shlex
from collections.abc import Iterator

from dap.decision import ways
from dap.decision.payback import SAVING_PER_POINT, VOLUMES, Payback, Stakes
from dap.decision.plan import Plan, Point
from dap.observations.rows import MATCHES
from dap.report import wording
from dap.report.wording import chance, effect, money, priced, roughly
from dap.selection import RANDOM
from dap.text.readers.document import counted

ADAPT_FIRST = "Buy nothing yet: adapt on the translations that you own first, and measure what that gains."
_MUCH = 0.25  # of the text's words


def condition(payback: Payback) -> str:
    if payback.worth is not None or payback.words is None:
        return ""
    return f", if you will post-edit more than {roughly(payback.words)} words"


def _purchase(plan: Plan) -> str:
    total, have = plan.total, plan.forecast.curve.have
    bought = counted(plan.now.sentences, "segment")
    bought = f"a pilot of {bought}" if plan.recommendation.action == "pilot" else bought
    bought += f" on top of the {have:,} you have" if have else ""
    bought += f" and a test set of {plan.test.sentences:,}" if plan.test.sentences else ""
    if total.cost is not None:
        bought += f", for {money(total.cost)} ({wording.volume(plan, total)})"
    elif plan.quote.selection:
        bought += f", {wording.volume(plan, total)} in all"
    return f"Buy {bought}{condition(plan.payback)}."


def _refusal(plan: Plan) -> str:
    forecast, stakes, left = plan.forecast, plan.choices.savings.stakes, counted(plan.quote.segments, "segment")
    match plan.recommendation.reason:
        case "untried":
            return ADAPT_FIRST
        case "target_met":
            return f"Buy nothing for now: the target should be met already (chance {chance(plan.now.chance or 0)})."
        case "no_text" if forecast.text and not forecast.text.untranslated:
            return "Collect more text before you buy: every segment in these files has a translation already."
        case "no_text":
            return f"Collect more text before you buy: these files leave {left} to translate."
        case "no_money":
            return f"Keep the money for now: {money(plan.question.budget or 0)} buys too few segments to learn from."
        case "no_gain":
            return "Don't buy: no batch within reach is forecast to gain enough for anyone to notice."
        case "elsewhere":
            return "Buy nothing here: the same money saves more in the other domains and languages."
        case "horizon":
            return f"DaP can't tell what more would bring: nothing was measured near {forecast.curve.have:,} segments."
    if stakes.max_cost_per_point:
        return f"Don't buy: no batch is expected to be worth its cost, at {money(stakes.max_cost_per_point)} a point."
    batch = "the batch is not" if plan.choices.exact else "no batch is"
    return f"Don't buy: {batch} expected to pay back within {stakes.words or VOLUMES[-1]:,.0f} post-edited words."


def headline(plan: Plan) -> str:
    return _purchase(plan) if plan.now.sentences else _refusal(plan)


def reason(plan: Plan) -> str:
    """What the weighed batch gains."""
    chosen, batch = plan.recommendation, plan.weighed
    if not batch.sentences:
        return ""
    if chosen.action == "buy":
        bounds = {plan.choices.largest(plan.money): "the budget", plan.choices.largest(None): "the forecast's reach"}
        bounds |= {plan.quote.segments: "your text", plan.choices.most or 0: "your question"}
        limit = f" It is as large as {bounds[batch.sentences]} allows." if batch.sentences in bounds else ""
        return f"The batch {effect(plan, batch)}.{limit}"
    whole = counted(batch.sentences, "segment")
    whole += "" if plan.quote.terms.rate is None else f" for {money(plan.payback.cost)} in all"
    if chosen.action == "pilot":
        first = f"The pilot should gain {plan.metric.gain(plan.now.gain.value)}, and shows whether to go on"
        return f"{first} to {whole}, which {effect(plan, batch)}."
    return f"{'After that, buying' if chosen.planned else 'Buying'} {whole} {effect(plan, batch)}."


def payback(found: Payback, stakes: Stakes, currency: str = "") -> str:
    when, span = wording.break_even(found)
    if found.words is None:
        said = "It is not forecast to save any editing."
    elif found.words_per_year:
        said = f"It breaks even after {when} (80% range {span}), or {roughly(found.words)} post-edited words."
    else:
        said = f"It breaks even after {roughly(found.words)} post-edited words (80% range {span})."
    if not (net := found.net):
        return said
    over = f"Over {stakes.years:g} {'year' if stakes.years == 1 else 'years'}"
    over = f"At {money(stakes.max_cost_per_point)} a point" if stakes.max_cost_per_point else over
    amount, loss = f"{roughly(net.value)} {currency}".strip(), chance(1 - (found.chance or 0))
    return (
        f"{said} {over} the net saving is {amount} ({roughly(net.low)} to {roughly(net.high)}), "
        f"and the chance of a loss {loss}."
    )


def borrowed(stakes: Stakes) -> str:
    source = f"{SAVING_PER_POINT}% of editing time (0 to 3%), a figure borrowed from timed studies"
    if stakes.saving_per_point is not None:
        source = f"{stakes.saving_per_point:g}% of editing time, as you say"
    return f"A point of chrF saves {source}; that is money only where editing is paid by time or effort."


def _by_volume(plan: Plan) -> str:
    def best(size: int) -> str:
        cost = plan.whole_job(size).cost
        return "none" if not size else f"{size:,}" + ("" if cost is None else f" ({cost:,.0f})")

    sizes = "; ".join(f"{best(size)} at {words:,}" for words, size in plan.by_volume.items())
    return f"Best size for so many words in all, which --words-per-year would settle: {sizes}."


def _anyway(plan: Plan) -> Iterator[str]:
    """Post-editing the batch would have been paid for too."""
    text, whole = plan.forecast.text, plan.total.words + plan.later.words
    if text and plan.quote.terms.rate is not None and whole >= _MUCH * text.words and plan.payback.words:
        extra = max(0, plan.payback.cost - whole * plan.choices.savings.editing_cost)
        share, words = whole / text.words, plan.payback.words * extra / plan.payback.cost
        yield (
            f"The batch is {share:.0%} of your text. If that must be translated anyway, only {money(extra)} over "
            f"post-editing is a cost, which {roughly(words)} words pay back."
        )


def in_money(plan: Plan) -> Iterator[str]:
    if plan.weighed.sentences:
        stakes = plan.choices.savings.stakes
        yield payback(plan.payback, stakes)
        yield from _anyway(plan)
        if any(plan.by_volume.values()):
            yield _by_volume(plan)
        if plan.payback.words:
            yield borrowed(stakes)


def _size_answer(plan: Plan, batch: Point) -> str:
    if not batch.sentences:
        level = f"be {plan.metric.estimate(batch.level)}" if batch.level else "stay as it is"
        return f"With no further translation, {plan.metric} should {level}."
    more = f" on top of the {plan.forecast.curve.have:,} you have" if plan.forecast.curve.have else ""
    return f"Translating {priced(plan, batch.price)}{more} {effect(plan, batch)}."


def _target_answer(plan: Plan) -> str:
    target, batch, now, goal = plan.target, plan.at_target, plan.points[0], wording.goal(plan)
    assert target is not None
    if batch is None:
        hope = "" if target.low is None else f"; with luck, {target.low:,} would do"
        hope = "; today's score is uncertain enough that it may be met already" if target.low == 0 else hope
        return f"{plan.metric} {goal} is not forecast at any size that DaP looks at{hope}."
    if not batch.sentences and now.level:
        return f"{plan.metric} {goal} should be met already: today's forecast is {plan.metric.estimate(now.level)}."
    upper = "upward, with no upper bound" if target.high is None else f"to {target.high:,}"
    change = f"A gain of {goal} {plan.metric}"
    if now.level:
        change = f"Going from {plan.metric} {plan.metric.level(now.level.value)} to {goal}"
    far = ", by extrapolation" if batch.extrapolated else ""
    return f"{change} should take {priced(plan, batch.price)}{far}; the 80% range runs from {target.low:,} {upper}."


def as_asked(plan: Plan) -> Iterator[str]:
    """A sentence for the target and the size, and for where they go past the forecast or the text."""
    curve, asked = plan.forecast.curve, [plan.at_target] if plan.at_target else []
    if plan.target:
        yield _target_answer(plan)
    if plan.question.sentences is not None:
        asked += plan.points
        if not plan.now.sentences or asked[-1].sentences != plan.weighed.sentences:
            yield _size_answer(plan, asked[-1])
    if any(each.sentences > curve.horizon for each in asked) and plan.recommendation.reason != "horizon":
        yield f"DaP can't tell: that lies too far past the {curve.measured:,} sentences that were measured."
    if not all(each.on_hand for each in asked) and plan.recommendation.reason != "no_text":
        yield f"You don't have that much text: the files leave {counted(plan.quote.segments, 'segment')} to translate."


def way(plan: Plan) -> str:
    return "matches" if plan.forecast.baseline.way == MATCHES else "fine-tuning"


def among_ways(plan: Plan) -> Iterator[str]:
    for other in plan.others if plan.recommendation.planned or plan.forecast.curve.have else ():
        size = ways.overtakes(other, plan)
        later = (
            f" now; {way(other)} should score higher from about {size:,} segments" if size else f", not {way(other)}"
        )
        yield f"Adapt by {way(plan)}{later}."


def sentences(plan: Plan) -> list[str]:
    """The first says what to do now."""
    return list(filter(None, [headline(plan), reason(plan), *as_asked(plan), *in_money(plan), *among_ways(plan)]))


def _trial(plan: Plan, inputs: str) -> Iterator[str]:
    """How to adapt on what is translated, and to bring the result back."""
    baseline = plan.forecast.baseline
    if baseline.way == MATCHES:
        yield "To measure what matches gain, forecast again with --rehearse, or with your scores as --observed."
    elif baseline.is_engine:
        yield f"Write its training files with: dap adapt {inputs} --engine {shlex.quote(baseline.name)} --out upload/"
        yield "Score the adapted engine with 'dap score --baseline --json', and give that file as --observed."
    else:
        model = shlex.quote(baseline.name) if baseline.is_named else "YOUR_MODEL"
        yield f"Adapt with: dap adapt {inputs} --model {model} --out adapted/"
        yield "Then forecast again with --observed adapted/result.json, or measure it here with --rehearse."


def next_steps(plan: Plan, inputs: str = "FILES") -> Iterator[str]:
    """`inputs` are the arguments that read the text."""
    chosen, forecast, request = plan.recommendation, plan.forecast, plan.forecast.request
    inputs += f" --seed {request.seed}" if request.seed else ""
    if chosen.reason == "untried":
        if forecast.memory and forecast.memory.drawn and forecast.baseline.is_engine and not forecast.pilot:
            yield f"Write the pilot for --engine-output with: dap sample {inputs} --sentences 0 --out own.txt"
        yield from _trial(plan, inputs)
    elif chosen.sentences and forecast.text:
        flags = f"--sentences {chosen.sentences} --test-sentences {chosen.test_sentences}"
        flags += f" --have {request.have}" if request.have else ""
        flags += f" --strategy {request.strategy}" if request.strategy != RANDOM else ""
        yield f"Write the segments with: dap sample {inputs} {flags} --out batch.xlf"
        if chosen.action == "pilot":
            yield "When they are back, add them to the files and forecast again: DaP then says how to measure them."
