"""The answers to a question: points on the curve, each with its price."""

from dataclasses import dataclass

from dap.curves.budget import knee, last_worthwhile
from dap.curves.curve import REACH
from dap.curves.estimates import Estimate, Target
from dap.forecasting.pipeline import CurveForecast
from dap.planning.offer import Offer, Price
from dap.planning.question import Goal, Question
from dap.predictors.predictor import ENOUGH_DOMAINS
from dap.predictors.uncertainty.out_of_fold import drifts_past

_USUAL_SIZES = (0, 100, 300, 1000)
_LARGER_SIZES = (3000, 10_000, 30_000, 100_000, 300_000, 1_000_000)


@dataclass(frozen=True)
class Point:
    sentences: int
    chrf: Estimate | None  # None where only the gain can be forecast
    gain: Estimate
    extrapolated: bool
    domains: int  # of the predictor's, measured at this size or a larger one
    price: Price
    on_hand: bool  # the files hold so many segments to translate
    chance: float | None  # of reaching the target


def point(forecast: CurveForecast, offer: Offer, sentences: int, goal: Goal | None = None) -> Point:
    curve = forecast.curve
    return Point(
        sentences=sentences,
        chrf=curve.chrf(sentences) if curve.has_level else None,
        gain=curve.gain(sentences),
        extrapolated=curve.extrapolated(sentences),
        domains=forecast.predictor.domains_at(curve.have + sentences),
        price=offer.price(sentences),
        on_hand=sentences <= offer.billable.segments,
        chance=goal.chance(curve, sentences) if goal else None,
    )


@dataclass(frozen=True)
class Plan:
    forecast: CurveForecast
    question: Question
    offer: Offer
    points: list[Point]
    target: Target | None
    at_target: Point | None  # None also if the target is not within range
    at_budget: Point | None
    diminishing: Point | None  # None if there is nothing to buy within the forecast's reach

    @property
    def headline(self) -> Point:
        """The batch that the answer is about. Unasked, it is the largest that enough measured domains vouch for."""
        if asked := self.at_budget or self.at_target:
            return asked
        if self.question.sentences is not None:
            return self.points[-1]
        supported_size = self.forecast.predictor.supported_size - self.forecast.curve.have
        sound = [each for each in self.points[1:] if each.sentences <= supported_size]
        return max(sound, key=lambda each: (each.on_hand, each.sentences), default=self.points[len(_USUAL_SIZES) - 1])

    @property
    def target_gain(self) -> float | None:
        return self.question.goal.gain(self.forecast.curve) if self.question.goal else None

    @property
    def warnings(self) -> list[str]:
        shown = [*self.points, *filter(None, (self.at_target, self.at_budget))]
        return self.forecast.warnings + size_warnings(self.forecast, shown)


def size_warnings(forecast: CurveForecast, points: list[Point]) -> list[str]:
    measured, supported_size, have = forecast.curve.measured, forecast.predictor.supported_size, forecast.curve.have
    largest, warnings = have + max(each.sentences for each in points), []
    if supported_size < measured and largest > supported_size:
        drifts = drifts_past(forecast.predictor.out_of_fold, supported_size)
        warnings.append(
            f"Fewer than {ENOUGH_DOMAINS} domains were measured past {supported_size:,} sentences, so ranges there "
            f"are wider. {sum(each > 0 for each in drifts)} of the {len(drifts)} gained more past that size than "
            "forecast."
        )
    if largest > REACH * measured:
        warnings.append(
            f"No domain was measured past {measured:,} sentences; figures past {REACH * measured:,} are guesses, "
            "so spend nothing on their strength."
        )
    elif largest > measured:
        warnings.append(f"No domain was measured past {measured:,} sentences, so larger sizes are extrapolated.")
    return warnings


def _diminishing(forecast: CurveForecast, offer: Offer, question: Question) -> int | None:
    if not min(offer.billable.segments, forecast.curve.horizon):
        return None
    if question.max_cost_per_point is None or question.terms.rate is None:
        return knee(forecast.curve, offer.billable)
    return last_worthwhile(forecast.curve, offer.billable, question.max_cost_per_point / question.terms.rate)


def make_plan(forecast: CurveForecast, question: Question) -> Plan:
    curve = forecast.curve
    offer = Offer(forecast, question.terms)

    def at(sentences: int | None) -> Point | None:
        return None if sentences is None else point(forecast, offer, sentences, question.goal)

    usual = [*_USUAL_SIZES, *(size for size in _LARGER_SIZES if size <= curve.horizon)]
    sizes = usual if question.sentences is None else sorted({0, *question.sentences})
    target = question.goal.target(curve) if question.goal else None
    return Plan(
        forecast=forecast,
        question=question,
        offer=offer,
        points=[point(forecast, offer, size, question.goal) for size in sizes],
        target=target,
        at_target=at(target.sentences if target else None),
        at_budget=at(None if question.budget is None else offer.billable.within(offer.units_for(question.budget))),
        diminishing=at(_diminishing(forecast, offer, question)),
    )
