import io
import re
import threading
import tomllib
from pathlib import Path

import mock_endpoint
import openpyxl
import pytest
import sacrebleu
import toy_text
import vendor

import dap
from dap.progress import working


def plan():
    return tomllib.loads(Path("plan.toml").read_text())


def orders():
    return sorted(file.name for file in Path("plan.orders").glob("*.json"))


def table(pairs):
    return "".join(f"{source}\t{target}\n" for source, target in pairs).encode()


def test_the_app_and_the_command_give_the_same_answer(app):
    app.begin()
    Path("plan.toml").write_text("# Agreed in May.\n" + Path("plan.toml").read_text())
    assert "example" in app.words(app.open("answer"), "of-field-budget")
    typed = {"budget": "700", "rates/word": "0.125", "words_per_year": "800000", "train_on_edits": "false"}
    page = app.submit("answer", "figures", **typed)
    assert "example" not in app.words(page, "main-fields")
    assert Path("plan.toml").read_text().startswith("# Agreed in May.\nbudget = 700\n")
    assert app.words(page, "advice").startswith(dap.plan().to_text().splitlines()[0])
    assert f"{dap.plan().to_dict()['cost_now']:,.2f}" in app.words(page, "tiles")


@pytest.mark.parametrize(
    ("name", "typed", "message"),
    [
        ("budget", "10.000", "10.000 is ambiguous"),
        ("budget", "", "is missing"),
        ("words_per_year", "2,000,000", "without commas"),
        ("target", "+90", "off chrF's scale"),
        ("rates/matches", "lots", "write it like 100=0.1"),
    ],
)
def test_a_bad_figure_is_told_beside_its_field_and_not_saved(app, name, typed, message):
    app.begin()
    before = plan()
    page = app.submit("answer", "figures", **{name: typed})
    assert message in app.words(page, f"of-field-{name}")
    assert page.get_element_by_id(f"field-{name}").value == typed
    assert plan() == before


def test_a_refused_form_keeps_what_was_typed(app):
    page = app.submit("start", "project", targets="Elvish", engine="acme")
    assert "no language called 'Elvish'" in app.words(page, "of-field-targets")
    app.send(page.get_element_by_id("form-project"), targets="German, pt-BR")
    assert (plan()["targets"], plan()["engine"]) == (["de", "pt-BR"], "acme")


def test_a_stale_tab_undoes_nothing(app):
    app.begin()
    stale = app.open("answer").get_element_by_id("form-figures")
    app.submit("answer", "figures", budget="900")
    app.send(stale, years="3")
    assert (plan()["budget"], plan()["years"]) == (900, 3)


def test_figures_may_differ_by_domain_and_language(app):
    app.begin(targets="de, fr")
    typed = {"words_per_year": "500000", "domains/manuals/words_per_year/fr": "20000", "rates/fr/word": "0.3"}
    page = app.submit("answer", "figures", **typed)
    assert "520,000 post-edited words a year in all" in app.words(page)
    assert plan()["rates"] == {"word": 0.18, "fr": {"word": 0.3}}
    app.submit("start", "project", targets="de")
    assert plan()["rates"] == {"word": 0.18}
    assert "Next" in app.words(app.open("answer"), "advice")


def test_a_rate_may_be_by_the_character(app):
    app.begin(targets="de, fr")
    app.submit("answer", "figures", rate_unit="character", budget="900", **{"rates/fr/word": "0.05"})
    assert plan()["rates"] == {"character": 0.18, "fr": {"character": 0.05}}
    assert "rests on the example rate" in app.words(app.open("orders"))
    page = app.submit("answer", "figures", **{"rates/character": "0.05"})
    assert "a source character costs" in app.words(page, "main-fields")
    page = app.submit("orders", "order")
    characters = sum(len("".join(source.split())) for source in vendor.sources(*Path("batches").glob("*.xlf")))
    assert characters
    assert f"Spent{0.05 * characters:,.2f}" in app.words(page, "money")


def test_good_files_are_kept_once_and_bad_ones_are_named(app):
    app.begin()
    more = "\n".join(toy_text.sources(40, seed=2)).encode()
    page = app.drop("start", "text", {"more.txt": more, "torn.docx": b"PK\x03\x04 torn"})
    assert "Added 1 file. 1 other was refused: torn.docx is damaged" in app.words(page, "form-text")
    assert "940 segments" in app.words(page, "domain-manuals")
    assert "here already" in app.words(app.drop("start", "text", {"more.txt": more}), "form-text")
    assert "two versions of more.txt" in app.words(app.drop("start", "text", {"more.txt": more[:-200]}), "form-text")
    german = "\n".join(target for _, target in toy_text.pairs(50)).encode()
    assert "German" in app.words(app.drop("start", "text", {"x.txt": german}, domain="other"), "form-text")
    assert "no finished translations" in app.words(app.drop("start", "memory", {"x.txt": more}), "form-memory")
    assert list(plan()["domains"]) == ["manuals"]
    assert "memory" not in plan()


