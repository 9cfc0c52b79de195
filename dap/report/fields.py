"""Plans and comparisons for programs. docs/forecasting.md lists the fields."""

import dataclasses
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from dap.decision import prices, ways
from dap.decision.payback import Payback
from dap.decision.plan import Plan, Point
from dap.decision.prices import Price
from dap.decision.split import Share, Split
from dap.forecasting.pipeline import CurveForecast
from dap.metrics.scale import CHRF, Metric
from dap.model.curve import Curve
from dap.purchase.pipeline import PurchasePlan
from dap.report import answer, basis
from dap.report import split as worded

FORMAT = 1
Fields = dict[str, Any]
_IN_CHRF = ("chrf", "low", "high", "gain", "gain_low", "gain_high")
_IN_METRIC = ("score", "score_low", "score_high", "score_gain", "score_gain_low", "score_gain_high")


def _rounded(score: float | None) -> float | None:
    return None if score is None else round(float(score), 4) + 0.0  # adding 0 turns -0.0 into 0.0


def _price(plan: Plan, price: Price | None, prefix: str = "") -> Fields:
    """Costs stay unrounded, so that they add up and never pass a budget."""
    fields: Fields = {"words": plan.quote.selection and price and price.words}
    if plan.quote.terms.unit == "character":
        fields["characters"] = price and price.units
    if plan.quote.terms.rate is not None:
        fields["cost"] = price and price.cost
    return {prefix + name: value for name, value in fields.items()}


def _test(plan: Plan, test: Price | None) -> Fields:
    return {"test_sentences": test and test.sentences, **_price(plan, test, "test_")}


def _scores(curve: Curve, sentences: int, metric: Metric = CHRF, names: Sequence[str] = _IN_CHRF) -> Fields:
    """The level and the gain, each with its range."""
    level = map(metric.score, dataclasses.astuple(curve.score(sentences))) if curve.has_level else [None] * 3
    gain = (points * metric.point for points in dataclasses.astuple(curve.gain(sentences)))
    return dict(zip(names, map(_rounded, [*level, *gain]), strict=True))


def _point(plan: Plan, point: Point) -> Fields:
    forecast, priced = plan.forecast, plan.quote.terms.rate is not None
    fields = {"sentences": point.sentences} | _scores(forecast.chrf, point.sentences)
    if plan.metric != CHRF:
        fields |= _scores(forecast.curve, point.sentences, plan.metric, _IN_METRIC)
    if point.chance is not None:
        fields["chance"] = _rounded(point.chance)
    fields |= {"extrapolated": point.extrapolated, "domains": point.domains, **_price(plan, point.price)}
    if priced:
        fields["last_point_cost"] = point.last_point_cost
    if point.price_ratio:
        fields["random_words"] = round(point.price_ratio.value * point.price.words)
    if point.saving and priced:
        fields |= zip(
            ("saving", "saving_low", "saving_high"), map(_rounded, dataclasses.astuple(point.saving)), strict=True
        )
    return fields


def payback_fields(payback: Payback) -> Fields:
    net = dataclasses.astuple(payback.net) if payback.net else (None,) * 3
    figures = {"words": payback.words, "months": payback.months(payback.words), "chance": payback.chance}
    figures |= zip(("net", "net_low", "net_high"), net, strict=True)
    return {name: _rounded(value) for name, value in figures.items()} | {"cost": payback.cost}


def _recommendation(plan: Plan) -> Fields:
    chosen, priced = plan.recommendation, plan.quote.terms.rate is not None
    reason = " ".join(filter(None, ["" if chosen.sentences else answer.headline(plan), answer.reason(plan)]))
    fields: Fields = {"action": chosen.action, "reason": reason, "adapt_first": chosen.reason == "untried"}
    fields |= _point(plan, plan.now) | _test(plan, plan.test) | {"total_cost": plan.total.cost, "later": None}
    if plan.later.sentences:
        fields["later"] = {"sentences": plan.later.sentences, **_price(plan, plan.later)}
        fields["later"] |= _scores(plan.forecast.chrf, chosen.planned)
    return fields | {"payback": payback_fields(plan.payback) | {"sentences": chosen.weighed} if priced else None}


def _system(forecast: CurveForecast) -> Fields:
    baseline = forecast.baseline
    fields = {"format": FORMAT, "model": baseline.name, "pair": str(baseline.pair), "recipe": baseline.adaptation}
    fields |= {"adapt": baseline.way, "calibrated": baseline.calibrated, "engine": baseline.is_engine}
    fields["probe"] = None if baseline.is_named or not baseline.system else baseline.setup.model
    return fields | {"metric": str(forecast.metric), "strategy": forecast.request.strategy}


def _text(plan: Plan) -> Fields:
    forecast, whole = plan.forecast, plan.forecast.chrf.after(0)
    text, memory = forecast.text, forecast.memory
    fields: Fields = {"segments": text.segments if text else 0, "distinct": text.distinct if text else 0}
    fields |= {"have": forecast.have, "have_relevant": forecast.curve.have, "memory": None}
    if memory and memory.partition.memory:
        fields["memory"] = {
            "segments": len(memory.partition.memory),
            "relevant": memory.relevant,
            "test": memory.tested,
        }
        fields["memory"] |= {"pilot": len(memory.drawn.pilot) if memory.drawn else 0} | _scores(whole, memory.relevant)
    fields["steps"] = [{"step": step, "sentences": n} | _scores(whole, n) for step, n in basis.steps(plan).items()]
    fields["rehearsal"] = None
    if run := forecast.rehearsal:
        means = {"before": run.before.mean(), "after": run.after.mean(), "gain": (run.after - run.before).mean()}
        means["glossary_gain"] = None if run.with_glossary is None else (run.with_glossary - run.before).mean()
        fields["rehearsal"] = {"sentences": run.sentences} | {name: _rounded(each) for name, each in means.items()}
    return fields | {"signature": forecast.signature}


