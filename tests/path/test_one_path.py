"""Every command keeps the same books, whichever wrote them."""

import json
import re
import shutil
import zipfile
from pathlib import Path

import pytest
import toy_text
import vendor

import dap as package
from dap.errors import as_argument, spelling

PAIRS = toy_text.pairs(2600)
ENGINE = "--pair en-de --engine acme"
PLAN = """budget = 900
source = "en"
targets = ["de"]
engine = "acme"
[rates]
word = 0.1
[domains.farm]
files = "farm.txt"
"""


@pytest.fixture(autouse=True)
def files(dap):
    Path("farm.txt").write_text("\n".join(dict(PAIRS[:1500])))
    Path("plan.toml").write_text(PLAN)


def printed(ran, command):
    """The commands of this name that an answer gives."""
    assert ran.status == 0, ran.err
    return [line[line.index(f"dap {command} ") + 4 :] for line in ran.out.splitlines() if f"dap {command} " in line]


def lines(file):
    return Path(file).read_text("utf-8").splitlines()


def trained(folder):
    return {line.split("\t")[0] for file in Path(folder).glob("*.tsv") for line in lines(file)}


def translate_test_set(folder):
    """An engine that drops two words before adapting, and one after."""
    references = [line.split() for line in lines(f"{folder}/test/reference.txt")]
    for name, dropped in (("before.txt", (1, 3)), ("after.txt", (1,))):
        texts = (" ".join("so" if at in dropped else word for at, word in enumerate(words)) for words in references)
        Path(folder, "test", name).write_text("\n".join(texts), "utf-8")


def give_all_back(folder="out"):
    for file in Path(folder).glob("*.xlf"):
        vendor.give_back(file)


def test_a_scored_sample_is_owned_and_the_printed_order_holds_none_of_it(dap):
    toy_text.write_pairs(Path("pilot.tsv"), PAIRS[:300])
    Path("acme.txt").write_text("\n".join(target.replace("e", "a", 2) for _, target in PAIRS[:300]), "utf-8")
    ask = f"forecast farm.txt {ENGINE} --pilot pilot.tsv --engine-output acme.txt --rate 0.1 --budget 700"
    assert dap(f"{ask} --json").json["have"] == 300
    [order] = printed(dap(ask), "sample")
    assert dap(order).status == 0
    sold = vendor.sources(*Path().glob("*.xlf"))
    assert len(sold) > 500
    assert dap("sample farm.txt --pair en-de --sentences 150 --out later.xlf").status == 0
    assert set(sold + vendor.sources("later.xlf")).isdisjoint(dict(PAIRS[:300]))


def test_a_sample_does_not_make_post_edits_arrive_sooner_and_adapting_waits_for_the_test_set(dap):
    toy_text.write_pairs(Path("pilot.tsv"), PAIRS[1500:1900])
    Path("acme.txt").write_text("\n".join(toy_text.flawed([target for _, target in PAIRS[1500:1900]], 0.4)), "utf-8")
    ask = f"forecast farm.txt {ENGINE} --pilot pilot.tsv --engine-output acme.txt --rate 0.1 --words-per-year 200000"
    last = dap(f"{ask} --json").json["recommendation"]["schedule"][-1]
    words = len(Path("farm.txt").read_text().split()) / 1500
    assert last["month"] == pytest.approx((last["sentences"] - 400) * words / 200_000 * 12, rel=1e-3)
    ran = dap(ask)
    assert (len(printed(ran, "sample")), printed(ran, "adapt")) == (1, [])


