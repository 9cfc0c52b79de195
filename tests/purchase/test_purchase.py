import csv
import random
import shutil
from pathlib import Path

import pytest
import toy_text
import vendor

TOWN = ('files = ["farm"]', 'files = ["farm"]\n[domains.town]\nfiles = ["town"]')
FRENCH = ('["de"]', '["de", "fr"]')
ENGINE = ("[rates]", 'engine = "acme"\n[rates]')  # is always piloted first
RANDOM = ("[rates]", 'strategy = "random"\n[rates]')


def sold(pair="en-de"):
    return vendor.sources(*sorted(Path().glob(f"out*/*.{pair}.*.xlf")))


@pytest.mark.parametrize("budget", [0.5, 90, 600, 10**6])
def test_one_domain_in_one_language_gets_the_forecasts_recommendation(dap, write_plan, budget):
    write_plan(("3000", str(budget)), RANDOM)
    [batch] = dap("plan --json").json["batches"]
    alone = dap(f"forecast farm --pair en-de --rate 0.1 --budget {budget} --json").json["recommendation"]
    assert {name: batch[name] for name in alone if name != "reason"} | {"reason": alone["reason"]} == alone


@pytest.mark.parametrize("seed", range(8))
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


@pytest.mark.parametrize("most", [None, 120], ids=["whole", "partial"])
@pytest.mark.parametrize("change", ["none", "new text", "renamed", "lost orders", "into the memory", "into the text"])
def test_no_segment_is_sold_twice(dap, write_plan, change, most):
    write_plan(ENGINE, TOWN)
    first = dap("plan --out out --json").json
    before = sold()
    for file in Path("out").glob("*.xlf"):
        vendor.give_back(file, most=most)
    if change == "new text":
        Path("farm/more.txt").write_text("\n".join(toy_text.sources(2688)[1300:]))
    elif change == "renamed":
        write_plan(ENGINE, TOWN, ("domains.farm", "domains.barn"))
    elif change == "lost orders":
        shutil.rmtree("plan.orders")
    elif change == "into the memory":
        Path("returned").rename("memory")
        write_plan(ENGINE, TOWN, ("[rates]", 'memory = "memory"\n[rates]'))
    elif change == "into the text":
        for file in Path("returned").iterdir():
            file.rename(Path(file.name.split(".")[0], file.name))

    second = dap("plan --out out2 --json").json
    assert second["spent"] == pytest.approx(first["cost_now"])
    assert len(set(sold())) == len(sold()) > len(before)
    assert [each["test_sentences"] for each in second["batches"]] == [0, 0]
    if change not in ("new text", "into the memory"):  # which every domain has
        assert [each["have"] for each in second["batches"]] == [most or each["sentences"] for each in first["batches"]]


def test_a_plan_draws_its_pilot_at_random_and_chooses_the_rest(dap, write_plan):
    write_plan(ENGINE)
    dap("plan --out out")
    dap("sample farm --pair en-de --sentences 300 --out drawn.txt")
    assert vendor.sources(Path("out/farm.en-de.1.xlf")) == Path("drawn.txt").read_text().splitlines()
    for file in Path("out").glob("*.xlf"):
        vendor.give_back(file)
    write_plan(("3000", "800"))
    [batch] = dap("plan --out out2 --json").json["batches"]
    dap(f"sample farm returned --pair en-de --sentences {batch['sentences']} --strategy coverage --out chosen.txt")
    assert vendor.sources(Path("out2/farm.en-de.2.xlf")) == Path("chosen.txt").read_text().splitlines()
    assert batch["strategy"] == "coverage" and batch["saving"] > 0


@pytest.mark.parametrize("drawn", [False, True])
def test_only_what_was_drawn_at_random_serves_as_the_pilot(dap, write_plan, drawn):
    write_plan(("3000", "800"), *[RANDOM] * drawn)
    bought = dap("plan --out out --json").json["batches"][0]["sentences"]
    assert 300 < bought < 1000
    vendor.give_back("out/farm.en-de.1.xlf")
    write_plan()
    assert f"|pilot:{bought if drawn else 300}|" in dap("plan --json").json["batches"][0]["signature"]


def test_a_german_return_or_memory_does_nothing_for_french(dap, write_plan):
    toy_text.write_pairs(Path("memory.tsv"), toy_text.pairs(2600)[2400:])
    write_plan(ENGINE, FRENCH, ("[rates]", 'memory = "memory.tsv"\n[rates]'))
    dap("plan --out out")
    vendor.give_back("out/farm.en-de.1.xlf")
    german, french = dap("plan --json").json["batches"]
    assert (german["have"], french["have"], french["action"]) == (500, 0, "wait")


def test_fuzzy_matches_lower_the_price(dap, write_plan):
    toy_text.write_pairs(Path("memory.tsv"), toy_text.pairs(2600)[2400:])
    write_plan(("[rates]", 'memory = "memory.tsv"\n[rates]\nmatches = { 75 = 0.5 }'))
    [batch] = dap("plan --out out --json").json["batches"]
    rows = {row["match"]: row for row in csv.DictReader(Path("out/farm.en-de.1.analysis.csv").read_text().splitlines())}
    matched, new = (int(rows[band]["words"]) for band in ("75% to 100%", "no match"))
    assert matched > 0 and matched + new == sum(len(source.split()) for source in sold())
    assert batch["total_cost"] == pytest.approx(0.05 * matched + 0.1 * new)


def test_batches_are_not_written_where_they_would_be_read_as_text(dap, write_plan):
    assert "being read" in dap("plan --out farm/out").refusal and not Path("plan.orders").exists()


@pytest.mark.parametrize("width", [1280, 360])
def test_the_page_explains_its_score_and_shows_the_whole_plan(dap, write_plan, browser, width):
    write_plan(TOWN, FRENCH, ('"EUR"', '"<b>EUR"'))
    answer = dap("plan --report plan.html --json").json
    page = browser.new_page(viewport={"width": width, "height": 800})
    page.goto(Path("plan.html").resolve().as_uri())
    assert answer["answer"].startswith(page.inner_text(".first")) and "<b>EUR" in page.inner_text(".first")
    assert "a score from 0 to 100" in page.inner_text("#answer")
    assert page.locator("dd").first.inner_text().split()[0] == f"{answer['cost_now']:,.2f}"
    assert page.locator("#split tbody tr").count() == 4 and "town into French" in page.inner_text("#reasons")
    assert page.locator("script, b").count() == 0 and page.evaluate("document.documentElement.scrollWidth") <= width
