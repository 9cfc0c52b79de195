"""An engine that DaP cannot run, and scores in other metrics."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import sacrebleu
import toy_text

ENGINE = "forecast --engine acme --pair en-de --json"
PILOT = toy_text.pairs(300)
OUTPUT = [target.replace("Haus", "Gebäude").replace("kauft", "erwirbt").replace("jede", "alle") for _, target in PILOT]
PILOTED = f"{ENGINE} in.txt --sentences 1000 --have 0 --pilot pilot.tsv --engine-output"


@pytest.fixture(autouse=True)
def files(dap):
    Path("in.txt").write_text("\n".join(toy_text.sources(2000)))
    toy_text.write_pairs(Path("pilot.tsv"), PILOT)
    Path("acme.txt").write_text("\n".join(OUTPUT), encoding="utf-8")


def test_an_engines_output_gives_its_score_without_torch():
    code = "import sys; from dap.cli.main import main; sys.exit(main(sys.argv[1:]) or 'torch' in sys.modules)"
    ran = subprocess.run([sys.executable, "-c", code, *PILOTED.split(), "acme.txt"], capture_output=True, check=True)
    answer = json.loads(ran.stdout)
    scores = [sacrebleu.sentence_chrf(output, [pair[1]]).score for output, pair in zip(OUTPUT, PILOT, strict=True)]
    assert answer["curve"][0]["chrf"] == pytest.approx(np.mean(scores), abs=0.5)
    assert "no vendor's way of adapting has been measured" in answer["scope"]


def test_a_pilot_is_the_next_evidence_and_then_a_run(dap):
    alone, piloted = (
        dap(line).json["evidence"] for line in (f"{ENGINE} in.txt --sentences 1000", f"{PILOTED} acme.txt")
    )
    assert (alone["next"], piloted["next"]) == ("pilot", "run") and piloted["next_width"] < piloted["width"]


def test_output_in_a_bilingual_file_may_be_in_any_order(dap):
    toy_text.write_pairs(Path("acme.tsv"), sorted(zip(dict(PILOT), OUTPUT, strict=True)))
    assert dap(f"{PILOTED} acme.tsv").json["curve"] == dap(f"{PILOTED} acme.txt").json["curve"]


def test_a_pilot_pins_bleu_at_sacrebleus_figure(dap):
    start = dap(f"{PILOTED} acme.txt --metric bleu").json["curve"][0]
    bleu = sacrebleu.corpus_bleu(OUTPUT, [[target for _, target in PILOT]]).score
    assert start["score"] == pytest.approx(bleu, abs=1) and start["chrf"] > bleu + 5


@pytest.mark.parametrize(
    ("metric", "scores"), [("chrf", (41, 44, 47.5)), ("bleu", (41, 44, 47.5)), ("comet:0-1", (0.71, 0.74, 0.775))]
)
def test_own_scores_need_no_text_and_the_curve_passes_through_them(dap, metric, scores):
    observed = "0={},500={},2000={}".format(*scores)
    answer = dap(f"{ENGINE} --observed {observed} --metric {metric} --have 0 --sentences 500,2000,50000").json
    *known, far = (point["chrf" if metric == "chrf" else "score"] for point in answer["curve"])
    assert known == pytest.approx(scores, rel=0.025) and far > scores[-1]  # a typed gain has its error
    assert "is a guess" not in " ".join(answer["assumptions"])


@pytest.mark.parametrize("flags", ["0=68,300=68", "0=68,3000=66 --have 3000", "0=54.5,300=54.7,1000=54.7 --have 1000"])
def test_a_system_that_gained_nothing_or_lost_is_told_not_to_buy(dap, flags):
    answer = dap(f"{ENGINE} in.txt --rate 0.18 --budget 8000 --sentences 1000 --observed {flags}").json
    start, further = answer["curve"]
    assert answer["recommendation"]["action"] == "dont_buy"
    assert further["gain"] < 0.5
    assert further["gain_high"] < 3.5  # a formulaic text may yet begin to respond after 300
    assert start["chrf"] >= float(flags[2:].split(",")[0]) - 0.1  # they can keep the system as it was


def test_scores_near_the_top_of_another_scale_leave_little_to_gain(dap):
    [_, far] = dap(f"{ENGINE} in.txt --metric comet:0-1 --observed 0=0.86,300=0.862 --sentences 50000").json["curve"]
    assert 0 < far["score_gain"] < (1 - 0.86) / 2
    assert far["score_gain_low"] < 0.005


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("in.txt --pilot pilot.tsv", "--engine-output"),
        ("in.txt --engine-output acme.txt", "--pilot"),
        ("in.txt --pilot pilot.tsv --engine-output acme.txt --rehearse", "cannot fine-tune"),
        ("in.txt --model other", "give one"),
        ("", "--observed"),
        ("--observed 0=0.71,500=0.74", "--metric"),
        ("--observed 0=0.71 --metric comet:0-1", "two sizes"),
        ("--observed 0=0.71,500=0.74 --metric comet", "scale"),
    ],
)
def test_what_cannot_be_answered_is_refused(dap, flags, message):
    assert message in dap(f"{ENGINE} {flags}").refusal


def test_a_sample_in_paragraphs_counts_as_its_sentences(dap):
    def in_threes(lines):
        return [" ".join(lines[at : at + 3]) for at in range(0, len(lines), 3)]

    toy_text.write_pairs(Path("threes.tsv"), zip(*map(in_threes, zip(*PILOT, strict=True)), strict=True))
    Path("threes.txt").write_text("\n".join(in_threes(OUTPUT)), encoding="utf-8")
    single, joined = (
        dap(f"{ENGINE} in.txt --sentences 300 --pilot {pilot} --engine-output {output}").json
        for pilot, output in (("pilot.tsv", "acme.txt"), ("threes.tsv", "threes.txt"))
    )
    assert joined["have_relevant"] == pytest.approx(single["have_relevant"], rel=0.05)
    assert joined["curve"][-1]["gain"] == pytest.approx(single["curve"][-1]["gain"], rel=0.15)


def test_a_run_narrows_the_range_as_much_as_was_promised(dap):
    before = dap(f"{ENGINE} --observed 0=60 --sentences 1000").json
    score = before["curve"][-1]["chrf"]
    after = dap(f"{ENGINE} --observed 0=60,1000={score} --have 0 --sentences 1000").json["curve"][-1]
    assert after["gain_high"] - after["gain_low"] == pytest.approx(before["evidence"]["next_width"], rel=0.1)


def test_a_batch_that_is_forecast_to_lose_is_not_quoted_for_ordering(dap):
    out = dap("forecast in.txt --engine acme --pair en-de --observed 0=60,1000=56 --sentences 1000 --rate 0.1").out
    assert "Don't buy" in out and "dap sample" not in out


def test_a_refusal_names_the_largest_batch_that_was_weighed(dap):
    out = dap("forecast in.txt --engine acme --pair en-de --observed 0=50,1000=56,10000=60 --rate 0.1").out
    assert "no batch of up to 1,000 segments" in out


def test_a_score_with_a_slipped_decimal_point_is_queried(dap):
    [warning] = dap(f"{ENGINE} --observed 0=60,1000=6.2").json["warnings"]
    assert "The score at 1,000" in warning


def test_typed_scores_may_be_longer_than_a_files_name(dap):
    scores = ",".join(f"{100 * step}={50 + step**0.5:.1f}" for step in range(101))
    assert dap(f"{ENGINE} --observed {scores}").json["curve"][0]["chrf"] == pytest.approx(60, abs=0.3)