def _evidence(plan: Plan) -> Fields:
    found = basis.next_evidence(plan)
    fields: Fields = {"used": list(basis.evidence(plan.forecast)), "next": found.kind, "at": found.at}
    fields |= {"next_sentences": found.price.sentences} | _price(plan, found.price, "next_")
    return fields | {name: _rounded(getattr(found, name) * plan.metric.point) for name in ("width", "next_width")}


def _target(plan: Plan) -> Fields | None:
    if plan.target is None or plan.goal is None:
        return None
    batch, metric, level, gain = plan.at_target, plan.metric, plan.target.chrf, plan.goal.gain(plan.forecast.curve)
    fields = dataclasses.asdict(plan.target) | {"chrf": _rounded(level), "gain": _rounded(gain)}
    if metric != CHRF:
        fields |= {"chrf": None, "gain": None, "score": _rounded(None if level is None else metric.score(level))}
        fields["score_gain"] = _rounded(gain * metric.point)
    job = batch and plan.whole_job(batch.sentences)
    test = plan.quote.test(job.sentences - batch.sentences) if job and batch else None
    total = {} if plan.quote.terms.rate is None else {"total_cost": job and job.cost}
    return fields | _price(plan, batch.price if batch else None) | _test(plan, test) | total


def _way(plan: Plan, plans: Sequence[Plan]) -> Fields:
    fields: Fields = {"adapt": plan.forecast.baseline.way, "recommendation": _recommendation(plan)}
    fields["payback"] = None if plan.quote.terms.rate is None else payback_fields(ways.whole_payback(plan, plans))
    fields["ahead_from"] = None if plan is plans[0] else ways.overtakes(plan, plans[0])
    return fields | {"curve": [_point(plan, point) for point in plan.points]}


def plan_fields(plan: Plan) -> Fields:
    forecast, plans = plan.forecast, [plan, *plan.others]
    fields = (
        _system(forecast) | _text(plan) | {"answer": " ".join(answer.sentences(plan)), "scope": basis.scope(forecast)}
    )
    fields |= {"recommendation": _recommendation(plan), "evidence": _evidence(plan), "warnings": forecast.warnings}
    fields["by_volume"] = [
        {"words": words, "sentences": size, "total_cost": plan.whole_job(size).cost}
        for words, size in plan.by_volume.items()
    ]
    fields |= {"ways": [_way(each, plans) for each in plans]} if plan.others else {}
    return fields | {"curve": [_point(plan, point) for point in plan.points], "target": _target(plan)}


def _job(share: Share) -> Fields:
    """What to buy now, with what is to follow it."""
    return _recommendation(share.plan) | {"action": worded.action(share), "reason": " ".join(worded.sentences(share))}


def _whole(share: Share) -> Fields:
    plan = share.plan
    test = plan.quote.test(plan.recommendation.test_sentences)
    return _point(plan, share.whole) | _test(plan, test) | {"total_cost": prices.cost(share.units, plan.quote.rate)}


def split_fields(split: Split) -> Fields:
    fields = _system(split.shares[0].plan.forecast) | {"answer": " ".join(worded.headline(split))}
    cost = prices.cost(sum(share.whole.price.units for share in split.shares), split.rate)
    fields |= {"budget": split.budget, "cost": cost, "total_cost": split.total_cost}
    fields |= {"gain": round(split.gain, 4), "payback": payback_fields(split.payback), "warnings": split.warnings}
    fields["domains"] = [
        {"name": share.item.name, "weight": round(share.weight, 6), **_text(share.plan), **_whole(share)}
        | {"recommendation": _job(share)}
        for share in split.shares
    ]
    return fields


def _measured(plan: Plan) -> list[Fields]:
    prior = plan.forecast.prior.after(0)
    return [
        {"by": kind, "sentences": size, "chrf" if plan.metric == CHRF else "score": _rounded(plan.metric.score(score))}
        | {"forecast": _scores(prior, size)}
        for kind, scores in plan.own_scores.items()
        for size, score in scores.items()
    ]


def purchase_fields(purchase: PurchasePlan, written: Sequence[Path]) -> Fields:
    settings, split = purchase.settings, purchase.split
    fields = {"format": FORMAT, "answer": " ".join(worded.headline(split, settings.currency, purchase.spent))}
    fields |= {"currency": settings.currency, "budget": settings.budget, "spent": purchase.spent}
    fields |= {"total_cost": split.total_cost, "cost_now": split.cost_now, "gain": round(split.gain, 4)}
    fields["payback"] = payback_fields(split.payback)
    fields["batches"] = [
        {"domain": share.item.name, **_system(share.plan.forecast), "weight": round(share.weight, 6)}
        | _job(share)
        | _text(share.plan)
        | {"evidence": list(basis.evidence(share.plan.forecast)), "measured": _measured(share.plan)}
        for share in split.shares
    ]
    fields["still_out"] = [
        {"order": out.order.name, "domain": out.order.domain, "pair": out.order.pair}
        | {"sentences": len(out.batch), "test_sentences": len(out.test)}
        for out in purchase.books.outstanding
    ]
    return fields | {"written": list(map(str, written)), "warnings": purchase.warnings}
