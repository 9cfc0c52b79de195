import re
from pathlib import Path

import openpyxl
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from lxml import etree

from dap.text.placeholders import mark, unmarked
from dap.text.readers import ReadOptions, read_text
from dap.text.writers import Entry
from dap.text.writers.inline import source_element


@pytest.mark.parametrize(
    ("markup", "segment", "expected"),
    [
        (
            '<bpt i="1">&lt;b></bpt>a<ept i="1">&lt;/b></ept> <hi>b</hi><it pos="end">}</it>',
            "a b",
            '<bpt id="1">&lt;b&gt;</bpt>a<ept id="1">&lt;/b&gt;</ept> <g id="dap1">b</g>'
            '<it id="dap2" pos="close">}</it>',
        ),
        (
            '<pc id="1" dataRefEnd="d">a</pc><ph id="2" subType="xlf:lb"/><sc id="3"/>b<sm id="4"/><ec startRef="3"/>',
            "a b",
            '<g id="1">a</g><ph id="2" ctype="lb"/><bx id="3"/>b<ex id="3"/>',
        ),
        (
            '<g id="7" ctype="bold">a\n  <mrk mtype="term">b</mrk></g><mrk mtype="x-sdl-deleted">c</mrk><x id="8"/>',
            "a b",
            '<g id="7" ctype="bold">a <mrk mtype="term">b</mrk></g><x id="8"/>',
        ),
        (
            '<ept i="1">&lt;/b></ept>a <bpt i="2">&lt;i></bpt>b<sc id="3"/>',
            "a b",
            '<it id="1" pos="close">&lt;/b&gt;</it>a <it id="2" pos="open">&lt;i&gt;</it>b<it id="3" pos="open"/>',
        ),
        (
            '<mrk id="1" translate="no">a</mrk> <sm id="2" translate="no"/>b<em startRef="2"/> c',
            "a b c",
            '<mrk mtype="protected">a</mrk> <mrk mtype="protected">b</mrk> c',
        ),
        ("a &own; b", "a &own; b", "a &amp;own; b"),
    ],
    ids=["tmx", "xliff 2", "xliff 1.2", "partners elsewhere", "protected", "entity"],
)
def test_inline_tags_become_those_of_xliff_1_2(markup: str, segment: str, expected: str) -> None:
    element = source_element(Entry(1, segment, "a", f'<seg xmlns="urn:any">{markup}</seg>'))
    assert etree.tostring(element, encoding="unicode") == f"<source>{expected}</source>"


XLIFF_2 = """<xliff xmlns="urn:oasis:names:tc:xliff:document:2.0" version="2.0" srcLang="en"><file id="f"><unit id="u">
<originalData><data id="n">{name}</data><data id="b">&lt;b></data><data id="e">&lt;/b></data></originalData>
<segment><source>Hello <ph id="1" dataRef="n"/>, you have <pc id="2" dataRefStart="b" dataRefEnd="e">new</pc>
<mrk id="3" translate="no">Acme</mrk> messages<ph id="4"/>.</source></segment></unit></file></xliff>"""


def sampled(dap, suffix):
    Path("in.xlf").write_text(XLIFF_2)
    assert dap(f"sample in.xlf --sentences 1 --out b.{suffix}").status == 0
    assert read_text([f"b.{suffix}"], ReadOptions()).untranslated == ["Hello , you have new Acme messages."]
    return Path(f"b.{suffix}")


def test_the_original_data_of_xliff_2_goes_into_its_tags(dap):
    assert re.search("<source>(.*)</source>", sampled(dap, "xlf").read_text())[1] == (
        'Hello <ph id="1">{name}</ph>, you have <bpt id="2">&lt;b&gt;</bpt>new<ept id="2">&lt;/b&gt;</ept> '
        '<mrk mtype="protected">Acme</mrk> messages<ph id="4"/>.'
    )


@pytest.mark.parametrize("suffix", ["xlsx", "csv", "txt"])
def test_a_format_without_tags_shows_every_placeholder_and_reads_back_without_them(dap, suffix):
    batch = sampled(dap, suffix)
    assert (
        "Hello [[1: {name}]], you have [[2: <b>]]new[[3: </b>]] "
        "[[4: <do-not-translate>]]Acme[[5: </do-not-translate>]] messages[[6: <ph/>]]."
    ) in (openpyxl.load_workbook(batch).active["B2"].value if suffix == "xlsx" else batch.read_text("utf-8"))


@example(["[[1: a", "a[0]", "]]]"])
@given(st.lists(st.text("[]1: a{", min_size=1, max_size=9), max_size=4))
def test_a_mark_comes_off_whatever_code_it_shows(codes):
    assert unmarked("".join(f"{mark(1, code)}x[1]" for code in codes)) == "x[1]" * len(codes)