def test_what_is_removed_leaves_the_plan_and_is_not_deleted(app):
    app.begin()
    app.drop("start", "glossary", {"terms.csv": b"en,de\nhouse,Haus\nbook,Buch\n"})
    assert plan()["glossary"] == {"de": "evidence/glossary/terms.csv"}
    app.press(app.press(app.open("start"), "Remove terms.csv"), "Remove manual.txt")
    assert not {"glossary", "domains"} & plan().keys()
    assert sorted(file.name for file in Path("removed").rglob("*.*")) == ["manual.txt", "terms.csv"]
    assert "There is no text yet" in app.words(app.open("answer"))


def test_an_order_is_placed_once_and_only_at_the_price_that_was_shown(app):
    app.begin()
    app.submit("answer", "figures", budget="400")
    stale = app.open("orders").get_element_by_id("form-order")
    app.submit("answer", "figures", budget="500")
    assert "figures have changed" in app.words(app.open(app.send(stale)))
    assert orders() == []

    form = app.open("orders").get_element_by_id("form-order")
    price = form.xpath("string(button)").split()[-2]
    app.send(form)
    app.send(form)
    app.submit("answer", "figures", budget="1000")
    page = app.open(app.send(form))
    assert orders() == ["manuals.en-de.1.json"]
    words = sum(len(source.split()) for source in vendor.sources(*Path("batches").glob("*.xlf")))
    assert price == f"{0.18 * words:,.2f}"

    app.press(app.press(page, "Cancel this order"), "Not now")
    assert len(orders()) == 1
    page = app.press(app.press(app.open("orders"), "Cancel this order"), "Cancel the order")
    assert orders() == []
    assert "Spent0.00" in app.words(page, "money")


def test_a_sample_is_ordered_and_one_sheet_compares_two_engines_on_it(app):
    app.begin(engine="acme, other")
    asked = app.press(app.open("evidence"), "Order a sample")
    assert orders() == []
    app.press(asked, "Order for")
    [batch] = Path("batches").glob("*.xlf")
    assert orders() == [f"{batch.stem}.json"]
    vendor.give_back(batch, "../vendor")
    app.drop("orders", "deliveries", {batch.name: Path("../vendor", batch.name).read_bytes()})

    blank = app.client.get(app.open("evidence").xpath("//a[.='Download the sheet']/@href")[0]).content
    form = "sheet-manuals.en-de"
    assert "too few" in app.words(app.drop("evidence", form, {"sheet.xlsx": blank}), f"form-{form}")
    book = openpyxl.load_workbook(io.BytesIO(blank))
    header, *rows = book.active.iter_rows()
    assert [cell.value for cell in header] == ["source", "acme", "other"]
    references = [vendor.GERMAN[row[0].value] for row in rows]
    for column, share in ((1, 0.5), (2, 0.3)):
        outputs = toy_text.flawed(references, share)
        for row, output in zip(rows, outputs, strict=True):
            row[column].value = output
        book.save(filled := io.BytesIO())
        page = app.drop("evidence", form, {"sheet.xlsx": filled.getvalue()})
        scores = [sacrebleu.sentence_chrf(a, [b]).score for a, b in zip(outputs, references, strict=True)]
        cells = {row[0].text: row[1].text for row in page.xpath("//*[@aria-label='The choices']//tbody/tr")}
        assert float(cells[header[column].value]) == pytest.approx(sum(scores) / len(scores), abs=0.3)
        assert (cells["other"] == "-") == (column == 1)
    assert "Switch to other" in app.words(page)
    assert "p <" not in app.words(page)


