"""The recommendation and the answers to a question: points on the curve, each with its price."""

from dataclasses import astuple, dataclass, replace
from functools import cached_property

import numpy as np

from dap.decision import prices
from dap.decision.payback import EDITING_SHARE, VOLUMES, Payback, Savings, Stakes
from dap.decision.prices import Price, Quote
from dap.decision.question import Goal, Question
from dap.decision.rule import Choices, Recommendation, supposed_words
from dap.errors import DapError
from dap.estimates import Estimate, Target
from dap.forecasting.pipeline import CurveForecast
from dap.metrics.scale import BLEU, CHRF, Metric
from dap.observations.rows import MATCHES
from dap.selection import Selection
from dap.text.segments import TEST_SEGMENTS

_USUAL_SIZES = (0, 100, 300, 1000)
_LARGER_SIZES = (3000, 10_000, 30_000, 100_000)
_LEAST_GAIN = 0.05  # points; less is printed as 0
_TOKENS_A_WORD, _TOKENS_A_TURN = 3.2, 25  # of a source word with its translation; of an example's instruction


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
        price = self.price.units if self.price.cost is None else self.price.cost
        return self.price_ratio and Estimate(*((ratio - 1) * price for ratio in astuple(self.price_ratio)))


def _last_point_cost(forecast: CurveForecast, quote: Quote, sentences: int) -> float | None:
    """What the last point of a batch's gain costs, pro rata if it gains less."""
    sizes = np.linspace(0, sentences, min(sentences, 20_000) + 1).round().astype(int)
    gains = forecast.curve.central_gains(sizes)
    if quote.terms.rate is None or gains[-1] < _LEAST_GAIN:
        return None
    units = quote.batch(sentences).units
    last = (
        round(units / gains[-1]) if gains[-1] < 1 else units - quote.batch(int(sizes[gains <= gains[-1] - 1][-1])).units
    )
    return prices.cost(last, quote.terms.rate)


def owned_test(forecast: CurveForecast) -> int:
    """The size of the buyer's test set. Whoever gives a score has one."""
    return (forecast.memory.tested if forecast.memory else 0) or (TEST_SEGMENTS if forecast.evidence.observed else 0)


def on_sale(forecast: CurveForecast) -> Selection:
    assert forecast.candidates is not None
    return Selection([] if owned_test(forecast) else forecast.candidates.test, forecast.candidates.pool)


def _prompt_cost(forecast: CurveForecast, quote: Quote, stakes: Stakes) -> float:
    if forecast.baseline.way != MATCHES:
        return 0
    words = max(quote.words.batch.typical, 1)
    typical = forecast.baseline.setup.recipe.examples * (_TOKENS_A_WORD * words + _TOKENS_A_TURN)
    return (forecast.rehearsal.added_tokens if forecast.rehearsal else typical) / words * stakes.token_price / 1e6


def choices_of(forecast: CurveForecast, quote: Quote, question: Question) -> Choices:
    """A size or target that is asked for bounds the batch. It is the batch, unless the stakes are stated."""
    stakes, most = question.stakes, None
    word_rate = quote.rate * quote.units.batch.typical / max(quote.words.batch.typical, 1e-9)
    editing_cost = stakes.editing_cost or EDITING_SHARE * word_rate
    savings = Savings(forecast.chrf, forecast.curve, stakes, editing_cost, _prompt_cost(forecast, quote, stakes))
    if question.goal:
        most = question.goal.target(forecast.curve).sentences
    elif question.budget is None and any(question.sentences or ()):
        most = max(question.sentences or ())
    exact = bool(most) and not stakes.is_stated
    return Choices(quote.within(question.budget), savings, owned_test(forecast), most, exact, forecast.untried)


