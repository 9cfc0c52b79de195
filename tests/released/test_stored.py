"""What each format version stored still opens, and gives the answers that it gave then."""

import json
import shutil
from pathlib import Path

import pytest

from dap.forecasting import storage
from dap.observations.bank.store import Bank
from dap.research.evaluation.experiments import Given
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
    assert dap("train stored/bank --out predictor --method exp3").status == 0


def test_a_stored_predictor_forecasts_as_it_did(stored):
    folder, answers = stored
    domain = Bank.open(folder / "bank").measured()[0]
    for method, expected in answers["forecasts"].items():
        curve = Given().curve(storage.load(folder / method), domain)
        assert [curve.score(size).value for size in (0, 100, 1000)] == pytest.approx(expected, abs=0.05), method


@pytest.mark.parametrize(
    "file", sorted(STORED.glob("[0-9]*/*/predictor.json")), ids=lambda file: str(file.parts[-3:-1])
)
def test_a_stored_predictor_keeps_its_setup_and_every_measured_curve(file):
    manifest = json.loads(file.read_text())
    predictor = storage.load(file)
    own = predictor.setups[0]
    setup = manifest["setups"][0] if "setups" in manifest else manifest
    assert (own.model, str(own.pair)) == (setup["model"], setup["pair"])
    assert setup["recipe"].items() <= vars(own.recipe).items()
    curves = [(task.domain, scores) for task, scores in predictor.model.curves.items()]
    for each in manifest.get("domains", ()):
        assert (each["name"].split(",")[0], dict(zip(each["sizes"], each["measured"], strict=True))) in curves
    for each in manifest.get("curves", ()):
        assert (each["domain"], dict(zip(each["sizes"], each["scores"], strict=True))) in curves


def test_clustering_is_not_held_against_an_earlier_releases_measure_of_it():
    [domain, *_] = Bank.open(STORED / "3" / "bank").measured()
    features = storage.load(STORED / "3" / "default").task(domain.setup, domain.profile).features
    assert "entropy" in features and "clustering" not in features


@pytest.mark.parametrize("folder", sorted(STORED.glob("baselines/*")), ids=lambda folder: folder.name)
def test_a_stored_baseline_scores_a_translation_as_it_did(folder):
    for name, expected in json.loads((folder / "answers.json").read_text()).items():
        [found] = ScratchTranslator.load(folder / name).log_probabilities(
            [("Nobody buys bread.", "Niemand kauft Brot.")]
        )
        assert found == pytest.approx(expected, abs=1e-3), name
