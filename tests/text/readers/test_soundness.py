"""What the readers make of broken pairs, of several translations of one source, and of text in another language."""

import pytest
import toy_text
from manual_text import FRENCH, PAIRS, SOURCES, TARGETS

from dap.errors import DapError
from dap.text.languages import Pair
from dap.text.readers import ReadOptions, read_pairs, read_text
from dap.text.writers import Batch, Entry, render

EN_DE = ReadOptions(Pair("en", "de"))
SPOILT = dict(enumerate(TARGETS)) | {3: "TODO", 10: FRENCH[10], 15: "Der Akku (groÃŸ)"}


def tsv(pairs):
    return "".join(f"{source}\t{target}\n" for source, target in pairs)


def tmx(*units):
    body = "".join(
        f'<tu {attributes}><tuv xml:lang="en"><seg>{source}</seg></tuv>'
        f'<tuv xml:lang="de"><seg>{target}</seg></tuv></tu>'
        for source, target, attributes in units
    )
    return f'<tmx version="1.4"><header srclang="en"/><body>{body}</body></tmx>'


FORMS = {
    "a.tsv": tsv,
    "a.csv": lambda pairs: "source,target\n" + "".join(f'"{source}","{target}"\n' for source, target in pairs),
    "a.jsonl": lambda pairs: "".join(f'{{"en": "{source}", "de": "{target}"}}\n' for source, target in pairs),
    "a.tmx": lambda pairs: tmx(*((*pair, "") for pair in pairs)),
    "a.po": lambda pairs: "".join(f'msgid "{source}"\nmsgstr "{target}"\n\n' for source, target in pairs),
}


@pytest.mark.parametrize("name", FORMS)
def test_broken_pairs_are_left_out_of_every_format_and_are_still_to_be_translated(save, name):
    path = save(name, FORMS[name](zip(SOURCES, SPOILT.values(), strict=True)))
    sound = [pair for row, pair in enumerate(PAIRS) if row not in (3, 10, 15)]
    text = read_text([path], EN_DE)
    assert list(text.translated.items()) == sound
    assert text.untranslated == [SOURCES[3], SOURCES[10], SOURCES[15]]
    assert read_pairs([path], EN_DE).pairs == sound


def test_each_fault_is_counted_with_its_place(save):
    targets = SPOILT | {4: TARGETS[4], 7: "TODO", 9: "TODO", 10: "TODO"}
    path = save("a.tsv", tsv(zip(SOURCES, targets.values(), strict=True)))
    assert read_pairs([path], EN_DE).warnings == [
        f"{path}: left out 4 translations as filled with a note: line 4, line 8, line 10 to line 11.",
        f"{path}: left out 1 translation as garbled by a wrong encoding: line 16.",
    ]


def test_a_corpus_for_measuring_keeps_a_few_broken_pairs_and_a_memory_does_not(save):
    pairs = [("Size", "GrÃ¶ÃŸe"), *toy_text.pairs(120)]
    path = save("a.tsv", tsv(pairs))
    read = read_pairs([path], EN_DE)
    assert read.pairs == pairs
    assert read.warnings == [f"Kept 1 broken pair of 121 in {path}: line 1."]
    assert read_text([path], EN_DE).translated == dict(pairs[1:])


def test_a_corpus_may_be_read_in_the_other_direction(save):
    assert read_pairs([save("a.tsv", tsv(PAIRS))], ReadOptions(Pair("de", "en"), swapped=True)).pairs == PAIRS


def test_two_aligned_files_are_checked_too(save):
    sources = save("a.en", "\n".join(SOURCES))
    targets = save("a.de", "\n".join(["Übersetzung", *TARGETS[:-1]]))
    with pytest.raises(DapError, match=r"30 of the 30 translations .* are shifted from another row"):
        read_pairs([sources], EN_DE, targets)


def test_a_file_in_the_wrong_language_is_refused_and_a_systems_output_is_not(save):
    path = save("a.tsv", tsv(PAIRS))
    with pytest.raises(DapError, match=r"are in German \(de\).*pair"):
        read_text([path], ReadOptions(Pair("en", "fr")))
    assert read_pairs([path], ReadOptions(Pair("en", "fr"), checked=False)).pairs == PAIRS


