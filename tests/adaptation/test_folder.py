import shutil
from pathlib import Path

import pytest
import toy_text

import dap as package
from dap.adaptation.folder import AdaptedFolder
from dap.errors import DapError
from dap.forecasting.baseline import SystemOptions
from dap.observations.results import read_result
from dap.text.languages import Pair

PAIRS = toy_text.pairs(60)
EN_DE = Pair("en", "de")
STORED = Path(__file__).parents[1] / "stored" / "adapted" / "1"


def adapted(model, pairs, out, test=PAIRS[50:], method="full"):
    recipe = {"method": method, "epochs": 1, "max_tokens": 24}
    package.adapt(segments=pairs, pair="en-de", test=test, model=model, recipe=recipe, out=out)
    return AdaptedFolder.at(Path(out))


@pytest.mark.parametrize("method", ["full", "lora"])
def test_a_forecast_for_a_folder_is_for_its_base_and_knows_its_pairs_and_result(dap, tiny_baseline, method):
    adapted(tiny_baseline, PAIRS[:8], "first", method=method)
    [baseline] = SystemOptions(model="first").baselines(EN_DE)
    parent = baseline.parent
    assert baseline.system.model == parent.base == tiny_baseline
    assert read_result(parent.result).trained_on == parent.trained_on == 8
    assert parent.has_learnt([PAIRS[0][0].upper().rstrip("."), PAIRS[9][0]]).tolist() == [True, False]
    with pytest.raises(DapError, match="adapted for en-de"):
        SystemOptions(model="first").baselines(Pair("en", "fr"))


def test_a_next_round_starts_afresh_with_the_earlier_pairs_and_goes_on_without_them(dap, tiny_baseline):
    adapted(tiny_baseline, PAIRS[:8], "first")
    assert adapted("first", PAIRS[:16], "afresh").base == tiny_baseline
    further = adapted("first", PAIRS[8:16], "further", test=PAIRS[:1] + PAIRS[50:])
    assert further.base == str(Path("first").resolve())
    assert further.has_learnt([source for source, _ in PAIRS[:16]]).all()
    assert Path("further/test/before.txt").read_text() == Path("first/test/after.txt").read_text()
    assert not further.is_on_its_bases_curve
    with pytest.raises(DapError, match="was trained on most of"):
        adapted("first", PAIRS[8:16], "false", test=PAIRS[:8])


@pytest.mark.parametrize(("name", "method"), [("full", "full"), ("adapter", "lora")])
def test_a_folder_of_the_first_format_knows_its_recipe_and_result(name, method):
    folder = AdaptedFolder.at(STORED / name)
    assert (folder.recipe.method, folder.pair) == (method, EN_DE)
    assert folder.trained_on == read_result(folder.result).trained_on
    assert not folder.has_learnt([PAIRS[0][0]]).any()


def test_a_damaged_record_is_named(tmp_path):
    shutil.copytree(STORED / "full", tmp_path / "copy")
    (tmp_path / "copy" / "origin.json").write_text('{"format": 1}')
    with pytest.raises(DapError, match="damaged"):
        AdaptedFolder.at(tmp_path / "copy")
