"""Plans and comparisons for programs. docs/forecasting.md lists the fields, and a released one never goes."""

import dataclasses
from typing import Any

from dap.forecasting.pipeline import CurveForecast
from dap.planning.comparison import Split
from dap.planning.offer import Offer, Price
from dap.planning.plan import Plan, Point
from dap.report import basis, recommendation
from dap.report.advice import advise
from dap.report.answers import answers

FORMAT = 1
Fields = dict[str, Any]


def _rounded(score: float | None) -> float | None:
    return None if score is None else round(score, 4) + 0.0  # adding 0 turns -0.0 into 0.0


def _price(offer: Offer, price: Price | None, prefix: str = "") -> Fields:
    """Costs stay unrounded, so that they add up and never pass a budget."""
    fields: Fields = {"words": price and price.words}
    if offer.terms.unit == "character":
        fields["characters"] = price and price.units
    if offer.terms.rate is not None:
        fields["cost"] = price and price.cost
    return {prefix + name: value for name, value in fields.items()}


def _checking(offer: Offer, batch: Point | None) -> Fields:
    """The test set and the total. Where nothing is bought, there is nothing to check."""
    test = None if batch is None else offer.test if batch.sentences else batch.price
    fields = {"test_sentences": test and test.sentences, **_price(offer, test, "test_")}
    if offer.terms.rate is not None:
        fields["total_cost"] = batch and offer.with_test(batch.price).cost
    return fields


def _point(offer: Offer, point: Point) -> Fields:
    level = dataclasses.astuple(point.chrf) if point.chrf else (None, None, None)
    scores: dict[str, float | None] = dict(zip(("chrf", "low", "high"), level, strict=True))
    scores |= {"gain": point.gain.value, "gain_low": point.gain.low, "gain_high": point.gain.high}
    if point.chance is not None:
        scores["chance"] = point.chance
    return {
        "sentences": point.sentences,
        **{name: _rounded(value) for name, value in scores.items()},
        "extrapolated": point.extrapolated,
        "domains": point.domains,
        **_price(offer, point.price),
        **({} if offer.terms.rate is None else {"last_point_cost": point.last_point_cost}),
    }


def _recommendation(plan: Plan) -> Fields:
    fields = {"action": plan.recommendation.action, "reason": recommendation.reason(plan)}
    test = {"test_sentences": plan.test.sentences, **_price(plan.offer, plan.test, "test_")}
    return fields | _point(plan.offer, plan.recommended) | test | {"total_cost": plan.total.cost}


def _setup(forecast: CurveForecast) -> Fields:
    predictor = forecast.predictor
    fields = {"format": FORMAT, "model": predictor.setup.model, "pair": str(predictor.setup.pair)}
    return fields | {"recipe": predictor.recipe, "calibrated": predictor.calibrated}


def _text(forecast: CurveForecast) -> Fields:
    counts = {"segments": forecast.text.segments, "distinct": forecast.text.distinct, "have": forecast.curve.have}
    return {**counts, "signature": forecast.signature}


def plan_fields(plan: Plan) -> Fields:
    offer, batch, target = plan.offer, plan.at_target, None
    if plan.target:
        target = dataclasses.asdict(plan.target)
        target |= {"chrf": _rounded(plan.target.chrf), "gain": _rounded(plan.target_gain)}
        target |= _price(offer, batch.price if batch else None) | _checking(offer, batch)
    fields = _setup(plan.forecast) | _text(plan.forecast)
    fields |= {"answer": " ".join(answers(plan)), "scope": basis.scope(plan.forecast)}
    fields["recommendation"] = _recommendation(plan)
    fields |= {"advice": list(map(dataclasses.asdict, advise(plan))), "warnings": plan.warnings}
    fields |= {"curve": [_point(offer, point) for point in plan.points], "target": target}
    if plan.at_budget:
        fields["budget"] = _point(offer, plan.at_budget) | _checking(offer, plan.at_budget)
    fields["diminishing_returns"] = plan.diminishing and _point(offer, plan.diminishing)
    return fields


def split_fields(split: Split) -> Fields:
    fields = _setup(split.shares[0].forecast)
    fields |= {"budget": split.budget, "cost": split.cost, "total_cost": split.total_cost}
    fields |= {"gain": round(split.gain, 4), "warnings": split.warnings}
    fields["domains"] = [
        {"name": share.name, "weight": round(share.weight, 6), **_text(share.forecast)}
        | _point(share.offer, share.batch)
        | _checking(share.offer, share.batch)
        for share in split.shares
    ]
    return fields
