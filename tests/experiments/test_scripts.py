"""The committed tables are what the scripts make of the committed folds, and those are what `dap evaluate` gives."""

import importlib
import re
from pathlib import Path

import numpy as np
import pytest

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


@pytest.mark.parametrize("page", ["README.md", "docs/accuracy.md"])
def test_the_docs_quote_the_tables(page):
    """A row of figures is a row of a table in results/, and a figure in a sentence stands in one that it links to."""
    text = (ROOT / page).read_text(encoding="utf-8")
    text = text[text.index("# Accuracy") :].partition("## Limits")[0]
    for section in text.split("\n## "):
        names = re.findall(r"results/(tables/[\w-]+\.md)", section)
        tables = "".join((RESULTS / name).read_text(encoding="utf-8") for name in names)
        if "pilot_checks.csv" not in section:
            rows = [line for line in section.splitlines() if re.search(r"\| [+-]?\d", line)]
            assert [row for row in rows if row not in tables] == []
            figures = re.findall(r"(?<![\w.-])(\d+\.\d+|\d+%)(?![\w.]\w|B)", section)
            assert set(figures) - {"80%", "95%"} - set(re.findall(r"\d+\.\d+|\d+%", tables)) <= {"0.12"}  # the rate


def test_one_call_gives_the_published_protocols_folds(dap):
    bank = RESULTS / "curves/flan-t5-small.de-en"
    assert "published" in dap(f"evaluate {bank} --experiments published --methods default exp3 --curves folds").out
    stored = read_curves(RESULTS / "folds/published.csv")
    for key, curves in read_curves(Path("folds/published.csv")).items():
        np.testing.assert_allclose([each.predicted for each in curves], [e.predicted for e in stored[key]], atol=0.01)
