"""Nobody pays twice, and what came back is either delivered or named."""

import csv
import json
import shutil
from pathlib import Path

import openpyxl
import pytest
import toy_text
import vendor
from buyer import Buyer

from dap.text.in_memory import text_of
from dap.text.languages import Pair
from dap.text.readers import ReadOptions, read_text

SENTENCES = toy_text.sources(120)
PARAGRAPHS = [" ".join(SENTENCES[at : at + 2]) for at in range(0, 120, 2)]
FARM, FIRST = 'files = "farm"', "farm.en-de.1"
STORED = Path(__file__).parents[1] / "stored/orders"


@pytest.fixture
def buyer(tmp_path):
    buyer = Buyer(tmp_path)
    buyer.write("farm/text.txt", SENTENCES)
    buyer.configure(farm=FARM)
    return buyer


def words(*files):
    return sum(len(source.split()) for source in vendor.sources(*files))


def sentences(segments):
    return {sentence for segment in segments for sentence in vendor.sentences(segment)}


def delivered(buyer):
    return buyer.books().accounts[0].returned


def translated(batch):
    return {source: vendor.translate(source) for source in vendor.sources(batch)}


def read(*inputs):
    return read_text(inputs, ReadOptions(Pair("en", "de"), split="none"))


@pytest.mark.parametrize("now", [("en-US", "de-DE"), ("en", "de"), ("en-GB", "de-DE")])
@pytest.mark.parametrize("then", [("en", "de-DE"), ("en-US", "de")])
def test_a_region_loses_no_order(buyer, then, now):
    buyer.configure(source=then[0], targets=then[1:], farm=FARM)
    [batch] = buyer.order(20)
    buyer.configure(source=now[0], targets=now[1:], farm=FARM)
    assert buyer.still_out().popitem()[1] == 20
    assert set(buyer.on_sale()) == set(SENTENCES) - translated(batch).keys()
    buyer.give_back(batch)
    assert (delivered(buyer), buyer.spent()) == (translated(batch), words(batch))


@pytest.mark.parametrize("name", [None, "from the agency.xlf"])
def test_two_varieties_of_a_language_are_two_purchases(buyer, name):
    buyer.configure(targets=["de-DE", "de-CH"], farm=FARM)
    german, swiss = buyer.order(20)
    buyer.give_back(swiss, name=name)
    assert (buyer.still_out(), buyer.spent()) == ({"farm.en-de_de.1": 20}, words(german, swiss))


def test_a_memory_of_a_pages_paragraphs_leaves_out_for_a_plan_what_it_does_for_inspect(buyer):
    buyer.write("site/page.html", [f"<p>{each}</p>" for each in PARAGRAPHS])
    buyer.write("memory.tsv", [f"{each}\t{vendor.translate(each)}" for each in PARAGRAPHS[:25]])
    buyer.configure('memory = "memory.tsv"', site='files = "site"')
    alone = read_text([buyer.folder / "site", buyer.folder / "memory.tsv"], ReadOptions(Pair("en", "de")))
    assert buyer.on_sale() == alone.untranslated == SENTENCES[50:]
    assert (alone.left_out, alone.repeats) == (50, 0)


@pytest.mark.parametrize("back", [False, True], ids=["out", "back"])
@pytest.mark.parametrize(("then", "now"), [("none", "sentences"), ("sentences", "none")])
def test_text_that_is_cut_anew_is_not_sold_again(buyer, then, now, back):
    buyer.write("farm/text.txt", PARAGRAPHS)
    buyer.configure(farm=f'{FARM}\nsplit = "{then}"')
    [batch] = buyer.order(20)
    sold = sentences(vendor.sources(batch))
    if back:
        buyer.give_back(batch)
    buyer.configure(farm=f'{FARM}\nsplit = "{now}"')
    untouched = [each for each in (PARAGRAPHS if now == "none" else SENTENCES) if not sold & sentences([each])]
    assert (buyer.on_sale(), buyer.spent()) == (untouched, words(batch))
    if back:
        options = ReadOptions(Pair("en", "de"), split=now)
        assert read_text([buyer.folder / "farm", buyer.returned], options).untranslated == untouched


