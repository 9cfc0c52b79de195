import pytest
import xlsxwriter

from dap.adaptation.glossary import read_glossary
from dap.errors import DapError
from dap.text.languages import Pair

EN_DE = Pair("en", "de")
NOTE = '<termNote type="administrativeStatus">{}Term-admn-sts</termNote>'
TBX_2 = f"""<?xml version="1.0" encoding="UTF-16"?><!DOCTYPE martif SYSTEM "TBXcoreStructV02.dtd">
<martif type="TBX"><text><body><termEntry>
<langSet xml:lang="fr"><tig><term>vanne</term></tig></langSet>
<langSet xml:lang="de-DE"><tig><term>Hahn</term>{NOTE.format("admitted")}</tig>
<ntig><termGrp><term>Sperr<hi>ventil</hi></term>{NOTE.format("preferred")}</termGrp></ntig></langSet>
<langSet xml:lang="EN-us"><tig><term>stop valve</term></tig><tig><term>stopcock</term></tig></langSet></termEntry>
<termEntry><langSet xml:lang="en"><tig><term>tap</term></tig></langSet>
<langSet xml:lang="de"><tig><term>Kran</term>{NOTE.format("deprecated")}</tig></langSet></termEntry>
</body></text></martif>"""
TBX_3 = """<tbx xmlns="urn:iso:std:iso:30042:ed-2" xmlns:min="http://www.tbxinfo.net/ns/min"><text><body><conceptEntry>
<langSec xml:lang="en"><termSec><term>stop valve</term></termSec><termSec><term>stopcock</term></termSec></langSec>
<langSec xml:lang="de"><termSec><term>Kran</term>
<min:administrativeStatus>supersededTerm-admn-sts</min:administrativeStatus></termSec>
<termSec><term>Sperrventil</term></termSec></langSec></conceptEntry></body></text></tbx>"""
TABLE = "German;English\nSperrventil;stop valve\nSperrventil;stopcock\nSperrventil;stopcock\n"


