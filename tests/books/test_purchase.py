import csv
import random
import shutil
from pathlib import Path

import pytest
import toy_text
import vendor

import dap as package
from dap.decision.savings import assumed_of
from dap.project.plan_file import read_plan

TOWN = ('files = ["farm"]', 'files = ["farm"]\n[domains.town]\nfiles = ["town"]')
FRENCH = ('["de"]', '["de", "fr"]')
ENGINE = ("[rates]", 'engine = "acme"\n[rates]')
BUSY = ("[rates]", "words_per_year = 1e7\ntrain_on_edits = false\n[rates]")
MEASURED = ("files = ", "observed = { de = { 0 = 50, 300 = 56 } }\nfiles = ")
CHOSEN = ("[rates]", 'strategy = "coverage"\n[rates]')


def sold(pair="en-de"):
    return vendor.sources(*sorted(Path().glob(f"out*/*.{pair}.*.xlf")))


@pytest.mark.parametrize(
    ("budget", "stakes"),
    [
        (0.5, {}),
        (600, {}),
        (10**6, {"words_per_year": 50_000, "years": 3, "editing_cost": 0.09, "fixed_cost": 40, "saving_per_point": 2}),
        (10**6, {"max_cost_per_point": 150}),
    ],
)
def test_one_domain_in_one_language_gets_the_forecasts_recommendation(dap, write_plan, no_model, budget, stakes):
    keys = "".join(f"{key} = {value}\n" for key, value in stakes.items())
    write_plan(("3000", str(budget)), ("[rates]", f"{keys}[rates]"))
    [batch] = dap("plan --json").json["batches"]
    flags = " ".join(f"--{key.replace('_', '-')} {value}" for key, value in stakes.items())
    alone = dap(f"forecast farm {no_model} --rate 0.1 --budget {budget} {flags} --json").json["recommendation"]
    assert {name: batch[name] for name in alone if name != "reason"} | {"reason": alone["reason"]} == alone


@pytest.mark.parametrize("seed", range(4))
def test_all_that_is_planned_fits_the_budget_and_the_files_cost_what_was_quoted(dap, write_plan, seed):
    draw = random.Random(seed)
    budget, minimum = round(10 ** draw.uniform(2, 3.8), 2), draw.choice([0, 60, 400])
    rates = f"word = 0.1\nminimum = {minimum}\n[rates.fr]\nword = 0.17"
    write_plan(("3000", str(budget)), TOWN, FRENCH, ("word = 0.1", rates))
    answer, paid = dap("plan --out out --json").json, 0
    assert len(answer["batches"]) == 4 and answer["total_cost"] <= budget
    for each in (each for each in answer["batches"] if each["sentences"]):
        files = sorted(Path("out").glob(f"{each['domain']}.{each['pair']}.*.xlf"))
        words = sum(len(source.split()) for source in vendor.sources(*files))
        cost = max(minimum, words * {"en-de": 0.1, "en-fr": 0.17}[each["pair"]])
        analysis = Path(f"out/{each['domain']}.{each['pair']}.1.analysis.csv").read_text().splitlines()
        assert each["total_cost"] == pytest.approx(cost) == float(list(csv.reader(analysis))[-1][-1])
        paid += cost
    later = [each["later"]["cost"] for each in answer["batches"] if each["later"]]
    assert answer["total_cost"] == pytest.approx(paid + sum(later)) and all(cost >= minimum for cost in later)
    again = dap("plan --json").json
    assert again["spent"] == pytest.approx(paid) and again["spent"] + again["total_cost"] <= budget + 1e-6


def test_a_second_run_waits_and_a_cancelled_order_is_on_sale_again(dap, write_plan):
    write_plan(ENGINE)
    first = dap("plan --out out --json").json
    again = dap("plan --out out2 --json").json
    assert (again["written"], again["batches"][0]["action"], again["spent"]) == ([], "wait", first["cost_now"])
    Path("plan.orders/farm.en-de.1.json").unlink()
    assert dap("plan --json").json == first | {"written": []}


