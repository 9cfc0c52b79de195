"""Questions and prices, on invented domains and without a translation model."""

import math
import re
import unicodedata
from pathlib import Path

import pytest
import toy_text
from hypothesis import given
from hypothesis import strategies as st

import dap as package
from dap.decision.question import Goal
from dap.errors import DapError
from dap.model.curve import KEPT

SEGMENTS = toy_text.sources(2400)
POINT = {"sentences", "chrf", "low", "high", "gain", "gain_low", "gain_high", "extrapolated"}


@pytest.fixture
def forecast(dap, no_model):
    Path("in.txt").write_text("\n".join(SEGMENTS + SEGMENTS[:600]))
    return lambda flags="", files="in.txt": dap(f"forecast {files} {no_model} {flags}")


def words(file):
    return len(Path(file).read_text().split())


def test_the_json_has_the_documented_fields(forecast):
    answer = forecast("--json").json
    assert (answer["format"], answer["model"], answer["pair"]) == (1, "invented/model", "en-de")
    assert (answer["segments"], answer["distinct"], answer["target"]) == (3000, 2400, None)
    assert [point["sentences"] for point in answer["curve"]] == [0, 100, 300, 1000, 3000, 10_000]
    assert [point["extrapolated"] for point in answer["curve"]] == [False] * 4 + [True] * 2
    assert [point["domains"] for point in answer["curve"]] == [12] * 4 + [0] * 2
    for point in answer["curve"]:
        assert point.keys() >= POINT
        assert point["low"] < point["chrf"] < point["high"]
        assert point["gain"] == pytest.approx(point["chrf"] - answer["curve"][0]["chrf"], abs=1e-3)
    assert any("600 of 3,000 segments are repeats" in warning for warning in answer["warnings"])


def test_the_curve_is_zero_and_exactly_the_sizes_asked_for(forecast):
    assert [point["sentences"] for point in forecast("--sentences 5000,500 --json").json["curve"]] == [0, 500, 5000]


def test_the_text_has_the_gain_then_the_next_command_and_then_what_it_assumes(forecast):
    gain = forecast("--sentences 500 --json").json["curve"][1]["gain"]
    out = forecast("--sentences 500").out
    answer, step, *_, assumed = out.split("\n\n")
    assert answer.startswith("Translating 500 segments") and f"a gain of {gain:+.1f}" in answer
    assert "dap sample in.txt" in step and "For invented/model, en-de" in assumed and out.isascii()


@pytest.mark.parametrize("goal", ["+5", "+10%", "60"])
def test_the_forecast_at_the_returned_size_is_the_first_to_reach_the_target(forecast, goal):
    answer = forecast(f"--target {goal} --json").json
    target, start = answer["target"], answer["curve"][0]["chrf"]
    assert target["chrf"] == pytest.approx({"+5": start + 5, "+10%": start * 1.1, "60": 60}[goal], abs=1e-3)
    _, before, at = forecast(f"--sentences {target['sentences'] - 1},{target['sentences']} --json").json["curve"]
    assert before["chrf"] < target["chrf"] <= at["chrf"]
    others = [point for point in answer["curve"] if point["sentences"] != target["sentences"]]
    sides = {(point["sentences"] > target["sentences"], point["chance"] > 0.5) for point in others}
    assert sides == {(False, False), (True, True)}


def test_a_met_target_says_dont_buy_and_a_far_one_says_cant_tell(forecast):
    met, far = (forecast(f"--target {chrf} --rate 0.1 --json").json for chrf in (20, 99))
    assert (met["target"]["status"], met["target"]["total_cost"]) == ("met", 0)
    assert met["recommendation"]["action"] == "dont_buy"
    assert [far["target"][name] for name in ("status", "sentences", "cost")] == ["not_within_range", None, None]
    assert "No size has an even chance of chrF 99.0" in far["answer"]


