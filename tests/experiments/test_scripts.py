"""The committed tables are what the scripts make of the committed folds, and those are what `dap evaluate` gives."""

import importlib
import re
from pathlib import Path

import numpy as np
import pytest

from dap.model.curve import KEPT
from dap.research.evaluation.tables import read_curves

ROOT = Path(__file__).parent.parent.parent
RESULTS = ROOT / "results"
SCRIPTS = sorted(file.stem for file in ROOT.glob("experiments/*.py"))


@pytest.fixture
def script(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "experiments")
    return importlib.import_module


@pytest.mark.parametrize("name", SCRIPTS)
def test_a_script_loads(script, name):
    assert script(name).__doc__


@pytest.mark.parametrize("name", ["rmse_tables", "accuracy", "evidence"])
def test_the_tables_follow_from_the_folds(script, monkeypatch, name):
    written = {}
    for module in ("markdown", "dap.storage.writing"):
        monkeypatch.setattr(script(module), "write_bytes", written.__setitem__)
    script(name).main()
    assert written and [path.name for path, content in written.items() if path.read_bytes() != content] == []


@pytest.mark.parametrize(
    "page", ["README.md", "docs/accuracy.md", "docs/advice.md", "docs/bank.md", "docs/choosing.md"]
)
def test_the_docs_quote_the_tables(script, page):
    text = (ROOT / page).read_text(encoding="utf-8")
    assert page in script("quoted").PAGES
    assert script("quoted").written(text) == text, "run experiments/quoted.py"
    assert not re.search(r"(?m)^<!--[\w-]+-->.", text), "Markdown takes a line that begins with a comment for HTML"


def test_any_quoted_figure_that_is_changed_is_written_back(script):
    quoted = script("quoted")
    text = (ROOT / "README.md").read_text(encoding="utf-8")
    changed = quoted.FIGURE.sub(r"<!--\1-->88%", text).replace("| `default` | ", "| `default` | 1")
    assert changed.count("88%") >= 10
    assert quoted.written(changed) == text


@pytest.mark.parametrize("page", ["README.md", "docs/accuracy.md"])
def test_no_figure_of_accuracy_is_typed_by_hand(script, page):
    quoted = script("quoted")
    text = (ROOT / page).read_text(encoding="utf-8").partition("# Accuracy")[2].partition("## Documentation")[0]
    typed = quoted.FIGURE.sub("", quoted.TABLE.sub("", text))
    assert set(re.findall(r"\d+\.\d+(?!B)|\d+%", typed)) <= {"80%", "95%"}


def test_the_share_that_new_documents_keep_follows_from_the_runs(script):
    assert script("kept").shipped() == KEPT


def test_a_run_on_new_documents_moves_the_share_as_far_as_its_error_allows_worked_by_hand(script):
    exact = {"domain": "a", "same_gain": "10", "same_error": "0", "new_gain": "1", "new_error": "0"}
    assert script("kept").share([exact]) == pytest.approx((6 * 0.8 + 0.1) / 7)
    assert script("kept").share([exact, exact]) == pytest.approx((6 * 0.8 + 0.1) / 7)
    assert script("kept").share([exact, exact | {"domain": "b"}]) == pytest.approx((6 * 0.8 + 0.2) / 8)
    assert script("kept").share([exact | {"new_error": "1000"}]) == pytest.approx(0.8, abs=1e-4)


def test_one_call_gives_the_published_protocols_folds(dap):
    bank = RESULTS / "curves/flan-t5-small.de-en"
    assert "published" in dap(f"evaluate {bank} --experiments published --methods default exp3 --curves folds").out
    stored = read_curves(RESULTS / "folds/published.csv")
    for key, curves in read_curves(Path("folds/published.csv")).items():
        np.testing.assert_allclose([each.predicted for each in curves], [e.predicted for e in stored[key]], atol=0.01)