@pytest.mark.parametrize(
    ("change", "most"),
    [("new text", 120), ("renamed", None), ("lost orders", 120), ("into the memory", 120), ("into the text", None)],
)
def test_no_segment_is_sold_twice(dap, write_plan, pilots_first, change, most):
    write_plan(BUSY, TOWN)
    first = dap("plan --out out --json").json
    before = sold()
    for file in Path("out").glob("*.xlf"):
        vendor.give_back(file, most=most)
    write_plan(BUSY, TOWN, MEASURED)
    if change == "new text":
        Path("farm/more.txt").write_text("\n".join(toy_text.sources(2688)[1300:]))
    elif change == "renamed":
        write_plan(BUSY, TOWN, MEASURED, ("domains.farm", "domains.barn"))
    elif change == "lost orders":
        shutil.rmtree("plan.orders")
    elif change == "into the memory":
        Path("returned").rename("memory")
        write_plan(BUSY, TOWN, MEASURED, ("[rates]", 'memory = "memory"\n[rates]'))
    elif change == "into the text":
        for file in Path("returned").iterdir():
            file.rename(Path(file.name.split(".")[0], file.name))

    second = dap("plan --out out2 --json").json
    assert second["spent"] == pytest.approx(first["cost_now"])
    assert len(set(sold())) == len(sold()) > len(before)
    assert [each["test_sentences"] for each in second["batches"]] == [0, 0]
    if change not in ("new text", "into the memory"):  # which every domain has
        assert [each["have"] for each in second["batches"]] == [
            max(300, most or each["sentences"]) for each in first["batches"]
        ]


def test_a_plan_chooses_the_segments_that_sample_would(dap, write_plan):
    write_plan(("3000", "800"), BUSY, CHOSEN)
    [batch] = dap("plan --json").json["batches"]
    chosen = package.sample("farm", "en-de", sentences=batch["sentences"], strategy="coverage")
    dap("plan --out out")
    assert vendor.sources(Path("out/farm.en-de.1.xlf")) == chosen.batch
    assert batch["strategy"] == "coverage"


@pytest.mark.parametrize("drawn", [False, True])
def test_only_what_was_drawn_at_random_serves_as_the_scored_sample(dap, write_plan, drawn):
    write_plan(("3000", "800"), BUSY, *[CHOSEN] * (not drawn))
    [bought] = dap("plan --out out --json").json["batches"]
    for file in Path("out").glob("*.xlf"):
        vendor.give_back(file)
    scored = bought["sentences"] if drawn else bought["test_sentences"]
    assert f"|pilot:{scored}|" in dap("plan --json").json["batches"][0]["signature"]


def test_a_german_return_or_memory_does_nothing_for_french(dap, write_plan, pilots_first):
    toy_text.write_pairs(Path("memory.tsv"), toy_text.pairs(2600)[2550:])
    write_plan(BUSY, FRENCH, ("[rates]", 'memory = "memory.tsv"\n[rates]'))
    bought = dap("plan --out out --json").json["batches"][0]["sentences"]
    vendor.give_back("out/farm.en-de.1.xlf")
    german, french = dap("plan --json").json["batches"]
    assert (german["have"], french["have"], french["action"]) == (bought + 50, 0, "wait")


def test_fuzzy_matches_lower_the_price(dap, write_plan):
    toy_text.write_pairs(Path("memory.tsv"), toy_text.pairs(2600)[2550:])
    write_plan(("[rates]", 'memory = "memory.tsv"\n[rates]\nmatches = { 75 = 0.5 }'))
    [batch] = dap("plan --out out --json").json["batches"]
    rows = {row["match"]: row for row in csv.DictReader(Path("out/farm.en-de.1.analysis.csv").read_text().splitlines())}
    matched, new = (int(rows[band]["words"]) for band in ("75% to 100%", "no match"))
    assert matched > 0 and matched + new == sum(len(source.split()) for source in sold())
    assert batch["total_cost"] == pytest.approx(0.05 * matched + 0.1 * new)


def test_batches_are_not_written_where_they_would_be_read_as_text(dap, write_plan):
    assert "being read" in dap("plan --out farm/out").refusal and not Path("plan.orders").exists()


