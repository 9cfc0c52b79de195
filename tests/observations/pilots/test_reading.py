import json
from dataclasses import replace
from pathlib import Path

import pytest
import toy_text
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from dap.errors import DapError
from dap.observations.pilots.checks import check_pilot
from dap.observations.pilots.reading import read_pilot
from dap.selection.random import shuffled
from dap.text.checks.outputs import Origin
from dap.text.languages import Pair
from dap.text.readers import ReadOptions

OPTIONS = ReadOptions(Pair("en", "de"))
PAIRS = toy_text.pairs(40)
ENGINE = {source: f"Also, {target}" for source, target in PAIRS}
ROWS, LINES = ["\t".join(pair) for pair in PAIRS], list(ENGINE.values())
THREE_COLUMNS = [f"{source}\t{ENGINE[source]}\t{target}" for source, target in PAIRS]


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def file(name, lines, end="\n", encoding="utf-8"):
    Path(name).write_bytes("".join(line + end for line in lines).encode(encoding))
    return Path(name)


def matched(rows, output):
    pilot = read_pilot(file("pilot.tsv", rows), None, OPTIONS, output)
    return {source: text for (source, _), text in zip(pilot.pairs, pilot.outputs, strict=True)}


def checked(output):
    pilot = read_pilot(PAIRS, None, OPTIONS, output)
    texts = check_pilot(pilot, pilot.outputs, Origin.FILE).texts
    return {source: text for (source, _), text in zip(pilot.pairs, texts, strict=True)}


def test_a_thousand_distinct_pairs_come_in_random_order_with_their_rows():
    pairs = toy_text.pairs(1100)
    pilot = read_pilot(toy_text.write_pairs(Path("pilot.tsv"), pairs), None, OPTIONS)
    assert [source for source, _ in pilot.pairs] == shuffled(dict(pairs))[:1000]
    assert [pairs[row] for row in pilot.rows] == pilot.pairs and pilot.outputs is None
    assert pilot.owned == pairs
    assert replace(read_pilot(iter(pairs), None, OPTIONS), documents=pilot.documents) == pilot


def test_a_pilot_in_memory_takes_a_line_for_each_item():
    pilot = read_pilot(["Not translated.", *PAIRS, PAIRS[0]], None, OPTIONS, iter(["Nein.", *LINES, "Wieder."]))
    assert pilot.outputs == [ENGINE[source] for source, _ in pilot.pairs]
    with pytest.raises(DapError, match="list of strings"):
        read_pilot(PAIRS, None, OPTIONS, "one string")


@pytest.mark.parametrize(("end", "encoding"), [("\n", "utf-8"), ("\r\n", "utf-8-sig"), ("\r\n", "utf-16")])
def test_lines_are_read_as_people_save_them(end, encoding):
    assert matched(ROWS, file("out.txt", [*LINES, "", " "], end, encoding)) == ENGINE


def test_the_marks_of_an_api_or_a_tokenizer_are_decoded():
    lines = [line.replace(",", "&#44;").replace("en", "@@ en").replace(" @@ ", " ") for line in LINES]
    assert checked(file("out.txt", lines)) == ENGINE


def test_an_output_that_is_mostly_copied_is_not_taken_for_another_language():
    outputs = {source: f"{target} {source} {source}" for source, target in PAIRS}
    assert checked(list(outputs.values())) == outputs


ODD_ROWS = {
    "repeated": (ROWS[0], LINES[0]),
    "untranslated": ("Nobody has translated this.\t", "Niemand hat das übersetzt."),
    "blank": ("", ""),
    "too wide": ("A stray\ttab here\tund hier", "Ein verirrter"),
}


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    odd=st.lists(st.tuples(st.integers(1, 38), st.sampled_from(sorted(ODD_ROWS))), max_size=4),
    header=st.sampled_from([([], []), (["source\ttarget"], []), (["source\ttarget"], ["Quelle"])]),
    last=st.sampled_from([LINES[-1], ""]),
    blank_end=st.integers(0, 3),
)
def test_a_line_for_each_row_finds_its_source_whatever_else_the_pilot_holds(odd, header, last, blank_end):
    table = list(zip(ROWS, [*LINES[:-1], last], strict=True))
    for at, kind in odd:
        table.insert(at, ODD_ROWS[kind])
    rows, lines = zip(*table, strict=True)
    output = file("out.txt", [*header[1], *lines, *[""] * blank_end])
    assert matched([*header[0], *rows], output) == ENGINE | {PAIRS[-1][0]: last}


def test_lines_may_leave_out_the_untranslated_rows():
    assert matched([*ROWS[:9], "Nobody has translated this.", *ROWS[9:]], file("out.txt", LINES)) == ENGINE


def test_aligned_files_keep_their_blank_lines():
    sides = ([*side[:5], "", *side[5:]] for side in (*zip(*PAIRS, strict=True), LINES))
    sources, targets, output = map(file, ("a.en", "a.de", "engine.de"), sides)
    pilot = read_pilot(sources, targets, OPTIONS, output)
    assert pilot.outputs == [ENGINE[source] for source, _ in pilot.pairs]


def test_bilingual_output_is_matched_by_source_though_it_is_marked_for_review():
    units = "".join(
        f'<trans-unit id="{at}"><source>{source}</source><target state="needs-review-translation">{text}</target>'
        "</trans-unit>"
        for at, (source, text) in enumerate(sorted(ENGINE.items()))
    )
    xliff = f'<xliff version="1.2"><file source-language="en" target-language="de"><body>{units}</body></file></xliff>'
    assert matched(ROWS, file("out.xlf", [xliff])) == ENGINE
    assert matched(ROWS, file("out.txt", [*map("\t".join, sorted(ENGINE.items())), "More text.\tMehr Text."])) == ENGINE


