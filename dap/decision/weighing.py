"""One system of one line, put to the rule, and the rule's advice as plain numbers."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from dap.answer import Job, Limit, Payback, Point, Reason, Recommendation, Step, System, TargetAnswer
from dap.books.rates import money
from dap.books.standing import Standing
from dap.decision.basis import after_trial, system_of
from dap.decision.payback import Cashflow
from dap.decision.points import point_of, scores_of
from dap.decision.prices import USUAL_WORDS, Quote, quote_for
from dap.decision.question import EVEN, LIKELY, Goal, first_with_chance, size_for
from dap.decision.rule import Advice, Choices
from dap.decision.savings import Savings, assumed_of
from dap.decision.schedule import Schedules
from dap.estimates import Target
from dap.forecasting.memory import WORTH_TRYING
from dap.forecasting.pipeline import CurveForecast
from dap.metrics.scale import CHRF
from dap.model.curve import SIZES, Curve
from dap.observations.rows import MATCHES
from dap.project import Line
from dap.storage.keeping import kept_with_first
from dap.text.segments import TEST_SEGMENTS

_USUAL_SIZES = (100, 300, 1000)
_LARGER_SIZES = (3000, 10_000, 30_000, 100_000)
_TOKENS_A_WORD = 3.2  # of a source word with its translation
_TOKENS_A_TURN = 25  # of an example's instruction


@kept_with_first
def _size_for(forecast: CurveForecast, goal: Goal, chance: float) -> Target:
    return size_for(forecast.curve, goal, chance)


@kept_with_first
def _likely_after_trial(forecast: CurveForecast, goal: Goal) -> int | None:
    is_tried = forecast.rehearsal or any(row.size for row in forecast.evidence.observed)
    if is_tried or forecast.metric != CHRF or forecast.baseline.predictor.method:
        return None
    return first_with_chance(after_trial(forecast), goal, LIKELY)


@kept_with_first
def _on_new_documents(forecast: CurveForecast) -> tuple[Curve, Curve]:
    return forecast.chrf.on_new_documents(), forecast.curve.on_new_documents()


@dataclass(frozen=True, eq=False)
class Weighing:
    line: Line
    forecast: CurveForecast
    standing: Standing
    goal: Goal | None
    limit: float  # in millionths: all that is left of the budget
    lead: float = 0  # chrF, today, over the system in use

    @property
    def system(self) -> System:
        return system_of(self.forecast, self.line.least_pairs)

    @property
    def _learns(self) -> bool:
        """One whose every score stayed the same in a rehearsal does not, whatever other systems gain."""
        run = self.forecast.rehearsal
        return self.system.learns and not (run and np.array_equal(run.before, run.after))

    @property
    def have(self) -> int:
        return self.forecast.curve.have

    @property
    def _on_hand(self) -> int:
        return max(0, self.have - self.forecast.request.holdings.out)

    @property
    def deployed(self) -> int:
        """The pairs that the system is adapted on. A bare count of what is owned is taken to be of those."""
        forecast = self.forecast
        holdings = forecast.request.holdings
        tried = forecast.evidence.tried
        if not tried and holdings.have is not None and not forecast.untried:
            return self.have
        return min(self.have, forecast.memory.counted(tried) if forecast.memory else tried)

    @property
    def _tested(self) -> int:
        """The size of the test set that is owned or ordered. Whoever gives a score has one."""
        forecast = self.forecast
        owned = forecast.memory.tested if forecast.memory else 0
        ordered = sum(each.test_sentences for each in self.standing.orders)
        has_one = self.standing.has_test or forecast.owns_test or forecast.evidence.observed
        return owned or ordered or (TEST_SEGMENTS if has_one else 0)

    @cached_property
    def quote(self) -> Quote:
        return quote_for(self.forecast, self.line, bool(self._tested), self.limit)

    @property
    def units_per_word(self) -> float:
        pool = self.quote.pool
        return pool.units.typical / max(pool.words.typical, 1e-9)

    @property
    def _pace(self) -> float:
        """The new pairs that a post-edited word brings."""
        line = self.line
        if not (line.words_per_year and line.train_on_edits and self._learns) or line.max_cost_per_point:
            return 0
        text = self.forecast.text
        pace = 1 / USUAL_WORDS
        if text and text.words:
            pace = (text.segments - text.repeats) / (text.words * (1 - text.given_twice / text.segments))
        return pace * (1 - self.system.too_long)

    @property
    def _prompt_cost(self) -> float:
        """Of the matches that a post-edited word's prompt holds."""
        forecast = self.forecast
        if forecast.baseline.way != MATCHES:
            return 0
        words = max(self.quote.pool.words.typical, 1)
        tokens = forecast.baseline.setup.recipe.examples * (_TOKENS_A_WORD * words + _TOKENS_A_TURN)
        if forecast.rehearsal:
            tokens = forecast.rehearsal.added_tokens
        return tokens / words * self.line.token_price / 1e6

    @property
    def on_new_documents(self) -> bool:
        """Whether the gain is lowered to that. Someone who will translate only the text on hand keeps all of it."""
        if self.forecast.is_on_new_documents:
            return False
        text = self.forecast.text
        words = (self.line.words_per_year or math.inf) * self.line.years
        return text is None or words > text.words * (1 - text.with_target / text.segments)

    @cached_property
    def savings(self) -> Savings:
        forecast = self.forecast
        chrf, curve = _on_new_documents(forecast) if self.on_new_documents else (forecast.chrf, forecast.curve)
        assumed = assumed_of(self.line, self.line, self.units_per_word)
        assumed = replace(assumed, trains_on_edits=bool(self._pace))
        curves = chrf.after(self.deployed), curve.after(self.deployed)
        return Savings(*curves, self.line, assumed, self._prompt_cost, self.lead)

    @property
    def _pairs(self) -> range:
        """The totals that the system takes. A product counts pairs, and the curve only the relevant ones."""
        memory = self.forecast.memory
        system = self.system
        irrelevant = len(memory.training) - memory.relevant if memory else 0
        most = (system.most_pairs or int(SIZES[-1])) if system.learns else 0
        return range(max(1, system.least_pairs - irrelevant), most + 1)

    def _target(self, chance: float = EVEN) -> Target | None:
        """Among the sizes that the system takes."""
        found = _size_for(self.forecast, self.goal, chance) if self.goal else None
        if not (found and found.sentences):
            return found
        size = max(found.sentences, self._pairs.start - self.have)
        if self.have + size not in self._pairs:
            return replace(found, status="not_within_range", sentences=None, high=None)
        return replace(found, sentences=size, high=found.high and max(found.high, size))

    @property
    def _barred(self) -> Reason | None:
        if not self.system.learns:
            return "no_curve"
        if not self._learns:
            return "no_response"
        if (target := self._target()) and not target.sentences:
            return "target_met" if target.sentences == 0 else "target_missed"
        return None

    @cached_property
    def choices(self) -> Choices:
        """With a budget, a size that is asked about is answered, and the budget sets the batch."""
        wanted = None
        if target := self._target():
            wanted = target.sentences or None
        elif math.isinf(self.limit):
            wanted = max(self.line.sentences or (0,)) or None
        is_out = any(each.missing for each in self.standing.orders)
        is_too_little = is_out and self._on_hand < WORTH_TRYING <= self.have
        most = self._pairs.stop - 1 if self._learns else 0
        return Choices(
            quote=self.quote,
            schedules=Schedules(self.savings, self._pace, self._pairs.start, most, self.have),
            tested=self._tested,
            wanted=wanted,
            is_target=self.goal is not None,
            barred=self._barred,
            untried=self.forecast.untried,
            unused=any(each.sentences > each.missing and each.have >= self.deployed for each in self.standing.orders),
            waiting=self.standing.waiting
            or is_too_little
            or (self.standing.awaits_test and self._on_hand > self.deployed),
        )

    @property
    def sizes(self) -> list[int]:
        """The batches to show, of those that the product can take."""
        sizes = self.line.sentences
        if sizes is None:
            sizes = (*_USUAL_SIZES, *(size for size in _LARGER_SIZES if size <= self.forecast.curve.horizon))
        fewest = self._pairs.start - self.have
        return sorted({0, *(max(size, fewest) for size in sizes if 0 < size < self._pairs.stop - self.have)})

    def point(self, sentences: int) -> Point:
        return point_of(self.forecast, self.quote, self.goal, sentences)

    def payback(self, flow: Cashflow, charted: bool = True) -> Payback | None:
        """None where editing has no price."""
        assumed = self.savings.assumed
        return flow.payback(self.line, assumed, charted) if assumed.editing_cost else None

    def _month(self, total: int, owned: int) -> float:
        words = float(self.choices.schedules.words_until(np.array(total), owned))
        return 12 * words / self.line.words_per_year if self.line.words_per_year and self._pace else 0

    def _step(self, total: int, advice: Advice) -> Step:
        is_due = total <= self.have and advice.reason != "order"
        if is_due and self._on_hand > self.deployed:
            total = min(total, self._on_hand)
        added = total - self.deployed
        month = self._month(total, self.have + advice.sentences)
        is_due = is_due and not advice.tested  # its proof needs that test set
        return Step(
            "adapt", month, total, scores_of(self.savings.curve, added), scores_of(self.savings.chrf, added), is_due
        )

    def _refused_size(self, advice: Advice) -> int | None:
        """Where it would be best to adapt, if no adapting pays."""
        if advice.schedule or advice.reason == "order" or not self.savings.is_money:
            return None
        return self.choices.schedules.best_once(self.have)

    def cashflow(self, advice: Advice, limit: float) -> Cashflow:
        """Of what is advised, which may be nothing."""
        return self.choices.added_cashflow(advice, limit) if advice.sentences else self.choices.cashflow(advice)

    def _weighed_cashflow(self, advice: Advice, limit: float) -> Cashflow:
        """Of what is advised or, where nothing is, of what was refused."""
        choices = self.choices
        if advice.schedule:
            return self.cashflow(advice, limit)
        if not choices.wanted and (size := self._refused_size(advice)):
            return choices.cashflow(replace(advice, schedule=(size,), tested=choices.schedule_test(limit)))
        return self.cashflow(choices.buying(advice.weighed, limit) if advice.weighed else advice, limit)

    def _limit(self, advice: Advice, limit: float) -> Limit | None:
        if self.choices.wanted or not advice.planned or advice.planned < self.choices.largest(limit):
            return None
        return next((name for name, most in self.choices.bounds.items() if advice.planned >= most), "budget")

    def recommendation(self, advice: Advice, limit: float, charted: bool = True) -> Recommendation:
        quote = self.quote
        later = None
        if advice.planned > advice.sentences:
            later = quote.later(advice.sentences, advice.planned)
            if not advice.sentences:
                later = replace(quote.job(advice.planned, advice.planned_test), sentences=advice.planned)
        refused = self._refused_size(advice)
        return Recommendation(
            action=advice.action,
            reason=advice.reason,
            now=self.point(advice.sentences),
            test=quote.test(advice.tested),
            total=quote.job(advice.sentences, advice.tested),
            whole=self.point(advice.planned),
            later=later,
            whole_test=quote.test(advice.planned_test),
            whole_cost=money(int(advice.price)) if quote.is_priced else None,
            weighed=self.point(advice.weighed),
            schedule=tuple(self._step(total, advice) for total in advice.schedule),
            refused_step=self._step(refused, advice) if refused else None,
            payback=self.payback(self._weighed_cashflow(advice, limit), charted),
            limit=self._limit(advice, limit),
        )

    def job(self, sentences: int) -> Job:
        """Whatever the budget."""
        advice = self.choices.buying(sentences, math.inf) if sentences else Advice("dont_buy", "no_gain")
        is_sold = sentences and self.quote.is_priced
        return Job(
            point=self.point(sentences),
            test=self.quote.test(advice.tested),
            total=self.quote.job(sentences, advice.tested),
            payback=self.payback(self.cashflow(advice, math.inf), charted=False) if is_sold else None,
            month=self._month(self.have + sentences, self.have) if self._pace else None,
        )

    def target(self) -> TargetAnswer | None:
        even = self._target()
        likely = self._target(LIKELY)
        if not (self.goal and even and likely):
            return None
        curve = self.forecast.curve
        likely_job = None
        if even.sentences is not None and likely.sentences is not None:
            likely_job = self.job(max(likely.sentences, even.sentences))
        return TargetAnswer(
            gain=self.goal.gain(curve),
            percent=self.goal.amount if self.goal.percent else None,
            is_gain=self.goal.relative,
            even=even,
            job=None if even.sentences is None else self.job(even.sentences),
            likely_job=likely_job,
            likely_after_trial=_likely_after_trial(self.forecast, self.goal) if even.sentences else None,
            at_largest=self.point(max(0, min(curve.measured, self._pairs.stop - 1) - curve.have)),
            command=None,
        )
