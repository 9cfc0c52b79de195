import importlib
from pathlib import Path

import pytest

from dap.progress import listening


@pytest.fixture
def script(monkeypatch):
    """With the two predictors that are quick to fit."""
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "experiments")
    module = importlib.import_module("published_tables")
    monkeypatch.setattr(module, "TABLES", {"RMSE": ("exp3", "mean-curve")})
    monkeypatch.setattr(module, "tune_process", lambda: None)
    return module


def test_it_prints_the_committed_row_beside_the_talks_figure_after_saying_how_long_it_takes(script, capsys):
    said = []
    with listening(lambda progress: said.append(str(progress))):
        script.main(["de-en"])
    printed = capsys.readouterr().out
    [row] = [line.split() for line in printed.splitlines() if line.startswith("exp3")]
    assert f"| `exp3` | {' | '.join(row[1:])} |" in (script.banks.RESULTS / "tables/published.md").read_text("utf-8")
    assert "0.288" in row
    assert printed.endswith("is 0.0000.\n")
    assert "minutes" in said[0]
    assert "Fitting de-en, pair 1 of 1: 100% done" in said


def test_a_run_that_differs_from_the_committed_one_shows(script):
    committed = script.by_pair("published")["de-en"]
    assert script.largest_gap({"dap": committed["exp3"]}, committed) > 0.05


def test_the_full_run_fits_every_row_and_seed_of_the_committed_tables(script, monkeypatch):
    monkeypatch.undo()
    for predictors in script.by_pair("published").values():
        assert set(script.fits()) == {(name, held.seed) for name, curves in predictors.items() for held in curves}
