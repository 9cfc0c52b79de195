"""What to do for one line, and why, in sentences. They hold no command, so any front end can show them."""

from collections.abc import Iterator
from itertools import chain

from dap.answer import Answer, LineAnswer, Step
from dap.report import payback, questions, wording
from dap.report.wording import chance, counted, effect, money, roughly

ONLY_A_QUOTE = "This is a quote, not advice. For advice, give ⟦words_per_year⟧, ⟦max_cost_per_point⟧ or ⟦target⟧."
_MUCH = 0.25  # of the text's words
_LIMITS = {"budget": "the budget", "text": "your text", "reach": "the forecast's reach", "product": "the product"}


def _purchase(answer: Answer, line: LineAnswer) -> str:
    chosen = line.recommendation
    total = chosen.total
    job = counted(chosen.now.sentences, "segment")
    if chosen.action == "pilot":
        job = f"a first order of {job}"
    if line.basis.relevant:
        job += f" on top of the {line.basis.relevant:,} you have"
    if chosen.test.sentences:
        job += f" and a test set of {chosen.test.sentences:,}"
    if total.cost is not None:
        job += f", for {money(total.cost, answer.currency)} ({wording.volume(line, total)})"
    elif total.units is not None:
        job += f", {wording.volume(line, total)} in all"
    if chosen.action != "quote":
        return f"Buy {job}."
    if answer.budget is not None:
        return f"The budget buys {job}."
    return f"The whole order is {job}." if line.asked else f"As an example, you could order {job}."


def _product_refusal(line: LineAnswer) -> str:
    system = line.system
    if line.recommendation.reason == "no_curve":
        return f"Don't buy: {system.title} adapts by {system.adapts_by}."
    if line.recommendation.reason == "most_pairs":
        return f"Don't buy: {system.title} takes at most {system.most_pairs:,} pairs."
    return f"Don't buy: {system.title} takes no fewer than {system.least_pairs:,} pairs, and this would not reach that."


def refusal(answer: Answer, line: LineAnswer) -> str:
    """Why no training data is bought."""
    chosen = line.recommendation
    match chosen.reason:
        case "order":
            return "Wait: too little of the last order is delivered."
        case "no_curve" | "least_pairs" | "most_pairs":
            return _product_refusal(line)
        case "no_response":
            return "Don't adapt, and don't buy: the rehearsal changed none of the system's scores."
        case "target_met":
            return f"Buy nothing for now: the target should be met already (chance {chance(chosen.now.chance or 0)})."
        case "target_missed":
            return "Buy nothing for this target."
        case "no_text" if not line.on_sale and line.basis.memory:
            return "Collect more text before you buy: every segment in these files has a translation already."
        case "no_text":
            return (
                f"Collect more text before you buy: these files leave {counted(line.on_sale, 'segment')} to translate."
            )
        case "no_money" if answer.spent and (answer.left or 0) < answer.spent / 100:
            return "Buy nothing more: the budget is spent."
        case "no_money":
            enough = "to reach the target" if line.target else "to learn from"
            return f"Keep the money for now: {money(answer.left or 0, answer.currency)} buys too few segments {enough}."
        case "no_rate":
            return "DaP can't tell whether a purchase would pay without ⟦rate⟧."
        case "no_gain" if line.asked:
            return "Don't buy: that batch is not forecast to gain anything."
        case "no_gain":
            reach = f"of up to {chosen.weighed.sentences:,} segments" if chosen.weighed.sentences else "within reach"
            return f"Don't buy: no batch {reach} is forecast to gain enough for anyone to notice."
        case "elsewhere":
            return "Buy nothing here: the same money does more in the other domains and languages."
        case "horizon":
            size = line.basis.relevant + chosen.weighed.sentences
            return f"DaP can't tell what more would bring: nothing was measured near {size:,} segments."
    batch = "that batch is not" if line.asked or line.target else "no batch is"
    if chosen.payback and chosen.payback.point_worth:
        worth = money(chosen.payback.point_worth, answer.currency)
        return f"Don't buy: {batch} expected to be worth its cost, at {worth} a point."
    return f"Don't buy: {batch} expected to pay back."


def when(line: LineAnswer, step: Step) -> str:
    """Of adapting."""
    if step.is_due:
        return f"now, on the {counted(step.sentences, 'translation')} that you own"
    if not step.month:
        return f"on {counted(step.sentences, 'pair')} once the order is back"
    pairs = f"{step.sentences:,} {'pairs in all' if line.basis.relevant else 'post-edits'}"
    start = "from now" if line.basis.relevant else "after post-editing starts"
    return f"when you have {pairs}, about {wording.duration(step.month)} {start}"


def _gains(answer: Answer, line: LineAnswer, step: Step) -> str:
    assert step.scores is not None
    metric = answer.metric
    gain = step.scores.gain
    where = " on new documents" if line.on_new_documents else ""
    how = ", by extrapolation" if step.sentences > line.basis.largest_measured else ""
    return f"{metric.gain(gain.value)} {metric}{where} (80% range {metric.gain_range(gain)}){how}"


