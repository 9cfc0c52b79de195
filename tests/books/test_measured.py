"""What a plan owns comes first, and it buys more only on something measured."""

import json
import shlex
from pathlib import Path

import pytest
import toy_text
import vendor
from mock_endpoint import completion, serving

PAIRS = toy_text.pairs(2600)
TOWN = ('files = ["farm"]', 'files = ["farm"]\n[domains.town]\nfiles = ["town"]')


def top(*lines):
    return "[rates]", "\n".join(["words_per_year = 1e7", "train_on_edits = false", *lines, "[rates]"])


def in_farm(line):
    return "[domains.farm]", f"[domains.farm]\n{line}"


def poorly(source):
    return vendor.translate(source).replace("e", "a", 3)


def first(dap, flags=""):
    return dap(f"plan --json {flags}").json["batches"][0]


def commands(ran, name):
    return [line.partition(": dap ")[2] for line in ran.out.splitlines() if f": dap {name}" in line]


@pytest.mark.parametrize(("most", "action"), [(50, "wait"), (120, "dont_buy"), (None, "dont_buy")])
def test_a_pilot_that_has_merely_come_back_buys_nothing(dap, write_plan, pilots_first, most, action):
    write_plan(top())
    assert first(dap, "--out out")["action"] == "pilot"
    for file in Path("out").glob("*.xlf"):
        vendor.give_back(file, most=most)
    answer = dap("plan --out out --json").json
    assert (answer["batches"][0]["action"], answer["written"]) == (action, [])
    assert answer["batches"][0]["adapt_first"] == (action != "wait")


def test_the_command_adapts_on_one_domain_and_its_result_decides(dap, write_plan, pilots_first):
    write_plan(top('engine = "acme"'), TOWN)
    dap("plan --out out")
    for file in Path("out").glob("*.xlf"):
        vendor.give_back(file)
    farm, _ = commands(dap("plan"), "adapt")
    assert dap(farm).status == 0
    folder = Path(shlex.split(farm)[-1])
    sources = (folder / "test/source.txt").read_text().splitlines()
    assert set(sources) == set(vendor.sources("out/farm.en-de.1.test.xlf"))
    trained = {line.split("\t")[0] for line in (folder / "train.tsv").read_text("utf-8").splitlines()}
    assert trained and trained <= set(vendor.sources("out/farm.en-de.1.xlf"))

    Path("before.txt").write_text("\n".join(map(poorly, sources)), "utf-8")
    result = dap(f"score before.txt {folder}/test/test.tmx --baseline before.txt --pair en-de --json").json
    write_plan(top('engine = "acme"'), TOWN, in_farm('observed = "result.json"'))
    planned = {}
    for gain in (8, -3):
        changed = {"baseline": 50, "score": 50 + gain, "trained_on": 300}
        Path("result.json").write_text(json.dumps(result | changed))
        planned[gain], town = dap("plan --json").json["batches"]
        assert not planned[gain]["adapt_first"] and town["adapt_first"]
    assert (planned[8]["action"], planned[-3]["action"]) == ("buy", "dont_buy")
    assert planned[8]["measured"][-1]["chrf"] == 58


def test_a_memory_gives_the_pilot_and_the_test_set_and_neither_is_bought(dap, write_plan):
    toy_text.write_pairs(Path("memory.tsv"), PAIRS[:800])
    write_plan(top('memory = "memory.tsv"'))
    answer = dap("plan --out out --json").json
    [batch] = answer["batches"]
    assert batch["adapt_first"] and batch["memory"]["test"] == 200 and batch["memory"]["pilot"] > 0
    assert "pilot" in batch["evidence"] and answer["written"] == []
    write_plan(top('memory = "memory.tsv"'), in_farm("observed = { de = { 0 = 50, 600 = 60 } }"))
    batch = first(dap, "--out out")
    assert (batch["action"], batch["test_sentences"], list(Path("out").glob("*test*"))) == ("buy", 0, [])


