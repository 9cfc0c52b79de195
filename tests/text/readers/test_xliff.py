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
        ('mq:status="ManuallyConfirmed"', "", "", True),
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