@pytest.mark.parametrize("goal", ["+60", "+90%", "101"])
def test_a_target_above_100_is_refused(forecast, goal):
    assert "off chrF's scale" in forecast(f"--observed 0=54 --target {goal}").refusal


@pytest.mark.parametrize("flags", ["--budget 500", "--have 300 --sentences 700", "--seed 3 --budget 2000"])
def test_the_recommendation_prices_the_very_files_that_its_command_writes(forecast, dap, flags):
    chosen = forecast(f"--rate 0.12 {flags} --json").json["recommendation"]
    out = forecast(f"--rate 0.12 {flags}").out
    [command] = re.findall(r"dap (sample .*)", out)
    assert dap(command.replace(".xlf", ".txt")).status == 0
    assert chosen.keys() >= POINT
    assert (chosen["words"], chosen["test_words"]) == (words("batch.txt"), words("batch.test.txt"))
    assert chosen["total_cost"] == pytest.approx(0.12 * (words("batch.txt") + words("batch.test.txt")))
    assert re.search(f"{chosen['sentences']:,} segments .*for {chosen['total_cost']:,.2f}", out)


def test_a_budget_that_binds_has_no_room_for_one_more_segment(forecast):
    flags = "--rate 0.12 --test-sentences 100 --max-cost-per-point 1000000 --observed 0=50,100=51,300=53 --json"
    chosen = forecast(f"{flags} --budget 500").json["recommendation"]
    more = forecast(f"{flags} --sentences {chosen['sentences'] + 1}").json["curve"][1]
    assert chosen["total_cost"] <= 500 < more["cost"] + chosen["test_cost"]


def test_a_rate_may_be_for_a_character(forecast, dap):
    point = forecast("--rate 0.02 --rate-unit character --sentences 40 --json").json["curve"][1]
    dap("sample in.txt --sentences 40 --out batch.txt")
    assert point["characters"] == len("".join(Path("batch.txt").read_text().split()))
    assert point["cost"] == pytest.approx(0.02 * point["characters"])


def test_a_budget_larger_than_the_text_buys_the_text_at_most_and_says_so(forecast):
    ran = forecast("--rate 0.1 --budget 100000 --max-cost-per-point 1000000")
    assert " 1,900 segments" in ran.out and "must be translated anyway" in " ".join(ran.out.split())


def test_a_budget_below_one_segment_buys_nothing(forecast):
    assert forecast("--rate 1 --budget 0.5").out.startswith("Keep the money for now: 0.50 buys too few segments")


def test_the_price_of_a_point_sets_the_size(forecast):
    cheap, dear, none = (
        forecast(f"--rate 0.1 --test-sentences 0 --max-cost-per-point {n} --json").json["recommendation"]
        for n in (100, 200, 0.01)
    )
    size = cheap["payback"]["sentences"]
    assert 0 < size < dear["payback"]["sentences"] and none["action"] == "dont_buy"
    _, before, at, after = forecast(f"--rate 0.1 --sentences {size // 2},{size},{size * 2} --json").json["curve"]
    assert (at["cost"] - before["cost"]) / (at["gain"] - before["gain"]) < 100 * KEPT
    assert (after["cost"] - at["cost"]) / (after["gain"] - at["gain"]) > 100 * KEPT


def test_the_words_a_year_give_months_a_net_saving_and_its_chance(forecast):
    flags = "--rate 0.1 --sentences 500 --observed 0=50,500=60 --have 0 --saving-per-point 2 --editing-cost 0.05 --json"
    stakes = "--words-per-year 3000000 --no-train-on-edits --years 3 --fixed-cost 100"
    chosen = forecast(f"{flags} {stakes}").json["recommendation"]
    payback = chosen["payback"]
    cost = chosen["total_cost"] + 100
    per_word = 0.05 * 0.4 * (1 - math.exp(-0.02 * chosen["schedule"][0]["gain"] / 0.4))
    assert (chosen["sentences"], payback["chance"]) == (500, 1)
    expected = cost / per_word, cost / per_word / 250_000, 9e6 * per_word - cost
    assert (payback["words"], payback["months"], payback["net"]) == pytest.approx(expected, rel=0.04)
    assert payback["net_low"] < payback["net"] < payback["net_high"]