@pytest.mark.parametrize("renamed", [False, True], ids=["as written", "without DaP's marks"])
def test_a_batch_that_a_cat_tool_has_segmented_is_delivered(buyer, renamed):
    buyer.write("farm/text.txt", PARAGRAPHS)
    buyer.configure(farm=f'{FARM}\nsplit = "none"')
    [batch] = buyer.order(20)
    buyer.give_back(batch, edit=vendor.segment)
    if renamed:
        file = buyer.returned / batch.name
        file.write_text(file.read_text().replace('original="batch"', 'original="job"'))
    assert (delivered(buyer), buyer.still_out(), buyer.spent()) == (translated(batch), {}, words(batch))
    assert read(buyer.folder / "farm", buyer.returned).untranslated == buyer.on_sale()
    assert len(buyer.on_sale()) == 40


def test_a_renamed_plan_keeps_its_orders(buyer):
    [first] = buyer.order(20)
    buyer.plan = buyer.plan.rename(buyer.folder / "plan-2027.toml")
    assert "plan.orders has no plan file" in buyer.warnings()[0]
    [second] = buyer.order(20)
    assert (buyer.spent(), len(buyer.on_sale())) == (words(first, second), 80)


def test_a_copy_of_the_plan_has_its_own_budget_but_sells_nothing_again(buyer):
    buyer.order(20)
    buyer.plan = Path(shutil.copy(buyer.plan, buyer.folder / "other.toml"))
    assert (buyer.spent(), len(buyer.on_sale())) == (0, 100) and "plan.orders" in buyer.warnings()[0]


@pytest.mark.parametrize("name", [f"{FIRST} (conflicted copy)", f"Copy of {FIRST}", f"{FIRST} 2", "a"])
def test_a_copy_of_an_order_counts_once(buyer, name):
    [batch] = buyer.order(20)
    shutil.copy(buyer.folder / f"plan.orders/{FIRST}.json", buyer.folder / f"plan.orders/{name}.json")
    assert (buyer.spent(), buyer.still_out()) == (words(batch), {FIRST: 20})
    assert f"{name}.json is a copy" in buyer.warnings()[0]


def copy(source, target):
    target.text = source.text


def confirmed_copy(source, target):
    target.text = source.text
    target.set("state", "final")


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (lambda _, target: target.set("state", "needs-review-translation"), "20 translations are marked as unfinished"),
        (copy, "20 targets are copies"),
        (confirmed_copy, "20 targets are copies"),
    ],
)
def test_drafts_and_copies_are_named_and_are_neither_references_nor_on_sale(buyer, edit, cause):
    [batch] = buyer.order(20)
    buyer.give_back(batch, edit=edit)
    assert (delivered(buyer), buyer.still_out()) == ({}, {FIRST: 20})
    assert any(f"{batch.name}: {cause}" in warning for warning in buyer.warnings())
    alone = read(buyer.folder / "farm", buyer.returned)
    assert (alone.translated, alone.untranslated) == ({}, buyer.on_sale())
    buyer.give_back(batch, name="corrected.xlf")
    assert delivered(buyer) == translated(batch)


@pytest.mark.parametrize(("copies", "out"), [(1, 0), (6, 6)])
def test_a_name_may_be_its_own_translation_but_not_a_third_of_a_batch(buyer, copies, out):
    buyer.write("farm/text.txt", [f"Export {number}" for number in range(60)])
    [batch] = buyer.order(18)
    left = vendor.sources(batch)[-copies:]
    buyer.give_back(batch, translation=lambda source: source if source in left else "Ausfuhr")
    assert sum(buyer.still_out().values()) == out


def test_two_files_that_disagree_are_named_and_neither_wins(buyer):
    [batch] = buyer.order(20)
    faulty = vendor.sources(batch)[:3]
    buyer.give_back(batch, translation=lambda source: "Falsch." if source in faulty else vendor.translate(source))
    buyer.give_back(batch, name=f"{FIRST}_corrected.xlf")
    [warning] = buyer.warnings()
    assert f"{FIRST}.xlf and " in warning and "_corrected.xlf disagree on 3" in warning and "out of the" in warning
    assert delivered(buyer).keys() == translated(batch).keys() - faulty
    (buyer.returned / batch.name).unlink()
    assert delivered(buyer) == translated(batch)


@pytest.mark.parametrize(
    "change", [lambda text: text.replace("'", "’"), str.upper, lambda text: f"{text[:-1]} (sic)"], ids=list("abc")
)
def test_a_changed_source_is_matched_by_its_id(buyer, change):
    buyer.write("farm/text.txt", [f"It's so: {each}" for each in SENTENCES])
    [batch] = buyer.order(20)

    def edit(source, _):
        source.text = change(source.text)

    buyer.give_back(batch, name="done.xlf", edit=edit, translation=lambda source: vendor.translate(source[9:]))
    assert delivered(buyer) == {source: vendor.translate(source[9:]) for source in vendor.sources(batch)}
    assert (buyer.spent(), buyer.warnings()) == (words(batch), [])


