import pytest

from dap.adaptation.glossary import Glossary, read_glossary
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


def test_terms_are_found_as_whole_words_with_short_endings_and_the_longest_wins():
    stop, valve, car, tokyo = terms = [("stop valve", "a"), ("valve", "b"), ("car", "c"), ("東京", "d")]
    found = Glossary([*terms, ("?", "e")]).terms_in
    assert found("Close the Stop Valves!") == [stop]
    assert found("A valve, a car, a valve, then stop") == [valve, car]
    assert found("Take care of the bivalve?") == []
    assert found("私は東京に行く") == [tokyo]
