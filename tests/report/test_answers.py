"""Everything that an answer says follows its one recommendation."""

import dataclasses
import functools

import numpy as np
import pytest
import simulated
import toy_text
from hypothesis import given, settings
from hypothesis import strategies as st

import dap as package
from dap.decision.plan import make_plan
from dap.decision.question import Question, Terms
from dap.report.axis import Axis
from dap.report.fields import plan_fields
from dap.report.plot import figure
from dap.report.terminal import plan_text

OPENINGS = {
    "buy": ("Buy ",),
    "pilot": ("Buy a pilot of ",),
    "dont_buy": ("Don't buy: even at the top", "Buy nothing", "Collect more text", "Keep the money", "DaP can't tell"),
}
ALLOWED = {"buy": {"buy_less"}, "pilot": {"pilot_first"}, "dont_buy": {"dont_buy"}}


@pytest.fixture(scope="module")
def plan(invented_predictor):
    """A plan for a text of some length, with an invented curve in the forecast's place."""

    @functools.cache
    def forecast(segments, scores):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr("dap.forecasting.pipeline.extractor_for", lambda predictor: simulated.Extractor())
            patch.setattr("dap.forecasting.request.check_language_once", lambda *_: None)
            text = toy_text.sources(segments)
            found = package.forecast(segments=text, pair="en-de", predictor=invented_predictor, observed=dict(scores))
        return found._plan.forecast

    def made(slope, segments=2400, scores=(), have=0, rate=0.1, **question):
        curve = simulated.curve(lambda n: slope * np.log1p(n / 100)).after(have)
        return make_plan(
            dataclasses.replace(forecast(segments, scores), chrf=curve, curve=curve),
            Question.of(Terms(rate), **question),
        )

    return made


@settings(max_examples=150)
@given(
    slope=st.sampled_from([-0.2, 0.1, 0.4, 0.6, 3]),
    segments=st.sampled_from([120, 2400]),
    scores=st.sampled_from([(), ((0, 50), (300, 52))]),
    have=st.sampled_from([0, 0, 300, 20_000]),
    sentences=st.sampled_from([None, None, 0, 20, 1500, 10**6]),
    target=st.sampled_from([None, None, "+0.5", "+4", "30", "52", "99"]),
    budget=st.sampled_from([None, 5, 60, 700, 10**6]),
    max_cost_per_point=st.sampled_from([None, 1, 300, 10**5]),
)
def test_no_advice_contradicts_the_recommendation(plan, **case):
    made = plan(**case)
    fields, text = plan_fields(made), plan_text(made)
    chosen, codes = fields["recommendation"], {each["code"] for each in fields["advice"]}
    action, first = chosen["action"], text.splitlines()[0]

    assert first.startswith(OPENINGS[action]) and fields["answer"].startswith(first)
    assert codes - {"cannot_tell", "not_enough_text"} <= ALLOWED[action]
    assert ("Don't buy" in text) == first.startswith("Don't buy")
    assert ("Collect more" in text) == first.startswith("Collect more")
    assert chosen["total_cost"] == pytest.approx(chosen["cost"] + chosen["test_cost"])
    assert chosen["total_cost"] <= (case["budget"] or np.inf)
    if action != "dont_buy":
        assert f" {chosen['sentences']:,} segment" in first and f"{chosen['total_cost']:,.2f} in all" in first
        assert f"{chosen['gain']:+z.1f}" in first and text.count("Buy ") == 1
    assert "None" not in text


def test_without_a_rate_the_price_is_in_words(plan):
    made = plan(3, rate=None)
    chosen = plan_fields(made)["recommendation"]
    assert chosen["total_cost"] is None
    assert f"{chosen['words'] + chosen['test_words']:,} words in all" in plan_text(made).splitlines()[0]


def test_the_size_asked_about_is_answered_after_a_pilot_is_recommended(plan):
    answer = plan_fields(plan(0.4, sentences=1000))["answer"]
    assert answer.startswith("Buy a pilot of ") and "Translating 1,000 segments" in answer


def test_the_plot_marks_the_recommended_batch_and_the_buyers_own_scores(plan):
    made = plan(3, scores=((0, 50), (300, 54)), have=300, sentences=700)
    gain, level = ({line.get_label(): line.get_xydata() for line in panel.lines} for panel in figure(made).axes)
    added = 3 * np.log(11 / 4)
    label, totals = f"buy 700 more: {added:+.1f}", Axis(1000)
    np.testing.assert_allclose(gain[label], [[1, added]])
    np.testing.assert_allclose(level[label], [[1, 50 + 3 * np.log(11)]])
    np.testing.assert_allclose(level["your scores"], [[0, 50], [totals.place(300), 54]])