def test_curly_quotes_in_a_memory_are_the_same_segment_without_a_plan_too(buyer):
    buyer.write("farm/text.txt", ['It\'s "new".', "It is new.", "Its new."])
    buyer.write("memory.tsv", ["source\ttarget", "It’s “new”.\tEs ist neu."])
    text = read(buyer.folder / "farm", buyer.folder / "memory.tsv")
    assert (text.translated, text.untranslated) == ({'It\'s "new".': "Es ist neu."}, ["It is new.", "Its new."])


@pytest.mark.parametrize(
    ("paragraph", "pieces"),
    [("Note: shut it. Wait!", ["Note: shut it.", "Wait!"]), ("閉じる。待つ！", ["閉じる。", "待つ！"])],
)
def test_a_paragraph_is_paid_for_only_once_all_its_sentences_are_translated(paragraph, pieces):
    pairs = [(piece, "Fertig.") for piece in pieces]
    assert text_of([paragraph, pairs[0]]).untranslated == [paragraph]
    assert text_of([paragraph, *pairs]).untranslated == []


def test_the_ids_of_a_cancelled_order_do_not_pass_for_those_of_the_next(buyer):
    [cancelled] = buyer.order(20)
    (buyer.folder / f"plan.orders/{FIRST}.json").unlink()
    buyer.write("farm/text.txt", toy_text.sources(400)[120:])
    buyer.order(20)
    buyer.give_back(cancelled)
    assert (delivered(buyer), buyer.still_out()) == ({}, {"farm.en-de.2": 20})


@pytest.mark.parametrize(
    "lines", [["Item,Words,Amount", "Translation,250,45.00"], ["Service,Details,Payable", "Review,Farm text,In May"]]
)
def test_an_invoice_is_skipped_by_name(buyer, lines):
    [batch] = buyer.order(20)
    buyer.give_back(batch)
    buyer.write("returned/invoice.csv", lines)
    [warning] = buyer.warnings()
    assert warning.startswith("Skipped") and "invoice.csv" in warning and "--" not in warning
    assert delivered(buyer) == translated(batch)


def test_a_delivery_in_a_format_that_cannot_be_read_is_named_and_an_analysis_is_not(buyer):
    buyer.order(20)
    buyer.write("returned/done.rar", ["Rar!"])
    shutil.copy(buyer.out / f"{FIRST}.analysis.csv", buyer.returned)
    [warning] = buyer.warnings()
    assert "of unknown format" in warning and "done.rar" in warning


@pytest.mark.parametrize("heading", ["German", "Deutsch", "de-DE", "Translation"])
def test_a_delivery_in_a_new_column_under_recased_headings_is_read(buyer, heading):
    batch, test = buyer.order(20, tested=5, suffix="xlsx")
    buyer.returned.mkdir()
    for file in (batch, test):
        book = openpyxl.load_workbook(file)
        for number, row in enumerate(list(book.active.values), 1):
            book.active.cell(number, 5, heading if number == 1 else vendor.translate(row[1]))
        for cell in book.active[1][:4]:
            cell.value = cell.value.title()
        book.save(buyer.returned / file.name)
    assert (len(delivered(buyer)), buyer.still_out(), buyer.warnings()) == (20, {}, [])
    assert len(read(buyer.folder / "farm", buyer.returned).test) == 5


def test_a_sorted_table_with_changed_sources_is_matched_by_id(buyer):
    [batch] = buyer.order(20, suffix="csv")
    header, *rows = csv.reader(batch.read_text("utf-8-sig").splitlines())
    done = sorted((row[1].upper(), vendor.translate(row[1]), row[0]) for row in rows)
    buyer.write("returned/done.csv", [",".join(header), *(f'{key},"{a}","{b}",' for a, b, key in done)])
    assert delivered(buyer) == {row[1]: vendor.translate(row[1]) for row in rows}


def test_what_is_out_is_written_again_at_no_cost_even_for_a_domain_that_has_left(buyer):
    batch, test = buyer.order(20, tested=5)
    buyer.give_back(batch, most=12)
    shutil.rmtree(buyer.folder / "farm")
    buyer.write("town/text.txt", toy_text.sources(240)[120:])
    buyer.configure(town='files = "town"')
    assert (buyer.still_out(), buyer.spent(), buyer.warnings()) == ({FIRST: 13}, words(batch, test), [])
    files = buyer.reissue()
    assert vendor.sources(*files) == vendor.sources(batch, test)[12:]
    for file in files:
        buyer.give_back(file)
    assert (buyer.still_out(), buyer.spent(), buyer.warnings()) == ({}, words(batch, test), [])


