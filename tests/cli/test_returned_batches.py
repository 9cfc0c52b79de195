"""Batches in tests/stored/batches/1 were written by release 0.1.0, which read paragraphs, tags and keys as text."""

import csv
import re
import shutil
from pathlib import Path

import openpyxl
import pytest
from lxml import etree

from dap.text.languages import Pair
from dap.text.readers import ReadOptions, read_text

STORED = Path(__file__).parents[1] / "stored" / "batches" / "1"
EN_DE = ReadOptions(Pair("en", "de"))
SUFFIXES = ["xlf", "xlsx", "csv", "txt"]


def numbers(*texts):
    """Every stored sentence has a number of its own."""
    return sorted(re.findall(r"(?<![\\\d])1\d\d", " ".join(texts)))


def translate(batch, translation=lambda source: f"Übersetzt: {source}"):
    if batch.suffix == ".xlf":
        tree = etree.parse(batch)
        for target in tree.iter("{*}target"):
            target.text = translation("".join(target.getprevious().itertext()))
        tree.write(batch)
    elif batch.suffix == ".xlsx":
        book = openpyxl.load_workbook(batch)
        for row in book.active.iter_rows(min_row=2):
            row[2].value = translation(row[1].value)
        book.save(batch)
    elif batch.suffix == ".csv":
        header, *rows = csv.reader(batch.read_text("utf-8-sig").splitlines())
        with batch.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([header, *([*row[:2], translation(row[1]), row[3]] for row in rows)])
    else:
        lines = batch.read_text("utf-8").splitlines()
        batch.with_suffix(".de.txt").write_text("\n".join(map(translation, lines)), "utf-8")


@pytest.fixture
def unsold():
    everything = numbers(*(path.read_text("utf-8") for path in (STORED / "sources").iterdir()))
    sold = numbers((STORED / "batch.txt").read_text("utf-8"))
    assert 0 < len(sold) < len(everything)
    return sorted(set(everything) - set(sold))


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_released_batch_is_not_sold_again_and_all_else_is(tmp_path, unsold, suffix):
    translate(Path(shutil.copy(STORED / f"batch.{suffix}", tmp_path)))
    assert numbers(*read_text([STORED / "sources", tmp_path], EN_DE).untranslated) == unsold


def test_the_translation_of_a_text_batch_may_have_any_name(tmp_path, unsold):
    batch = Path(shutil.copy(STORED / "batch.txt", tmp_path))
    translate(batch)
    returned = batch.with_suffix(".de.txt").rename(tmp_path / "from the agency.txt")
    assert numbers(*read_text([STORED / "sources", tmp_path, batch], EN_DE, returned).untranslated) == unsold


def test_paragraphs_in_a_batch_that_is_still_out_are_not_sold_beside_their_sentences():
    manual = STORED / "sources" / "manual.txt"
    offered = read_text([manual, STORED / "batch.csv"], EN_DE).untranslated
    assert [segment for segment in offered if "crate" in segment and "tank" in segment] == []
    assert sum("crate" in segment for segment in offered) == 4


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_new_batch_takes_exactly_its_own_segments_off_the_list(dap, suffix):
    shutil.copytree(STORED / "sources", "sources")
    before = read_text(["sources"], EN_DE).untranslated
    assert dap(f"sample sources --pair en-de --sentences 35 --test-sentences 0 --out sources/b.{suffix}").status == 0
    sold = read_text([f"sources/b.{suffix}"], EN_DE).untranslated
    translate(Path(f"sources/b.{suffix}"))
    assert len(sold) == 35
    assert read_text(["sources"], EN_DE).untranslated == [segment for segment in before if segment not in sold]


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_placeholders_reach_the_translator_and_match_on_return(dap, suffix):
    values = ["Hi {name}", "%1$s of <b>%2$d</b>", "{n, plural, one {# jar} other {# jars}}", "{{count}} left"]
    Path("en.properties").write_text("".join(f"k{i}={value}\n" for i, value in enumerate(values)))
    assert dap(f"sample en.properties --pair en-de --sentences 3 --out b.{suffix}").status == 0
    seen = []
    for name in (f"b.{suffix}", f"b.test.{suffix}"):
        translate(Path(name), lambda source: seen.append(source) or "Fertig")
    assert sorted(seen) == sorted(values)
    assert read_text(["."], EN_DE).untranslated == []


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_sentence_that_the_translator_left_alone_is_paid_for(dap, suffix):
    Path("a.txt").write_text("".join(f"run make with target {i}\n" for i in range(8)))
    assert dap(f"sample a.txt --pair en-de --sentences 6 --test-sentences 0 --out b.{suffix}").status == 0
    answers = iter([None, *"ABCDE"])
    translate(Path(f"b.{suffix}"), lambda source: next(answers) or source)
    assert len(read_text(["."], EN_DE).untranslated) == 2
