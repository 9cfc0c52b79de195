"""Plans and comparisons for programs. docs/forecasting.md lists the fields, and a released one never goes."""

import dataclasses
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from dap.curves import budget
from dap.curves.curve import Curve
from dap.curves.metric import CHRF, Metric
from dap.decision.plan import Plan, Point
from dap.decision.quote import Price, Quote
from dap.decision.split import Share, Split
from dap.forecasting.next_level import next_level
from dap.forecasting.pipeline import CurveForecast
from dap.purchase.pipeline import Purchase
from dap.report import basis, recommendation
from dap.report import split as worded
from dap.report.advice import advise
from dap.report.answers import answers

FORMAT = 1
Fields = dict[str, Any]
_IN_CHRF = ("chrf", "low", "high", "gain", "gain_low", "gain_high")
_IN_METRIC = ("score", "score_low", "score_high", "score_gain", "score_gain_low", "score_gain_high")


def _rounded(score: float | None) -> float | None:
    return None if score is None else round(score, 4) + 0.0  # adding 0 turns -0.0 into 0.0


def _price(offer: Quote, price: Price | None, prefix: str = "") -> Fields:
    """Costs stay unrounded, so that they add up and never pass a budget."""
    fields: Fields = {"words": offer.selection and price and price.words}
    if offer.terms.unit == "character":
        fields["characters"] = price and price.count
    if offer.terms.rate is not None:
        fields["cost"] = price and price.cost
    return {prefix + name: value for name, value in fields.items()}


def _checking(offer: Quote, batch: Point | None) -> Fields:
    """The test set and the total. Where nothing is bought, there is nothing to check."""
    test = None if batch is None else offer.test if batch.sentences else batch.price
    fields = {"test_sentences": test and test.sentences, **_price(offer, test, "test_")}
    if offer.terms.rate is not None:
        fields["total_cost"] = batch and offer.with_test(batch.price).cost
    return fields


def _scores(curve: Curve, sentences: int, metric: Metric, names: Sequence[str]) -> Fields:
    """The level and the gain, each with its range."""
    level = map(metric.score, dataclasses.astuple(curve.chrf(sentences))) if curve.has_level else [None] * 3
    gain = (points * metric.point for points in dataclasses.astuple(curve.gain(sentences)))
    return dict(zip(names, map(_rounded, [*level, *gain]), strict=True))


def _saving(offer: Quote, point: Point) -> Fields:
    if not (point.price_ratio and point.saving):
        return {}
    money = zip(("saving", "saving_low", "saving_high"), dataclasses.astuple(point.saving), strict=True)
    fields: Fields = {"random_words": round(point.price_ratio.value * point.price.words)}
    return fields | {name: _rounded(amount) for name, amount in money if offer.terms.rate is not None}


def point_fields(forecast: CurveForecast, offer: Quote, point: Point) -> Fields:
    return {
        "sentences": point.sentences,
        **_scores(forecast.chrf, point.sentences, CHRF, _IN_CHRF),
        **({} if forecast.metric == CHRF else _scores(forecast.curve, point.sentences, forecast.metric, _IN_METRIC)),
        **({} if point.chance is None else {"chance": _rounded(point.chance)}),
        "extrapolated": point.extrapolated,
        "domains": point.domains,
        **_price(offer, point.price),
        **({} if offer.terms.rate is None else {"last_point_cost": point.last_point_cost}),
        **_saving(offer, point),
    }


def _recommendation(plan: Plan) -> Fields:
    fields = {"action": plan.recommendation.action, "reason": recommendation.reason(plan)}
    test = {"test_sentences": plan.test.sentences, **_price(plan.offer, plan.test, "test_")}
    return fields | point_fields(plan.forecast, plan.offer, plan.recommended) | test | {"total_cost": plan.total.cost}


def _setup(forecast: CurveForecast) -> Fields:
    predictor = forecast.predictor
    fields = {"format": FORMAT, "model": predictor.setup.model, "pair": str(predictor.setup.pair)}
    named = {"engine": forecast.request.subject.is_engine, "metric": str(forecast.metric)}
    named["strategy"] = forecast.request.strategy
    return fields | {"recipe": predictor.recipe, "calibrated": predictor.calibrated, **named}


def text_fields(forecast: CurveForecast) -> Fields:
    text, partition, memory = forecast.text, forecast.partition, None
    if partition and partition.memory:
        alone = _scores(forecast.chrf.after(0), partition.relevant, CHRF, _IN_CHRF)
        memory = {"segments": len(partition.memory), "relevant": partition.relevant, **alone}
    fields: Fields = {"segments": text.segments if text else 0, "distinct": text.distinct if text else 0}
    fields |= {"have": forecast.have, "have_relevant": forecast.curve.have, "memory": memory}
    return fields | {"signature": forecast.signature}


