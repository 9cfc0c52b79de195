import csv
import io
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import openpyxl
import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

from dap.errors import DapError
from dap.text.languages import Pair
from dap.text.readers import ReadOptions, limits, read_pairs, read_text
from dap.text.segments import normalise

Save = Callable[[str, str | bytes], Path]
AUTO = ReadOptions()
EN_DE = ReadOptions(Pair("en", "de"))
PAIRS = [("Open it, then wait.", "Öffnen, dann warten."), ('Say "no"; go', "Sag nein"), ("Close", "Schließen")]
CELLS = st.text(st.sampled_from("ab é,;\"'=\u2028"), max_size=8).map(lambda text: f"{text}q")
QUICK = settings(derandomize=True, deadline=None, max_examples=80, database=None)


def table(rows: list[Any], separator: str = ",", **dialect: Any) -> str:
    text = io.StringIO()
    csv.writer(text, delimiter=separator, **dialect).writerows(rows)
    return text.getvalue()


def workbook(**sheets: list[Any]) -> bytes:
    book, content = openpyxl.Workbook(write_only=True), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name == "Hidden" else "visible"
        for row in rows:
            sheet.append(row)
    book.save(content)
    return content.getvalue()


def in_format(kind: str, rows: list[Any]) -> str | bytes:
    return workbook(Sheet=rows) if kind == "xlsx" else table(rows, {"csv": ",", "tsv": "\t"}[kind])


@pytest.mark.parametrize("kind", ["csv", "tsv", "xlsx"])
@pytest.mark.parametrize(
    "top",
    [
        [["source", "target"]],
        [[" SOURCE ", "Target"]],
        [["Strings for release 4"], [], ["Exported", "today"], ["Source text", "Translation"], ["", ""]],
        [["en-US", "de_DE"]],
        [["English", "Deutsch"]],
    ],
)
def test_titles_empty_rows_and_headings_give_the_same_pairs(save: Save, kind: str, top: list[Any]) -> None:
    assert read_pairs([save(f"a.{kind}", in_format(kind, [*top, *PAIRS]))], EN_DE).pairs == PAIRS


@pytest.mark.parametrize("start", ["", "sep=;\r\n", "My strings, all of them;\r\n"])
def test_semicolons(save: Save, start: str) -> None:
    assert read_pairs([save("a.csv", start + table([("Source", "Target"), *PAIRS], ";"))], AUTO).pairs == PAIRS


@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
def test_tab_separated_cells_that_a_spreadsheet_quoted(save: Save, quoting: int) -> None:
    assert read_pairs([save("a.tsv", table(PAIRS, "\t", quoting=quoting))], AUTO).pairs == PAIRS


@pytest.mark.parametrize("separator", ",;")
def test_csv_saved_under_a_tsv_name(save: Save, separator: str) -> None:
    assert read_pairs([save("a.tsv", table([("Source", "Target"), *PAIRS], separator))], AUTO).pairs == PAIRS


def test_excel_unicode_text_is_a_table(save: Save) -> None:
    content = table([("Source", "Target"), *PAIRS], "\t").encode("utf-16")
    assert read_pairs([save("a.txt", content)], AUTO).pairs == PAIRS


@pytest.mark.parametrize("header", ["", "source\ttarget\n"])
def test_an_unbalanced_quote_swallows_no_tab_separated_rows(save: Save, header: str) -> None:
    pairs = [('"Go on', "Weiter"), ("A pipe", "Ein Rohr"), ('of 5"', 'von 5"'), ('"Yes"', '"Ja"')]
    assert read_pairs([save("a.tsv", header + "".join(f"{a}\t{b}\n" for a, b in pairs))], AUTO).pairs == pairs


def test_an_unbalanced_quote_in_csv_is_refused_at_its_line(save: Save) -> None:
    with pytest.raises(DapError, match=r"line 3: .*quote mark"):
        read_text([save("a.csv", 'source,target\na,b\n"c,d\ne,f\n')], AUTO)


@pytest.mark.parametrize("kind", ["csv", "tsv", "xlsx"])
def test_cells_that_look_like_missing_values_stay_text(save: Save, kind: str) -> None:
    cells = ["NA", "null", "None", "007", "'-' is a sign"]
    path = save(f"a.{kind}", in_format(kind, [["source"], *([cell] for cell in cells)]))
    assert read_text([path], AUTO).untranslated == cells


@pytest.mark.parametrize("kind", ["csv", "tsv", "xlsx"])
def test_several_text_columns_are_refused_until_one_is_picked(save: Save, kind: str) -> None:
    path = save(f"a.{kind}", in_format(kind, [("title", "body"), *PAIRS]))
    with pytest.raises(DapError, match=r"1 \('title'\), 2 \('body'\).*--source-column"):
        read_text([path], AUTO)
    for choice in ("Body", "2"):
        text = read_text([path], ReadOptions(source_column=choice))
        assert (text.untranslated, text.translated) == ([body for _, body in PAIRS], {})
    assert read_pairs([path], ReadOptions(source_column="title", target_column="body")).pairs == PAIRS
    with pytest.raises(DapError, match=r"no column 'text'.*'title'"):
        read_text([path], ReadOptions(source_column="text"))