def test_an_engine_gets_the_sources_of_the_memorys_pilot_and_test_set_at_no_cost(dap, write_plan):
    toy_text.write_pairs(Path("memory.tsv"), PAIRS[:800])
    keys = 'engine = "acme"', 'memory = "memory.tsv"'
    write_plan(top(*keys))
    assert commands(dap("plan"), "plan") == ["plan plan.toml --out batches"]
    pilot, test = dap("plan --out out --json").json["written"]
    assert (Path(pilot).name, Path(test).name) == ("farm.en-de.owned-pilot.xlf", "farm.en-de.owned-test.xlf")
    dap("sample farm memory.tsv --pair en-de --sentences 0 --out own.xlf")
    assert vendor.sources(pilot, test) == vendor.sources("own.owned-pilot.xlf", "own.owned-test.xlf")

    vendor.give_back(pilot, translation=poorly)
    answer = dap("plan --out out --json").json
    assert (answer["spent"], answer["written"], answer["batches"][0]["have"]) == (0, [], 600)
    assert "list it under engine_output" in answer["warnings"][0]
    Path("returned").rename("acme")
    write_plan(top(*keys, 'engine_output = "acme"'))
    assert first(dap)["evidence"] == ["source_text", "pilot", "engine_output"]


def test_a_plans_own_pilot_is_scored_and_not_sold(dap, write_plan):
    toy_text.write_pairs(Path("pilot.tsv"), PAIRS[:500])
    write_plan(top(), in_farm('pilot = "pilot.tsv"'))
    assert "pilot" in first(dap, "--out out")["evidence"]
    sold = vendor.sources(*Path("out").glob("*.xlf"))
    assert sold and set(sold).isdisjoint(source for source, _ in PAIRS[:500])


def test_another_metric_takes_own_scores_and_names_the_keys_without_them(dap, write_plan):
    write_plan(top('metric = "comet:0-1"'))
    assert "for farm, en-de" in (refusal := dap("plan").refusal) and "the key observed" in refusal
    write_plan(top('metric = "comet:0-1"'), in_farm("observed = { de = { 0 = 0.7, 300 = 0.76 } }"))
    batch = first(dap)
    assert batch["metric"].lower() == "comet" and 0 < batch["score_gain"] < 0.3


def test_an_endpoint_is_rehearsed_with_matches_and_the_glossary(dap):
    def answer(body):
        *_, example, _, asked = (turn["content"] for turn in body["messages"])
        source = next(source for source, _ in PAIRS if source in asked)
        return completion(
            vendor.translate(source) if "= Bauer" in str(body) or source[:8] in example else poorly(source)
        )

    Path("farm.txt").write_text("\n".join(source for source, _ in PAIRS))
    toy_text.write_pairs(Path("pilot.tsv"), PAIRS[:200])
    toy_text.write_pairs(Path("terms.tsv"), [("farmer", "Bauer")])
    with serving(answer) as server:
        Path("plan.toml").write_text(
            f'budget = 900\nsource = "en"\ntargets = ["de"]\nurl = "{server.url}"\nengine = "mock"\nexamples = 2\n'
            'adapt = "matches"\nglossary = "terms.tsv"\npilot = "pilot.tsv"\n'
            '[rates]\nword = 0.1\n[domains.farm]\nfiles = "farm.txt"\nwords_per_year = 1e7\n'
        )
        batch, sent = first(dap, "--rehearse"), len(server.requests)
        assert commands(dap("plan --rehearse"), "plan") == ["plan plan.toml --rehearse --out batches"]
        assert len(server.requests) == sent
    assert {sum(turn["role"] == "assistant" for turn in body["messages"]) for body in server.requests} == {2}
    assert batch["adapt"] == "matches" and batch["rehearsal"]["gain"] > 0 and batch["rehearsal"]["glossary_gain"] > 0
