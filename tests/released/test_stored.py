"""What each format version stored still opens, and gives the answers that it gave then."""

import json
import shutil
from pathlib import Path

import pytest

from dap.observations.bank.store import Bank
from dap.predictors import storage
from dap.systems.scratch.translator import ScratchTranslator

STORED = Path(__file__).parent.parent / "stored"


@pytest.fixture(params=sorted(STORED.glob("[0-9]*")), ids=lambda folder: folder.name)
def stored(request, tmp_path):
    folder = Path(shutil.copytree(request.param, tmp_path / "stored"))
    return folder, json.loads((folder / "answers.json").read_text())


def test_a_stored_bank_opens_whole_and_trains(stored, dap):
    folder, answers = stored
    curves = {domain.name: domain.curve.tolist() for domain in Bank.open(folder / "bank").measured()}
    assert curves == {name: pytest.approx(curve, abs=1e-2) for name, curve in answers["curves"].items()}
    assert dap("train stored/bank --out predictor").status == 0


def test_a_stored_predictor_forecasts_as_it_did(stored):
    folder, answers = stored
    profile = Bank.open(folder / "bank").measured()[0].profile
    for method, expected in answers["forecasts"].items():
        curve = storage.load(folder / method).curve(profile)
        assert [curve.chrf(size).value for size in (0, 100, 1000)] == pytest.approx(expected, abs=1e-2), method


@pytest.mark.parametrize("folder", sorted(STORED.glob("baselines/*")), ids=lambda folder: folder.name)
def test_a_stored_baseline_scores_a_translation_as_it_did(folder):
    for name, expected in json.loads((folder / "answers.json").read_text()).items():
        [found] = ScratchTranslator.load(folder / name).log_probabilities(
            [("Nobody buys bread.", "Niemand kauft Brot.")]
        )
        assert found == pytest.approx(expected, abs=1e-3), name
