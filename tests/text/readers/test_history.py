"""What a file keeps beside a pair: its document, its date, an engine's text, and the variables in its tags."""

from datetime import UTC, datetime

import pytest

from dap.text.languages import Pair
from dap.text.readers import ReadOptions, read_pairs

EN_DE = ReadOptions(Pair("en", "de"))
NAMESPACES = (
    'xmlns="urn:oasis:names:tc:xliff:document:1.2" xmlns:sdl="http://sdl.com/FileTypes/SdlXliff/1.0" xmlns:mq="MQXliff"'
    ' xmlns:m="http://www.memsource.com/mxlf/2.0"'
)
SIDES = "<source>Oil the chain.</source><target>Kette ölen.</target>"
MARCH = datetime(2025, 3, 1, 9, tzinfo=UTC)


def xliff(body):
    file = f'<file original="C:\\jobs\\guide.docx" source-language="en" target-language="de"><body>{body}</body></file>'
    return f'<xliff version="1.2" {NAMESPACES}>{file}</xliff>'


def tmx(source, target, attributes="", notes=""):
    sides = f'<tuv xml:lang="en"><seg>{source}</seg></tuv><tuv xml:lang="de"><seg>{target}</seg></tuv>'
    return f'<tmx version="1.4"><header srclang="en"/><body><tu {attributes}>{notes}{sides}</tu></body></tmx>'


@pytest.fixture
def units(save):
    return lambda name, content, options=EN_DE: read_pairs([save(name, content)], options).units


def made(unit):
    return unit.post_edit, unit.engine, unit.engine_output


def test_phrase_keeps_the_engines_text_also_where_it_was_only_on_offer(units):
    offer = '<alt-trans origin="machine-trans"><target>Öl die {b&gt;Kette&lt;b}.</target></alt-trans>'
    match = '<alt-trans origin="memsource-tm"><target>Kette fetten.</target></alt-trans>'
    empty = '<alt-trans origin="machine-trans"><target/></alt-trans>'
    body = "".join(
        f'<trans-unit m:confirmed="1" m:trans-origin="{origin}" m:modified-at="1740819600000">'
        f"{SIDES}{more}</trans-unit>"
        for origin, more in [("mt", match + offer), ("mt", empty + match), ("tm", offer)]
    )
    found = units("a.mxliff", xliff(body))
    assert list(map(made, found)) == [(True, "", "Öl die Kette."), (True, "", ""), (None, "", "Öl die Kette.")]
    assert (found[0].date, found[0].document) == (MARCH, "C:/jobs/guide.docx")


def test_memoq_names_the_engine_and_a_match_from_a_memory_is_none(units):
    body = "".join(
        f'<trans-unit mq:status="ManuallyConfirmed" mq:lastchangedtimestamp="2025-03-01T09:00:00Z">{SIDES}'
        f'<mq:insertedmatch matchtype="{kind}" source="{name}"><source>Oil the chain.</source>'
        "<target>Öl die Kette.</target></mq:insertedmatch></trans-unit>"
        for kind, name in [(1, "MT / DeepL"), (0, "Main memory / ")]
    )
    found = units("a.mqxliff", xliff(body))
    assert list(map(made, found)) == [(True, "DeepL", "Öl die Kette."), (None, "", "")]
    assert found[0].target == "Kette ölen."
    assert found[0].date == MARCH


