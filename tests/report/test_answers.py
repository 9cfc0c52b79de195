"""Everything that an answer says follows its one recommendation."""

import json
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dap.errors import as_flag, spelling
from dap.report import plot, summary, tables, terminal
from dap.report.fields import of_forecast
from dap.report.next_steps import next_steps

OPENINGS = {
    "buy": ("Buy ",),
    "pilot": ("Buy a first order of ",),
    "quote": ("The budget buys ", "The whole order is ", "As an example"),
    "wait": ("Buy no training data. Adapt ",),
    "dont_buy": ("Don't ", "Buy no", "Collect more text", "Keep the money", "DaP can't tell"),
}


def text(answer):
    with spelling(as_flag):
        return terminal.text(answer)


def flat(answer):
    return " ".join(text(answer).split())


@settings(max_examples=120)
@given(
    slope=st.sampled_from([-0.2, 0.1, 0.6, 3]),
    start=st.sampled_from(
        [{}, {}, {"segments": 120}, {"have": 20_000}, {"owned": 900}, {"observed": ((0, 50), (300, 52))}]
    ),
    engine=st.sampled_from(["acme", "acme", "acme", "deepl", "google-custom-model"]),
    sentences=st.sampled_from([None, None, 0, 20, 1500, 10**6]),
    target=st.sampled_from([None, None, None, "+0.5", "+4", "+10%", "30", "99"]),
    budget=st.sampled_from([None, None, 5, 60, 700, 10**6]),
    worth=st.sampled_from(
        [
            {},
            {"max_cost_per_point": 1},
            {"max_cost_per_point": 3000},
            {"words_per_year": 10**4},
            {"words_per_year": 10**7},
        ]
    ),
    train_on_edits=st.booleans(),
    fixed_cost=st.sampled_from([0, 400]),
)
def test_no_advice_contradicts_the_recommendation(invented, answered, slope, start, engine, worth, **case):
    answer = answered(invented(slope, engine=engine, **start), **case, **worth)
    fields = of_forecast(answer)
    chosen = fields["recommendation"]
    said = text(answer)
    headline = summary.paragraphs(answer)[-1][0]

    assert headline.startswith(OPENINGS[chosen["action"]])
    assert chosen["reason"].startswith(headline)
    assert headline in said.splitlines()
    assert (chosen["action"] == "quote") <= (not worth and not case["target"])
    assert (chosen["action"] == "wait") <= bool(chosen["schedule"])
    assert any(step.kind == "order" for _, step in answer.steps) == bool(chosen["total_cost"])
    assert chosen["total_cost"] == pytest.approx(chosen["cost"] + chosen["test_cost"])
    assert chosen["total_cost"] <= (case["budget"] or np.inf)
    if chosen["sentences"]:
        assert f" {chosen['sentences']:,} segment" in headline
        assert f"for {chosen['total_cost']:,.2f}" in headline
        assert f"--sentences {chosen['sentences']} --test-sentences {chosen['test_sentences']} " in said
    if worth and (chosen["sentences"] or chosen["schedule"]):
        assert chosen["payback"]["net"] >= -1
    assert all(step["sentences"] >= answer.lines[0].system.least_pairs for step in chosen["schedule"])
    assert not any(each in said + json.dumps(fields, allow_nan=False, ensure_ascii=False) for each in ("None", "⟦"))


@pytest.mark.parametrize(
    "asked",
    [{"budget": 900}, {"target": "+5"}, {"words_per_year": 1e6}, {"words_per_year": 1e6, "train_on_edits": False}],
)
def test_the_action_its_figures_and_the_next_step_take_about_80_words(answered, asked):
    answer = answered(**asked)
    words = " ".join([*summary.sentences(answer), next_steps(answer)[0].sentence]).split()
    assert len(words) <= 90
    assert "pilot" not in text(answer).replace("--pilot", "")


def test_a_team_that_post_edits_is_told_when_to_adapt(invented, answered):
    answer = answered(words_per_year=500_000, fixed_cost=300)
    chosen = of_forecast(answer)["recommendation"]
    words = invented().text.words / 2400
    assert (chosen["action"], chosen["waits_for"], chosen["sentences"]) == ("wait", "post_edits", 0)
    for step in chosen["schedule"]:
        assert step["month"] == pytest.approx(12 * step["sentences"] * words / 500_000)
        assert step["gain"] == pytest.approx(invented().chrf.on_new_documents().gain(step["sentences"]).value, abs=1e-3)
    assert chosen["payback"]["cost"] == pytest.approx(chosen["test_cost"] + 300 * len(chosen["schedule"]))
    assert of_forecast(answer)["evidence"]["at"] == chosen["schedule"][0]["sentences"]
    assert flat(answer).count("on new documents") == 1
    assert flat(answer).count("teach as much as translations from scratch") == 1
    assert "taken to be free" not in flat(answer)
    assert "no vendor's adapting has been measured" in flat(answer)