def test_the_pair_picks_among_language_columns(save: Save) -> None:
    path = save("a.csv", "id,fr,de-AT,de,en\nk1,janvier,Jänner,Januar,January\n")
    assert read_pairs([path], EN_DE).pairs == [("January", "Januar")]
    assert read_pairs([path], ReadOptions(Pair("de_at", "fr"))).pairs == [("Jänner", "janvier")]
    with pytest.raises(DapError, match="--source-column"):
        read_pairs([path], AUTO)


def test_a_column_in_another_language_is_no_translation(save: Save) -> None:
    text = read_text([save("a.tsv", "en\tfr\nJanuary\tjanvier\n")], EN_DE)
    assert text.untranslated == ["January"]
    assert "column 2 ('fr') was not read" in text.warnings[0]


@pytest.mark.parametrize("first", [("Text", "Text"), ("Yes", "Ja"), ("No", "Nein"), ("Name", "Vorname")])
def test_a_first_pair_of_short_words_is_not_a_header(save: Save, first: tuple[str, str]) -> None:
    assert read_pairs([save("a.tsv", "\t".join(first) + "\nb c\td e\n")], EN_DE).pairs == [first, ("b c", "d e")]


def test_a_row_with_a_stray_separator_is_skipped_and_counted(save: Save) -> None:
    read = read_pairs([save("a.tsv", "a\tA\nb\tb\tB\nc\tC\n")], AUTO)
    assert read.pairs == [("a", "A"), ("c", "C")]
    assert "1 entry with more cells" in read.warnings[0]


def test_commas_do_not_split_a_single_column(save: Save) -> None:
    assert read_text([save("a.csv", "source\nYes, go\nNo, stay\n")], AUTO).untranslated == ["Yes, go", "No, stay"]


def test_a_column_of_numbers_is_not_text(save: Save) -> None:
    path = save("a.xlsx", workbook(Sheet=[[None, 1, "one"], [None, 2, 2], [None, 3, 0.5]], Empty=[]))
    assert read_text([path], AUTO).untranslated == ["one", "2", "0.5"]
    assert read_text([path], ReadOptions(source_column="2")).untranslated == ["1", "2", "3"]


def test_visible_sheets_with_a_header_are_read(save: Save) -> None:
    sheets = {"Notes": [["Read me"]], "A": [["source"], ["a"]], "B": [["source"], ["b"]], "Hidden": [["source"], ["c"]]}
    path = save("a.xlsx", workbook(**sheets))
    text = read_text([path], AUTO)
    assert text.untranslated == ["a", "b"]
    assert "hidden" in text.warnings[0] and "'Notes'" in text.warnings[1]
    assert read_text([path], ReadOptions(sheet="notes")).untranslated == ["Read me"]
    with pytest.raises(DapError, match=r"'A', 'B'.*--sheet"):
        read_text([save("b.xlsx", workbook(A=[["a"]], B=[["b"]]))], AUTO)
    with pytest.raises(DapError, match="as a workbook"):
        read_text([save("c.xlsx", "not a workbook")], AUTO)


@pytest.mark.parametrize(
    "shape",
    [
        lambda a, b: {"id": 7, "source": a, "target": b},
        lambda a, b: {"de": b, "en": a, "tags": []},
        lambda a, b: {"id": "x1", "translation": {"de": b, "en": a}},
    ],
)
def test_json_lines(save: Save, shape: Any) -> None:
    assert read_pairs([save("a.jsonl", "\n\n".join(json.dumps(shape(*p)) for p in PAIRS))], EN_DE).pairs == PAIRS


def test_json_translations_that_start_late_are_found(save: Save) -> None:
    content = '{"en": "a"}\n' * 300 + '{"en": "b", "de": "B"}\n{"en": "c", "de": null}\n'
    text = read_text([save("a.jsonl", content)], EN_DE)
    assert (text.untranslated, text.translated) == (["a", "c"], {"b": "B"})


@pytest.mark.parametrize("line", ['{"text": "b"', "[1]", r'{"text": "\ud800"}'])
def test_a_broken_json_line_is_named(save: Save, line: str) -> None:
    with pytest.raises(DapError, match="line 2"):
        read_text([save("a.jsonl", '"a"\n' + line)], AUTO)


@QUICK
@given(st.lists(st.tuples(CELLS, CELLS), min_size=1, max_size=6))
def test_headerless_tsv_comes_through_unchanged(tmp_path_factory: pytest.TempPathFactory, pairs: list[Any]) -> None:
    path = tmp_path_factory.getbasetemp() / "any.tsv"
    path.write_bytes("".join(f'"So {a}\t{b}\n' for a, b in pairs).encode())  # a lone word may be a key
    assert read_pairs([path], EN_DE).pairs == [(normalise(f'"So {a}'), normalise(b)) for a, b in pairs]