def test_words_a_year_weigh_each_domain_and_language_and_what_would_not_pay_stays_unspent(dap, write_plan):
    farm = ('["farm"]', '["farm"]\nwords_per_year = { de = 300_000, fr = 100 }\nvolume = 1')
    write_plan(
        TOWN,
        FRENCH,
        farm,
        ("[rates]", "train_on_edits = false\n[rates]"),
        ('["town"]', '["town"]\nwords_per_year = 99_950'),
        ("3000", "100_000"),
    )
    answer = dap("plan --json").json
    german, french, *_ = batches = answer["batches"]
    assert [each["weight"] for each in batches] == [0.6, 0.0002, 0.1999, 0.1999]
    assert german["sentences"] > 0 and (french["action"], french["later"]) == ("dont_buy", None)
    bought = [each["payback"] for each in batches if each["sentences"]]
    assert all(each["net"] > 0 for each in bought) and "no more is expected to pay" in answer["answer"]
    assert answer["payback"]["net"] == pytest.approx(sum(each["net"] for each in bought), abs=0.01)
    assert "500,000 post-edited words a year" in answer["answer"]


def test_a_domains_stakes_win_over_the_plans_and_editing_costs_what_post_editing_does(write_plan):
    rates = ("word = 0.1", "word = 0.1\n[rates.fr]\npost_editing = 0.04")
    general = ("[rates]", "years = { fr = 5 }\nfixed_cost = 300\n[rates]")
    town = ('["town"]', '["town"]\nfixed_cost = { de = 0 }\nediting_cost = { de = 0.2 }\nsaving_per_point = 1')
    write_plan(TOWN, FRENCH, rates, general, town)
    lines = read_plan(Path("plan.toml")).lines
    costs = [round(assumed_of(line, line).editing_cost, 6) for line in lines]
    assert [
        (line.years, cost, line.fixed_cost, line.saving_per_point) for line, cost in zip(lines, costs, strict=True)
    ] == [
        (2, 0.07, 300, None),
        (5, 0.04, 300, None),
        (2, 0.2, 0, 1),
        (5, 0.04, 300, 1),
    ]


def test_a_caveat_stands_once_and_a_correct_return_warns_of_nothing(dap, write_plan):
    write_plan(ENGINE, BUSY, TOWN, ('["de"]', '["de-DE", "de-CH"]'))
    quote = dap("plan --out out")
    for file in Path("out").glob("*.xlf"):
        vendor.give_back(file)
    for ran in (quote, dap("plan")):
        said = " ".join(ran.out.split())
        assert said.count("uncalibrated") == 1 and said.count("borrowed") <= 1 and said.count("judging by") <= 1
        assert "acme, en-de_de and en-de_ch" in said and "unfinished" not in ran.err and "returned" not in ran.err
    assert len(quote.out.splitlines()) <= 24


def test_the_page_tells_whoever_signs_the_system_the_spend_and_the_payback(dap, write_plan, pilots_first, browser):
    write_plan(ENGINE, BUSY, TOWN, FRENCH, ('"EUR"', '"<b>EUR"'), ("[rates]", "fixed_cost = 25_000\n[rates]"))
    answer = dap("plan --report plan.html --json").json
    page = browser.new_page()
    page.goto(Path("plan.html").resolve().as_uri())
    assert answer["answer"].startswith(page.inner_text(".first")) and "<b>EUR" in page.inner_text(".first")
    assert "acme" in page.inner_text(".model") and "from 0 to 100" in page.inner_text("#answer")
    now, in_all, even, _ = page.locator("dd").all_inner_texts()
    assert now.split()[0] == f"{answer['cost_now']:,.2f}" and answer["cost_now"] < answer["total_cost"]
    times = sum(len(each["schedule"]) + bool(each["later"]) for each in answer["batches"])
    assert (
        in_all.split()[0] == f"{answer['total_cost'] + 25_000 * times:,.2f}" and "test sets and fixed costs" in in_all
    )
    assert "80% range" in even or "may never" in even
    assert page.locator("#curve tbody tr").count() == 4 and "town into French" in page.inner_text("#basis")
    assert page.locator("script, b").count() == 0
    for width, media in ((1280, "screen"), (360, "screen"), (680, "print")):
        page.set_viewport_size({"width": width, "height": 800})
        page.emulate_media(media=media)
        assert page.evaluate("document.documentElement.scrollWidth") <= width
