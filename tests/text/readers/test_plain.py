import unicodedata
from collections.abc import Callable
from pathlib import Path

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from dap.errors import DapError
from dap.text.languages import Pair
from dap.text.readers import ReadOptions, limits, read_lines, read_pairs, read_text

Save = Callable[[str, str | bytes], Path]
AUTO = ReadOptions()

LINES = ["Café prices rose by 5 €.", "It’s “naïve”.", "BMW builds cars."]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_usual_encodings_and_line_ends_give_the_same_segments(save: Save, encoding: str, end: str) -> None:
    text = read_text([save("a.txt", (end.join(LINES) + end).encode(encoding))], AUTO)
    assert text.untranslated == LINES
    assert ["Windows-1252" in warning for warning in text.warnings] == [True] * (encoding == "cp1252")


def test_the_encoding_option_overrides(save: Save) -> None:
    path = save("a.txt", "Příliš žluťoučký".encode("cp1250"))
    assert read_text([path], ReadOptions(encoding="cp1250")).untranslated == ["Příliš žluťoučký"]
    with pytest.raises(DapError, match="--encoding"):
        read_text([path], AUTO)
    with pytest.raises(DapError, match="not utf-8"):
        read_text([path], ReadOptions(encoding="utf-8"))
    with pytest.raises(DapError, match="as 'klingon'"):
        read_text([path], ReadOptions(encoding="klingon"))


@pytest.mark.parametrize("window", range(8, 16))
def test_utf8_is_recognised_wherever_the_sample_ends(save: Save, monkeypatch: pytest.MonkeyPatch, window: int) -> None:
    monkeypatch.setattr("dap.text.readers.decoding._WINDOW", window)
    assert read_lines(save("a.txt", "éé €€€ éé €€€"), AUTO) == ["éé €€€ éé €€€"]


@pytest.mark.parametrize("inside", ["\u2028", "\x85", "\x0c", "\r"])
def test_false_line_breaks_keep_pairs_aligned(save: Save, inside: str) -> None:
    sources, targets = save("a.en", f"one{inside}two\nthree\n"), save("a.de", "eins zwei\ndrei\n")
    expected = [("one two", "eins zwei"), ("three", "drei")]
    assert read_pairs([sources], AUTO, targets).pairs == expected
    assert read_pairs([save("a.tsv", f"one{inside}two\teins zwei\nthree\tdrei\n")], AUTO).pairs == expected
    assert read_pairs([save("a.csv", f"source,target\none{inside}two,eins zwei\nthree,drei\n")], AUTO).pairs == expected


def test_aligned_files_of_unequal_length_are_refused(save: Save) -> None:
    with pytest.raises(DapError, match=r"a\.en has 5 lines but .*a\.de has 6"):
        read_pairs([save("a.en", "x\n" * 5)], AUTO, save("a.de", "y\n" * 6))


def test_blank_lines_after_the_end_do_not_unalign(save: Save) -> None:
    assert read_pairs([save("a.en", "x")], AUTO, save("a.de", "y\n\n\n")).pairs == [("x", "y")]


def test_pairs_with_a_blank_side_are_dropped_and_counted(save: Save) -> None:
    read = read_pairs([save("a.en", "a\n\nc\nd\ne\n")], AUTO, save("a.de", "A\nB\nC\n \nE\n"))
    assert read.pairs == [("a", "A"), ("c", "C"), ("e", "E")]
    assert "1 entry without source text" in read.warnings[0]
    assert "1 segment without a translation" in read.warnings[1]


def test_only_plain_text_is_aligned_by_line(save: Save) -> None:
    with pytest.raises(DapError, match="not a plain text file"):
        read_pairs([save("a.csv", "source\nx\n")], AUTO, save("a.de", "y\nz\n"))


def test_read_lines_keeps_blank_lines_and_tabs_do_not_make_a_table(save: Save) -> None:
    assert read_lines(save("out.txt", "a\tb\n\nc\td\n\n"), AUTO) == ["a b", "", "c d", ""]


def test_decomposed_accents_and_no_break_spaces_are_the_composed_text(save: Save) -> None:
    typed = unicodedata.normalize("NFD", "\n".join(LINES)).replace(" ", "\xa0")
    assert read_text([save("a.txt", typed)], AUTO).untranslated == LINES


