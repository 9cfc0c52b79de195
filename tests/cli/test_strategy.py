"""Chosen batches, from the quote to the order after next."""

import shutil
from pathlib import Path

import pytest
import toy_text
import vendor

from dap.selection import select

TEXT = toy_text.sources(2000)
CHOSEN = "--strategy coverage"


@pytest.fixture
def sample(dap):
    Path("text").mkdir()
    Path("text/in.txt").write_text("\n".join(TEXT))

    def write(sentences, flags=CHOSEN, name="out/batch.xlf", is_anew=True):
        if is_anew:
            shutil.rmtree("dap.orders", ignore_errors=True)
        assert dap(f"sample text --pair en-de --sentences {sentences} --out {name} --force {flags}").status == 0
        return vendor.sources(Path(name))

    return write


@pytest.fixture
def forecast(dap, no_model, sample):
    return lambda flags=CHOSEN: dap(f"forecast text {no_model} --rate 0.1 {flags}")


def words(segments):
    return sum(len(segment.split()) for segment in segments)


def test_batches_nest_and_the_test_set_is_the_random_one(sample):
    drawn, large = select(TEXT), sample(600)
    assert vendor.sources(Path("out/batch.test.xlf")) == drawn.test
    assert large != drawn.pool[:600] and set(large) < set(drawn.pool)
    assert sample(200) + sample(400, f"{CHOSEN} --have 200") == large


def test_the_test_set_never_informs_the_choice(sample):
    before, drawn = sample(100), select(TEXT)
    others = select([*drawn.pool, *(f"{TEXT[0]} zebra {number}" for number in range(4000))]).test
    assert len(others) == 500 and not set(others) & set(drawn.pool)
    Path("text/in.txt").write_text("\n".join(drawn.pool + others))
    assert sample(100) == before


@pytest.mark.parametrize("marked", [True, False])
def test_after_a_return_the_next_batch_is_the_rest_of_the_larger_one(sample, forecast, marked):
    large = sample(600, name="other/large.xlf")
    shutil.rmtree("dap.orders")
    ahead = forecast(f"{CHOSEN} --have 200 --sentences 400 --json").json["curve"][1]
    sample(200)
    vendor.give_all_back("out", "text", marked)
    after = forecast(f"{CHOSEN} --sentences 400 --json").json["curve"][1]
    assert sample(400, name="next/batch.xlf", is_anew=False) == large[200:]
    assert after["words"] == ahead["words"] and (not marked or after["saving"] == pytest.approx(ahead["saving"]))


def test_a_chosen_batch_sells_nothing_of_a_random_one_that_has_come_back(sample):
    first = sample(300, "")
    vendor.give_back("out/batch.xlf", "text")
    assert not set(sample(1200, name="next/batch.xlf", is_anew=False)) & set(first)


def test_the_files_cost_what_was_quoted(dap, forecast):
    said = forecast(f"{CHOSEN} --budget 900").out
    answer = forecast(f"{CHOSEN} --budget 900 --json").json
    [command] = (line.partition(": dap ")[2] for line in said.splitlines() if "dap sample" in line)
    dap(command.replace("FILES", "text --pair en-de"))
    paid = 0.1 * words(vendor.sources(Path("batch.xlf"), Path("batch.test.xlf")))
    assert answer["recommendation"]["total_cost"] == pytest.approx(paid) and paid <= 900
    assert answer["strategy"] == "coverage" and "strategy:coverage" in answer["signature"]


def test_the_saving_is_the_price_of_the_random_batch_that_gains_as_much_less_its_own(forecast):
    chosen = forecast(f"{CHOSEN} --sentences 300 --json").json["curve"][1]
    drawn = forecast(f"--target +{chosen['gain']} --json").json["target"]
    assert drawn["cost"] == pytest.approx(chosen["cost"] + chosen["saving"], rel=0.03)
    assert drawn["words"] == pytest.approx(chosen["random_words"], rel=0.03)
    assert chosen["saving_low"] < chosen["saving"] < chosen["saving_high"]
    assert f"should save {chosen['saving']:,.2f}" in " ".join(forecast(f"{CHOSEN} --sentences 300").out.split())


def test_choosing_all_of_the_text_saves_nothing(forecast):
    chosen, drawn = (forecast(f"{flags} --sentences 1500 --json").json["curve"][1] for flags in (CHOSEN, ""))
    assert (chosen["saving"], chosen["cost"]) == (0, drawn["cost"]) and "saving" not in drawn
    assert chosen["gain"] == pytest.approx(drawn["gain"], abs=1e-3)


def test_own_scores_are_those_of_the_chosen_batch(forecast):
    point = forecast(f"{CHOSEN} --observed 0=50,300=54 --have 0 --sentences 300 --json").json["curve"][1]
    assert point["chrf"] == pytest.approx(54, abs=0.6)


@pytest.mark.parametrize(("flags", "used"), [(CHOSEN, False), ("", True)])
def test_a_chosen_batch_is_not_taken_for_a_fair_pilot(dap, sample, flags, used):
    pairs = [(source, vendor.GERMAN[source]) for source in sample(300, flags)]
    toy_text.write_pairs(Path("pilot.tsv"), pairs)
    Path("acme.txt").write_text("\n".join(target.replace("e", "a") for _, target in pairs))
    answer = dap("forecast text --pair en-de --engine acme --pilot pilot.tsv --engine-output acme.txt --json").json
    assert ("pilot" in answer["evidence"]["used"]) == used
    assert any("chosen batch" in warning for warning in answer["warnings"]) != used


def test_there_is_nothing_to_choose_without_text(dap):
    assert "chooses from your text" in dap(f"forecast --engine a --pair en-de --observed 0=40,99=41 {CHOSEN}").refusal