def test_an_own_sample_waits_for_its_sheet_and_the_plan_works_meanwhile(app):
    app.begin()
    app.drop("start", "glossary", {"terms.csv": f"en,de\n{toy_text.sources(1)[0].split()[1]},Haus\n".encode()})
    page = app.drop("evidence", "sample-manuals.en-de", {"x.txt": b"One line.\nAnother line."})
    assert "x.txt holds no translations" in app.words(page)
    assert "once without it" in app.words(page)
    assert not re.search(r"pilot|dap \w| --\w", app.words(page))

    pairs = dict(toy_text.pairs(120))
    page = app.drop("evidence", "sample-manuals.en-de", {"sample.tsv": table(pairs.items())})
    assert "pilot" not in plan()["domains"]["manuals"]
    book = openpyxl.load_workbook(io.BytesIO(app.client.get("sheet?line=manuals.en-de").content))
    _, *rows = book.active.iter_rows()
    for row, output in zip(rows, toy_text.flawed([pairs[row[0].value] for row in rows], 0.4), strict=True):
        row[1].value = output
    book.save(filled := io.BytesIO())
    page = app.drop("evidence", "sheet-manuals.en-de", {"sheet.xlsx": filled.getvalue()})
    assert "With your evidence" in app.words(page)
    assert {"pilot", "engine_output"} <= plan()["domains"]["manuals"].keys()

    page = app.press(page, "Remove sheet.xlsx")
    assert "Download the sheet" in app.words(page)
    assert "With your evidence" not in app.words(page)


def test_an_open_question_holds_nothing_up_and_an_order_is_the_next_step(app):
    app.begin(targets="de, fr")
    app.press(app.open("evidence"), "Order a sample")
    app.submit("start", "project", engine="other")
    assert "waiting for you" in app.words(app.look("answer"))
    app.drop("start", "memory", {"memory.tsv": table([("en", "de"), *toy_text.pairs(400)])})
    assert app.desk.worker.wait(60)
    page = app.open("answer")
    assert orders() == []
    assert "adapt now" in app.words(page, "split")
    assert "Review the order" in app.words(page, "next")


def test_nothing_goes_to_an_endpoint_before_its_count_is_confirmed(restart, monkeypatch):
    monkeypatch.setenv("DAP_API_KEY", "key-of-the-test")

    def answer(body):
        source = next(line for line in body["messages"][-1]["content"].splitlines()[::-1] if line.strip())
        known = next(each for each in vendor.GERMAN if source.endswith(each))
        return mock_endpoint.completion(toy_text.flawed([vendor.GERMAN[known]], 0.4)[0])

    with mock_endpoint.serving(answer) as endpoint:
        app = restart()
        app.begin(engine="chat", url=endpoint.url)
        sample = {"sample.tsv": table(toy_text.pairs(210))}
        page = app.drop("evidence", "sample-manuals.en-de", sample)
        assert f"send 210 requests with your text to {endpoint.url}" in app.words(page, "work")
        app.press(page, "Not now")
        assert endpoint.requests == []
        page = app.press(app.drop("evidence", "sample-manuals.en-de", sample), "Send 210 requests")
        assert "With your evidence" in app.words(page)

        page = app.press(page, "Rehearse")
        assert len(endpoint.requests) == 210
        more = int(page.xpath("string(//*[@id='agree']/button)").split()[1])
        rehearsed = app.words(app.press(page, "Send"), "range-manuals.en-de")
        assert "The rehearsal on" in rehearsed
        assert app.words(restart().open("evidence"), "range-manuals.en-de") == rehearsed
        assert len(endpoint.requests) == 210 + more

        page = app.press(app.open("results"), "Adapt the model")
        page = app.press(page, "Send")
        assert "Verdict: keep the old system" in app.words(page)  # the matches teach this endpoint nothing
        proof = app.client.get(page.xpath("//a[.='Read the proof']/@href")[0])
        assert proof.headers["content-security-policy"].startswith("sandbox;")
        assert "key-of-the-test" not in app.client.get("start").text
    assert not any(b"key-of-the-test" in file.read_bytes() for file in Path().rglob("*") if file.is_file())


def test_the_pages_answer_during_a_job_which_shows_its_progress_and_can_be_cancelled(app):
    app.begin()
    app.open("answer")
    begun = threading.Event()

    def endless(_):
        with working("Training", 4) as task:
            task.reach(1)
            begun.set()
            while True:
                threading.Event().wait(0.01)
                task.advance(0)

    for _ in range(2):
        app.desk.start("rehearse", "Rehearsing", "same", endless)
    assert begun.wait(60)
    app.send(app.look("answer").get_element_by_id("form-figures"), budget="300")
    page = app.look("answer")
    assert "Training: 25% done" in app.words(page, "work")
    assert 290 < float(page.xpath("string(//*[@id='tiles']//dd/text())")) <= 300
    assert "That was cancelled" in app.words(app.press(page, "Cancel"))


def test_a_broken_plan_is_named_and_left_alone(app):
    Path("plan.toml").write_text("budget = ")
    assert "plan.toml is not TOML" in app.words(app.open("answer"))
    app.client.post("settings", data={"budget": "5"})
    assert Path("plan.toml").read_text() == "budget = "
