import shutil
import zipfile
from collections.abc import Callable
from pathlib import Path

import pytest

from dap.errors import DapError
from dap.text.languages import Pair
from dap.text.readers import ReadOptions, read_text

Save = Callable[[str, str | bytes], Path]
AUTO = ReadOptions()
EN_DE = ReadOptions(Pair("en", "de"))
NAMESPACES = (
    'xmlns="urn:oasis:names:tc:xliff:document:1.2" xmlns:sdl="http://sdl.com/FileTypes/SdlXliff/1.0" xmlns:mq="MQXliff"'
    ' xmlns:m="http://www.memsource.com/mxlf/2.0"'
)


def xliff(*bodies: str, languages: str = 'source-language="en-US" target-language="de-DE"') -> str:
    files = "".join(f"<file {languages}><header/><body>{body}</body></file>" for body in bodies)
    return f'<xliff version="1.2" {NAMESPACES}>{files}</xliff>'


def test_version_1_counts_only_translatable_segments(save: Save) -> None:
    first = """
      <trans-unit id="1"><source>One. Two.</source>
        <seg-source><g id="1"><mrk mtype="seg" mid="1">One.</mrk> <mrk mtype="seg" mid="2">Two.</mrk></g></seg-source>
        <target><mrk mtype="seg" mid="2">Zwei.</mrk><mrk mtype="seg" mid="1"/></target>
        <alt-trans><source>Other</source><target>Anders</target></alt-trans></trans-unit>
      <trans-unit id="2" translate="no"><source>Code</source></trans-unit>
      <trans-unit id="3"><source><x id="1"/></source></trans-unit>"""
    second = """
      <group translate="no"><group><trans-unit id="4"><source>Hidden</source></trans-unit>
        <trans-unit id="5" translate="yes">
          <source>A <g id="1">b <mrk mtype="term">c</mrk> d</g> e<ph id="2">{1}</ph>.</source>
          <note>no</note><alt-trans><target>Vorschlag</target></alt-trans></trans-unit></group></group>"""
    text = read_text([save("a.xlf", xliff(first, second))], EN_DE)
    assert (text.segments, text.untranslated, text.translated) == (3, ["One.", "A b c d e."], {"Two.": "Zwei."})
    assert text.files[0].skipped == {'marked translate="no"': 2, "without source text": 1}


def test_version_2_counts_only_translatable_segments(save: Save) -> None:
    content = """<xliff xmlns="urn:oasis:names:tc:xliff:document:2.0" version="2.0" srcLang="en" trgLang="de"
      xmlns:mtc="urn:oasis:names:tc:xliff:matches:2.0"><file id="f"><unit id="1">
        <mtc:matches><mtc:match><source>Match</source><target>Treffer</target></mtc:match></mtc:matches>
        <originalData><data id="d">&lt;b></data></originalData>
        <segment><source>A <pc id="1">b</pc> c<ph id="2" dataRef="d"/></source><target>X</target></segment>
        <ignorable><source>: </source></ignorable>
        <segment state="initial"><source>Draft</source><target>Entwurf</target></segment></unit></file>
      <file id="g" translate="no"><unit id="1"><segment><source>No</source></segment></unit></file></xliff>"""
    text = read_text([save("a.xliff", content)], EN_DE)
    assert (text.segments, text.with_target, text.untranslated, text.translated) == (2, 2, ["Draft"], {"A b c": "X"})


@pytest.mark.parametrize(
    ("unit", "target", "status", "usable"),
    [
        ("", 'state="final"', "", True),
        ("", 'state="needs-translation"', "", False),
        ("", 'state="needs-review-translation"', "", False),
        ('approved="yes"', 'state="needs-review-translation"', "", True),
        ("", 'state-qualifier="mt-suggestion"', "", False),
        ("", 'state="translated" state-qualifier="leveraged-mt"', "", False),
        ("", 'state="final" state-qualifier="leveraged-mt"', "", True),
        ("", 'state="x-machine-translated"', "", False),
        ("", 'state="x-proofread"', "", True),
        ('mq:status="ManuallyConfirmed"', "", "", True),
        ('m:confirmed="1" m:trans-origin="mt"', "", "", True),
        ('m:confirmed="0" m:trans-origin="tm"', 'state="translated"', "", False),
        ('mq:status="PreTranslated"', "", "", False),
        ("", "", '<sdl:seg-defs><sdl:seg id="1" conf="Translated"/></sdl:seg-defs>', True),
        ("", "", '<sdl:seg-defs><sdl:seg id="1" conf="Draft"/></sdl:seg-defs>', False),
    ],
)
def test_unfinished_translations_are_no_reference(
    save: Save, unit: str, target: str, status: str, usable: bool
) -> None:
    body = f"""<trans-unit id="1" {unit}><source>a</source><seg-source><mrk mtype="seg" mid="1">a</mrk></seg-source>
      <target {target}><mrk mtype="seg" mid="1"><mrk mtype="x-sdl-deleted">old</mrk>A</mrk></target>{status}
      </trans-unit>"""
    text = read_text([save("a.sdlxliff", xliff(body))], EN_DE)
    assert (text.with_target, text.translated) == (1, {"a": "A"} if usable else {})