def test_without_a_worth_of_quality_the_answer_is_a_quote(forecast):
    answer = forecast("--rate 0.1 --json").json
    chosen = answer["recommendation"]
    payback = chosen["payback"]
    assert (chosen["action"], chosen["sentences"]) == ("quote", 1000)
    assert payback["words"] > 0 and (payback["months"], payback["net"], payback["chance"]) == (None, None, None)
    assert not answer.keys() & {"advice", "budget", "by_volume", "diminishing_returns"}


def test_a_folder_that_is_no_predictor_is_refused(dap, forecast):
    assert "is not a predictor" in dap("forecast in.txt --pair en-de --predictor .").refusal


def test_gains_count_from_what_is_translated_already(forecast):
    _, at_300, at_800 = forecast("--sentences 300,800 --json").json["curve"]
    start, more = forecast("--have 300 --sentences 500 --json").json["curve"]
    assert (start["chrf"], start["gain"], more["chrf"]) == (at_300["chrf"], 0, at_800["chrf"])


def test_translated_segments_set_have_and_are_never_quoted(forecast):
    toy_text.write_pairs(Path("done.tsv"), toy_text.pairs(2400)[:400])
    answer = forecast("--rate 1 --sentences 1500 --json", "in.txt done.tsv").json
    assert (answer["have"], answer["recommendation"]["test_sentences"]) == (400, 0)
    batch = package.sample(["in.txt", "done.tsv"], pair="en-de", sentences=1500).batch
    assert answer["curve"][1]["words"] == len(" ".join(batch).split()) and set(batch) <= set(SEGMENTS[400:])


def test_pairs_may_come_as_two_aligned_files(forecast):
    sources, targets = zip(*toy_text.pairs(200), strict=True)
    Path("a.en").write_text("\n".join(sources) + "\n")
    Path("a.de").write_text("\n".join([*targets[:80], *[""] * 120]) + "\n", encoding="utf-8")
    assert forecast("--targets a.de --json", "a.en").json["have"] == 80
    assert "pilot:80" in forecast("--pilot a.en --pilot-target a.de --json").json["signature"]


@pytest.mark.parametrize("flags", ["", "--have 0", "--have 50000 --target +1"])
def test_a_wholly_translated_file_has_nothing_to_sell(forecast, flags):
    toy_text.write_pairs(Path("done.tsv"), toy_text.pairs(200))
    ran = forecast(f"--rate 1 --budget 100 --report plan.html {flags}", "done.tsv")
    assert re.search(
        "^(Collect more text before you buy: every segment|Buy no training data. Adapt now)", ran.out, re.M
    )


def test_a_pilot_pins_the_level_and_observed_scores_the_gain(forecast):
    toy_text.write_pairs(Path("pilot.tsv"), toy_text.pairs(60))
    alone, piloted, observed = (
        forecast(f"--sentences 500,1000 --have 0 {flags} --json").json["curve"]
        for flags in ("", "--pilot pilot.tsv", "--observed 0=55,500=63")
    )
    assert piloted[0]["chrf"] == pytest.approx(60, abs=0.5)
    assert piloted[0]["high"] - piloted[0]["low"] < 0.5 * (alone[0]["high"] - alone[0]["low"])
    assert [point["chrf"] for point in observed[:2]] == pytest.approx([55, 63], abs=0.9)  # a typed gain has its error
    assert observed[2]["gain_high"] - observed[2]["gain_low"] < 0.6 * (alone[2]["gain_high"] - alone[2]["gain_low"])
    assert "your own scores at 1 size" in forecast("--observed 0=55").out


