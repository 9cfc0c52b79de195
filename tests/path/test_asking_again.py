"""A second question does no slow work again, and never gets an answer about files that have changed."""

import os
from pathlib import Path

import pytest
import toy_text

from dap.selection import relevance
from dap.text import matching
from dap.text.readers import recent, walk

PAIRS = toy_text.pairs(700)
PLAN = """
budget = 500
source = "en"
targets = ["de"]
engine = "acme"
memory = ["memory.tsv"]
rates = { word = 0.2, matches = { 75 = 0.5 } }
domains = { a.files = ["a.txt"], b.files = ["b.txt"] }
"""


@pytest.fixture(autouse=True)
def files(dap, monkeypatch):
    monkeypatch.setattr(recent, "_LARGE", 20_000)
    monkeypatch.setattr(recent, "_readings", {})
    Path("a.txt").write_text("\n".join(source for source, _ in PAIRS[:150]))
    Path("b.txt").write_text("\n".join(source for source, _ in PAIRS[150:300]))
    Path("memory.tsv").write_text("\n".join(map("\t".join, PAIRS[290:])), encoding="utf-8")
    Path("plan.toml").write_text(PLAN)


def noted(monkeypatch, owner, name):
    """The first argument of each call."""
    calls = []
    function = getattr(owner, name)
    monkeypatch.setattr(owner, name, lambda first, *rest: calls.append(first) or function(first, *rest))
    return calls


def test_a_plan_indexes_its_memory_once_and_neither_reads_nor_weighs_it_again(dap, monkeypatch):
    indexed = noted(monkeypatch, matching, "_Tokenised")
    weighed = noted(monkeypatch, relevance, "relevant")
    read = noted(monkeypatch, walk, "normalised")
    first = dap("plan --json").json
    assert list(map(len, indexed)) == [410]
    assert dap("plan --json").json == first
    assert len(weighed) == 2
    assert [document.name for document in read].count("memory.tsv") == 1


def test_a_changed_file_is_read_again_even_with_the_same_size_and_date(dap):
    ask = "forecast a.txt memory.tsv --pair en-de --engine acme --json"
    before = dap(ask).json["segments"]
    status = Path("a.txt").stat()
    Path("a.txt").write_text(Path("a.txt").read_text().replace(" ", "\n", 1))
    os.utime("a.txt", ns=(status.st_atime_ns, status.st_mtime_ns))
    assert dap(ask).json["segments"] == before + 1
