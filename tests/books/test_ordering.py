"""Ordering is all or nothing, and one process does it at a time."""

import errno
import shutil
from pathlib import Path

import openpyxl
import pytest
import toy_text
import vendor
from filelock import FileLock

from dap.purchase import jobs, pipeline

TOWN = ('files = ["farm"]', 'files = ["farm"]\n[domains.town]\nfiles = ["town"]')


@pytest.fixture(autouse=True)
def ten_segments_each(write_plan, monkeypatch):
    """Whatever the advice is, a domain orders ten segments unless it waits."""
    for name, own in {"farm": toy_text.sources(200)[:100], "town": toy_text.sources(200)[100:]}.items():
        Path(name, "text.txt").write_text("\n".join(own))
    write_plan(TOWN)

    def ten(lines, _):
        free = [line for line in lines if not line.account.waiting]
        return [
            jobs.TranslationJob(line.account, line.rates, {}, line.account.text.untranslated[:10], []) for line in free
        ]

    monkeypatch.setattr(pipeline, "_jobs", ten)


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
    assert [*Path("out").iterdir(), *Path("plan.orders").iterdir(), *Path().glob(".dap-journal*")] == []
    page = Path("plan.html").read_text("utf-8")
    assert "not ordered yet" in page and "are written" not in page


def test_the_books_are_read_and_written_under_one_lock(dap, monkeypatch):
    monkeypatch.setattr(jobs, "_PATIENCE", 0)
    with FileLock(".dap.lock"), monkeypatch.context() as patch:
        patch.setattr(pipeline, "read_books", lambda _: pytest.fail("the books were read without the lock"))
        assert "another dap plan is ordering" in dap("plan --out out").refusal
    held = []
    after_renaming(monkeypatch, "town.en-de.1.json", lambda: held.append(dap("plan --out other").refusal))
    assert dap("plan --out out").status == 0 and len(held) == 1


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