@QUICK
@given(st.lists(st.tuples(CELLS, CELLS), min_size=1, max_size=6), st.sampled_from(",;\t"), st.booleans())
def test_any_csv_dialect_reads_back(
    tmp_path_factory: pytest.TempPathFactory, pairs: list[Any], separator: str, quote_all: bool
) -> None:
    path = tmp_path_factory.getbasetemp() / "any.csv"
    rows = [("source", "target"), *((f"{a}\nq", b) for a, b in pairs)]
    path.write_bytes(table(rows, separator, quoting=csv.QUOTE_ALL if quote_all else csv.QUOTE_MINIMAL).encode())
    assert read_pairs([path], AUTO).pairs == [(normalise(a), normalise(b)) for a, b in rows[1:]]


@pytest.mark.parametrize(
    ("content", "message"),
    [("Export of May\nOne\tEins\nTwo\tZwei\n", "'Export of May' alone"), ("One;Eins\nTwo;Zwei\nSix;Sechs\n", "no tab")],
)
def test_a_table_without_a_header_that_could_be_read_two_ways_says_so(save, content, message):
    assert message in read_text([save("a.tsv", content)], ReadOptions()).warnings[0]


TEXTS = ["Where is my parcel today?", "It left the depot.", "Can I still cancel it?", "Yes, you can."]


@pytest.mark.parametrize("name", ["a.txt", "a.tsv"])
@pytest.mark.parametrize(
    "labels",
    ["faq.where faq_left faqCancel Q4", "Customer: Agent: Customer: Agent:", "Guest Host Guest Host", "ask say ok yes"],
)
def test_keys_and_speakers_are_not_the_source(save, name, labels):
    rows = list(zip(labels.split(), TEXTS, strict=True))
    text = read_text([save(name, table(rows, "\t"))], EN_DE)
    assert (text.untranslated, text.translated) == (TEXTS, {})
    assert "⟦source_column⟧" in text.warnings[0]
    assert read_pairs([save(name, table(rows, "\t"))], ReadOptions(source_column="1", target_column="2")).pairs == rows
    assert read_pairs([save(name, table([(*row, "Ja") for row in rows], "\t"))], EN_DE).pairs[0] == (TEXTS[0], "Ja")


@pytest.mark.parametrize(
    "pairs",
    [
        [("Name:", "Vorname:"), ("Town:", "Ort:")],
        [("tap", "Hahn"), ("hose", "der Schlauch")],
        [("关门", "Shut the door")],
    ],
)
def test_a_glossary_has_no_labels(save, pairs):
    assert read_pairs([save("a.tsv", table(pairs, "\t"))], AUTO).pairs == pairs


@pytest.mark.parametrize("keys", [("open", "close"), ("open-file", "btn-close")])
def test_keys_beside_single_words_are_not_the_source(save, keys):
    path = save("a.tsv", table(zip(keys, ["Open", "Close"], strict=True), "\t"))
    assert read_text([path], EN_DE).untranslated == ["Open", "Close"]


@pytest.mark.parametrize("kind", ["csv", "tsv", "xlsx"])
def test_spreadsheet_errors_are_no_translations(save, kind):
    errors = ["#N/A", "#REF!", "#DIV/0!", "#NAME?", "#NV", "#¡VALOR!", "Err:502"]
    rows = [("source", "target"), ("#N/A", "#N/A"), ("Tag", "#SOMMER"), *((f"Row {error}", error) for error in errors)]
    text = read_text([save(f"a.{kind}", in_format(kind, rows))], EN_DE)
    assert (text.translated, text.with_target, len(text.untranslated)) == ({"Tag": "#SOMMER"}, 1, len(errors))


def test_a_corpus_keeps_the_name_of_an_error_that_it_translates(save):
    """Or a bank that was measured on it could not be continued."""
    text = read_text([save("a.tsv", "Open\tÖffnen\n#PARSE!\t#ANALYSE!\n")], EN_DE)
    assert text.translated == {"Open": "Öffnen", "#PARSE!": "#ANALYSE!"}


def test_a_stray_cell_far_away_costs_no_memory(tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        for row, cells in enumerate([("source", "target"), *PAIRS, ("Last", None)]):
            sheet.write_row(row, 1, cells)
        sheet.write("XFD70000", "stray")  # laid out in full, that would be 36 GB
    text = read_text([path], EN_DE)
    assert (text.translated, text.untranslated, sum(text.files[0].skipped.values())) == (dict(PAIRS), ["Last"], 1)


def test_a_shared_string_counts_toward_the_limit_in_every_cell(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "REPEATED_BYTES", 500_000)
    for rows in (45, 55):
        with xlsxwriter.Workbook(tmp_path / f"{rows}.xlsx") as book:
            book.add_worksheet().write_column(0, 0, ["a" * 10_000] * rows)
    assert read_text([tmp_path / "45.xlsx"], AUTO).segments == 45
    with pytest.raises(DapError, match=r"55\.xlsx .*repeat long strings"):
        read_text([tmp_path / "55.xlsx"], AUTO)