def test_the_pair_is_checked_against_the_file(save: Save) -> None:
    path = save("a.xlf", xliff("<trans-unit id='1'><source>a</source><target>A</target></trans-unit>"))
    with pytest.raises(DapError, match="with en_us, not de, as the source language"):
        read_text([path], ReadOptions(Pair("de", "en")))
    text = read_text([path], ReadOptions(Pair("en", "fr")))
    assert text.untranslated == ["a"]
    assert "translations into de_de were not read" in text.warnings[0]


def one(source, target="", unit="", after=""):
    return f'<trans-unit id="1" {unit}><source>{source}</source><target>{target}</target>{after}</trans-unit>'


def trados(source, target, mark):
    marked = f'<seg-source><mrk mtype="seg" mid="1">{source}</mrk></seg-source>'
    return one(source, target, after=f'{marked}<sdl:seg-defs><sdl:seg id="1" {mark}/></sdl:seg-defs>')


def test_locked_segments_are_not_for_sale_but_their_finished_translations_count(save):
    body = [
        one("Free", unit='m:locked="false"'),
        one("Phrase", "Entwurf", 'm:confirmed="0" m:locked="true"'),
        one("memoQ", unit='mq:locked="locked"'),
        trados("Trados", "", 'locked="true"'),
        trados("Done", "Fertig", 'locked="true" conf="Translated"'),
    ]
    text = read_text([save("a.xlf", xliff("".join(body)))], EN_DE)
    assert (text.untranslated, text.translated) == (["Free"], {"Done": "Fertig"})
    assert text.files[0].skipped == {"marked locked": 3}


@pytest.mark.parametrize(
    ("source", "unit", "after"),
    [
        (
            "{2}Shut {1&gt;the{3}{bi&gt;tap&lt;bi}&lt;1}",
            'm:confirmed="0"',
            "<m:mark id='3'><m:content>&lt;br/></m:content></m:mark>",
        ),
        ("Shut{j}the tap", 'm:locked="false"', ""),
        ('Shut<ph>&lt;mq:ch val="&#10;" /></ph>the<x ctype="x-tab"/>t<ph>&lt;b></ph>ap', "", ""),
        ('Shut<ph>&lt;br /></ph>the<x equiv-text="&#10;"/>tap', "", ""),
        ('&lt;p title="a > b">Shut&lt;/p>&lt;!-- x y -->the&amp;nbsp;&lt;i>t&lt;/i>ap', 'datatype="html"', ""),
        ("<![CDATA[<style>p { a: b }</style><li>Shut</li><li>the tap</li>]]>", 'datatype="xhtml"', ""),
    ],
    ids=range(6),
)
def test_tags_are_no_words_and_breaks_part_them(save, source, unit, after):
    text = read_text([save("a.xlf", xliff(one(source, unit=unit, after=after)))], EN_DE)
    assert text.untranslated == ["Shut the tap"]


def test_braces_are_tags_only_in_phrase(save):
    assert read_text([save("a.xlf", xliff(one("Shut tap {1}")))], EN_DE).untranslated == ["Shut tap {1}"]


def test_a_copy_of_the_source_is_no_translation_unless_it_is_a_name_or_confirmed(save):
    done = "".join(one(f"Tap {i}", f"Hahn {i}") for i in range(4))
    sentence, agreed = "Shut the tap at night.", "It stays as it is."
    copies = one(sentence, sentence) + one("Wi-Fi Direct", "Wi-Fi Direct") + one(agreed, agreed, 'approved="yes"')
    assert read_text([save("a.xlf", xliff(done + copies))], EN_DE).untranslated == [sentence]
    assert read_text([save("b.xlf", xliff(copies))], EN_DE).untranslated == [sentence, "Wi-Fi Direct"]
    british = xliff(copies, languages='source-language="en-US" target-language="en-GB"')
    assert read_text([save("c.xlf", british)], AUTO).untranslated == []


@pytest.mark.parametrize("packed", [False, True])
def test_a_trados_project_counts_each_document_once(save, tmp_path, packed):
    save("job/a.sdlproj", "<Project/>")
    save("job/en-US/a.md", "Open\n\nShut")
    for code, target in [("en-US", ""), ("de-DE", "Auf"), ("fr-FR", "Ouvrir")]:
        languages = f'source-language="en-US" target-language="{code}"'
        save(f"job/{code}/a.md.sdlxliff", xliff(one("Open", target) + one("Shut"), languages=languages))
    if packed:
        Path(shutil.make_archive(tmp_path / "a", "zip", tmp_path / "job")).rename(tmp_path / "a.sdlrpx")
        shutil.rmtree(tmp_path / "job")
    text = read_text([tmp_path], EN_DE)
    assert (text.segments, text.translated) == (2, {"Open": "Auf"})


def test_a_package_may_part_its_folders_with_backslashes(tmp_path):
    with zipfile.ZipFile(path := tmp_path / "a.sdlppx", "w") as package:
        for code in ("en-US", "de-DE"):
            package.writestr(f"{code}\\a.md.sdlxliff", xliff(one("Open")))
    assert read_text([path], EN_DE).segments == 1
