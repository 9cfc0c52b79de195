"""The recommendation and the answers to a question: points on the curve, each with its price."""

from dataclasses import astuple, dataclass

from dap.curves import budget
from dap.curves.estimates import Estimate, Target
from dap.curves.metric import BLEU, CHRF, Metric
from dap.decision.question import Goal, Question
from dap.decision.quote import Price, Quote
from dap.decision.recommendation import FEWEST_PILOTED, Footing, Recommendation, recommend
from dap.forecasting.evidence.observed import ObservedScores
from dap.forecasting.pipeline import CurveForecast

_USUAL_SIZES = (0, 100, 300, 1000)
_LARGER_SIZES = (3000, 10_000, 30_000, 100_000, 300_000, 1_000_000)


@dataclass(frozen=True)
class Point:
    sentences: int
    level: Estimate | None  # in points of the metric, like the gain; None where only the gain can be forecast
    gain: Estimate
    extrapolated: bool
    domains: int  # of the predictor's, measured at this size or a larger one
    price: Price
    last_point_cost: float | None  # None without a rate, or where nothing is gained
    on_hand: bool  # the files hold so many segments to translate
    chance: float | None  # of reaching the target
    price_ratio: Estimate | None  # of the random batch that would gain as much, to this one; None if this is random

    @property
    def saving(self) -> Estimate | None:
        """What choosing saves: in money or, without a rate, in the terms' unit."""
        price = self.price.count if self.price.cost is None else self.price.cost
        return self.price_ratio and Estimate(*((ratio - 1) * price for ratio in astuple(self.price_ratio)))


def point(forecast: CurveForecast, offer: Quote, sentences: int, goal: Goal | None = None) -> Point:
    curve, rate = forecast.curve, offer.terms.rate
    last = budget.last_point(curve, offer.billable, sentences)
    return Point(
        sentences=sentences,
        level=curve.chrf(sentences) if curve.has_level else None,
        gain=curve.gain(sentences),
        extrapolated=curve.extrapolated(sentences),
        domains=forecast.predictor.domains_at(curve.have + sentences),
        price=offer.price(sentences),
        last_point_cost=None if rate is None or last is None else budget.cost(last, rate),
        on_hand=offer.selection is None or sentences <= offer.billable.segments,
        chance=goal.chance(curve, sentences) if goal else None,
        price_ratio=forecast.worth.price_ratio(curve.have, sentences) if forecast.worth else None,
    )


@dataclass(frozen=True)
class Plan:
    forecast: CurveForecast
    question: Question
    offer: Quote
    recommendation: Recommendation
    recommended: Point  # what to buy now, which may be nothing
    weighed: Point  # the batch that the recommendation's reason speaks of
    points: list[Point]
    target: Target | None
    at_target: Point | None  # None also if the target is not within range
    at_budget: Point | None
    diminishing: Point | None  # None if there is nothing to buy within the forecast's reach

    @property
    def metric(self) -> Metric:
        return self.forecast.metric

    @property
    def test(self) -> Price:
        """The test set to buy now."""
        return self.offer.test_price(self.recommendation.test_sentences)

    @property
    def total(self) -> Price:
        """Everything to buy now."""
        return self.offer.with_test(self.recommended.price, self.test)

    @property
    def own_scores(self) -> dict[str, dict[int, float]]:
        """The buyer's own points in the plan's metric, by their kind and then by total size."""
        forecast, scores = self.forecast, {}
        if forecast.piloted and self.metric in (CHRF, BLEU):
            level = float(forecast.piloted.pilot.chrf.mean()) if self.metric == CHRF else forecast.piloted.bleu.score
            scores["pilot"] = {0: level}
            if (run := forecast.rehearsal) and self.metric == CHRF:
                scores["rehearsal"] = {run.sentences: level + float(run.gains.mean())}
        observed = ObservedScores(forecast.request.observed, self.metric).points
        return scores | ({"scores": observed} if observed else {})

    @property
    def shown(self) -> list[Point]:
        return [*self.points, self.weighed, *filter(None, [self.at_target])]

    @property
    def target_gain(self) -> float | None:
        return self.question.goal.gain(self.forecast.curve) if self.question.goal else None

    @property
    def warnings(self) -> list[str]:
        return self.forecast.warnings + size_warnings(self.forecast, [*self.shown, *filter(None, [self.at_budget])])


def size_warnings(forecast: CurveForecast, points: list[Point]) -> list[str]:
    if not any(each.extrapolated for each in points):
        return []
    return [f"No domain was measured past {forecast.curve.measured:,} sentences, so larger sizes are extrapolated."]


def footing(forecast: CurveForecast) -> Footing:
    predictor, scored = forecast.predictor, max(forecast.request.observed, default=None)
    known, piloted = bool(forecast.evidence), len(forecast.request.pilot.pairs) if forecast.request.pilot else 0
    rehearsed, chosen = bool(forecast.rehearsal), bool(forecast.chosen(FEWEST_PILOTED))
    return Footing(predictor.supported_size, predictor.calibrated, known, scored, rehearsed, piloted, chosen)


def _diminishing(forecast: CurveForecast, offer: Quote, question: Question) -> int | None:
    if offer.selection is None or not min(offer.billable.segments, forecast.curve.horizon):
        return None
    if question.max_cost_per_point is None or question.terms.rate is None:
        return budget.knee(forecast.curve, offer.billable)
    return budget.last_worthwhile(forecast.curve, offer.billable, question.max_cost_per_point / question.terms.rate)


def make_plan(forecast: CurveForecast, question: Question) -> Plan:
    offer = Quote.of(forecast, question.terms)
    return plan_of(forecast, question, offer, recommend(forecast.curve, offer.prices, question, footing(forecast)))


def plan_of(forecast: CurveForecast, question: Question, offer: Quote, chosen: Recommendation) -> Plan:
    curve = forecast.curve

    def at(sentences: int | None) -> Point | None:
        return None if sentences is None else point(forecast, offer, sentences, question.goal)

    usual = [*_USUAL_SIZES, *(size for size in _LARGER_SIZES if size <= curve.horizon)]
    sizes = usual if question.sentences is None else sorted({0, *question.sentences})
    target = question.goal.target(curve) if question.goal else None
    return Plan(
        forecast=forecast,
        question=question,
        offer=offer,
        recommendation=chosen,
        recommended=point(forecast, offer, chosen.sentences, question.goal),
        weighed=point(forecast, offer, chosen.weighed, question.goal),
        points=[point(forecast, offer, size, question.goal) for size in sizes],
        target=target,
        at_target=at(target.sentences if target else None),
        at_budget=at(None if question.budget is None else offer.billable.within(offer.units_for(question.budget))),
        diminishing=at(_diminishing(forecast, offer, question)),
    )