@pytest.mark.parametrize(("flags", "is_scored"), [("", False), ("--post-edited", True)])
def test_a_sample_on_other_topics_is_scored_only_if_it_is_the_teams_post_edits(dap, flags, is_scored):
    Path("pumps.txt").write_text("\n".join(f"Valve {n} of the pump {n * 7919 % 1000} leaks oil." for n in range(400)))
    toy_text.write_pairs(Path("pilot.tsv"), PAIRS[:200])
    Path("acme.txt").write_text("\n".join(toy_text.flawed([target for _, target in PAIRS[:200]], 0.4)), "utf-8")
    answer = dap(f"forecast pumps.txt {ENGINE} --pilot pilot.tsv --engine-output acme.txt {flags} --json").json
    assert ("pilot" in answer["evidence"]["used"]) == is_scored


def test_a_system_that_a_rehearsal_did_not_change_is_not_to_be_adapted():
    outputs = dict(zip(dict(PAIRS), toy_text.flawed([target for _, target in PAIRS], 0.4), strict=True))

    class Deaf:
        def translate(self, segments):
            return [outputs[each] for each in segments]

        def adapt(self, _):
            return self

    asked = {"pilot": PAIRS[:200], "rehearse": True, "rate": 0.1, "words_per_year": 1e7, "system_name": "deaf"}
    chosen = package.forecast("farm.txt", "en-de", system=Deaf(), **asked).to_dict()["recommendation"]
    assert (chosen["action"], chosen["schedule"], chosen["total_cost"]) == ("dont_buy", [], 0)


def test_a_memory_that_was_all_trained_on_gives_no_test_set(dap):
    toy_text.write_pairs(Path("memory.tsv"), PAIRS[:800])
    answer = dap(f"forecast farm.txt memory.tsv {ENGINE} --observed 0=50,800=55 --json").json
    assert (answer["have_relevant"], answer["memory"]["test"]) == (800, 0)


def test_the_plan_that_a_forecast_writes_gives_that_forecasts_figures(dap):
    stakes = "--rate 0.125 --budget 900 --words-per-year 3000000 --no-train-on-edits --observed 0=50,200=54"
    alone = dap(f"forecast farm.txt {ENGINE} {stakes} --write-plan own.toml --json").json["recommendation"]
    [planned] = dap("plan own.toml --json").json["batches"]
    assert alone["sentences"] > 0
    assert {name: planned[name] for name in alone} == alone


def test_a_text_that_is_all_in_the_sample_has_nothing_to_sell(dap):
    toy_text.write_pairs(Path("pilot.tsv"), PAIRS[:1500])
    assert (
        "has a translation" in dap("sample farm.txt --pair en-de --pilot pilot.tsv --sentences 9 --out b.xlf").refusal
    )


def test_a_sample_sells_nothing_that_a_plan_has_ordered_and_the_plan_counts_the_sample(dap):
    first = dap("plan --out out --json").json["cost_now"]
    assert dap("sample farm.txt --pair en-de --sentences 100 --rate 0.1 --out more.xlf").status == 0
    more = vendor.sources("more.xlf")
    assert set(more).isdisjoint(vendor.sources(*Path("out").glob("*.xlf")))
    assert not Path("more.test.xlf").exists()
    assert dap("plan --json").json["spent"] == pytest.approx(first + len(" ".join(more).split()) / 10)


def test_a_plan_that_was_moved_from_its_books_names_the_batches(dap):
    dap("plan --out out")
    Path("config").mkdir()
    Path("config/plan.toml").write_text(PLAN.replace("farm.txt", "../farm.txt"))
    Path("plan.toml").unlink()
    assert "farm.en-de.1.xlf" in dap("plan config/plan.toml --out out").refusal
    Path("plan.orders").rename("config/plan.orders")
    assert dap("plan config/plan.toml --out out --json").json["written"] == []


def test_a_copy_of_the_books_is_not_counted_and_only_the_copy_is_to_be_deleted(dap):
    cost = dap("plan --out out --json").json["cost_now"]
    shutil.copytree("plan.orders", "plan - Copy.orders")
    answer = dap("plan --json").json
    assert answer["spent"] == cost
    assert answer["warnings"] == [
        "plan - Copy.orders holds only copies of other orders, and was not counted; delete it."
    ]


