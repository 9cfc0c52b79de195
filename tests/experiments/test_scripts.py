"""The committed tables are what the scripts make of the committed folds, and those are what `dap evaluate` gives."""

import importlib
from pathlib import Path

import numpy as np
import pytest

from dap.research.evaluation.tables import read_curves

ROOT = Path(__file__).parent.parent.parent
RESULTS = ROOT / "results"


@pytest.fixture
def script(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "experiments")
    return importlib.import_module


@pytest.mark.parametrize("name", sorted(file.stem for file in ROOT.glob("experiments/*.py")))
def test_a_script_loads(script, name):
    if name == "bench_translation":
        pytest.importorskip("ctranslate2")
    assert script(name).__doc__


@pytest.mark.parametrize("name", ["rmse_tables", "accuracy", "evidence"])
def test_the_tables_follow_from_the_folds(script, monkeypatch, name):
    written = {}
    for module in ("markdown", "dap.storage.writing"):
        monkeypatch.setattr(script(module), "write_bytes", written.__setitem__)
    script(name).main()
    assert written and [path.name for path, content in written.items() if path.read_bytes() != content] == []


def test_one_call_gives_the_published_protocols_folds(dap):
    bank = RESULTS / "curves/flan-t5-small.de-en"
    assert "published" in dap(f"evaluate {bank} --experiments published --methods default exp3 --curves folds").out
    stored = read_curves(RESULTS / "folds/published.csv")
    for key, curves in read_curves(Path("folds/published.csv")).items():
        np.testing.assert_allclose([each.predicted for each in curves], [e.predicted for e in stored[key]], atol=0.01)
