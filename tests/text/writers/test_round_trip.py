import csv
import io
from dataclasses import replace
from pathlib import Path

import openpyxl
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from lxml import etree

from dap.errors import DapError
from dap.text.languages import Pair
from dap.text.readers import ReadOptions, read_pairs, read_text
from dap.text.segments import normalise
from dap.text.writers import FROM_SCRATCH, Batch, Entry, render

EN_DE = ReadOptions(Pair("en", "de"))
AWKWARD = ["=1+1", "+49 30", "- item", "@home", "'=quoted", "'Tis", "007", "1/2", "NA", "source", '"a', "a\x1bb", "<b>"]
TYPED = ["TRUE", "Falsch", "1e5", "Jan 5", "5. Mai 2020", "(100)", "$5", "5 €", "3:00 PM", "Jan 5, 2020 3:00 PM"]
SEGMENTS = st.text(st.sampled_from("a1é😀 =+-@'\",;<&>\\\x01\uffff"), max_size=8).map(normalise).filter(bool)


def batch_of(segments: list[str]) -> Batch:
    return Batch("batch", [Entry(i, text, f"=a.txt, line {i}") for i, text in enumerate(segments, 1)], "en", "de")


def filled_in(path: Path, content: bytes, translations: list[str]) -> Path | None:
    """Save the batch as a translator would return it. Plain text comes back as a second file."""
    if path.suffix == ".xlf":
        root = etree.fromstring(content)
        for target, translation in zip(root.iter("{*}target"), translations, strict=True):
            target.text = translation
        path.write_bytes(etree.tostring(root))
    elif path.suffix == ".csv":
        header, *rows = csv.reader(io.StringIO(content.decode("utf-8-sig")))
        with path.open("w", encoding="utf-8", newline="") as file:
            done = ([*row[:2], translation, row[3]] for row, translation in zip(rows, translations, strict=True))
            csv.writer(file, delimiter=";").writerows([header, *done])
    elif path.suffix == ".xlsx":
        book = openpyxl.load_workbook(io.BytesIO(content))
        for row, translation in enumerate(translations, 2):
            book.active.cell(row, 3, translation)
        book.save(path)
    else:
        path.write_bytes(content)
        path.with_suffix(".de").write_text("\n".join(translations), encoding="utf-8")
        return path.with_suffix(".de")
    return None


@pytest.mark.parametrize("suffix", [".xlf", ".xlsx", ".csv", ".txt"])
@settings(derandomize=True, deadline=None, max_examples=30, database=None)
@given(st.lists(SEGMENTS, min_size=1, max_size=8))
@example(AWKWARD + TYPED)
def test_a_filled_in_batch_reads_back_in_order(
    tmp_path_factory: pytest.TempPathFactory, suffix: str, segments: list[str]
) -> None:
    path = tmp_path_factory.getbasetemp() / f"batch{suffix}"
    translations = [f"Übersetzung {i}" for i in range(len(segments))]
    targets = filled_in(path, render(batch_of(segments), path), translations)
    read = read_pairs([path], EN_DE, targets)
    assert (read.pairs, read.warnings) == (list(zip(segments, translations, strict=True)), [])


@pytest.mark.parametrize("suffix", [".xlf", ".xlsx", ".csv"])
def test_a_test_set_asks_for_translation_from_scratch_beside_every_segment(tmp_path: Path, suffix: str) -> None:
    def notes(content: bytes) -> int:
        if suffix != ".xlsx":
            return content.decode().count(FROM_SCRATCH)
        return sum(row.count(FROM_SCRATCH) for row in openpyxl.load_workbook(io.BytesIO(content)).active.values)

    path = tmp_path / f"batch.test{suffix}"
    batch = batch_of(["Tyre", "Valve"])
    content = render(replace(batch, name="test"), path)
    assert notes(content) == 2
    assert notes(render(batch, path)) == 0
    path.write_bytes(content)
    read = read_text([path], EN_DE)
    assert (read.untranslated, read.warnings) == (["Tyre", "Valve"], [])


def test_no_cell_of_a_workbook_is_a_formula_or_a_number() -> None:
    sheet = openpyxl.load_workbook(io.BytesIO(render(batch_of(AWKWARD), Path("a.xlsx")))).active
    assert {cell.data_type for column in "BD" for cell in sheet[column]} == {"s"}
    assert sheet["B2"].value == "=1+1"


def test_no_cell_of_a_csv_starts_a_formula_or_a_number() -> None:
    rows = list(csv.reader(io.StringIO(render(batch_of(AWKWARD), Path("a.csv")).decode("utf-8-sig"))))
    assert not [cell for row in rows for cell in row[1:] if cell.startswith(tuple("=+-@01"))]


def test_what_a_spreadsheet_would_convert_stays_text_in_a_csv_and_a_sentence_stays_as_it_is() -> None:
    plain = ["Open hatch 136", "True colours", "May"]
    _, *rows = csv.reader(io.StringIO(render(batch_of(TYPED + plain), Path("a.csv")).decode("utf-8-sig")))
    assert [row[1] for row in rows] == [f"'{each}" for each in TYPED] + plain


def test_a_segment_too_long_for_excel_is_refused_not_cut() -> None:
    with pytest.raises(DapError, match="32,767"):
        render(batch_of(["a" * 32_768]), Path("a.xlsx"))
