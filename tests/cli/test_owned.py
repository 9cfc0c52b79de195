"""What a buyer owns comes first."""

import json
from pathlib import Path

import numpy as np
import pytest
import simulated
import toy_text

from dap.observations.pilots.rehearsal import Rehearsal

ASK = "forecast in.txt memory.tsv --pair en-de --rate 0.1 --json"
NAMES = [letter + rest for letter in "BDKM" for rest in ("ara", "ino", "ela", "uri")]
_CHANCE = np.random.default_rng(0)
PAIRS = [  # the phrase book's sentences are near copies of each other, until they are signed
    (f"{source} ({signed})", f"{target} ({signed})")
    for source, target in toy_text.pairs(2400)
    for signed in [", ".join(_CHANCE.choice(NAMES, 3))]
]


@pytest.fixture(autouse=True)
def files(dap):
    Path("in.txt").write_text("\n".join(dict(PAIRS)))
    toy_text.write_pairs(Path("memory.tsv"), PAIRS[:1200])


def test_an_untried_memory_is_adapted_on_first_and_gives_the_test_set(dap):
    answer = dap(f"{ASK} --engine acme").json
    chosen, memory = answer["recommendation"], answer["memory"]
    assert (chosen["action"], chosen["adapt_first"], chosen["total_cost"], memory["test"]) == ("dont_buy", True, 0, 300)
    assert [step["step"] for step in answer["steps"]][:2] == ["today", "owned"] and answer["steps"][1]["gain"] > 2
    assert "dap adapt in.txt memory.tsv --pair en-de --engine acme" in dap(f"{ASK[:-7]} --engine acme").out


def test_an_engines_output_on_the_drawn_pilot_gives_todays_score(dap):
    assert dap("sample in.txt memory.tsv --pair en-de --sentences 0 --out own.txt").status == 0
    pilot, test = (Path(f"own.owned-{part}.txt").read_text().splitlines() for part in ("pilot", "test"))
    assert len(pilot) == len(test) == 300 and not set(pilot) & set(test)
    outputs = [dict(PAIRS)[source].replace("e", "a", 2) for source in pilot]
    Path("acme.txt").write_text("\n".join(outputs), encoding="utf-8")
    Path("references.txt").write_text("\n".join(map(dict(PAIRS).get, pilot)), encoding="utf-8")
    today = dap(f"{ASK} --engine acme --engine-output acme.txt").json["steps"][0]["chrf"]
    assert today == pytest.approx(dap("score acme.txt references.txt --json").json["chrf"], abs=0.2)


def test_a_result_is_an_observation_and_ends_the_advice_to_adapt_first(dap):
    result = {"format": 1, "system": "acme", "pair": "en-de", "adaptation": "external", "trained_on": 900}
    result |= {"metric": "chrf", "baseline": 45, "score": 55, "baseline_error": 0.1, "gain_error": 0.1, "segments": 300}
    Path("result.json").write_text(json.dumps(result))
    answer = dap(f"{ASK} --engine acme --observed result.json").json
    assert [step["chrf"] for step in answer["steps"][:2]] == pytest.approx([45, 55], abs=0.7)
    assert answer["recommendation"]["sentences"] > 0 == answer["recommendation"]["test_sentences"]
    assert "not other" in dap(f"{ASK} --engine other --observed result.json").refusal


def test_a_rehearsal_catches_a_memory_in_another_style(dap, no_model, monkeypatch):
    simulated.stand_in(monkeypatch)
    Path("in.txt").write_text("\n".join(dict(PAIRS[1200:])))
    toy_text.write_pairs(Path("pilot.tsv"), PAIRS[1200:1400])
    before = np.linspace(55, 65, 200)
    monkeypatch.setattr("dap.forecasting.pipeline.rehearse", lambda *_: Rehearsal(900, before, before - 4))
    hoped, tried = (dap(f"{ASK} {no_model} --pilot pilot.tsv {flags}").json for flags in ("", "--rehearse"))
    assert hoped["have_relevant"] > 1000 and 0 < tried["have_relevant"] <= 200  # only the sample's pairs are left
    assert tried["rehearsal"]["gain"] == -4 and tried["recommendation"]["sentences"] > 0


def test_an_observed_size_counts_by_its_relevance(dap):
    others = [(f"Valve {n} of pump {n * 7919 % 1000} leaks oil.", f"Ventil {n} leckt.") for n in range(5000)]
    toy_text.write_pairs(Path("memory.tsv"), PAIRS[:300] + others)
    total = dap(f"{ASK} --engine acme --observed 0=50,5300=55 --sentences 1000").json
    assert total["have_relevant"] < 400 and total["curve"][0]["chrf"] == pytest.approx(55, abs=0.7)
    assert total["curve"][1]["gain"] > 2
