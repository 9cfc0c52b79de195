import shutil
import subprocess
import sys
from pathlib import Path
from pydoc_data.topics import topics

import pytest
import toy_text

from dap.observations import cache


def test_from_sampling_through_measuring_to_a_forecast_on_a_tiny_model(dap, tiny_baseline, tiny_labse, monkeypatch):
    Path("recipe.toml").write_text("learning_rate = 0.01\nbatch = 8\nmax_tokens = 56\ndropout = 0\n")
    for seed in range(3):
        pairs = dict(toy_text.pairs(160, seed))
        Path("in.txt").write_text("\n".join(pairs))
        shutil.rmtree("dap.orders", ignore_errors=True)
        assert dap("sample in.txt --sentences 120 --out batch.txt --force").status == 0
        for name in ("batch", "batch.test"):
            translations = [pairs[source] for source in Path(f"{name}.txt").read_text().splitlines()]
            Path(f"{name}.de").write_text("\n".join(translations), encoding="utf-8")
        files = "--train batch.txt --train-target batch.de --test batch.test.txt --test-target batch.test.de"
        setup = f"--pair en-de --model {tiny_baseline} --recipe recipe.toml"
        assert dap(f"measure {files} {setup} --domain toy{seed} --sizes 0,120 --bank bank --labse").status == 0
    assert "mean-curve" in dap("evaluate bank --out rmse.csv").out
    assert len(Path("rmse.csv").read_text().splitlines()) == 1 + 2 * 3
    measured = [float(row.split(",")[6]) for row in Path("bank/anchors.csv").read_text().splitlines()[1:]]

    Path("new.txt").write_text("\n".join(toy_text.sources(300, seed=9)))
    ask = "forecast new.txt --pair en-de --sentences 120 --json --predictor"
    for method in ("dap", "default"):
        assert dap(f"train bank --out {method} --method {method}").status == 0
        answer = dap(f"{ask} {method}").json
        before, after = answer["curve"]
        assert before["chrf"] == pytest.approx(sum(measured[::2]) / 3, abs=4)
        assert after["chrf"] == pytest.approx(sum(measured[1::2]) / 3, abs=8)
        assert after["gain"] > 5

    for entry in cache.entries():
        entry.write_bytes(entry.read_bytes()[:200])
    assert dap(f"{ask} default").json == answer
    monkeypatch.setattr("dap.forecasting.features.load_translator", lambda *_: pytest.fail("the cache was not used"))
    assert dap(f"{ask} default").json == answer
    count = len(cache.entries())
    assert f"Removed {count} entries" in dap("cache clear").out and not cache.entries()


@pytest.mark.real_models
def test_the_shipped_predictor_forecasts_real_text_with_the_real_model(dap):
    paragraphs = (" ".join(each.split()) for topic in topics.values() for each in topic.split("\n\n"))
    prose = sorted({each for each in paragraphs if each.endswith(".") and 40 < len(each) < 140})
    Path("python.txt").write_text("\n".join(prose), encoding="utf-8")
    answer = dap("forecast python.txt --pair en-de --model t5-small --sentences 1000 --json").json
    start, point = answer["curve"]
    assert (answer["model"], answer["calibrated"], answer["segments"]) == ("google-t5/t5-small", True, len(prose))
    assert 35 < start["chrf"] < 70
    assert point["gain_low"] < point["gain"] < point["gain_high"] and 0 < point["gain"] < 15
    unnamed = dap("forecast python.txt --pair en-de --sentences 1000 --json").json
    assert (unnamed["model"], unnamed["probe"], unnamed["calibrated"]) == ("unknown", "google-t5/t5-small", False)
    for own, other in zip(answer["curve"], unnamed["curve"], strict=True):
        assert other["high"] - other["low"] > 1.3 * (own["high"] - own["low"])
    assert other["gain_low"] < 0 < point["gain_low"] and other["gain"] < point["gain"]
    assert other["gain_high"] - other["gain_low"] > point["gain_high"] - point["gain_low"]


def test_a_failed_download_gets_one_line(tmp_path, monkeypatch):
    (tmp_path / "in.txt").write_text("\n".join(toy_text.sources(60)))
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "empty"))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    command = [sys.executable, "-m", "dap", "forecast", str(tmp_path / "in.txt"), "--pair", "en-de"]
    ran = subprocess.run(command, capture_output=True, text=True, check=False)
    assert (ran.returncode, ran.stdout, ran.stderr.count("\n")) == (2, "", 1)
    assert "cannot load the model google-t5/t5-small" in ran.stderr


@pytest.mark.real_models
def test_a_pair_that_the_model_never_learnt_is_refused(dap):
    Path("in.txt").write_text("\n".join(toy_text.sources(60)))
    assert "never learnt en-ko" in dap("forecast in.txt --pair en-ko --model t5-small").refusal


@pytest.mark.parametrize("family", ["marian", "nllb"])
def test_a_model_without_a_bank_gets_a_gain_and_with_a_pilot_a_score(dap, tiny, family):
    Path("in.txt").write_text("\n".join(toy_text.sources(80)))
    toy_text.write_pairs(Path("pilot.tsv"), toy_text.pairs(20))
    ask = f"forecast in.txt --pair en-de --model {tiny(family)} --sentences 1000 --json"
    alone, piloted = (dap(f"{ask} {flags}").json["curve"][1] for flags in ("", "--pilot pilot.tsv"))
    assert alone["chrf"] is None and alone["gain_low"] < alone["gain"] < alone["gain_high"]
    assert piloted["chrf"] - piloted["gain"] < 20  # its weights are random


def test_the_command_line_imports_no_torch_until_a_model_is_needed():
    code = "import sys, dap.cli.inspect, dap.cli.sample, dap.cli.forecast; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
