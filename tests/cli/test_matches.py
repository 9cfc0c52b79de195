"""Forecasting matches in the prompt, with a mock engine that knows the phrase book only as far as it is shown."""

import subprocess
import sys
from pathlib import Path

import mock_endpoint
import pytest
import toy_text

PAIRS = toy_text.pairs(2400)
PILOT, KNOWN = PAIRS[:200], dict(PAIRS)
MISTAKES = {
    "Haus": "Gebäude",
    "kauft": "erwirbt",
    "Tisch": "Pult",
    "Auto": "Fahrzeug",
    "Buch": "Werk",
    "Arzt": "Doktor",
}


def engine(reads_prompt):
    def answer(body):
        *earlier, last = (each["content"] for each in body["messages"])
        text = KNOWN[last.splitlines()[-1]]
        for right, wrong in MISTAKES.items():
            if not (reads_prompt and right in " ".join(earlier)):
                text = text.replace(right, wrong)
        return mock_endpoint.completion(text)

    return mock_endpoint.serving(answer)


@pytest.fixture
def ask(dap):
    Path("in.txt").write_text("\n".join(dict(PAIRS[200:])))
    toy_text.write_pairs(Path("pilot.tsv"), PILOT)
    return "forecast in.txt --pair en-de --engine mock --pilot pilot.tsv --have 0 --sentences 2000 --json"


def test_a_rehearsal_tells_an_engine_that_uses_its_matches_and_is_paid_for_once(dap, ask):
    with engine(reads_prompt=True) as server:
        ran = dap(f"{ask} --url {server.url} --rehearse")
        answer, sent = ran.json, len(server.requests)
        assert (answer["adapt"], sent) == ("matches", 400) and ran.err.count("Requests to send") == 1
        assert answer["curve"][1]["gain_high"] > answer["curve"][1]["gain"] > answer["rehearsal"]["gain"] > 3
        code = "import sys; from dap.cli.main import main; sys.exit(main(sys.argv[1:]) or 'torch' in sys.modules)"
        again = [sys.executable, "-c", code, *ask.split(), "--url", server.url, "--rehearse", "--rate", "0.1"]
        subprocess.run(again, capture_output=True, check=True)
        assert len(server.requests) == sent


def test_an_engine_that_ignores_its_matches_is_forecast_to_gain_nothing(dap, ask):
    with engine(reads_prompt=False) as server:
        answer = dap(f"{ask} --url {server.url} --rehearse --rate 0.1").json
    assert answer["recommendation"]["action"] == "dont_buy" and abs(answer["curve"][1]["gain"]) < 0.3


def test_a_pilots_corrections_make_a_glossary_whose_worth_is_measured(dap, ask):
    with engine(reads_prompt=True) as server:
        assert dap(f"{ask} --url {server.url} --write-glossary terms.csv").status == 0
        assert '"buys","kauft"' in Path("terms.csv").read_text(encoding="utf-8")
        assert dap(f"{ask} --url {server.url} --rehearse --glossary terms.csv").json["rehearsal"]["glossary_gain"] > 3


def test_a_glossary_of_the_scored_segments_themselves_measures_nothing(dap, ask):
    toy_text.write_pairs(Path("terms.tsv"), PILOT)
    with engine(reads_prompt=True) as server:
        answer = dap(f"{ask} --url {server.url} --rehearse --glossary terms.tsv").json
    assert answer["rehearsal"]["glossary_gain"] is None
    assert not any(" = " in str(body) for body in server.requests)


def test_too_many_requests_are_refused_before_any_is_sent(dap, ask):
    with engine(reads_prompt=True) as server:
        assert "--max-requests" in dap(f"{ask} --url {server.url} --rehearse --max-requests 300").refusal
        assert not server.requests


def test_all_ways_stand_side_by_side_and_dear_prompts_decide(dap, ask):
    line = "forecast in.txt --pair en-de --engine mock --adapt all --rate 0.1 --words-per-year 1000000 --json"
    free, dear = (dap(f"{line} {flags}").json for flags in ("--plot ways.png", "--token-price 5000"))
    nets = [{way["adapt"]: way["payback"]["net"] for way in each["ways"]} for each in (free, dear)]
    assert nets[0]["matches"] > 0 >= nets[1]["matches"] and nets[0]["finetune"] == nets[1]["finetune"]
    assert (free["adapt"], dear["adapt"]) == (max(nets[0], key=nets[0].get), "finetune")
