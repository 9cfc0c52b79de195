"""Ordering is all or nothing, and one process does it at a time."""

import errno
import shutil
from pathlib import Path

import openpyxl
import pytest
import toy_text
import vendor
from filelock import FileLock

import dap as package
from dap.answer import LineAnswer
from dap.books import shelf
from dap.path import ordering

TOWN = ('files = ["farm"]', 'files = ["farm"]\n[domains.town]\nfiles = ["town"]')


@pytest.fixture(autouse=True)
def ten_segments_each(write_plan, monkeypatch):
    """Whatever the advice is, a domain orders ten segments unless it has an order."""
    for name, own in {"farm": toy_text.sources(200)[:100], "town": toy_text.sources(200)[100:]}.items():
        Path(name, "text.txt").write_text("\n".join(own))
    write_plan(TOWN)

    monkeypatch.setattr(LineAnswer, "order_sentences", property(lambda line: 0 if line.statement else 10))
    monkeypatch.setattr(LineAnswer, "order_test_sentences", 0)


def after_renaming(monkeypatch, name, action):
    rename = Path.replace

    def replace(temporary, path):
        rename(temporary, path)
        if path.name == name:
            action()

    monkeypatch.setattr(Path, "replace", replace)


def test_a_run_that_is_killed_as_its_first_order_appears_is_completed_by_the_next(dap, monkeypatch, tmp_path_factory):
    killed = tmp_path_factory.mktemp("killed") / "copy"
    with monkeypatch.context() as patch:
        after_renaming(patch, "farm.en-de.1.json", lambda: shutil.copytree(".", killed))
        dap("plan --out out --report plan.html")
    cost = sum(len(source.split()) for source in vendor.sources(*Path("out").glob("*.xlf"))) / 10
    monkeypatch.chdir(killed)
    assert len(list(Path("out").glob("*.xlf"))) == 2 and "are written" in Path("plan.html").read_text("utf-8")
    assert not Path("plan.orders/town.en-de.1.json").exists()
    answer = dap("plan --out out --json").json
    assert (answer["spent"], answer["written"]) == (pytest.approx(cost), []) and "now complete" in answer["warnings"][0]
    assert not list(Path().rglob("*.part")) and not Path(".dap-journal.json").exists()


@pytest.mark.parametrize("name", ["farm.en-de.1.xlf", "town.en-de.1.json"])
def test_a_failed_write_orders_nothing_and_the_page_says_so(dap, monkeypatch, name):
    def fail():
        raise OSError(errno.ENOSPC, "No space left on device")

    after_renaming(monkeypatch, name, fail)
    assert "free some space" in dap("plan --out out --report plan.html").refusal
    assert [*Path().glob("out/*"), *Path().glob("plan.orders/*"), *Path().glob(".dap-journal*")] == []
    page = Path("plan.html").read_text("utf-8")
    assert "farm" in page
    assert "are written" not in page


def test_one_command_writes_at_a_time(dap, monkeypatch):
    monkeypatch.setattr(shelf, "_PATIENCE", 0)
    with FileLock(".dap.lock"):
        assert "another command is writing" in dap("plan --out out").refusal
    assert not Path("out").exists()


def test_an_order_that_appears_while_the_answer_is_worked_out_is_not_sold_again(dap, monkeypatch):
    ask = ordering.ask

    def overtaken(*arguments):
        asked = ask(*arguments)
        monkeypatch.setattr(ordering, "ask", ask)
        package.plan(out="other")
        return asked

    monkeypatch.setattr(ordering, "ask", overtaken)
    assert dap("plan --out out --json").json["written"] == []
    assert len(list(Path("plan.orders").iterdir())) == len(list(Path("other").glob("*.xlf"))) == 2


def test_varieties_that_share_a_predictor_are_ordered_once_each(dap, write_plan):
    write_plan(('["de"]', '["de-DE", "de-CH"]'))
    first, second = (dap("plan --out out --json").json for _ in range(2))
    assert [each["pair"] for each in first["batches"]] == ["en-de_de", "en-de_ch"] and len(first["written"]) == 4
    assert ([each["action"] for each in second["batches"]], second["written"]) == (["wait", "wait"], [])


def test_what_is_still_out_is_listed_and_written_again_as_a_spreadsheet(dap):
    dap("plan --out out")
    vendor.give_back("out/farm.en-de.1.xlf")
    vendor.give_back("out/town.en-de.1.xlf", most=7)
    assert "Still out: town.en-de.1, 3 of 10 segments." in dap("plan").out
    answer = dap("plan --reissue again --batch-format xlsx --json").json
    assert answer["still_out"] == [
        {"order": "town.en-de.1", "domain": "town", "pair": "en-de", "sentences": 3, "test_sentences": 0}
    ]
    [file] = answer["written"]
    rows = [row[:2] for row in openpyxl.load_workbook(file).active.values]
    assert rows[1:] == list(enumerate(vendor.sources("out/town.en-de.1.xlf"), 1))[7:]
    assert len(list(Path("plan.orders").iterdir())) == 2