def test_a_file_that_states_its_language_is_checked_without_a_pair(save):
    path = save("a.tmx", FORMS["a.tmx"](zip(SOURCES, SPOILT.values(), strict=True)))
    assert [unit.fault for unit in read_text([path], ReadOptions()).faults if unit.place == "unit 11"] == [
        "in French (fr)"
    ]


def test_a_broken_translation_gives_way_to_a_sound_one_elsewhere(save):
    first = save("a.tsv", tsv([(SOURCES[3], "TODO")]))
    assert read_text([first, save("b.tsv", tsv(PAIRS))], EN_DE).translated == dict(PAIRS)


def test_a_batch_that_comes_back_one_row_low_has_no_translation(save, tmp_path):
    batch = Batch("batch", [Entry(row, source, "a.txt, line 1") for row, source in enumerate(SOURCES, 1)])
    rows = render(batch, tmp_path / "a.csv").decode("utf-8-sig").splitlines()
    filled = [row.replace(',"",', f',"{target}",') for row, target in zip(rows[1:], ["", *TARGETS], strict=False)]
    with pytest.raises(DapError, match=r"29 of the 29 .* shifted from another row, from row 3 on"):
        read_text([save("a.csv", "\n".join([rows[0], *filled]))], EN_DE)


@pytest.mark.parametrize("step", [1, -1])
def test_the_newer_translation_stands_whatever_the_order(save, step):
    versions = [
        ("Check the tyre.", "Prüfen Sie den Mantel.", 'creationdate="20260101T000000Z" changedate="20160301T090000Z"'),
        ("Check the tyre.", "Prüfen Sie den Reifen.", 'creationdate="20250301T090000Z"'),
        ("Mind the “valve”.", "Das „Ventil“ beachten.", ""),
        ("Mind the “valve”.", 'Das "Ventil" beachten.', ""),
    ][::step]
    for files in ([save("a.tmx", tmx(*versions))], [save(f"{i}.tmx", tmx(unit)) for i, unit in enumerate(versions)]):
        text = read_text(files, EN_DE)
        assert text.translated["Check the tyre."] == "Prüfen Sie den Reifen."
        assert text.conflicts == 1
        assert ("Check the tyre.", "Prüfen Sie den Mantel.") not in read_pairs(files, EN_DE).pairs


def test_without_dates_the_first_translation_stands(save):
    text = read_text([save("a.tsv", tsv([("Tyre", "Reifen"), ("Tyre", "Mantel")]))], EN_DE)
    assert text.translated == {"Tyre": "Reifen"}
    assert "1 source has several different translations" in text.warnings[0]


def test_documents_in_another_language_are_no_source_text(save, tmp_path):
    pairs = toy_text.pairs(40)
    save("site/guide.md", "\n\n".join(source for source, _ in pairs))
    save("site/kunden/anleitung.md", "\n\n".join(target for _, target in pairs))
    text = read_text([tmp_path / "site"], EN_DE)
    assert text.untranslated == [source for source, _ in pairs]
    assert "reads as German (de), not English (en)" in text.warnings[0]
    assert "anleitung.md" in text.warnings[0]
    with pytest.raises(DapError, match=r"guide.md reads as English .*anleitung.md as German"):
        read_text([tmp_path / "site"], ReadOptions())


@pytest.mark.parametrize(
    ("name", "called"), [("a.rst", "reStructuredText"), ("a.ADOC", "AsciiDoc"), ("a.tex", "LaTeX")]
)
def test_markup_that_is_not_read_is_refused_by_name(save, name, called):
    path = save(name, "Brakes\n======\n")
    with pytest.raises(DapError, match=called):
        read_text([path], EN_DE)
    assert read_text([path], ReadOptions(format="text")).segments == 2


def test_advice_names_only_the_settings_that_the_caller_has(save):
    path = save("a.csv", "Service,Details\nReview,Farm text\n")
    for names, advice in [
        ({}, "pick it with ⟦source_column⟧"),
        ({"source_column": "pilot_source_column"}, "pick it with ⟦pilot_source_column⟧"),
        ({"source_column": None}, "head one column source and one target"),
    ]:
        with pytest.raises(DapError) as caught:
            read_text([path], ReadOptions(names=names))
        assert caught.value.marked.endswith(advice)
