"""What a memory is worth, and a test set that has come back."""

import random
from pathlib import Path

import pytest
import toy_text
import vendor

TEXT = toy_text.sources(2000)
PARTS = ["fracture", "sprain", "lesion", "ulcer", "femur", "tibia", "cornea", "kidney", "acute", "chronic", "of", "and"]


def foreign(count):
    draw = random.Random(0)
    return [
        (" ".join(draw.choices(PARTS, k=6)), f"Der Befund mit der Nummer {number} liegt vor") for number in range(count)
    ]


@pytest.fixture
def forecast(dap, no_model):
    Path("text").mkdir()
    Path("text/in.txt").write_text("\n".join(TEXT))
    return lambda flags="", size=300: dap(f"forecast text {no_model} --rate 0.1 --sentences {size} --json {flags}").json


def test_an_unrelated_memory_changes_no_gain(forecast):
    alone = forecast()
    toy_text.write_pairs(Path("text/memory.tsv"), foreign(3000))
    beside = forecast()
    assert beside["have"] == len(dict(foreign(3000))) and beside["have_relevant"] < 5
    assert beside["curve"][1]["gain"] == pytest.approx(alone["curve"][1]["gain"], abs=0.05)
    assert forecast("--have 700")["have"] == forecast("--have 700")["have_relevant"] == 700


@pytest.mark.parametrize(("others", "least"), [(0, 350), (1200, 200)])
def test_a_memory_counts_for_its_part_that_is_like_the_text(forecast, others, least):
    toy_text.write_pairs(Path("text/memory.tsv"), toy_text.pairs(2350)[2000:] + foreign(others))
    answer = forecast()
    assert least <= answer["have_relevant"] <= 400
    from_nothing = forecast("--have 0", answer["have_relevant"])
    assert answer["memory"]["gain"] == pytest.approx(from_nothing["curve"][1]["gain"], abs=1e-3)


@pytest.mark.parametrize("marked", [True, False])
@pytest.mark.parametrize("have", ["", "--have 300"])
def test_a_returned_test_set_is_not_trained_on_or_sold_again(dap, forecast, marked, have):
    dap("sample text --pair en-de --sentences 300 --out out/first.xlf")
    vendor.give_all_back("out", "text", marked)
    answer = forecast(have)
    assert (answer["have"], answer["recommendation"]["test_sentences"]) == (300, 0)
    assert dap(f"sample text --pair en-de --sentences 300 {have} --out next/second.xlf").status == 0
    second = vendor.sources(*Path("next").glob("*.xlf"))
    assert len(second) == 300 and not set(second) & set(vendor.sources(*Path("out").glob("*.xlf")))


def test_a_test_set_among_the_training_files_is_left_out(dap, forecast, tiny_baseline):
    dap("sample text --pair en-de --sentences 30 --test-sentences 20 --out out/first.xlf")
    for file in Path("out").glob("*.xlf"):
        vendor.give_back(file)
    rest = f"--test returned/first.test.xlf --pair en-de --model {tiny_baseline} --domain toy --bank bank --dry-run"
    assert "Left out 20 segments of a test set" in dap(f"measure --train returned --sizes 30 {rest}").err
    assert "never trained on" in dap(f"measure --train returned/first.test.xlf --sizes 10 {rest}").refusal
