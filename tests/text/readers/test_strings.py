import json
from contextlib import suppress
from pathlib import Path
from xml.sax.saxutils import escape

import javaproperties
import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from dap.errors import DapError
from dap.text.languages import Pair
from dap.text.readers import ReadOptions, read_pairs, read_text
from dap.text.segments import normalise

AUTO, EN_DE = ReadOptions(), ReadOptions(Pair("en", "de"))
VALUES = ["No", 'Say "it\'s café" to {0}', "Two lines"]
SAMPLES = {
    "a.json": r"""{"_comment": "Not text", "n": 3, "on": true, "link": "https://example.com/a", "only": "{0}",
        "a": {"b": ["No", "Say \"it's caf\u00e9\" to {0}"]}, "c": "Two\nlines"}""",
    "a.arb": r"""{"@@locale": "en", "a": "No", "@a": {"description": "Not text"},
        "b": "Say \"it's café\" to {0}", "c": "Two lines"}""",
    "messages.json": r"""{"a": {"message": "No", "description": "Not text"},
        "b": {"message": "Say \"it's café\" to {0}",
        "placeholders": {"x": {"content": "Not text"}}}, "c": {"message": "Two lines"}}""",
    "a.yml": """# Not text\nen:\n  a: &a No\n  again: *a\n  on: true\n  order:
    - :day
  b:\n    - 'Say "it''s café" to {0}'\n  c: >\n    Two\n    lines\n""",
    "a.properties": """# Not text\n! Nor this\na\\ b : No\nb=Say "it''s caf\\u00e9" to {0}\nc Two \\\n    lines\n""",
    "strings.xml": r"""<resources xmlns:xliff="urn:x"><!-- Not text --><string name="a">"No"</string>
        <string name="id" translatable="false">Not text</string><string name="r">@string/a</string>
        <string-array name="b"><item>Say \"it\'s caf\u00e9\" to <xliff:g id="n">{0}</xliff:g></item></string-array>
        <color name="k">red</color><plurals name="c"><item quantity="other">Two\nlines</item></plurals></resources>""",
    "a.resx": """<root><resheader name="resmimetype"><value>text/microsoft-resx</value></resheader>
        <data name="a"><value>No</value><comment>Not text</comment></data>
        <data name="i" type="System.Drawing.Size"><value>Not text</value></data>
        <data name="&gt;&gt;a.Name"><value>button</value></data>
        <data name="b"><value>Say "it's café" to {0}</value></data>
        <data name="c"><value>Two lines</value></data></root>""",
    "a.strings": r"""/* "x" = "Not text"; */ a = No; // Nor this
        "b;//" = "Say \"it's caf\U00e9\" to {0}";
        "c" /* why */ = "Two\nlines";""",
}


@pytest.mark.parametrize("name", SAMPLES)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_only_values_are_read(save, name, encoding):
    text = read_text([save(name, SAMPLES[name].replace("\n", "\r\n").encode(encoding))], EN_DE)
    assert (text.untranslated, text.segments, text.words) == (VALUES, 3, 7)


def android(strings):
    quoted = {key: escape(text.replace("\\", "\\\\").replace('"', '\\"')) for key, text in strings.items()}
    return "<resources>" + "".join(f'<string name="{k}">"{v}"</string>' for k, v in quoted.items()) + "</resources>"


WRITERS = {
    ".json": json.dumps,
    ".arb": json.dumps,
    ".yml": lambda strings: yaml.safe_dump(strings, sort_keys=False),
    ".properties": javaproperties.dumps,
    ".xml": android,
    ".resx": lambda strings: (
        "<root>"
        + "".join(f'<data name="{k}"><value>{escape(v)}</value></data>' for k, v in strings.items())
        + "</root>"
    ),
    ".strings": lambda strings: "".join(f'"{key}" = {json.dumps(text)};\n' for key, text in strings.items()),
}


@settings(max_examples=120)
@given(st.sampled_from(sorted(WRITERS)), st.lists(st.text("a é😀\"'\\=:;#/*&\n", max_size=9), min_size=1, max_size=4))
def test_any_value_reads_back(tmp_path_factory, suffix, endings):
    strings = {f"k{i}": f"Text {i}{ending}" for i, ending in enumerate(endings)}
    path = tmp_path_factory.getbasetemp() / f"any{suffix}"
    path.write_text(WRITERS[suffix](strings), "utf-8")
    assert read_text([path], AUTO).untranslated == list(map(normalise, strings.values()))


@settings(max_examples=150)
@given(st.sampled_from(sorted(SAMPLES)), st.integers(0, 400), st.integers(0, 20), st.text('\\u"{[<:&*', max_size=3))
def test_a_damaged_file_is_read_or_refused_but_never_crashes(tmp_path_factory, name, start, length, junk):
    path, start = tmp_path_factory.getbasetemp() / name, start % len(SAMPLES[name])
    path.write_text(SAMPLES[name][:start] + junk + SAMPLES[name][start + length :], "utf-8")
    with suppress(DapError):
        assert all(read_text([path], AUTO).untranslated)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.json", '{"a": "A",\n}', "line 2 is not valid JSON"),
        ("a.json", r'{"a": "A \ud83d"}', "half of a pair"),
        ("a.json", "[" * 200 + "]" * 200, "nested"),
        ("a.json", "[" * 100_000, "nest"),
        ("a.yml", "[" * 100_000, "nest"),
        ("a.yml", "a: A\nb: c: d\n", "line 2 is not valid YAML"),
        ("a.properties", r"a=C:\users", "broken escape"),
        ("a.strings", '"a" = "A";\n"b" = "B"\n', "line 2"),
        ("a.xcstrings", '{"strings": []}', "string catalogue"),
        ("a.resx", "<root><data>", "not well-formed"),
    ],
    ids=range(10),
)
def test_broken_files_are_named(save, name, content, cause):
    with pytest.raises(DapError, match=f"{name}.*{cause}"):
        read_text([save(name, content)], AUTO)