def test_gains_count_from_the_largest_size_that_was_measured_unless_have_says_otherwise(dap):
    ask = f"forecast farm.txt {ENGINE} --observed 0=58,3000=63 --json"
    measured, fresh = (dap(f"{ask} {flags}").json for flags in ("", "--have 0"))
    assert (measured["have"], fresh["have"]) == (3000, 0)
    assert measured["curve"][0]["chrf"] == pytest.approx(63, abs=1)


@pytest.mark.parametrize("suffix", ["xlf", "tsv"])
def test_the_ordered_test_set_stays_the_test_set_in_whatever_file_it_returns(dap, suffix):
    dap("sample farm.txt --pair en-de --sentences 400 --test-sentences 60 --out out/b.xlf")
    Path("back").mkdir()
    vendor.give_all_back("out", "back", marked=suffix == "xlf")
    assert dap(f"adapt back {ENGINE} --out upload").status == 0
    assert set(lines("upload/test/source.txt")) == set(vendor.sources("out/b.test.xlf"))
    assert trained("upload") == set(vendor.sources("out/b.xlf"))


def test_a_test_set_that_is_still_out_is_not_replaced(dap):
    dap("sample farm.txt --pair en-de --sentences 400 --out out/b.xlf")
    vendor.give_back("out/b.xlf")
    assert dap(f"forecast farm.txt returned {ENGINE} --json").json["recommendation"]["waits_for"] == "order"
    assert "test set of the order farm.en-de.1" in dap(f"adapt returned {ENGINE} --out upload").refusal


def test_a_memory_that_grows_keeps_its_test_set(dap):
    toy_text.write_pairs(Path("memory.tsv"), PAIRS[:600])
    dap(f"adapt memory.tsv {ENGINE} --out first")
    toy_text.write_pairs(Path("memory.tsv"), PAIRS[:2000][::-1])
    dap(f"adapt memory.tsv {ENGINE} --out second")
    assert set(lines("first/test/source.txt")) == set(lines("second/test/source.txt"))
    assert len(trained("second")) == 2000 - 150


def test_a_plans_commands_take_one_domain_from_a_zip_and_its_result_comes_back_unnamed(dap):
    Path("town.txt").write_text("\n".join(dict(PAIRS[1480:])))
    Path("plan.toml").write_text(f'{PLAN}[domains.town]\nfiles = "town.txt"\n')
    dap("plan --out out")
    give_all_back()
    with zipfile.ZipFile("delivery.zip", "w") as archive:
        for file in Path("returned").iterdir():
            archive.write(file, file.name)
            file.unlink()
    Path("delivery.zip").rename("returned/delivery.zip")
    for domain, command in zip(("farm", "town"), printed(dap("plan"), "adapt"), strict=True):
        folder = command.split()[-1]
        [scoring] = printed(dap(command), "score")
        assert set(lines(f"{folder}/test/source.txt")) == set(vendor.sources(f"out/{domain}.en-de.1.test.xlf"))
        assert set(vendor.sources(f"out/{domain}.en-de.1.xlf")) <= trained(folder) <= set(lines(f"{domain}.txt"))
    translate_test_set(folder)
    result = dap(f"{scoring} --json").json
    farm, town = dap("plan --json").json["batches"]
    assert farm["measured"] == []
    assert town["measured"][-1]["chrf"] == pytest.approx(result["score"], abs=0.01)


def test_translations_that_two_files_dispute_are_not_trained_on(dap):
    dap("sample farm.txt --pair en-de --sentences 300 --out out/b.xlf")
    give_all_back()
    wrong = vendor.sources("out/b.xlf")[:3]
    vendor.give_back(
        "out/b.xlf", name="b_corrected.xlf", translation=lambda each: vendor.translate(each) + " Ja." * (each in wrong)
    )
    ran = dap(f"adapt returned {ENGINE} --out upload")
    assert "disagree on 3" in ran.err
    assert trained("upload") == set(vendor.sources("out/b.xlf")) - set(wrong)


