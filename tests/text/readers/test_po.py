from collections.abc import Callable
from pathlib import Path

import pytest

from dap.errors import DapError
from dap.text.languages import Pair
from dap.text.readers import ReadOptions, read_pairs, read_text

Save = Callable[[str, str | bytes], Path]
AUTO = ReadOptions()
EN_DE = ReadOptions(Pair("en", "de"))
CATALOGUE = """#, fuzzy
msgid ""
msgstr "Content-Type: text/plain; charset=%s\\n"
"Language: de_DE\\n"

msgctxt "menu"
msgid "Open "
"the door"
msgstr "Tür für 5 € öffnen"

msgid "One file"
msgid_plural "Many files"
msgstr[0] "Eine Datei"
msgstr[1] "Viele Dateien"

#~ msgid "Gone"
#~ msgstr "Weg"

#, c-format, fuzzy
msgid "Unsure"
msgstr "Unsicher"

msgid "Last"
msgstr ""
# a closing comment
"""


@pytest.mark.parametrize("charset", ["UTF-8", "ISO-8859-15"])
@pytest.mark.parametrize("chunk", [1, 5000])
def test_entries(save: Save, monkeypatch: pytest.MonkeyPatch, charset: str, chunk: int) -> None:
    monkeypatch.setattr("dap.text.readers.bilingual.po._CHUNK_LINES", chunk)
    path = save("a.po", (CATALOGUE % charset).encode(charset))
    text = read_text([path], EN_DE)
    assert text.translated == {"Open the door": "Tür für 5 € öffnen", "One file": "Eine Datei"}
    assert (text.untranslated, text.segments, text.with_target) == (["Unsure", "Last"], 4, 3)
    assert text.files[0].skipped == {"marked obsolete": 1}
    assert read_pairs([path], EN_DE).pairs == list(text.translated.items())


def test_a_catalogue_in_another_language_gives_no_references(save: Save) -> None:
    text = read_text([save("a.po", CATALOGUE % "UTF-8")], ReadOptions(Pair("en", "fr")))
    assert (text.translated, text.distinct) == ({}, 4)


def test_a_line_separator_stays_inside_its_entry(save: Save) -> None:
    assert read_text([save("a.pot", 'msgid "a\u2028b"\nmsgstr ""\n')], AUTO).untranslated == ["a b"]


def test_a_syntax_error_names_its_line(save: Save, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr("dap.text.readers.bilingual.po._CHUNK_LINES", 1)
    with pytest.raises(DapError, match="line 4 is not valid PO"):
        read_text([save("a.po", 'msgid "a"\nmsgstr ""\nmsgid "b"\nnonsense\n')], AUTO)


@pytest.mark.parametrize(
    ("charset", "spelt"), [("UTF-8", r"\305\274"), ("UTF-8", r"\xc5\xbc"), ("ISO-8859-2", r"\277")]
)
def test_escapes_are_bytes_of_the_charset(save, charset, spelt):
    content = f'msgid ""\nmsgstr "Content-Type: text/plain; charset={charset}\\n"\n\n'
    content += f'msgid "{spelt}ur \\42in\\42 C:\\\\101"\nmsgstr ""\n'
    assert read_text([save("a.po", content)], AUTO).untranslated == ['żur "in" C:\\101']


@pytest.mark.parametrize("comment", ["#note", '#msgid "Old"', "#.note", "#:a.c:1", "####", "#| odd", "#~ odd", "  #x"])
def test_any_line_that_starts_with_a_hash_is_a_comment(save, comment):
    content = f'{comment}\nmsgid "a"\nmsgstr "A"\n{comment}\n#,fuzzy\nmsgid "b"\nmsgstr "B"\n'
    text = read_text([save("a.po", content)], AUTO)
    assert (text.translated, text.untranslated) == ({"a": "A"}, ["b"])


def test_a_script_and_a_region_can_name_the_same_language(save):
    content = 'msgid ""\nmsgstr "Language: zh_Hant\\n"\n\nmsgid "Door"\nmsgstr "門"\n'
    assert read_text([save("a.po", content)], ReadOptions(Pair("en", "zh_tw"))).translated == {"Door": "門"}


def catalogue(language, texts, keys=("cart.empty", "checkout", "cart.full")):
    header = f'msgid ""\nmsgstr "Language: {language}\\n"\n' if language else ""
    return header + "".join(f'msgid "{key}"\nmsgstr "{text}"\n' for key, text in zip(keys, texts, strict=True))


ENGLISH, GERMAN = ("It is empty.", "Pay now", "It is full."), ("Er ist leer.", "Jetzt zahlen", "")


@pytest.mark.parametrize("layout", ["{}.po", "messages.{}.po", "{}/LC_MESSAGES/shop.po", "shop_{}.po"])
@pytest.mark.parametrize("has_header", [True, False])
def test_keys_have_their_text_in_the_catalogue_of_the_source_language(save, tmp_path, layout, has_header):
    en, de, _ = (
        save(f"in/{layout.format(code)}", catalogue(code if has_header else "", texts))
        for code, texts in {"en": ENGLISH, "de": GERMAN, "fr": ("Vide", "Payer", "Plein")}.items()
    )
    save("in/shop.pot", catalogue("", [""] * 3, ["cart.empty", "cart_total", "cart.full"]))
    options = ReadOptions(Pair("en", "de"))
    for inputs, targets in [([tmp_path / "in"], None), ([de, en], None), ([en], None), ([en], de)]:
        text = read_text(inputs, options, targets)
        assert (text.segments, text.untranslated) == (3, ["It is full."])
        assert text.translated == {"It is empty.": "Er ist leer.", "Pay now": "Jetzt zahlen"}
    pairs = read_pairs([tmp_path / "in"], ReadOptions(Pair("de", "fr"))).pairs
    assert pairs == [("Er ist leer.", "Vide"), ("Jetzt zahlen", "Payer")]


def test_keys_without_their_text_are_never_sold(save):
    path = save("de.po", catalogue("de", GERMAN, ["cart.empty", "payNow", "cart_full"]))
    with pytest.raises(DapError, match=r"keys in place of source text.*en\.po"):
        read_text([path], ReadOptions(Pair("en", "de")))


def test_an_english_catalogue_of_english_msgids_has_no_keys(save):
    save("in/en.po", catalogue("en", [""], ENGLISH[:1]))
    folder = save("in/de.po", catalogue("de", GERMAN, ENGLISH)).parent
    text = read_text([folder], ReadOptions(Pair("en", "de")))
    assert (list(text.translated), text.untranslated) == (list(ENGLISH[:2]), ["It is full."])


@pytest.mark.parametrize(
    ("comment", "msgid", "source"),
    [
        ('#. A note\n#. Default: "Say \\"go\\" &amp; go"', "go", 'Say "go" & go'),
        ('#. Default: ""\n#. "Shut the "\n#. "door"', "help_door", "Shut the door"),
        ('# Default: "Shut it"', "help_door", "Shut it"),
        ("#. Default: Shut the\n#. door", "help_door", "Shut the door"),
        ("#. defaultMessage is:\n#. Shut it", "app.door", "Shut it"),
        ("#. Default: 30 seconds", "Time to wait", "Time to wait"),
    ],
)
def test_a_comment_may_give_the_source_text(save, comment, msgid, source):
    path = save("a.po", f'{comment}\n#: a.pt:1\nmsgid "{msgid}"\nmsgstr "Zu"\n')
    assert read_pairs([path], ReadOptions()).pairs == [(source, "Zu")]
