import pytest
from lxml import etree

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
        ("a &own; b", "a &own; b", "a &amp;own; b"),
    ],
    ids=["tmx", "xliff 2", "xliff 1.2", "entity"],
)
def test_inline_tags_become_those_of_xliff_1_2(markup: str, segment: str, expected: str) -> None:
    element = source_element(Entry(1, segment, "a", f'<seg xmlns="urn:any">{markup}</seg>'))
    assert etree.tostring(element, encoding="unicode") == f"<source>{expected}</source>"