def _evidence(plan: Plan) -> Fields:
    level, size, scale = next_level(plan.forecast), basis.compared_at(plan), plan.metric.point
    widths = {"width": plan.forecast.curve, "next_width": level.curve}
    fields: Fields = {"used": basis.evidence(plan.forecast), "next": level.kind, "next_sentences": level.to_buy}
    fields |= _price(plan.offer, basis.next_price(plan, level), "next_") | {"at": size}
    return fields | {name: _rounded(basis.width(curve, size) * scale) for name, curve in widths.items()}


def _target(plan: Plan) -> Fields | None:
    if plan.target is None:
        return None
    offer, batch, metric, level, gain = plan.offer, plan.at_target, plan.metric, plan.target.chrf, plan.target_gain or 0
    fields = dataclasses.asdict(plan.target) | {"chrf": _rounded(level), "gain": _rounded(gain)}
    if metric != CHRF:
        fields |= {"chrf": None, "gain": None, "score": _rounded(None if level is None else metric.score(level))}
        fields["score_gain"] = _rounded(gain * metric.point)
    return fields | _price(offer, batch.price if batch else None) | _checking(offer, batch)


def plan_fields(plan: Plan) -> Fields:
    offer, forecast = plan.offer, plan.forecast
    fields = _setup(forecast) | text_fields(forecast)
    fields |= {"answer": " ".join(answers(plan)), "scope": basis.scope(plan.forecast)}
    fields |= {"recommendation": _recommendation(plan), "evidence": _evidence(plan)}
    fields |= {"advice": list(map(dataclasses.asdict, advise(plan))), "warnings": plan.warnings}
    fields |= {"curve": [point_fields(forecast, offer, point) for point in plan.points], "target": _target(plan)}
    if plan.at_budget:
        fields["budget"] = point_fields(forecast, offer, plan.at_budget) | _checking(offer, plan.at_budget)
    fields["diminishing_returns"] = plan.diminishing and point_fields(forecast, offer, plan.diminishing)
    return fields


def _job(share: Share) -> Fields:
    """What to buy now, with what is to follow it."""
    plan, later = share.plan, None
    if share.later.sentences:
        gains = _scores(plan.forecast.chrf, share.whole.sentences, CHRF, _IN_CHRF)
        later = {"sentences": share.later.sentences, **_price(plan.offer, share.later), **gains}
    said = {"action": worded.action(share), "reason": " ".join(worded.sentences(share))}
    return _recommendation(plan) | said | {"later": later}


def _whole(share: Share) -> Fields:
    plan = share.plan
    fields = point_fields(plan.forecast, plan.offer, share.whole) | {"test_sentences": plan.test.sentences}
    total = plan.offer.with_test(share.whole.price, plan.test)
    return fields | _price(plan.offer, plan.test, "test_") | {"total_cost": total.cost}


def split_fields(split: Split) -> Fields:
    fields = _setup(split.shares[0].plan.forecast)
    cost = budget.cost(sum(share.whole.price.units for share in split.shares), split.rate)
    fields |= {"budget": split.budget, "cost": cost, "total_cost": split.total_cost}
    fields |= {"gain": round(split.gain, 4), "warnings": split.warnings}
    fields["domains"] = [
        {"name": share.claim.name, "weight": round(share.weight, 6), **text_fields(share.plan.forecast)}
        | _whole(share)
        | {"recommendation": _job(share)}
        for share in split.shares
    ]
    return fields


def _measured(share: Share) -> list[Fields]:
    prior = share.plan.forecast.prior.after(0)
    return [
        {"by": kind, "sentences": size, "chrf": _rounded(score), "forecast": _scores(prior, size, CHRF, _IN_CHRF)}
        for kind, scores in share.plan.own_scores.items()
        for size, score in scores.items()
    ]


def purchase_fields(purchase: Purchase, written: Sequence[Path]) -> Fields:
    settings, split = purchase.settings, purchase.split
    fields = {"format": FORMAT, "answer": " ".join(worded.headline(split, settings.currency, purchase.spent))}
    fields |= {"currency": settings.currency, "budget": settings.budget, "spent": purchase.spent}
    fields |= {"total_cost": split.total_cost, "cost_now": split.cost_now, "gain": round(split.gain, 4)}
    fields["batches"] = [
        {"domain": share.claim.name, **_setup(share.plan.forecast), "weight": round(share.weight, 6)}
        | _job(share)
        | text_fields(share.plan.forecast)
        | {"evidence": basis.evidence(share.plan.forecast), "measured": _measured(share)}
        for share in split.shares
    ]
    return fields | {"written": list(map(str, written)), "warnings": purchase.warnings}
