"""A bank's format can grow, and a damaged one says so."""

import dataclasses
import json
import shutil
from pathlib import Path

import numpy as np
import pytest

from dap.observations.bank import arrays
from dap.observations.bank.records import Run
from dap.observations.bank.store import Bank
from dap_features.corpus import CORPUS


@pytest.fixture
def bank(dap):
    shutil.copytree(Path(__file__).parents[2] / "stored/1/bank", "bank")
    return Bank.open(Path("bank"))


def add(bank, run, chrf):
    return bank.add_anchor(
        dataclasses.replace(bank.anchors()[0], run=run), bank.sentence_chrf(Run("toy0", 0)) * 0 + chrf
    )


def test_reading_leaves_a_bank_of_format_1_alone_and_writing_upgrades_it_whole(bank):
    before, anchors = bank.measured(), bank.anchors()
    assert json.loads(Path("bank/bank.json").read_text())["format"] == 1
    add(bank, Run("toy0", 7), 1)
    assert json.loads(Path("bank/bank.json").read_text())["format"] == 3
    assert [each for each in bank.anchors() if each.run.sentences != 7] == anchors
    assert bank.measured()[1].curve.tolist() == before[1].curve.tolist()


def test_features_of_format_1_get_their_names(bank):
    stored, profile = np.load("bank/domains/toy0/text.npz")["corpus"], bank.measured()[0].profile
    assert profile.text.named["distinct"] == pytest.approx(stored[:, CORPUS.index("distinct")])
    assert {"labse", "entropy", "overlap", "copied"} <= profile.names


def test_a_new_feature_or_file_changes_no_forecast_and_survives_a_merge(bank, dap):
    dap("train bank --out before --method exp3")
    text = bank.measured()[0].profile.text
    bank.put_features("toy0", "text", arrays.from_text(dataclasses.replace(text, added={"new": text.sizes / 2})))
    bank.put_features("toy0", "later", {"a": np.ones(2)})
    assert dap("train bank --out after --method exp3").status == dap("bank merge bank --out merged").status == 0
    assert Path("before/predictor.json").read_text() == Path("after/predictor.json").read_text()
    merged = Bank.open(Path("merged"))
    assert merged.measured()[0].profile.text.at(np.array([100]), ["new"]) == pytest.approx(50)
    assert "later" in merged.feature_files("toy0")


def test_runs_of_another_strategy_are_never_averaged_with_random_ones(bank):
    before = bank.measured()[0].curve.tolist()
    add(bank, Run("toy0", 40, strategy="other"), 99)
    assert bank.measured()[0].curve.tolist() == before
    [chosen] = bank.measured("other")
    assert chosen.curve.tolist() == [before[0], 99]


def test_a_domain_that_lost_its_record_is_named(bank, dap):
    Path("bank/domains/toy1/corpus.json").unlink()
    for command in ("train bank --out predictor", "evaluate bank", "bank show bank"):
        assert str(Path("toy1/corpus.json is missing")) in dap(command).refusal