def test_repeats_are_counted_and_listed_once(save: Save) -> None:
    text = read_text([save("a.txt", "Press OK\n" * 9 + "\nStop\n")], AUTO)
    assert (text.segments, text.words, text.distinct, text.untranslated) == (10, 19, 2, ["Press OK", "Stop"])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"\xef\xbb\xbf \r\n\n", "empty"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "binary"),
        (b"a\n" * 40_000 + b"\0", "line 40001 holds binary"),
        (b"{\\rtf1 text}", "none of the formats"),
        (b'<?xml version="1.0"?><project/>', "none of the formats"),
    ],
    ids=range(6),
)
def test_what_is_not_text_is_refused(save: Save, content: bytes, cause: str) -> None:
    with pytest.raises(DapError, match=f"input.*{cause}"):
        read_text([save("input", content)], AUTO)


def test_length_limits_name_the_line(save: Save) -> None:
    with pytest.raises(DapError, match=r"line 2 is longer than the limit of 100,000"):
        read_text([save("a.txt", "a\n" + "b" * (limits.SEGMENT_CHARACTERS + 1))], AUTO)
    with pytest.raises(DapError, match=r"line 1 is longer than the limit of 1,000,000"):
        read_text([save("a.txt", "b" * (limits.LINE_CHARACTERS + 1))], AUTO)


@given(st.text("a é€’ßÃ©+~{\n", min_size=1, max_size=6), st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]))
@example("é\x1b[0m", "utf-8")
@example("Café", "cp1252")
@example(" costs £5", "cp1252")
@example(" São Paulo’s", "cp1252")
@example("5 €", "utf-8")
def test_short_files_are_decoded_exactly(tmp_path_factory, text, encoding):
    path = tmp_path_factory.getbasetemp() / "short.txt"
    path.write_bytes(f"a{text}".encode(encoding))
    assert " ".join(read_lines(path, AUTO)).split() == f"a{text}".split()


@pytest.mark.parametrize(
    ("language", "line", "encoding"),
    [("uk", "Зачиніть двері", "cp1251"), ("pl", "Proszę zamknąć", "cp1250"), ("zh", "请关门", "gbk")],
)
def test_another_code_page_is_not_taken_for_windows_1252(save, language, line, encoding):
    path, english = save("a.txt", line.encode(encoding)), save("b.txt", "Shut the café".encode("cp1252"))
    into = ReadOptions(Pair("en", language))
    for inputs, options, targets in [
        ([path], ReadOptions(Pair(language, "en")), None),
        ([path], AUTO, None),
        ([english], into, path),
        ([save("c.tsv", f"Shut it\t{line}".encode(encoding))], into, None),
    ]:
        with pytest.raises(DapError, match="--encoding"):
            read_text(inputs, options, targets)
    assert read_text([english], into).untranslated == ["Shut the café"]
    assert read_text([path], ReadOptions(Pair(language, "en"), encoding)).untranslated == [line]


@pytest.mark.parametrize("line", ["Die Tür ist zu.", "It’s shut.", "Дверь закрыта.", "门关着。"])
@pytest.mark.parametrize(("before", "after"), [(30, 1), (1, 30)])
def test_a_file_of_two_encodings_is_refused(save, line, before, after):
    path = save("a.txt", f"{line}\n".encode() * before + "Größe ändern\n".encode("cp1252") * after)
    with pytest.raises(DapError, match=f"neither UTF-8, as line {before + 1} shows.* two encodings"):
        read_text([path], ReadOptions(Pair("en", "de")))


def test_windows_1252_that_is_valid_utf8_in_places_is_read(save):
    lines = ["„Es ist groß“", "Viel Spaß…", "«\xa0café\xa0»"]
    assert read_lines(save("a.txt", "\n".join(lines).encode("cp1252")), AUTO) == [*lines[:2], "« café »"]


@pytest.mark.parametrize(
    ("name", "entry"), [("a.txt", "a\n"), ("a.tsv", "a\tb\n"), ("a.tmx", "<tu></tu>"), ("a.md", "a\n\n")]
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_too_many_segments_are_refused_before_any_is_read(save, monkeypatch, name, entry, encoding):
    monkeypatch.setattr(limits, "ENTRIES_PER_FILE", 300)
    with pytest.raises(DapError, match="limit of 300 segments"):
        read_text([save(name, (entry * 301).encode(encoding))], AUTO, observe=pytest.fail)


def test_a_line_that_names_an_encoding_or_looks_like_a_file_header_is_only_text(save):
    for line in ['<meta charset="windows-1252"> café', "# coding: cp1252 café", "GIF89a café", "ID3 café"]:
        assert read_lines(save("a.txt", line), AUTO) == [line]