@pytest.mark.parametrize(
    ("translation", "cause"), [("TODO", "filled with a note"), ("Nous sommes tous très contents de lui.", "in French")]
)
def test_a_broken_return_is_not_delivered_and_stays_out(buyer, translation, cause):
    [batch] = buyer.order(20)
    buyer.give_back(batch, translation=lambda _: translation)
    assert (delivered(buyer), buyer.still_out()) == ({}, {FIRST: 20})
    [warning] = buyer.warnings()
    assert f"left out 20 translations as {cause}" in warning


def test_a_language_that_leaves_the_plan_keeps_its_orders(buyer):
    buyer.configure(targets=["de", "fr"], farm=FARM)
    german, french = buyer.order(20)
    buyer.configure(farm=FARM)
    buyer.give_back(french, most=12, translation=lambda _: "C'est fait, et nous sommes tous contents.")
    assert (buyer.still_out(), buyer.spent()) == ({FIRST: 20, "farm.en-fr.1": 8}, words(german, french))
    assert delivered(buyer) == {}


def test_segments_that_differ_in_their_quotes_alone_are_sold_once(buyer):
    buyer.write("farm/text.txt", ['It\'s "new".', "It’s “new”.", "It's old."])
    buyer.write("town/text.txt", ["It’s old.", "It is old."])
    buyer.configure(farm=FARM, town='files = "town"')
    assert buyer.on_sale() == ['It\'s "new".', "It's old.", "It is old."]
    assert read(buyer.folder / "farm").repeats == 1


@pytest.mark.parametrize("plan", ["plan.toml", "plan-2027.toml"])
@pytest.mark.parametrize("case", ["1/plain", "1/region", "1/engine-region", "2/plain"])
def test_orders_and_batches_of_every_released_format_still_count(tmp_path, case, plan):
    buyer = Buyer(shutil.copytree(STORED / case, tmp_path / case), plan)
    (buyer.folder / "plan.toml").rename(buyer.plan)
    test, batch = sorted(buyer.out.glob("*.xlf"))
    assert (buyer.spent(), list(buyer.still_out().values())) == (59.5, [80])
    assert len(buyer.on_sale()) == 160 and set(buyer.on_sale()).isdisjoint(vendor.sources(batch, test))
    files = buyer.reissue()
    assert vendor.sources(*files) == vendor.sources(batch, test)

    def edit(source, _):
        source.text = source.text.rstrip(".")

    buyer.give_back(test)
    buyer.give_back(batch, edit=edit)
    assert (delivered(buyer), buyer.still_out(), buyer.spent()) == (translated(batch), {}, 59.5)
    assert buyer.books().accounts[0].text.test == set(vendor.sources(test))


def test_what_an_earlier_release_sold_twice_was_paid_for_twice(tmp_path):
    buyer = Buyer(shutil.copytree(STORED / "1/region", tmp_path / "region"))
    shutil.copy(buyer.folder / f"plan.orders/{FIRST}.json", buyer.folder / "plan.orders/farm.en-de.2.json")
    assert (buyer.spent(), buyer.books().accounts[0].out) == (119, 60)


def test_an_order_of_format_1_is_found_in_text_that_is_cut_anew(tmp_path):
    buyer = Buyer(shutil.copytree(STORED / "1/plain", tmp_path / "plain"))
    lines, sold = (buyer.folder / "farm/text.txt").read_text().splitlines(), vendor.sources(*buyer.out.glob("*.xlf"))
    buyer.write("farm/text.txt", [" ".join(lines[at : at + 2]) for at in range(0, len(lines), 2)])
    buyer.configure(farm=f'{FARM}\nsplit = "none"')
    assert buyer.on_sale() and sentences(buyer.on_sale()).isdisjoint(sold)


def test_an_order_has_its_documented_fields(buyer):
    [batch] = buyer.order(3)
    stored = json.loads((buyer.folder / f"plan.orders/{FIRST}.json").read_bytes())
    assert (stored["format"], stored["pair"], stored["cost"], len(stored["batch"])) == (3, "en-de", words(batch), 3)
    assert [(each["number"], each["source"]) for each in stored["entries"]] == list(enumerate(translated(batch), 1))