def test_the_cost_of_editing_needs_no_rate_and_does_not_follow_one(answered):
    stakes = {"words_per_year": 1e6, "editing_cost": 0.05, "test_sentences": 0}
    paybacks = [answered(rate=rate, **stakes).payback for rate in (None, 0.1, 0.2)]
    assert paybacks[0].net.value > 0
    assert paybacks[0] == paybacks[1] == paybacks[2]
    assert "0.14 a word, 70% of the rate" in flat(answered(rate=0.2, words_per_year=1e6))


def test_whoever_translates_only_the_text_on_hand_gets_the_gain_on_that(invented, answered):
    words = invented().text.words
    lines = [answered(words_per_year=each, editing_cost=1, years=1).lines[0] for each in (words, words + 1)]
    assert [line.on_new_documents for line in lines] == [False, True]


def test_a_gain_that_was_measured_on_new_documents_is_not_lowered_again(invented, answered):
    forecast = invented(is_on_new_documents=True)
    step = answered(forecast, words_per_year=1e6).lines[0].recommendation.schedule[0]
    assert step.chrf.gain == forecast.chrf.gain(step.sentences)


def test_adapting_on_a_memory_leads_with_its_own_saving_or_is_refused(invented, answered):
    stakes = {"words_per_year": 50_000, "train_on_edits": False}
    free, dear = (answered(invented(owned=1500), fixed_cost=cost, **stakes) for cost in (0, 5000))
    advised, refused = (of_forecast(each)["recommendation"] for each in (free, dear))
    assert (advised["adapt_first"], refused["adapt_first"], refused["schedule"]) == (True, False, [])
    assert refused["payback"]["net"] == pytest.approx(advised["payback"]["net"] - 5000)
    assert advised["payback"]["net"] > 0
    assert text(dear).startswith("Don't adapt")
    assert not plot.over_time(dear)


def test_a_budget_alone_is_a_quote(answered):
    answer = answered(budget=900)
    chosen = of_forecast(answer)["recommendation"]
    assert (chosen["action"], chosen["total_cost"]) == ("quote", pytest.approx(900, abs=3))
    assert "Its last point costs" in flat(answer)
    assert "For advice, give --words-per-year" in flat(answer)


def test_without_a_rate_the_price_is_in_words(answered):
    answer = answered(rate=None, target="+3")
    chosen = of_forecast(answer)["recommendation"]
    assert (chosen["total_cost"], chosen["payback"]) == (None, None)
    assert f"{chosen['words'] + chosen['test_words']:,} words in all" in flat(answer)


@pytest.mark.parametrize(("yearly", "action"), [(100, "dont_buy"), (1e7, "buy")])
def test_a_size_gets_its_gain_first_and_its_own_payback(answered, yearly, action):
    fields = of_forecast(answered(sentences=1500, words_per_year=yearly, train_on_edits=False))
    payback = fields["recommendation"]["payback"]
    assert fields["answer"].startswith("Translating 1,500 segments")
    assert (fields["recommendation"]["action"], payback["sentences"]) == (action, 1500)
    assert payback == fields["asked"]["payback"]
    assert fields["answer"].count("net saving") == 1


def test_a_target_has_two_chances_and_the_even_one_is_ordered(answered):
    fields = of_forecast(answered(target="+10%"))
    target = fields["target"]
    assert fields["answer"].startswith(f"An even chance of +5.0 chrF takes {target['sentences']:,} segments")
    assert (
        f"take {target['likely']['sentences']:,} segments, for {target['likely']['total_cost']:,.2f}"
        in fields["answer"]
    )
    assert "10% of today's 50.0 is 5.0 points" in fields["answer"]
    assert fields["recommendation"]["sentences"] == target["sentences"] == pytest.approx(100 * np.expm1(2.5), abs=2)