def test_string_files_are_matched_by_key():
    sides = (*zip(*PAIRS, strict=True), LINES)
    contents = ([json.dumps({f"key{at}": text for at, text in enumerate(side)}, indent=1)] for side in sides)
    sources, targets, output = map(file, ("app.json", "human.json", "engine.json"), contents)
    pilot = read_pilot(sources, targets, OPTIONS, output)
    assert pilot.outputs == [ENGINE[source] for source, _ in pilot.pairs]


@pytest.mark.parametrize(
    ("name", "lines", "message"),
    [
        ("out.txt", LINES[:-1], "39 lines but the sample has 40 rows"),
        ("out.txt", [*LINES, "Mehr."], "41 lines but the sample has 40 rows"),
        ("out.txt", ["", ""], "0 lines but"),
        ("out.tsv", ROWS[3:], "lacks 3 of the sample's 40 sources"),
        ("out.tsv", THREE_COLUMNS, "one column each of source and target$"),
    ],
)
def test_output_that_does_not_match_is_refused(name, lines, message):
    with pytest.raises(DapError, match=message):
        matched(ROWS, file(name, lines))


def test_the_pilots_columns_come_from_its_own_flags_and_else_from_the_texts_where_they_are_needed_and_fit():
    def pairs(path, *own, **text):
        return sorted(read_pilot(path, None, replace(OPTIONS, **text), None, *own).pairs)

    wide = file("wide.tsv", ["ours\tdraft\tfinal", *THREE_COLUMNS])
    assert pairs(wide, "ours", "final", source_column="draft", target_column="draft") == sorted(PAIRS)
    assert pairs(wide, source_column="ours", target_column="final") == sorted(PAIRS)
    assert pairs(wide, None, "final", source_column="ours", target_column="absent") == sorted(PAIRS)
    assert pairs(file("plain.tsv", ROWS), source_column="2", target_column="1") == sorted(PAIRS)
    for own, flag in [((), "source"), (("ours",), "target"), (("ours", "absent"), "target")]:
        with pytest.raises(DapError, match=f"--pilot-{flag}-column") as raised:
            pairs(wide, *own, source_column="absent")
        assert "--source-column" not in str(raised.value) and "--target-column" not in str(raised.value)


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (ROWS[:19] * 2, "19 distinct pairs; give at least 20"),
        (list(ENGINE), "no translations"),
        ([f"{source}\t{source}" for source in ENGINE], "40 of the 40 translations .* copies of their source"),
        ([f"{target}\t{source}" for source, target in PAIRS], "swapped"),
    ],
)
def test_a_useless_pilot_is_refused_with_its_cause(rows, message):
    with pytest.raises(DapError, match=message):
        read_pilot(file("pilot.tsv", rows), None, OPTIONS)


DRAFTS = {"DeepL": toy_text.flawed(LINES, 0.2), "Google": toy_text.flawed(LINES, 0.5, seed=1)}


@pytest.mark.parametrize("is_apart", [True, False])
@pytest.mark.parametrize("engine", ["deepl", "Google", "Google-custom-model"])
def test_a_sheet_has_a_column_for_each_engine_beside_the_pilot_or_in_it(engine, is_apart):
    rows = map("\t".join, zip(ROWS, *DRAFTS.values(), strict=True))
    sheet = file("sheet.tsv", ["source\ttarget\tDeepL\tGoogle", *rows])
    given = (file("pilot.tsv", ROWS), None, OPTIONS, sheet) if is_apart else (sheet, None, OPTIONS)
    pilot = read_pilot(*given, engine=engine)
    assert pilot.outputs == [DRAFTS["DeepL" if engine == "deepl" else "Google"][row] for row in pilot.rows]
    assert sorted(pilot.pairs) == sorted(PAIRS)
    assert read_pilot(sheet, None, OPTIONS, engine="acme").outputs is None


def test_a_pilot_is_of_post_edits_by_the_users_word_or_by_the_long_segments_left_alone():
    pairs = [pair for pair in toy_text.pairs(400) if len(pair[1].split()) >= 8][:60]
    drafts = toy_text.flawed([target for _, target in pairs], 0.2)
    edited = [pairs[at][1] if at % 3 == 0 else draft for at, draft in enumerate(drafts)]
    assert read_pilot(pairs, None, OPTIONS, edited).post_edited
    assert not read_pilot(pairs, None, OPTIONS, edited, post_edited=False).post_edited
    assert not read_pilot(pairs, None, OPTIONS, drafts).post_edited
    assert read_pilot(pairs, None, OPTIONS, drafts, post_edited=True).post_edited


def test_a_cat_tools_file_is_a_whole_pilot_for_the_engine_that_it_names():
    def unit(at):
        match = f'<alt-trans origin="machine-trans"><target>{DRAFTS["DeepL"][at]}</target></alt-trans>'
        source, target = PAIRS[at]
        return (
            f'<trans-unit id="{at}"><source>{source}</source><target>{target}</target>{match * (at < 30)}</trans-unit>'
        )

    body = "".join(map(unit, range(40)))
    xliff = f'<xliff version="1.2"><file source-language="en" target-language="de"><body>{body}</body></file></xliff>'
    pilot = read_pilot(file("job.xlf", [xliff]), None, OPTIONS, engine="DeepL")
    assert pilot.outputs == [DRAFTS["DeepL"][row] for row in pilot.rows]
    assert (len(pilot.pairs), len(pilot.owned), pilot.post_edited) == (30, 40, True)
    assert read_pilot(Path("job.xlf"), None, OPTIONS).outputs is None