@dataclass(frozen=True)
class Plan:
    forecast: CurveForecast
    question: Question
    choices: Choices
    recommendation: Recommendation
    others: tuple["Plan", ...] = ()  # the other ways of adapting, which come out worse

    @property
    def quote(self) -> Quote:
        return self.choices.quote

    @property
    def metric(self) -> Metric:
        return self.forecast.metric

    def point(self, sentences: int) -> Point:
        forecast, goal, curve = self.forecast, self.question.goal, self.forecast.curve
        return Point(
            sentences=sentences,
            level=curve.score(sentences) if curve.has_level else None,
            gain=curve.gain(sentences),
            extrapolated=curve.extrapolated(sentences),
            domains=forecast.domains_at(curve.have + sentences),
            price=self.quote.batch(sentences),
            last_point_cost=_last_point_cost(forecast, self.quote, sentences),
            on_hand=self.quote.selection is None or sentences <= self.quote.segments,
            chance=goal.chance(curve, sentences) if goal else None,
            price_ratio=forecast.worth.price_ratio(curve.have, sentences) if forecast.worth else None,
        )

    @cached_property
    def points(self) -> list[Point]:
        usual = [*_USUAL_SIZES, *(size for size in _LARGER_SIZES if size <= self.forecast.curve.horizon)]
        asked = self.question.sentences
        return list(map(self.point, usual if asked is None else sorted({0, *asked})))

    @cached_property
    def now(self) -> Point:
        """What to buy now, which may be nothing."""
        return self.point(self.recommendation.sentences)

    @cached_property
    def weighed(self) -> Point:
        return self.point(self.recommendation.weighed)

    @cached_property
    def target(self) -> Target | None:
        return self.question.goal.target(self.forecast.curve) if self.question.goal else None

    @cached_property
    def at_target(self) -> Point | None:
        return None if self.target is None or self.target.sentences is None else self.point(self.target.sentences)

    @property
    def goal(self) -> Goal | None:
        return self.question.goal

    @property
    def test(self) -> Price:
        """The test set to buy now."""
        return self.quote.test(self.recommendation.test_sentences if self.recommendation.sentences else 0)

    @property
    def total(self) -> Price:
        """Everything to buy now."""
        return self.quote.job(self.recommendation.sentences, self.test.sentences)

    @property
    def later(self) -> Price:
        """What should follow. If nothing is bought now, that has the test set too."""
        chosen = self.recommendation
        if chosen.sentences or not chosen.planned:
            return self.quote.later(chosen.sentences, chosen.planned)
        return replace(self.quote.job(chosen.planned, chosen.test_sentences), sentences=chosen.planned)

    def whole_job(self, sentences: int) -> Price:
        return self.quote.job(sentences, int(self.quote.tested(np.array(sentences))))

    @cached_property
    def payback(self) -> Payback:
        """Of the weighed batch."""
        chosen = self.recommendation
        units = self.total.units + self.later.units if chosen.planned else self.whole_job(chosen.weighed).units
        return self.choices.savings.payback(chosen.weighed, prices.cost(units, self.quote.rate))

    @property
    def money(self) -> int | None:
        return None if self.question.budget is None else prices.affordable(self.question.budget, self.quote.rate)

    @cached_property
    def by_volume(self) -> dict[int, int]:
        """The best size for some numbers of words in all; empty if the buyer has said what is at stake."""
        free = replace(self.choices, exact=False)
        found = {words: free.nets(self.money, words) for words in VOLUMES if not self.question.stakes.is_stated}
        return {words: int(sizes[nets.argmax()]) for words, (sizes, _, nets) in found.items()}

    @property
    def own_scores(self) -> dict[str, dict[int, float]]:
        """The buyer's own points in the plan's metric, by their kind and then by total size."""
        forecast, scores = self.forecast, {}
        if forecast.pilot and forecast.baseline.is_named and self.metric in (CHRF, BLEU):
            level = float(forecast.pilot.scores.chrf.mean()) if self.metric == CHRF else forecast.pilot.bleu[0]
            scores["pilot"] = {0: level}
            if (run := forecast.rehearsal) and self.metric == CHRF:
                scores["rehearsal"] = {run.sentences: level + float(np.mean(run.after - run.before))}
        observed = {row.size: row.score for row in sorted(forecast.evidence.observed, key=lambda row: row.size)}
        return scores | ({"scores": observed} if observed else {})


def flat_quote(forecast: CurveForecast, terms: prices.Terms) -> Quote:
    if forecast.memory:
        return Quote.of(terms, on_sale(forecast), forecast.memory.partition.domain)
    if terms.rate is not None:
        raise DapError("⟦rate⟧ prices the words of your text; give its files, or leave the prices out")
    return Quote.typical(terms, forecast.curve.horizon, tested=0)


def plan_for(forecast: CurveForecast, quote: Quote, question: Question) -> Plan:
    choices = choices_of(forecast, quote, question)
    money = None if question.budget is None else prices.affordable(question.budget, choices.quote.rate)
    words = None if question.stakes.is_stated else supposed_words(lambda each: choices.nets(money, each)[2].max() > 0)
    return Plan(forecast, question, choices, choices.recommend(money, words))


def make_plan(forecast: CurveForecast, question: Question) -> Plan:
    return plan_for(forecast, flat_quote(forecast, question.terms), question)