@pytest.mark.parametrize(
    ("origin", "earlier", "expected"),
    [
        ('origin="nmt" origin-system="Weaver"', "", (True, "Weaver", "")),
        ('origin="interactive"', '<sdl:prev-origin origin="mt" origin-system="DeepL"/>', (True, "DeepL", "")),
        ('origin="interactive"', '<sdl:prev-origin origin="source"/>', (False, "", "")),
        ('origin="interactive"', '<sdl:prev-origin origin="tm" origin-system="Main"/>', (None, "", "")),
    ],
)
def test_trados_says_how_a_translation_began(units, origin, earlier, expected):
    [unit] = units(
        "a.sdlxliff",
        xliff(
            '<trans-unit><source>Oil it.</source><seg-source><mrk mtype="seg" mid="1">Oil it.</mrk></seg-source>'
            '<target><mrk mtype="seg" mid="1">Ölen.</mrk></target><sdl:seg-defs>'
            f'<sdl:seg id="1" conf="Translated" {origin}>{earlier}'
            '<sdl:value key="modified_on">03/01/2025 09:00:00</sdl:value></sdl:seg></sdl:seg-defs></trans-unit>'
        ),
    )
    assert made(unit) == expected
    assert unit.date == MARCH


def test_xliff_2_keeps_an_engines_candidate(units):
    [unit] = units(
        "a.xlf",
        '<xliff xmlns="urn:oasis:names:tc:xliff:document:2.0" xmlns:c="urn:oasis:names:tc:xliff:matches:2.0" '
        'version="2.0" srcLang="en" trgLang="de"><file id="f"><unit id="1"><c:matches>'
        '<c:match ref="#1" type="mt" origin="Google"><source>Oil the chain.</source><target>Öl die Kette.</target>'
        f"</c:match></c:matches><segment>{SIDES}</segment></unit></file></xliff>",
    )
    assert made(unit) == (None, "Google", "Öl die Kette.")


def test_matecats_report_tells_an_engines_suggestion_from_a_memorys(units):
    found = units(
        "report.csv",
        "sid,segment,translation,suggestion,suggestion_source,status\n"
        "1,Oil the chain.,Kette ölen.,Öl die Kette.,MT-ModernMT,APPROVED\n"
        "2,Mind the valve.,Ventil beachten.,Ventil prüfen.,TM,TRANSLATED\n"
        "3,Keep it dry.,Halte es trocken.,Halte es trocken.,MT,DRAFT\n",
    )
    assert [unit[:2] for unit in found] == [("Oil the chain.", "Kette ölen."), ("Mind the valve.", "Ventil beachten.")]
    assert list(map(made, found)) == [(True, "ModernMT", "Öl die Kette."), (None, "", "")]


def test_a_table_may_name_its_documents_dates_and_post_edits(units):
    [unit] = units(
        "a.tsv", "Document\tSource\tMT\tPost-edit\tDate\nguide\tOil it.\tÖl es.\tÖlen.\t2025-03-01 10:00+01\n"
    )
    assert (unit.target, unit.document, unit.date) == ("Ölen.", "guide", MARCH)
    assert made(unit) == (True, "", "Öl es.")


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("01/03/2025 09:00", "25/03/2025"),
        ("3/1/25 9:00 AM", "3/25/25 1:00 PM"),
        ("01.03.2025 09:00:00", ""),
        ("2025/03/01 09:00", "2025/03/02"),
        ("1 March 2025 09:00", "2 May 2025"),
    ],
)
def test_a_columns_dates_settle_their_own_form(units, first, second):
    assert units("a.csv", f"source,target,date\nOil it.,Ölen.,{first}\nTyre,Reifen,{second}\n")[0].date == MARCH


def test_a_date_that_could_be_two_is_none_with_a_warning_and_the_file_is_the_document(save):
    read = read_pairs([save("a.csv", "source,target,date\nOil it.,Ölen.,01/03/2025\n")], EN_DE)
    assert (read.units[0].date, read.units[0].document) == (None, "a.csv")
    assert "dates such as '01/03/2025' have no clear form" in read.warnings[0]


def test_a_memory_says_who_made_a_unit_and_in_which_document(units):
    attributes = 'creationid="MT!" changeid="anna" changedate="20250301T090000Z"'
    [unit] = units("a.tmx", tmx("Oil it.", "Ölen.", attributes, '<prop type="x-document">guide.docx</prop>'))
    assert (unit.post_edit, unit.date, unit.document) == (True, MARCH, "guide.docx")


