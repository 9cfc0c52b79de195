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
from dap.decision.payback import Stakes
from dap.decision.plan import make_plan
from dap.decision.prices import Terms
from dap.decision.question import Goal, Question
from dap.forecasting.pipeline import CurveForecast
from dap.report import plot
from dap.report.fields import plan_fields
from dap.report.terminal import plan_text

OPENINGS = {
    "buy": ("Buy ",),
    "pilot": ("Buy a pilot of ",),
    "dont_buy": ("Don't buy", "Buy nothing", "Collect more text", "Keep the money", "DaP can't tell"),
}


@pytest.fixture(scope="module")
def plan(invented_predictor):
    """A plan for a text of some length, with an invented curve in the forecast's place."""

    @functools.cache
    def forecast(segments, scores):
        with pytest.MonkeyPatch.context() as patch:
            simulated.stand_in(patch)
            patch.setattr("dap.forecasting.request.check_language_once", lambda *_: None)
            text = toy_text.sources(segments)
            found = package.forecast(segments=text, pair="en-de", predictor=invented_predictor, observed=dict(scores))
        return found._plan.forecast

    def made(slope, segments=2400, scores=(), have=0, rate=0.1, sentences=None, target=None, budget=None, **stakes):
        curve = simulated.curve(lambda n: slope * np.log1p(n / 100)).after(have)
        invented = type("Invented", (CurveForecast,), {"_curve": lambda *_, **__: curve})
        real = forecast(segments, scores)
        found = invented(*(getattr(real, each.name) for each in dataclasses.fields(real)))
        sizes = None if sentences is None else [sentences]
        return make_plan(found, Question(Terms(rate), Stakes(**stakes), budget, sizes, target and Goal.parse(target)))

    return made


@settings(max_examples=100)
@given(
    slope=st.sampled_from([-0.2, 0.1, 0.4, 0.6, 3]),
    segments=st.sampled_from([120, 2400]),
    scores=st.sampled_from([(), ((0, 50), (300, 52))]),
    have=st.sampled_from([0, 0, 300, 20_000]),
    sentences=st.sampled_from([None, None, 0, 20, 1500, 10**6]),
    target=st.sampled_from([None, None, "+0.5", "+4", "30", "52", "99"]),
    budget=st.sampled_from([None, 5, 60, 700, 10**6]),
    max_cost_per_point=st.sampled_from([None, None, 1, 300, 10**5]),
    words_per_year=st.sampled_from([None, 10**4, 10**7]),
)
def test_no_advice_contradicts_the_recommendation_and_it_fits_a_screen(plan, **case):
    made = plan(**case)
    fields, text = plan_fields(made), plan_text(made, "in.txt")
    chosen, first = fields["recommendation"], text.splitlines()[0]

    assert first.startswith(OPENINGS[chosen["action"]]) and fields["answer"].startswith(first)
    assert ("Don't buy" in text) == first.startswith("Don't buy") and ("dap sample" in text) == bool(
        chosen["sentences"]
    )
    assert chosen["total_cost"] == pytest.approx(chosen["cost"] + chosen["test_cost"])
    assert chosen["total_cost"] <= (case["budget"] or np.inf)
    if chosen["action"] != "dont_buy":
        assert f" {chosen['sentences']:,} segment" in first and f"for {chosen['total_cost']:,.2f}" in first
        assert f"{chosen['gain']:+z.1f}" in text
        assert chosen["action"] == "pilot" or (chosen["payback"]["net"] or 0) >= 0
    assert "None" not in text and len(text.splitlines()) <= 30


def test_without_a_rate_the_price_is_in_words(plan):
    made = plan(3, rate=None)
    chosen = plan_fields(made)["recommendation"]
    assert chosen["total_cost"] is None
    assert f"{chosen['words'] + chosen['test_words']:,} words in all" in plan_text(made, "").splitlines()[0]


def test_the_size_asked_about_is_answered_though_it_is_not_bought(plan):
    answer = plan_fields(plan(0.4, sentences=1000, words_per_year=100))["answer"]
    assert answer.startswith("Don't buy") and "Translating 1,000 segments" in answer


def test_the_plot_marks_the_recommended_batch_and_the_buyers_own_scores(plan, monkeypatch):
    made = plan(3, scores=((0, 50), (300, 54)), have=300, sentences=700)
    monkeypatch.setattr(plot, "_saved", lambda draw, kind: draw())
    gain, level = ({line.get_label(): line.get_xydata() for line in each.lines} for each in plot.picture(made, "").axes)
    added = 3 * np.log(11 / 4)
    label, totals = f"buy 700: {added:+.1f}", plot.SizeAxis(1000)
    np.testing.assert_allclose(gain[label], [[1, added]])
    np.testing.assert_allclose(level[label], [[1, 50 + 3 * np.log(11)]])
    np.testing.assert_allclose(level["your scores"], [[0, 50], [totals.place(300), 54]])
