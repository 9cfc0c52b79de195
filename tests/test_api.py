"""Python can do what the commands do, from files or from memory."""

from pathlib import Path

import numpy as np
import pytest
import toy_text

import dap as package

SEGMENTS, PILOT = toy_text.sources(1200), toy_text.pairs(60, seed=3)


@pytest.fixture
def setup(dap, no_model, invented_predictor):
    Path("a.txt").write_text("\n".join(SEGMENTS + SEGMENTS[:300]))
    Path("b.txt").write_text("\n".join(SEGMENTS[600:]))
    toy_text.write_pairs(Path("pilot.tsv"), PILOT)
    return {"pair": "en-de", "predictor": invented_predictor}


def test_a_forecast_from_memory_is_the_commands_json_and_text(dap, no_model, setup):
    command = f"forecast a.txt {no_model} --rate 0.1 --budget 200 --target +3 --sentences 50,90000 --pilot pilot.tsv"
    spaced = [f" {segment}\u00a0" for segment in SEGMENTS] + ["", *SEGMENTS[:300]]
    question = {"rate": np.float64(0.1), "budget": 200, "target": "+3", "sentences": np.array([50, 90_000])}
    found = package.forecast(segments=iter(spaced), pilot=PILOT, **question, **setup)
    ran = dap(command)
    assert found.to_dict() == dap(f"{command} --json").json
    assert f"{found.to_text()}\n" == ran.out.replace("a.txt", "FILES")
    assert found.warnings and [f"dap: warning: {each}" for each in found.warnings] == ran.err.splitlines()


def test_a_notebook_shows_the_picture_and_the_table(setup):
    results = package.forecast("a.txt", **setup), package.compare(["a.txt", "b.txt"], budget=900, rate=0.1, **setup)
    for each in results:
        assert "<img" in (shown := each._repr_html_()) and "<table" in shown


def test_a_segment_with_its_translation_counts_as_translated(setup):
    pairs = toy_text.pairs(1200)
    found = package.forecast(segments=[*SEGMENTS, *pairs[:70], (SEGMENTS[80], "")], **setup)
    assert (found.have, found.segments) == (70, 1271)


def test_a_comparison_from_memory_is_the_commands(dap, no_model, setup):
    domains = {"a.txt": SEGMENTS + SEGMENTS[:300], "b.txt": SEGMENTS[600:]}
    expected = dap(f"compare a.txt b.txt {no_model} --rate 0.1 --budget 900 --json").json
    assert package.compare(domains, budget=900, rate=0.1, **setup).to_dict() == expected


def test_a_sample_from_memory_is_the_commands(dap, setup):
    found = package.sample(segments=SEGMENTS, sentences=30, have=10)
    dap("sample a.txt --sentences 30 --have 10 --out command.txt")
    assert [found.batch, found.test] == [Path(f"command{part}.txt").read_text().splitlines() for part in ("", ".test")]
    package.sample(segments=SEGMENTS, pair="en-de", sentences=30, have=10, out="python.xlf")
    assert found.batch[0] in Path("python.xlf").read_text()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({}, "either files or segments"),
        ({"files": "a.txt", "segments": SEGMENTS}, "either files or segments"),
        ({"segments": "One string."}, "a list"),
        ({"segments": [*SEGMENTS, None]}, "segment 1,201"),
        ({"segments": ["x" * 10**6]}, "limit"),
        ({"files": "a.txt", "rate": float("nan")}, "--rate: nan"),
        ({"files": "a.txt", "rate": 1, "rate_unit": "line"}, "'word' or 'character'"),
        ({"files": "a.txt", "budget": 5}, "--rate"),
        ({"files": "a.txt", "sentences": [-1]}, "whole number"),
        ({"files": "a.txt", "observed": {0: float("nan")}}, "no chrF"),
        ({"files": "a.txt", "pilot": PILOT[:3]}, "at least 20"),
    ],
)
def test_a_mistake_is_a_dap_error(setup, arguments, message):
    with pytest.raises(package.DapError, match=message):
        package.forecast(**arguments, **setup)