def test_aliases_are_not_expanded(save):
    levels = "".join(f"k{i}: &k{i} [{', '.join([f'*k{i - 1}'] * 9)}]\n" for i in range(1, 30))
    assert read_text([save("a.yml", "k0: &k0 Laugh\n" + levels)], AUTO).segments == 1


LAYOUTS = [
    ("locales/en.json", "locales/de.json", "locales/fr.json"),
    ("en-US/app/hr.json", "de-DE/app/hr.json", "id/app/hr.json"),
    ("app_en.arb", "app_de.arb", "app_pt_BR.arb"),
    ("shop.en.yml", "shop.de.yml", "shop.no.yml"),
    ("Text.properties", "Text_de_DE.properties", "Text_en_GB.properties"),
    ("res/values/strings.xml", "res/values-de-rDE/strings.xml", "res/values-b+sr+Latn/strings.xml"),
    ("Form.resx", "Form.de.resx", "Form.zh-Hans.resx"),
    ("Base.lproj/Main.strings", "de.lproj/Main.strings", "it.lproj/Main.strings"),
]


@pytest.mark.parametrize("names", LAYOUTS, ids=lambda names: names[0])
def test_a_sibling_gives_the_translations_and_third_languages_are_not_priced(save, tmp_path, names):
    contents = [{"a": "Open", "b": "Close", "c": "Help"}, {"b": "Zu", "a": "Auf", "old": "Alt"}, {"a": "Third"}]
    paths = [save(name, WRITERS[Path(name).suffix](strings)) for name, strings in zip(names, contents, strict=True)]
    for inputs, targets in [([tmp_path], None), (paths, None), (paths[:1], None), (paths[:1], paths[1])]:
        text = read_text(inputs, EN_DE, targets)
        assert (text.segments, text.translated, text.untranslated) == (3, {"Open": "Auf", "Close": "Zu"}, ["Help"])
    assert read_text([tmp_path], AUTO).untranslated == ["Open", "Close", "Help"]
    assert read_text([tmp_path], ReadOptions(Pair("de", "ja"))).untranslated == ["Zu", "Auf", "Alt"]


@pytest.mark.parametrize(
    "files",
    [
        {"en.yml": "en:\n  a: {b: Open}", "de.yml": "de:\n  a: {b: Auf}"},
        {"a.yml": "fr: {a: Ouvrir}\nde: {a: Auf}\nen: {a: Open}"},
        {"a.json": '{"a": {"de": "Auf", "en": "Open"}}'},
        {"a.json": '[{"id": 1, "source": "Open", "target": "Auf"}]'},
        {"a.json": '{"en": "Open", "de": "Auf"}\n{"en": "Shut"}'},
        {"en.json": '{"a_one": "Open"}', "de.json": '{"a_other": "Auf"}'},
    ],
)
def test_languages_inside_a_file(save, files):
    assert read_pairs([save(name, content) for name, content in files.items()], EN_DE).pairs == [("Open", "Auf")]


def test_string_catalogue(save):
    def unit(value, state="translated"):
        return {"stringUnit": {"state": state, "value": value}}

    def plural(one, other):
        return {"variations": {"plural": {"one": unit(one), "other": unit(other)}}}

    strings = {
        "Open": {"comment": "Not text", "localizations": {"de": unit("Auf"), "fr": unit("Ouvrir")}},
        "close.key": {"localizations": {"en": unit("Close", "new"), "de": unit("Zu", "needs_review")}},
        "jars": {"localizations": {"en": plural("%lld jar", "%lld jars"), "de": plural("%lld Glas", "%lld Gläser")}},
        "Help": {},
        "%@": {},
        "Brand": {"shouldTranslate": False},
        "Gone": {"extractionState": "stale"},
    }
    text = read_text([save("a.xcstrings", json.dumps({"sourceLanguage": "en", "strings": strings}))], EN_DE)
    assert text.translated == {"Open": "Auf", "%lld jar": "%lld Glas", "%lld jars": "%lld Gläser"}
    assert text.untranslated == ["Close", "Help"]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ({"$schema": "x", "a": {"message": "Save", "description": "A note"}}, ["Save"]),
        ({"a": "Save", "menu": {"b": {"defaultMessage": "Open", "description": "A note"}}}, ["Save", "Open"]),
        ({"a": "Save", "box": {"message": "Saved", "description": "All is well"}}, ["Save", "Saved", "All is well"]),
        ({"smartling": {"path": "*/text"}, "a": "Save", "b": "#ff0000", "c": "@:a", "d": "/img/a.png"}, ["Save"]),
    ],
)
def test_notes_and_addresses_among_json_strings_are_not_text(save, content, expected):
    assert read_text([save("en.json", json.dumps(content))], EN_DE).untranslated == expected