def test_a_comparison_of_memories_says_how_to_adapt_and_then_counts_the_result(dap):
    toy_text.write_pairs(Path("a.tsv"), PAIRS[:600] + [(source, "") for source, _ in PAIRS[600:1300]])
    toy_text.write_pairs(Path("b.tsv"), PAIRS[1300:1900] + [(source, "") for source, _ in PAIRS[1900:]])
    ask = f"compare a.tsv b.tsv {ENGINE} --rate 0.1 --budget 900"
    first, _ = printed(dap(ask), "adapt")
    [scoring] = printed(dap(first), "score")
    translate_test_set(first.split()[-1])
    assert "recorded in dap.orders" in dap(scoring).out
    a, b = (each["recommendation"] for each in dap(f"{ask} --json").json["domains"])
    assert (a["adapt_first"], b["adapt_first"]) == (False, True)


@pytest.fixture
def result(dap):
    toy_text.write_pairs(Path("memory.tsv"), PAIRS[:600])
    dap(f"adapt memory.tsv {ENGINE} --out upload")
    translate_test_set("upload")
    found = dap(
        "score upload/test/after.txt upload/test/test.tmx --baseline upload/test/before.txt --pair en-de --json"
    ).json
    Path("result.json").write_text(json.dumps(found))
    return found


def test_a_run_counts_once_however_often_it_is_named(dap, result):
    ask = f"forecast farm.txt memory.tsv {ENGINE} --json"
    unnamed = dap(ask).json
    assert unnamed["steps"][1]["chrf"] == pytest.approx(result["score"], abs=1.5)
    assert dap(f"{ask} --observed result.json --observed ./result.json").json == unnamed


def test_another_engine_has_no_part_in_this_ones_result(dap, result):
    answer = dap("forecast farm.txt memory.tsv --pair en-de --engine other --rate 0.1 --budget 500 --json").json
    assert answer["statement"] is None
    assert answer["recommendation"]["adapt_first"]


def test_a_proof_and_the_statement_count_the_same_cost(dap):
    dap("sample farm.txt --pair en-de --sentences 300 --rate 0.1 --minimum 700 --out out/b.xlf")
    give_all_back()
    [scoring] = printed(dap(f"adapt farm.txt returned {ENGINE} --out upload"), "score")
    translate_test_set("upload")
    stakes = "--rate 0.1 --words-per-year 900000 --json"
    proved = dap(f"{scoring} {stakes}").json["payback"]
    stated = dap(f"forecast farm.txt returned {ENGINE} {stakes}").json["statement"]["payback"]
    assert proved["cost"] == stated["cost"] == 700
    assert proved["net"] == pytest.approx(stated["net"], rel=0.01)
    assert "upload was made from are missing" in dap(f"forecast farm.txt {ENGINE}").err


def test_a_budget_includes_what_is_ordered_without_a_plan_too(dap):
    dap("sample farm.txt --pair en-de --sentences 300 --rate 0.1 --minimum 700 --out out/b.xlf")
    give_all_back()
    answer = dap(f"forecast farm.txt {ENGINE} --rate 0.1 --budget 1200 --observed 0=50,300=56 --json returned").json
    assert answer["memory"] is not None
    assert 495 < answer["recommendation"]["total_cost"] <= 500


