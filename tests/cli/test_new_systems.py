"""A model or pair without a bank, with the shipped predictor."""

import re
from pathlib import Path

import pytest
import simulated
import toy_text

import dap as package
from dap.forecasting import storage
from dap.forecasting.baseline import SystemOptions
from dap.forecasting.predictor import task_of
from dap.observations.bank.store import Bank
from dap.text.languages import Pair

BANKS = [each for each in sorted(Path(__file__).parents[2].glob("results/curves/*")) if "baseline" not in each.name]


@pytest.fixture
def forecast(dap, monkeypatch):
    simulated.stand_in(monkeypatch)
    Path("in.txt").write_text("\n".join(toy_text.sources(2400)))
    toy_text.write_pairs(Path("pilot.tsv"), toy_text.pairs(60))
    return lambda flags="": dap(f"forecast in.txt --pair en-de --model their/model {flags}")


def test_without_a_pilot_only_the_gain_is_forecast(forecast):
    answer = forecast("--target +1 --rate 0.1 --budget 300 --json").json
    assert (answer["model"], answer["calibrated"]) == ("their/model", False)
    assert "uncalibrated for their/model" in answer["scope"]
    for point in (*answer["curve"], answer["recommendation"]):
        assert (point["chrf"], point["low"], point["high"]) == (None, None, None)
    assert 0 < answer["curve"][3]["gain"] < answer["curve"][3]["gain_high"]
    assert (answer["target"]["chrf"], answer["target"]["gain"], answer["target"]["status"]) == (None, 1, "reached")


@pytest.mark.parametrize("flags", ["", "--sentences 0", "--target +1", "--target +90", "--have 300 --sentences 500"])
def test_the_text_the_picture_and_the_page_show_no_score(forecast, flags):
    ran = forecast(f"{flags} --plot curve.png --report plan.html")
    for text in (ran.out, Path("plan.html").read_text(encoding="utf-8").split("</style>")[1].split('id="similar"')[0]):
        assert not re.search(r"(?<!\+)50\.0|chrF from|\bNone\b", re.sub("base64,.*", "", text))
        assert "uncalibrated" in text


@pytest.mark.parametrize("goal", ["62", "+10%"])
def test_a_target_that_needs_the_score_asks_for_a_pilot(forecast, goal):
    assert "--pilot" in forecast(f"--target {goal}").refusal


@pytest.mark.parametrize(
    ("flags", "start"), [("--pilot pilot.tsv", 60), ("--observed 0=12", 12), ("--observed 0=88", 88)]
)
def test_evidence_alone_sets_the_score_and_the_room_to_gain(forecast, flags, start):
    alone = forecast("--sentences 1000 --json").json["curve"][1]
    before, after = forecast(f"--sentences 1000 --have 0 --target 62 {flags} --json").json["curve"]
    assert before["chrf"] == pytest.approx(start, abs=1)
    assert before["high"] - before["low"] < 4
    assert (after["gain"] > alone["gain"]) == (start < 50)


def test_one_score_after_fine_tuning_leaves_the_score_at_zero_as_unsure_as_the_gain(forecast):
    before, after = forecast("--sentences 1000 --observed 1000=40 --have 0 --json").json["curve"]
    assert after["chrf"] == pytest.approx(40, abs=1)
    assert before["high"] - before["low"] == pytest.approx(after["gain_high"] - after["gain_low"], rel=0.2)


def test_python_gives_the_gain_and_refuses_the_score(forecast):
    found = package.forecast("in.txt", pair="en-de", model="their/model")
    assert found.gain(1000).value == pytest.approx(forecast("--json").json["curve"][3]["gain"], abs=1e-3)
    assert found.sentences_for(gain=1).chrf is None
    for question in (lambda: found.chrf(1000), lambda: found.sentences_for(chrf=62)):
        with pytest.raises(package.DapError, match="pilot"):
            question()


def test_budgets_are_split_on_gains_alone(forecast, dap):
    Path("b.txt").write_text("\n".join(toy_text.sources(2000, seed=1)))
    ran = dap("compare in.txt b.txt --pair en-de --model their/model --rate 0.1 --budget 900")
    assert ran.out.startswith("The budget buys 2 batches")
    assert "uncalibrated" in ran.out


@pytest.mark.parametrize("folder", BANKS, ids=lambda each: each.name)
def test_the_shipped_predictor_holds_every_bank_of_a_public_model(folder):
    bank = Bank.open(folder)
    shipped = {
        task.domain: scores
        for task, scores in storage.shipped().model.curves.items()
        if task.setup == task_of(bank.setup).setup
    }
    measured = {each.name: dict(zip(each.sizes, each.curve, strict=True)) for each in bank.measured()}
    assert shipped == {name: pytest.approx(scores, abs=1e-3) for name, scores in measured.items()}
    [baseline] = SystemOptions(bank.setup.model, adapt=task_of(bank.setup).way).baselines(bank.setup.pair)
    assert baseline.calibrated


def test_a_model_is_calibrated_for_its_own_pairs_and_only_when_it_is_named():
    asked = [("en_US-de_AT", "t5-small"), ("en-de", None), ("de-en", "t5-small")]
    found = [SystemOptions(model).baselines(Pair.parse(pair))[0] for pair, model in asked]
    assert [each.calibrated for each in found] == [True, False, False]
    assert {each.setup.model for each in found} == {"google-t5/t5-small"}
