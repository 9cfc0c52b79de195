"""From each line's forecasts and books to the one answer."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import reduce
from operator import add

from dap.answer import Answer, Band, Curves, LineAnswer, Payback, Recommendation, Scores, TargetAnswer
from dap.books.rates import millionths, money
from dap.books.standing import Standing, Totals
from dap.decision import Case
from dap.decision.basis import basis_of, next_evidence
from dap.decision.options import choose, with_leads
from dap.decision.points import band_of, scores_of, spaced
from dap.decision.prices import money_left
from dap.decision.question import goal_of
from dap.decision.rule import Advice
from dap.decision.split import split_budget
from dap.decision.statement import order_of, statement_of
from dap.decision.steps import order_command, steps_of
from dap.decision.weighing import Weighing
from dap.forecasting.pipeline import CurveForecast
from dap.progress import tracked
from dap.project import Project, flags
from dap.storage.keeping import kept_with_first
from dap.text.languages import english_name

_ROUND_SIZES = [step * 10**power for power in range(2, 9) for step in (1, 3)]


@kept_with_first
def _bands(forecast: CurveForecast, largest: int) -> tuple[Band, Band, Band]:
    curve = forecast.curve
    added = spaced(largest, curve.measured - curve.have)
    totals = spaced(curve.have + largest, curve.measured)
    levels = band_of(totals, curve.after(0).drawn_scores(totals)) if curve.has_level else ()
    beside = band_of(added, forecast.beside.curve.drawn_gains(added)) if forecast.beside else ()
    return band_of(added, curve.drawn_gains(added)), levels, beside


def _curves(weighing: Weighing, shown: Sequence[int]) -> Curves:
    largest = max(_ROUND_SIZES[0], *shown)
    costs = {size: weighing.quote.batch(size).cost for size in [0, *_ROUND_SIZES] if size <= largest}
    return Curves(*_bands(weighing.forecast, largest), {size: cost for size, cost in costs.items() if cost is not None})


def _stages(forecast: CurveForecast, planned: int) -> dict[str, tuple[int, Scores, Scores]]:
    have = forecast.curve.have
    sizes = {"today": 0}
    if have:
        sizes["owned"] = have
    if planned:
        sizes["bought"] = have + planned
    return {
        name: (size, scores_of(forecast.curve.after(0), size), scores_of(forecast.chrf.after(0), size))
        for name, size in sizes.items()
    }


def _target(project: Project, weighing: Weighing, chosen: Recommendation) -> TargetAnswer | None:
    target = weighing.target()
    if not (target and target.job) or project.plan or chosen.now.sentences or chosen.reason != "no_payback":
        return target
    return replace(
        target, command=order_command(project, weighing, chosen.weighed.sentences, target.job.test.sentences)
    )


def _next_size(weighing: Weighing, advice: Advice) -> int:
    """The further segments that the advice is about."""
    awaited = [total - weighing.have for total in advice.schedule if total > weighing.have]
    return advice.planned or min(awaited, default=0) or advice.weighed or weighing.forecast.curve.measured


def _line(project: Project, weighing: Weighing, advice: Advice, limit: float, weight: float) -> LineAnswer:
    line = weighing.line
    forecast = weighing.forecast
    chosen = weighing.recommendation(advice, limit)
    sizes = weighing.sizes
    target = _target(project, weighing, chosen)
    shown = [*sizes, advice.weighed, (target and target.even.sentences) or 0]
    return LineAnswer(
        name=line.name,
        pair=str(line.pair),
        language=english_name(line.pair.target),
        weight=weight,
        chosen=0,
        system=weighing.system,
        basis=basis_of(forecast),
        rate=line.rate,
        unit=line.rate_unit,
        on_sale=weighing.quote.segments,
        has_worth=weighing.savings.is_money,
        on_new_documents=weighing.on_new_documents,
        recommendation=chosen,
        steps=tuple(steps_of(project, weighing, chosen)),
        points=tuple(map(weighing.point, sizes)),
        stages=_stages(forecast, advice.planned),
        asked=weighing.job(sizes[-1]) if line.sentences is not None and sizes[-1] == max(line.sentences) else None,
        target=target,
        next_evidence=next_evidence(forecast, weighing.quote, _next_size(weighing, advice)),
        curves=_curves(weighing, shown),
        options=(),
        statement=statement_of(weighing),
    )


def _weights(cases: Sequence[Case]) -> list[float]:
    volumes = []
    for case in cases:
        text = case.forecasts[0].text
        volumes.append(case.line.words_per_year or case.line.volume or (text and text.words) or 1)
    return [each / sum(volumes) for each in volumes]


def _whole_payback(
    weighings: Sequence[Weighing], advices: Sequence[tuple[Advice, float]], weights: Sequence[float]
) -> Payback | None:
    """Against the words of all lines, over the longest of their years."""
    if not all(each.savings.assumed.editing_cost for each in weighings):
        return None
    parts = zip(weighings, advices, weights, strict=True)
    flow = reduce(add, (each.cashflow(*advice).as_share(weight) for each, advice, weight in parts))
    lines = [each.line for each in weighings]
    yearly = sum(line.words_per_year or 0 for line in lines) or None
    stakes = lines[0].changed(words_per_year=yearly, years=max(line.years for line in lines))
    return flow.payback(stakes, weighings[0].savings.assumed)


def _warnings(project: Project, forecasts: Sequence[CurveForecast]) -> list[str]:
    """Each once, with the lines that it holds for unless that is all of them."""
    found = defaultdict(list)
    for line, forecast in zip(project.lines, forecasts, strict=True):
        for warning in dict.fromkeys(forecast.warnings):
            found[warning].append(f"{line.name} {line.pair}" if len(project.pairs) > 1 else line.name)
    return [said if len(names) == len(forecasts) else f"{', '.join(names)}: {said}" for said, names in found.items()]


def _total(costs: Sequence[float | None]) -> float | None:
    return None if None in costs else money(sum(millionths(each or 0) for each in costs))


def _standing_for(forecast: CurveForecast, standing: Standing) -> Standing:
    """What another system gained says nothing of this one."""
    own = (each for each in standing.adaptations if forecast.baseline.is_called(each.system))
    return replace(standing, adaptations=tuple(own))


def decide(project: Project, cases: Sequence[Case], totals: Totals) -> Answer:
    limit = money_left(project.budget, totals.spent)
    weighings = []
    choices = []
    for case in tracked(cases, "Pricing what could be bought"):
        goal = goal_of(project, case.line)
        own = [Weighing(case.line, each, _standing_for(each, case.standing), goal, limit) for each in case.forecasts]
        own = with_leads(own)
        at, options = choose(own)
        weighings.append(own[at])
        choices.append((at, options))

    weights = _weights(cases)
    advices = split_budget([each.choices for each in weighings], weights, limit)
    lines = [
        replace(_line(project, each, *advice, weight), chosen=at, options=options)
        for each, advice, weight, (at, options) in zip(weighings, advices, weights, choices, strict=True)
    ]
    is_out = bool(project.plan and totals.still_out)
    return Answer(
        lines=tuple(lines),
        metric=project.metric,
        strategy=project.strategy,
        currency=project.currency,
        budget=project.budget,
        spent=totals.spent,
        cost_now=_total([line.recommendation.total.cost for line in lines]),
        total_cost=_total([line.recommendation.whole_cost for line in lines]),
        fixed_costs=sum(
            case.line.fixed_cost * (len(line.recommendation.schedule) + bool(line.recommendation.later))
            for case, line in zip(cases, lines, strict=True)
        ),
        gain=sum(line.weight * line.recommendation.whole.chrf.gain.value for line in lines),
        payback=_whole_payback(weighings, advices, weights),
        still_out=tuple(map(order_of, totals.still_out)),
        books=project.books,
        returned=(project.returned or project.plan.parent / "returned") if project.plan else None,
        reissue_command=flags.plan_command(project, reissue="again") if is_out else None,
        warnings=(*totals.warnings, *_warnings(project, [each.forecast for each in weighings])),
    )