def headline(answer: Answer, line: LineAnswer) -> str:
    chosen = line.recommendation
    if chosen.now.sentences:
        return _purchase(answer, line)
    if line.awaits_score:
        return "Buy no training data yet: score the adapted engine first."
    if chosen.schedule and chosen.reason != "order":
        opening = (
            "Buy nothing yet." if chosen.reason == "untried" and chosen.action != "wait" else "Buy no training data."
        )
        return f"{opening} Adapt {when(line, chosen.schedule[0])}."
    if chosen.refused_step and chosen.reason not in ("target_met", "no_curve"):
        return "Don't adapt, and don't buy: no adapting is expected to pay for what it costs."
    return refusal(answer, line)


def _of_purchase(answer: Answer, line: LineAnswer) -> Iterator[str]:
    chosen = line.recommendation
    whole = chosen.whole
    if chosen.action == "pilot":
        cost = "" if chosen.whole_cost is None else f" for {money(chosen.whole_cost, answer.currency)} in all"
        yield (
            f"It should gain {answer.metric.gain(chosen.now.scores.gain.value)}, and shows whether to go on to "
            f"{counted(whole.sentences, 'segment')}{cost}, which {effect(answer, line, whole)}."
        )
    elif not questions.is_asked(line, whole):
        yield f"The batch {effect(answer, line, whole)}."
    if chosen.limit and (chosen.action, chosen.limit) != ("quote", "budget"):
        yield f"It is as large as {_LIMITS[chosen.limit]} allows."
    if chosen.action == "quote" and whole.last_point_cost is not None:
        yield f"Its last point costs {roughly(whole.last_point_cost, answer.currency)}."


def _of_schedule(answer: Answer, line: LineAnswer) -> Iterator[str]:
    chosen = line.recommendation
    yield f"That should gain {_gains(answer, line, chosen.schedule[0])}."
    if chosen.test.sentences:
        cost = ", whose price is not counted"
        if chosen.total.cost is not None:
            cost = f", for {money(chosen.total.cost, answer.currency)}"
        yield f"To check it, buy a test set of {chosen.test.sentences:,} segments{cost}."


def _of_refusal(answer: Answer, line: LineAnswer) -> Iterator[str]:
    chosen = line.recommendation
    batch = chosen.weighed
    if step := chosen.refused_step:
        yield f"Adapting {when(line, step)}, would gain {_gains(answer, line, step)}."
    elif batch.sentences and not questions.is_asked(line, batch):
        yield f"Buying {wording.priced(answer, line, batch.price)} {effect(answer, line, batch)}."


def reasons(answer: Answer, line: LineAnswer) -> Iterator[str]:
    """What the advised step gains, or what the refused one would."""
    chosen = line.recommendation
    if chosen.now.sentences:
        return _of_purchase(answer, line)
    if chosen.reason == "order":
        return iter(())
    return _of_schedule(answer, line) if chosen.schedule else _of_refusal(answer, line)


def _in_money(answer: Answer, line: LineAnswer) -> Iterator[str]:
    chosen = line.recommendation
    found = chosen.payback
    if chosen.action == "quote":
        yield ONLY_A_QUOTE
    elif found and line.has_worth and chosen.reason != "order" and (found.cost or chosen.schedule):
        is_told = not chosen.is_advised and questions.is_asked(line, chosen.weighed)
        subject = "the net saving is"
        if len(chosen.schedule) > 1 and not chosen.now.sentences:
            subject = f"the {len(chosen.schedule)} steps of the schedule net"
        elif chosen.adapt_first and chosen.schedule[0].sentences < line.basis.relevant:
            subject = "the net saving, once the whole order is back and adapted on, is"
        if not is_told:
            yield from payback.sentences(found, answer.currency, subject)
        if chosen.total.sentences and found.chance is not None and found.chance < 0.5:
            yield "It is a gamble: it pays on average, but is more likely to lose a little than to gain."
    if chosen.later and not chosen.now.sentences:
        cost = "" if chosen.later.cost is None else f" for {money(chosen.later.cost, answer.currency)}"
        more = counted(chosen.later.sentences, "more segment")
        yield f"After that, {more}{cost} {effect(answer, line, chosen.whole)}."


def translated_anyway(answer: Answer, line: LineAnswer) -> Iterator[str]:
    """Post-editing the batch would have been paid for too."""
    chosen = line.recommendation
    words = (chosen.whole.price.words or 0) + (chosen.whole_test.words or 0)
    if chosen.now.sentences and chosen.payback and chosen.whole_cost and words >= _MUCH * line.basis.words:
        extra = max(0, chosen.whole_cost - words * chosen.payback.assumed.editing_cost)
        yield (
            f"The batch is {words / line.basis.words:.0%} of your text. If that must be translated anyway, it costs "
            f"only {money(extra, answer.currency)} more than post-editing would."
        )


def paragraphs(answer: Answer, line: LineAnswer) -> list[list[str]]:
    """A question is answered first, and then comes the advice with its figures. Without text, nothing is quoted."""
    asked = list(questions.as_asked(answer, line))
    advised = [headline(answer, line), *reasons(answer, line), *_in_money(answer, line), *questions.way(line)]
    if asked and line.recommendation.action == "quote" and not line.basis.text_name:
        advised = []
    return list(filter(None, [asked, list(questions.engine(answer, line)), advised]))


def sentences(answer: Answer, line: LineAnswer) -> list[str]:
    return list(chain.from_iterable(paragraphs(answer, line)))