@pytest.mark.parametrize(("kept", "verdict"), [(0, "deploy"), (2, "keep")])
def test_a_second_round_that_is_scored_against_the_first_is_stated_from_the_start(dap, result, kept, verdict):
    toy_text.write_pairs(Path("memory.tsv"), PAIRS[:1200])
    [scoring] = printed(dap(f"adapt memory.tsv {ENGINE} --out second"), "score")
    shutil.copy("upload/test/after.txt", "second/test/before.txt")
    worse = zip(lines("upload/test/before.txt"), lines("upload/test/after.txt"), strict=True)
    better = zip(lines("upload/test/after.txt"), lines("upload/test/reference.txt"), strict=True)
    texts = [one if at % 4 else other for at, (one, other) in enumerate(worse if kept else better)]
    Path("second/test/after.txt").write_text("\n".join(texts), "utf-8")
    second = dap(f"{scoring} --no-post-edited --json").json
    stated = dap(f"forecast farm.txt memory.tsv {ENGINE} --json").json["statement"]
    assert stated["measured"] == pytest.approx(second["score"] - result["baseline"], abs=0.01)
    assert stated["verdict"] == verdict


def test_an_order_from_another_folder_goes_to_the_books_beside_the_text(dap, monkeypatch):
    dap("sample farm.txt --sentences 30 --out a.xlf")
    Path("sub").mkdir()
    monkeypatch.chdir("sub")
    assert "../dap.orders/farm.2.json" in dap("sample ../farm.txt --sentences 40 --out b.xlf").out
    assert not Path("dap.orders").exists()


def test_a_result_of_another_text_or_off_the_scale_is_refused(dap, result):
    Path("pumps.txt").write_text("\n".join(f"Valve {n} of the pump {n * 7919 % 1000} leaks oil." for n in range(400)))
    assert "another domain" in dap(f"forecast pumps.txt {ENGINE} --observed result.json").refusal
    Path("result.json").write_text(json.dumps(result | {"score": 150}))
    assert "its score is 150" in dap(f"forecast farm.txt {ENGINE} --observed result.json").refusal


def test_a_gain_over_the_last_adaptation_counts_from_the_first_baseline(dap, result):
    further = {"baseline": result["score"], "score": result["score"] + 3, "trained_on": 1200}
    Path("second.json").write_text(json.dumps(result | further))
    today, owned, *_ = dap(f"forecast farm.txt memory.tsv {ENGINE} --observed second.json --json").json["steps"]
    assert (today["chrf"], owned["chrf"]) == pytest.approx((result["baseline"], result["score"] + 3), abs=1.5)


def test_a_result_against_post_edits_is_no_observation(dap, result):
    shutil.rmtree("dap.orders")
    Path("result.json").write_text(json.dumps(result | {"post_edited": True}))
    answer = dap(f"forecast farm.txt memory.tsv {ENGINE} --observed result.json --json").json
    assert answer["evidence"]["used"] == ["source_text"]
    assert any("against post-edits" in warning for warning in answer["warnings"])


def test_python_names_a_mistake_as_it_was_written():
    with spelling(as_argument):
        with pytest.raises(package.DapError, match="no argument word_per_year; did you mean words_per_year"):
            package.forecast("farm.txt", "en-de", word_per_year=5)
        with pytest.raises(package.DapError, match='"\\+5"'):
            package.forecast("farm.txt", "en-de", engine="acme", target=+5)
        with pytest.raises(package.DapError, match=r"^`budget` needs a price; give rate=0\.12"):
            package.forecast("farm.txt", "en-de", budget=5)


def test_a_draw_that_is_not_written_is_no_order():
    assert package.sample("farm.txt", sentences=30).batch == package.sample("farm.txt", sentences=30).batch
    assert not Path("dap.orders").exists()


def test_an_order_past_the_text_is_told_where_the_rest_goes_though_a_test_set_is_owned(dap):
    toy_text.write_pairs(Path("memory.tsv"), PAIRS[1500:])
    assert dap(f"adapt farm.txt memory.tsv {ENGINE} --out upload").status == 0
    refusal = dap(f"sample farm.txt memory.tsv {ENGINE} --sentences 1400 --out batch.xlf").refusal
    kept, free = re.search(r"keeps back for testing (\d+); give --sentences (\d+)", refusal).groups()
    assert int(kept) + int(free) == 1500