def test_a_target_out_of_reach_orders_nothing_and_a_tiny_one_is_marked(answered):
    far, near = (of_forecast(answered(target=each, budget=900)) for each in ("+30", "+0.5"))
    assert (far["recommendation"]["total_cost"], far["target"]["largest"]) == (0, {"sentences": 10_000, "chance": 0})
    assert far["answer"].startswith("No size has an even chance")
    assert near["target"]["below_measured"]
    assert "below the smallest size measured" in near["answer"]


def test_a_target_with_post_edits_has_a_price_and_a_month(invented, answered):
    answer = answered(target="+5", words_per_year=120_000)
    target = of_forecast(answer)["target"]
    assert target["month"] == pytest.approx(target["sentences"] * invented().text.words / 2400 / 10_000)
    assert f"for {target['total_cost']:,.2f}" in flat(answer)
    assert f"--sentences {target['sentences']} " in next_steps(answer)[-1].command


def test_a_product_gets_only_what_it_can_take(invented, answered):
    small = of_forecast(answered(invented(engine="azure-custom-translator"), budget=1500))
    assert (small["recommendation"]["sentences"], small["curve"][1]["sentences"]) == (0, 10_000)
    assert "no fewer than 10,000 pairs" in small["answer"]
    raised = of_forecast(answered(invented(engine="google-custom-model"), target="+2"))
    assert raised["target"]["sentences"] == raised["recommendation"]["sentences"] == 1000
    deepl = of_forecast(answered(invented(engine="DeepL"), words_per_year=1e6, target="+2", sentences=500))
    assert (deepl["recommendation"]["schedule"], len(deepl["curve"]), deepl["target"]["sentences"]) == ([], 1, None)
    unknown = answered(least_pairs=2000, words_per_year=1e6).lines[0].recommendation
    assert unknown.schedule[0].sentences == 2000


def test_the_pairs_own_domains_are_counted_apart(invented, answered):
    answer = answered(invented(pair="en-fi"))
    point = of_forecast(answer)["curve"][1]
    assert point["domains"] > point["pair_domains"] == 0
    assert tables.curve(answer, answer.lines[0]).rows[0][-1] == "in en-fi"


def test_a_script_in_which_chrf_runs_lower_is_named(invented, answered):
    said = [flat(answered(invented(pair=pair), target="+10%")) for pair in ("en-ja", "en-de")]
    assert ["chrF runs lower in" in each for each in said] == [True, False]


def test_only_a_measured_score_is_near_a_second_translators(invented, answered):
    said = [flat(answered(invented(flawed=share))) for share in (0.3, 1, None)]
    assert ["second human translation" in each for each in said] == [True, False, False]
    assert ["Nothing has scored your system" in each for each in said] == [False, False, True]


def test_a_published_method_is_shown_beside_the_default(invented, answered):
    answer = answered(replace(invented(3), beside=invented(1)), sentences=1000)
    point = of_forecast(answer)["curve"][1]
    assert [point["gain"], point["default_gain"]] == pytest.approx(np.log(11) * np.array([3, 1]), abs=1e-3)
    assert "default's gain" in text(answer)


def test_scores_against_post_edits_are_said_to_be(invented, answered):
    said = [flat(answered(invented(post_edited=each), target="+3")) for each in (True, False)]
    assert ["and the target are against post-edits" in each for each in said] == [True, False]


def test_the_plot_marks_the_batch_and_the_buyers_own_scores(invented, answered):
    answer = answered(invented(3, observed=((0, 50), (300, 54))), sentences=700)
    axes = plot._figure(answer, plot.leading(answer), narrow=False).axes
    gain, level = ({line.get_label(): line.get_xydata() for line in each.lines} for each in axes)
    added = 3 * np.log(11 / 4)
    label = f"quote for 700: {added:+.1f}"
    np.testing.assert_allclose(gain[label], [[1, added]])
    np.testing.assert_allclose(level[label], [[1, 50 + 3 * np.log(11)]])
    np.testing.assert_allclose(level["your scores"], [[0, 50], [plot.SizeAxis(1000).place(300), 54]])


def test_a_schedule_is_drawn_against_months(answered):
    answer = answered(words_per_year=500_000, fixed_cost=300)
    axes = plot._figure(answer, plot.leading(answer), narrow=False).axes
    gain, money = ({line.get_label(): line.get_xydata() for line in each.lines} for each in axes)
    steps = [[step.month, step.scores.gain.value] for step in answer.lines[0].recommendation.schedule]
    np.testing.assert_allclose(gain["adapt"], steps)
    np.testing.assert_allclose(money["forecast"][-1], [24, answer.payback.net.value])
