"""A whole answer in sentences, whether it has one line or several."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import chain

from dap.answer import Answer, LineAnswer
from dap.metrics.scale import CHRF
from dap.report import advice, grounds, payback, questions, wording
from dap.report.wording import counted, listed, money

_MOST_OF = 0.95  # of a budget; the last segment or step of the split may leave a little over


def _orders(answer: Answer) -> str:
    jobs = [line.recommendation for line in answer.lines if line.recommendation.total.sentences]
    counts = {
        ("first order", ""): sum(each.action == "pilot" for each in jobs),
        ("batch", "batches"): sum(each.action in ("buy", "quote") for each in jobs),
        ("test set", ""): sum(not each.now.sentences for each in jobs),
    }
    return listed([counted(count, *names) for names, count in counts.items() if count])


def _now(answer: Answer) -> Iterator[str]:
    chosen = [line.recommendation for line in answer.lines]
    cost = money(answer.cost_now or 0, answer.currency)
    first = min(answer.lines, key=lambda line: [step.month for step in line.recommendation.schedule[:1]] or [1e9])
    if any(each.action == "quote" for each in chosen):
        yield f"The budget buys {_orders(answer)}, for {cost}."
    elif any(each.now.sentences for each in chosen):
        yield f"Spend {cost} now, on {_orders(answer)}."
    elif unscored := [wording.label(answer, line) for line in answer.lines if line.awaits_score]:
        yield f"Buy no training data yet: score the adapted engine for {listed(unscored)} first."
    elif due := [line for line in answer.lines if line.recommendation.adapt_first]:
        names = listed([wording.label(answer, line) for line in due])
        yield f"Buy no training data now. Adapt on the translations that you own for {names}, and measure the gain."
    elif waiting := sum(each.reason == "order" for each in chosen):
        yield f"Buy nothing now: wait for {counted(waiting, 'order')} to come back."
    elif first.recommendation.schedule:
        when = advice.when(first, first.recommendation.schedule[0])
        yield f"Buy no training data. Adapt for {wording.label(answer, first)} first, {when}."
    else:
        refusals = {advice.headline(answer, line) for line in answer.lines}
        yield refusals.pop() if len(refusals) == 1 else "Don't buy: no batch within this budget is expected to pay."
    if answer.cost_now and not any(each.now.sentences for each in chosen):
        yield f"To check the results, spend {cost} once, on {_orders(answer)}."


def _switches(answer: Answer) -> Iterator[str]:
    labels = defaultdict(list)
    for line in answer.lines:
        if line.options and not line.options[0].in_use:
            labels[line.system.name].append(wording.label(answer, line))
    return (f"Switch to {name} for {listed(own)}." for name, own in labels.items())


def _outlay(answer: Answer) -> Iterator[str]:
    total = answer.total_cost or 0
    if not any(line.recommendation.whole.sentences for line in answer.lines):
        return
    is_advice = any(line.has_worth for line in answer.lines)
    rest = "; no more is expected to pay" if is_advice and total < _MOST_OF * (answer.left or 0) else ""
    yield (
        f"{'In all' if answer.cost_now else 'Later on'} the plan takes {money(total, answer.currency)} of the "
        f"{money(answer.left or 0, answer.currency)} {'left' if answer.spent else 'budget'}, test sets included, for "
        f"{CHRF.gain(answer.gain)} {CHRF} on average{rest}."
    )
    if answer.cost_now and (later := round(total - answer.cost_now, 2)):
        yield f"Plan again before you order the other {money(later, answer.currency)}."


def _fixed(answer: Answer) -> Iterator[str]:
    if answer.fixed_costs:
        yield f"Adapting and hosting add {money(answer.fixed_costs, answer.currency)}, outside the budget."


def _in_money(answer: Answer) -> Iterator[str]:
    chosen = [line.recommendation for line in answer.lines]
    if any(each.action == "quote" for each in chosen):
        yield advice.ONLY_A_QUOTE
    elif answer.payback and any(each.is_advised and each.reason != "order" for each in chosen) and answer.payback.net:
        yield from payback.sentences(answer.payback, answer.currency)
        if yearly := answer.payback.words_per_year:
            yield f"That is at {yearly:,.0f} post-edited words a year in all."


def paragraphs(answer: Answer) -> list[list[str]]:
    """The answer itself. The first sentence of each paragraph can stand alone."""
    spent = (
        [f"{money(answer.spent, answer.currency)} is spent already; only the statement counts that."]
        if answer.spent
        else []
    )
    if len(answer.lines) == 1:
        *earlier, last = advice.paragraphs(answer, answer.lines[0])
        return [*earlier, [*last, *spent]]
    return [[*_now(answer), *_switches(answer), *spent, *_outlay(answer), *_fixed(answer), *_in_money(answer)]]


def sentences(answer: Answer) -> list[str]:
    return list(chain.from_iterable(paragraphs(answer)))


def _by_line(answer: Answer, say: Callable[[Answer, LineAnswer], Iterable[str]]) -> list[str]:
    """Each sentence once, after the names of its lines unless it holds for all."""
    labels = defaultdict(list)
    for line in answer.lines:
        for said in dict.fromkeys(say(answer, line)):
            labels[said].append(wording.label(answer, line))
    everyone = len(answer.lines)
    return [said if len(names) == everyone else f"{', '.join(names)}: {said}" for said, names in labels.items()]


def _beside_the_table(answer: Answer, line: LineAnswer) -> Iterator[str]:
    yield from questions.as_asked(answer, line)
    yield from questions.engine(answer, line)
    yield from questions.way(line)
    if not line.recommendation.is_advised and line.recommendation.reason != "order":
        yield " ".join([advice.headline(answer, line), *advice.reasons(answer, line)])


def _notes(answer: Answer, line: LineAnswer) -> Iterator[str]:
    if len(answer.lines) == 1:
        yield from grounds.of_advice(answer, line)
    else:
        yield from _beside_the_table(answer, line)
        yield from grounds.by_choosing(answer, line)
    yield from grounds.own_evidence(answer, line)
    if not (answer.is_single or line.statement):
        yield from grounds.forecast_beside_measured(answer, line)


def notes(answer: Answer) -> list[str]:
    """What neither the answer nor its table says."""
    return _by_line(answer, _notes)


def systems(answer: Answer) -> list[str]:
    """Lines that differ in their language pair alone share a sentence."""
    alike = defaultdict(list)
    for line in answer.lines:
        alike[grounds.calibration(line, "-")].append(line)
    return [
        grounds.calibration(lines[0], listed(list(dict.fromkeys(line.pair for line in lines))))
        for lines in alike.values()
    ]


def assumptions(answer: Answer) -> list[str]:
    rests_on = [grounds.rests_on(answer, answer.lines[0])] if len(answer.lines) == 1 else []
    return [*systems(answer), *rests_on, *_by_line(answer, grounds.assumptions)]


def _in_full(answer: Answer, line: LineAnswer) -> Iterator[str]:
    basis = line.basis
    yield grounds.scope(answer, line)
    yield from grounds.assumptions(answer, line)
    if basis.text_name and len(answer.lines) == 1:
        yield f"The files hold {basis.segments:,} segments, {basis.distinct:,} of them distinct."
    if basis.text_name:
        yield "The files stand for the text to come. Repeats, and what is translated already, are not paid for."
    if basis.relevant:
        yield f"{basis.relevant:,} segments count as translated, and a batch's gain and cost count from there."
    if line.rate is not None:
        yield f"Translation costs {f'{line.rate:g} {answer.currency}'.strip()} a source {line.unit}."
        yield "A vendor's tool may count words and matches a little differently. Review is not counted."
    yield "The translations are consistent, and of the quality of the published text that DaP learnt from."


def in_full(answer: Answer) -> list[str]:
    """Every assumption, for a page."""
    apart = ["Each domain gets its own adapted system for each language."] if len(answer.lines) > 1 else []
    return [*apart, *_by_line(answer, _in_full)]