@pytest.mark.parametrize(
    ("name", "content"), [("a.TBX", TBX_2.encode("utf-16")), ("a.xml", TBX_3.encode()), ("a.csv", TABLE.encode())]
)
def test_each_source_term_gets_the_preferred_translation_and_never_a_forbidden_one(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    assert read_glossary(tmp_path / name, EN_DE).terms == [("stop valve", "Sperrventil"), ("stopcock", "Sperrventil")]


@pytest.mark.parametrize(("content", "words"), [(TBX_3, "both en and ja"), (TBX_3[:-9], "not well-formed")])
def test_a_termbase_without_the_pair_or_cut_short_is_refused(tmp_path, content, words):
    (tmp_path / "a.tbx").write_text(content)
    with pytest.raises(DapError, match=words):
        read_glossary(tmp_path / "a.tbx", Pair("en", "ja"))


def read(folder, name, content, pair=EN_DE):
    (folder / name).write_text(content, encoding="utf-8")
    return read_glossary(folder / name, pair)


@pytest.mark.parametrize(
    "status",
    [
        '<termNote type="usageStatus">deprecated</termNote>',
        '<descripGrp><descrip type="Status">Not recommended</descrip></descripGrp>',
        '<descrip type="Status">Verboten</descrip>',
        '<termNote type="forbidden">true</termNote><termNote type="status">Approved</termNote>',
        '<termNote type="preferred">false</termNote><note>Do not use.</note>',
        "<termStatus>obsolete</termStatus>",
    ],
)
def test_a_ban_is_known_in_each_dialect_and_is_of_its_own_term_alone(tmp_path, status):
    allowed = '<termNote type="forbidden">false</termNote><descrip type="definition">obsolete</descrip>'
    found = read(
        tmp_path,
        "a.tbx",
        f"""<martif><termEntry><langSet xml:lang="en"><tig><term>tap</term>{status}</tig></langSet>
        <langSet xml:lang="de"><tig><term>Kran</term>{status}</tig><tig><term>Hahn</term>{allowed}</tig></langSet>
        </termEntry><termEntry>{status}<langSet xml:lang="en"><tig><term>pipe</term></tig></langSet>
        <langSet xml:lang="de"><tig><term>Pfeife</term></tig></langSet></termEntry></martif>""",
    )
    assert (found.terms, found.forbidden, found.warnings) == ([("tap", "Hahn")], 2, [])


def test_multiterms_export_is_read_with_its_statuses(tmp_path):
    content = """<mtf><conceptGrp><concept>7</concept>
    <languageGrp><language type="German"/><termGrp><term>Kran</term>
    <descripGrp><descrip type="Usage">deprecated</descrip></descripGrp></termGrp>
    <termGrp><term>Hahn</term></termGrp></languageGrp>
    <languageGrp><language type="English (UK)" lang="EN-GB"/><termGrp><term>tap</term></termGrp></languageGrp>
    </conceptGrp></mtf>"""
    assert read(tmp_path, "a.xml", content).terms == [("tap", "Hahn")]


@pytest.mark.parametrize(
    "content",
    [
        "tap,Hahn\npipe,Rohr",
        "1;tap;Hahn\n2;pipe;Rohr\n",
        'sep=;\n"tap";"Hahn"\n\n"pipe";"Rohr"\n',
        "tap\tHahn\npipe\tRohr\nwasher\n",
        "tap,Kran,forbidden\ntap,Hahn,\npipe,Rohr,\n",
        "Plumbing terms\nTarget Term,Part of speech,Source Term\nHahn,noun,tap\nRohr,noun,pipe\n",
        "Term;Definition;Translation\ntap;a valve, for water;Hahn\npipe;;Rohr\n",
        "tap,Hahn,EN,DE\ntap,robinet,EN,FR\nRohr,pipe,DE,EN\npipe,Rohr,en,de\n",
        "Source language,Target language,Source,Target\nen,de,tap,Hahn\nen,fr,tap,robinet\nen,de,pipe,Rohr\n",
        "en,de,Status\ntap,Kran,\ntap,Kran,Do not use\ntap,Hahn,\npipe,Röhre,admitted\npipe,Rohr,Approved\n",
        "en,de,is_forbidden\ntap,Kran,TRUE\ntap,Hahn,FALSE\npipe,Rohr,\n",
        "English,German (forbidden),German\ntap,Kran,Hahn\npipe,,Rohr\n",
        "Term [en],Status [en],Term [de],Status [de]\ntap,obsolete,Hahn,\ntap,,Kran,not recommended\npipe,,Rohr,\n",
        "en,status,forbidden,de,status,forbidden,fr,status,forbidden\n"
        "tap,New,true,Hahn,New,false,robinet,New,true\ntap,,,Kran,Approved,true,,,\npipe,,,Rohr,,,,,\n",
        "Entry_ID,English_Def,English_United_States,Term_Info,German_Def,German,Term_Info,German,Term_Info\n"
        "0,a valve,tap,NonTerm,ein Ventil,Kran,CasePermissive;NonTerm,Hahn,HalfPrefix\n1,,pipe,,,Rohr,,Röhre,\n",
        "en,de\ntap,Hahn|Wasserhahn\npipe,Rohr\nbolt, long,Bolzen\n",
    ],
)
def test_a_table_is_read_as_each_tool_writes_it(tmp_path, content):
    assert read(tmp_path, "a.csv", content).terms == [("tap", "Hahn"), ("pipe", "Rohr")]


def test_one_row_of_deepls_is_no_header(tmp_path):
    assert read(tmp_path, "a.csv", "tap,Hahn,EN,DE").terms == [("tap", "Hahn")]


def test_the_column_of_the_pairs_own_variety_is_taken(tmp_path):
    content = "English\tPortuguese_Brazil\tPortuguese_Portugal\nscreen\ttela\tecrã\n"
    assert read(tmp_path, "a.txt", content, Pair("en", "pt_pt")).terms == [("screen", "ecrã")]


def test_every_sheet_of_a_workbook_is_read(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        for rows in ([("DE", "EN", "Status"), ("Kran", "tap", "banned"), ("Hahn", "tap")], [("pipe", "Rohr")], []):
            sheet = book.add_worksheet()
            for at, row in enumerate(rows):
                sheet.write_row(at, 0, row)
    assert read_glossary(tmp_path / "a.xlsx", EN_DE).terms == [("tap", "Hahn"), ("pipe", "Rohr")]


def test_an_unknown_status_and_a_guess_at_the_columns_are_told(tmp_path):
    assert "status 'zastaralý'" in read(tmp_path, "a.csv", "en,de,Status\ntap,Kran,zastaralý\n").warnings[0]
    assert "column 1 was read as the terms" in read(tmp_path, "a.csv", "tap,Hahn,robinet\n").warnings[0]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("English,French\ntap,robinet\n", "has columns for en, fr, and the pair is en-de"),
        ("German,Status\nHahn,approved\n", "has columns for de, and the pair"),
        ("tap,robinet,EN,FR\n", "no entry with terms in both"),
        ("en,de\n", "no entry with terms in both"),
        ("", "no entry with terms in both"),
        ("tap,1\npipe,2\n", "no two columns of text"),
        ("en,de,status\ntap,Kran,deprecated\n", "marked as forbidden"),
    ],
)
def test_a_table_without_terms_of_the_pair_is_refused_with_no_setting_that_a_glossary_lacks(tmp_path, content, words):
    with pytest.raises(DapError, match=words) as raised:
        read(tmp_path, "a.csv", content)
    assert set(raised.value.settings) <= {"pair"}