def test_the_form_of_a_file_does_not_change_the_answer(forecast):
    lines = [f"{segment} Café" for segment in SEGMENTS[:200]]
    Path("clean.txt").write_text("\n".join(lines), encoding="utf-8")
    messy = unicodedata.normalize("NFD", "\r\n".join(reversed(lines))).replace(" ", "\u00a0")
    Path("messy.txt").write_bytes(messy.encode("utf-16"))
    assert forecast("--rate 0.1 --json", "clean.txt").json == forecast("--rate 0.1 --json", "messy.txt").json


def test_python_gives_the_commands_answers(forecast, invented_predictor):
    answer = forecast("--sentences 5000 --target 62 --json").json
    found = package.forecast("in.txt", pair="en-de", predictor=invented_predictor)
    gain, point = found.gain(5000), answer["curve"][1]
    assert [gain.value, gain.low, gain.high] == pytest.approx([point[f"gain{k}"] for k in ("", "_low", "_high")], 1e-4)
    assert found.sentences_for(chrf=62).sentences == answer["target"]["sentences"]
    assert found.signature == answer["signature"]
    for mistake in (lambda: found.gain(-1), lambda: found.chrf(1.5), found.sentences_for):
        with pytest.raises(package.DapError):
            mistake()


@pytest.mark.parametrize(
    ("files", "flags", "message"),
    [
        ("missing.txt", "", "missing.txt"),
        ("empty.txt", "", "empty.txt"),
        ("binary.txt", "", "binary"),
        ("few.txt", "", "give at least 50"),
        ("german.txt", "", "German"),
        ("in.txt", "--words-per-year 5000", "give --rate"),
        ("in.txt", "--rate 1 --words-per-year 500.000", "ambiguous"),
        ("in.txt", "--rate 1 --saving-per-point 130", "from 0 to 40"),
        ("in.txt", "--url http://localhost:1/v1", "--engine"),
        ("in.txt", "--examples 2", "--adapt matches"),
        ("in.txt", "--observed missing.json", "missing.json"),
        ("in.txt", "--predictor .", "given twice"),
        ("in.txt", "--sentences -5", "--sentences"),
        ("in.txt", "--sentences 5,000", "ambiguous"),
        ("in.txt", "--target 162", "scale"),
        ("in.txt", "--target 0.62", "scale"),
        ("in.txt", "--target nan", "no target"),
        ("in.txt", "--rate 0,12", "like 0.12"),
        ("in.txt", "--rate inf", "--rate"),
        ("in.txt", "--budget 100", "give --rate"),
        ("in.txt", "--rate 1 --budget 5.000", "ambiguous"),
        ("in.txt", "--observed 0=0.48", "fractions"),
        ("in.txt", "--observed 48", "0=48.1"),
        ("in.txt", "--pilot few.txt", "no translations"),
        ("in.txt", "--plot curve.pdf", ".png or .svg"),
        ("in.txt", "--report in.txt/plan.html", "cannot write"),
    ],
)
def test_a_mistake_gets_one_line_before_any_model_loads(forecast, monkeypatch, files, flags, message):
    Path("empty.txt").touch()
    Path("binary.txt").write_bytes(bytes(range(256)) * 9)
    Path("few.txt").write_text("\n".join(SEGMENTS[:10] * 20))
    Path("german.txt").write_text("\n".join(target for _, target in toy_text.pairs(99)), encoding="utf-8")
    monkeypatch.setattr("dap.forecasting.features.FeatureExtractor.profile", lambda *_: pytest.fail("a model loaded"))
    assert message in forecast(flags, files).refusal


@given(st.text("0123456789+-.% e", max_size=7))
def test_a_target_is_a_sensible_number_or_is_refused(text):
    try:
        goal = Goal.parse(text)
    except DapError:
        return
    assert goal.amount == float(text.strip(" +%")) > 0
    assert (goal.relative, goal.percent) == ("+" in text, "%" in text)
