from collections.abc import Callable
from pathlib import Path

import pytest

from dap.errors import DapError
from dap.text.languages import Pair
from dap.text.readers import ReadOptions, read_pairs, read_text

Save = Callable[[str, str | bytes], Path]
AUTO = ReadOptions()
EN_DE = ReadOptions(Pair("en", "de"))


def tmx(*units: dict[str, str], attribute: str = "xml:lang", prologue: str = "", own: str = "EN-US") -> str:
    body = "".join(
        "<tu><prop type='x'>no</prop>"
        + "".join(f'<tuv {attribute}="{code}"><seg>{text}</seg></tuv>' for code, text in unit.items())
        + "</tu>\n"
        for unit in units
    )
    return f'{prologue}<tmx version="1.4"><header srclang="{own}"/><body>{body}</body></tmx>'


@pytest.mark.parametrize("attribute", ["lang", "xml:lang"])
@pytest.mark.parametrize(
    ("declared", "saved"), [("UTF-8", "utf-8"), ("UTF-16", "utf-16"), ("UTF-16", "utf-8"), ("ISO-8859-2", "iso-8859-2")]
)
def test_versions_encodings_and_a_doctype(save: Save, attribute: str, declared: str, saved: str) -> None:
    prologue = f'<?xml version="1.0" encoding="{declared}"?>\n<!DOCTYPE tmx SYSTEM "tmx14.dtd">\n'
    content = tmx({"de-DE": "Tür in Łódź", "en-us": "Door"}, attribute=attribute, prologue=prologue)
    for options in (AUTO, EN_DE):
        assert read_pairs([save("a.tmx", content.encode(saved))], options).pairs == [("Door", "Tür in Łódź")]


def test_no_entity_is_expanded_or_fetched(save: Save) -> None:
    secret, dtd = save("secret.txt", "SECRET"), save("a.dtd", "not even a DTD")
    prologue = f'<!DOCTYPE tmx SYSTEM "{dtd.as_uri()}" [<!ENTITY a "INNER"><!ENTITY b SYSTEM "{secret.as_uri()}">]>'
    path = save("a.tmx", tmx({"en": "x &a; y &b; &amp; z"}, prologue=prologue))
    assert read_text([path], AUTO).untranslated == ["x &a; y &b; & z"]


@pytest.mark.parametrize(("target", "expected"), [("de", "Januar"), ("de_at", "Jänner"), ("de_ch", "Januar")])
def test_an_exact_code_wins_over_a_regional_one(save: Save, target: str, expected: str) -> None:
    path = save("a.tmx", tmx({"en-GB": "British", "de-AT": "Jänner", "en-US": "January", "DE": "Januar"}))
    assert read_pairs([path], ReadOptions(Pair("en", target))).pairs == [("January", expected)]


def test_another_region_or_language_is_no_translation(save: Save) -> None:
    text = read_text([save("a.tmx", tmx({"en": "Software", "zh-CN": "软件"}))], ReadOptions(Pair("en", "zh_tw")))
    assert text.untranslated == ["Software"]
    assert "its languages are en, zh_cn" in text.warnings[0]


def test_a_memory_without_the_source_language_is_refused_with_its_languages(save: Save) -> None:
    with pytest.raises(DapError, match="its languages are es, fr"):
        read_text([save("a.tmx", tmx({"fr": "a", "es": "b"}))], EN_DE)


def test_a_memory_for_all_directions_takes_its_first_language(save: Save) -> None:
    path = save("a.tmx", tmx({"en": "a", "de": "A"}, {"de": "B", "en": "b"}, {"de": "C"}, own="*all*"))
    read = read_pairs([path], AUTO)
    assert read.pairs == [("a", "A"), ("b", "B")]
    assert "1 entry without text in en" in read.warnings[0]


def test_words_in_inline_tags_are_kept_and_native_code_is_dropped(save: Save) -> None:
    segment = (
        '<it pos="begin">{\\i</it>The <bpt i="1">&lt;b></bpt>big<ept i="1">&lt;/b></ept> <hi>red <hi>cat</hi>s</hi>'
        '<ph type="lb">&lt;br></ph>sle<!-- typo -->ep<ph>&lt;img alt="<sub>no</sub>"></ph>.'
    )
    assert read_text([save("a.tmx", tmx({"en": segment}))], AUTO).untranslated == ["The big red cats sleep."]


def test_a_memory_longer_than_one_block_is_read_whole_or_refused_when_cut(save: Save) -> None:
    pairs = [(f"é {i}", f"ü {i}") for i in range(1500)]
    content = tmx(*({"en": a, "de": b} for a, b in pairs))
    assert read_pairs([save("a.tmx", content)], EN_DE).pairs == pairs
    with pytest.raises(DapError, match=r"not well-formed XML.*line"):
        read_pairs([save("a.tmx", content[:-500])], EN_DE)


@pytest.mark.parametrize(
    ("signed", "usable"), [('creationid="MT!"', {}), ('creationid="MT!" changeid="ed"', {"a": "A"})]
)
def test_a_machines_translation_is_unfinished_until_someone_changes_it(save, signed, usable):
    unit = f'<tu {signed}><tuv lang="en"><seg>a</seg></tuv><tuv lang="de"><seg>A</seg></tuv></tu>'
    assert read_text([save("a.tmx", f"<tmx><body>{unit}</body></tmx>")], ReadOptions()).translated == usable


def test_units_in_other_languages_only_are_the_text_where_there_is_no_other(save: Save) -> None:
    memory = save("a.tmx", tmx({"en": "Door", "de": "Tür"}, {"en": "Wall", "fr": "Mur"}, {"en": "Roof"}))
    french = save("b.tmx", tmx({"en": "Gate", "fr": "Portail"}))
    beside = read_text([save("text.txt", "Window\n"), memory, french], EN_DE)
    assert (beside.untranslated, beside.segments) == (["Window", "Roof", "Gate"], 4)
    assert beside.warnings[-1] == f"Skipped 1 unit of {memory} with translations into other languages only."
    assert read_text([memory], EN_DE).untranslated == ["Roof", "Wall"]