WORDFAST = (
    "%20250301~090000\t%User ID,AB\t%TU=00000003\t%EN-US\t%Wordfast TM v.546\t%DE-01\t%---\n"
    "20250301~090000\tAB\t0\tEN-US\tHello &tA;, welcome.\tDE-01\tSch&'F6;n, &tA;.\n"
    "20250301~090000\tAB\t2\tEN-US\tOil it.\tDE-01\tÖlen.\n"
    "20250301~090000\tAB\t1\tDE-DE\tKette\tEN-GB\tChain\n"
)


def test_rows_that_name_their_languages_are_read_in_the_pairs_direction(units):
    found = units("memory.txt", WORDFAST)
    expected = [("Hello {1}, welcome.", "Schön, {1}."), ("Oil it.", "Ölen."), ("Chain", "Kette")]
    assert [unit.with_variables for unit in found] == expected
    assert found[0].date == MARCH


@pytest.mark.parametrize(
    ("top", "row"),
    [
        ("", "en,{code},{source},{target}"),
        ("Export of March\n\n", "en,{source},{code},{target}"),
        ("", "{source},en,{target},{code},ok"),
        ("source,target,Source language,target_lang\n", "{source},{target},en-GB,{code}"),
    ],
)
def test_such_a_table_may_have_any_usual_layout_and_other_languages_are_not_read(units, top, row):
    rows = [("de", "Chain", "Kette"), ("fr", "Tyre", "Pneu"), ("de", "Valve", "Ventil")]
    body = "".join(row.format(code=code, source=source, target=target) + "\n" for code, source, target in rows)
    assert [unit[:2] for unit in units("a.csv", top + body)] == [("Chain", "Kette"), ("Valve", "Ventil")]


@pytest.mark.parametrize(
    ("source", "target", "expected"),
    [
        ("Hello <ph>{name}</ph>, hi.", "Hallo <ph>{name}</ph>.", ("Hello {name}, hi.", "Hallo {name}.")),
        ("Got <ph>%d</ph> files", "<ph>%d</ph> Dateien", ("Got %d files", "%d Dateien")),
        (
            'From <ph x="1"/> to <ph x="2"/>',
            'Nach <ph x="2"/> von <ph x="1"/>',
            ("From {1} to {2}", "Nach {2} von {1}"),
        ),
        ('{1} and <ph x="1"/>', '{1} und <ph x="1"/>', ("{1} and {2}", "{1} und {2}")),
        ("See <ph>&lt;xref id='7'/></ph>.", "Siehe <ph>&lt;xref id='7'/></ph>.", ("See {1}.", "Siehe {1}.")),
        ("<bpt>&lt;b></bpt>Save<ept>&lt;/b></ept> it", "<bpt>&lt;b></bpt>Los<ept>&lt;/b></ept>", ("Save it", "Los")),
        ("One<ph>&lt;br/></ph>two", "Eins<ph>&lt;br/></ph>zwei", ("One two", "Eins zwei")),
    ],
)
def test_variables_are_put_back_and_formatting_is_not(units, source, target, expected):
    [unit] = units("a.tmx", tmx(source, target))
    assert unit.with_variables == expected


def test_variables_are_put_back_from_xliff_and_from_a_batchs_marks(units):
    tag = '<x id="INTERPOLATION" equiv-text="{{ name }}"/>'
    [unit] = units("a.xlf", xliff(f"<trans-unit><source>Hi {tag}!</source><target>Hallo {tag}!</target></trans-unit>"))
    assert unit.with_variables == ("Hi {{ name }}!", "Hallo {{ name }}!")
    [unit] = units("a.csv", "source,target\nHi [[1: {name}]] [[2: <b>]]now!,Hallo [[1: {name}]] [[2: <b>]]jetzt!\n")
    assert unit.with_variables == ("Hi {name} now!", "Hallo {name} jetzt!")
