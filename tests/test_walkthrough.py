"""The commands of docs/walkthrough.md, on a tiny model that is really fine-tuned, though too briefly to gain."""

import importlib
import json
import re
from pathlib import Path

import toy_text

ROOT = Path(__file__).parent.parent


def test_from_a_memory_to_a_proven_model(dap, tiny_baseline, monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "experiments")
    story = importlib.import_module("walkthrough").story(toy_text.pairs(2680), 420, tiny_baseline)
    read, asked, owned, again, target, order, adapted, proof = (printed for _, printed in story)
    assert "2,680" in read
    assert asked.startswith("Buy no training data. Adapt")
    assert "your own scores" in again
    assert "+3.0 chrF" in target
    assert "is recorded as dap.orders" in order
    first, second = (json.loads(Path(each, "result.json").read_text()) for each in ("owned", "adapted"))
    assert (first["baseline"], first["test_set"]) == (second["baseline"], second["test_set"])
    assert f"to {first['score']:.2f}" in owned
    assert f"to {second['score']:.2f}" in adapted
    assert second["trained_on"] > first["trained_on"]
    assert f"from {first['score']:.2f} to {second['score']:.2f}" in proof


def test_the_page_quotes_what_the_commands_printed():
    page, printed = ((ROOT / each).read_text("utf-8") for each in ("docs/walkthrough.md", "results/walkthrough.txt"))
    quotes = [" ".join(each.replace(">", "").split()) for each in re.findall(r"(?m)(?:^> .*\n)+", page)]
    assert len(quotes) == 6
    assert [each for each in quotes if each not in " ".join(printed.split())] == []
