import random

import pytest
import toy_text
from manual_text import FRENCH, PAIRS, SOURCES, TARGETS

from dap.text.checks.pairs import GARBLED, SHIFTED, STAND_IN, faults
from dap.text.checks.pairs_shift import shifts


def replaced(changes):
    return [changes.get(row, target) for row, target in enumerate(TARGETS)]


@pytest.mark.parametrize("seed", range(10))
def test_sound_pairs_pass_in_any_order_and_number(seed):
    draw = random.Random(seed)
    pairs = draw.sample(PAIRS + toy_text.pairs(100, seed), draw.randrange(1, 130))
    assert faults([source for source, _ in pairs], [target for _, target in pairs], "de") == {}


@pytest.mark.parametrize("by", [1, 2, 5, -1, -3])
def test_a_file_that_is_shifted_throughout_is_left_out_whole(by):
    targets = TARGETS[-by:] + TARGETS[:-by]
    assert faults(SOURCES, targets, "de") == dict.fromkeys(range(30), SHIFTED)
    assert shifts(SOURCES, targets)[0].by == by


@pytest.mark.parametrize("lost", [3, 8, 12])
def test_a_lost_cell_spoils_the_rows_below_it_and_not_those_far_above(lost):
    sound = toy_text.pairs(60)
    sources = [source for source, _ in sound] + SOURCES
    targets = [target for _, target in sound] + TARGETS[:lost] + TARGETS[lost + 1 :] + [""]
    found = faults(sources, targets, "de")
    assert set(range(60 + lost, 89)) <= set(found) <= set(range(60, 89))
    assert set(found.values()) == {SHIFTED}


def test_one_sentence_in_another_language_is_found():
    assert faults(SOURCES, replaced({10: FRENCH[10]}), "de") == {10: "in French (fr)"}


def test_short_rows_within_a_foreign_stretch_go_with_it():
    assert faults(SOURCES, replaced(FRENCH), "de").keys() == FRENCH.keys()


def test_a_foreign_stretch_is_found_in_a_file_of_which_only_a_sample_is_read():
    pairs = toy_text.pairs(2400)
    pairs[1000:1000] = [(SOURCES[row], FRENCH[row]) for row in FRENCH] * 4
    found = faults([source for source, _ in pairs], [target for _, target in pairs], "de")
    assert found == dict.fromkeys(range(1000, 1028), "in French (fr)")


def test_a_quotation_that_the_source_has_too_is_no_foreign_language():
    quoted = "Il faut cultiver notre jardin, et nous le ferons tous les jours de notre vie"
    assert faults([*SOURCES, f"He wrote: {quoted}."], [*TARGETS, f"Er schrieb: {quoted}."], "de") == {}


@pytest.mark.parametrize("note", ["TODO", "todo", "[TBD]", "TODO: ask the client", "???", "-", "n/a", "not translated"])
def test_a_note_is_no_translation_of_a_sentence(note):
    assert faults(SOURCES, replaced({3: note}), "de") == {3: STAND_IN}


def test_any_short_text_beside_many_unlike_sentences_is_a_note():
    rows = [1, 3, 7, 10, 14]
    assert faults(SOURCES, replaced(dict.fromkeys(rows, "siehe Anhang")), "de") == dict.fromkeys(rows, STAND_IN)


@pytest.mark.parametrize(
    ("source", "target"),
    [("ALL", "TODO"), ("Everything", "Todo"), ("Zero", "Null"), ("Not available", "N/A"), ("To-do list", "TODO-Liste")],
)
def test_a_word_that_may_be_a_note_may_be_a_translation_too(source, target):
    assert faults([source], [target]) == {}


@pytest.mark.parametrize("code_page", ["cp1252", "latin-1"])
@pytest.mark.parametrize(
    "text",
    [
        "Währung",
        "Größe",
        "Öl",
        "déjà vu",
        "it’s",
        "señal",
        "łódź",
        "Привет",
        "Καλημέρα",
        "設定を開く",
        "설정 열기",
        "مرحبا",
    ],
)
def test_utf8_that_was_read_in_a_code_page_is_garbled_on_either_side(text, code_page):
    garbled = text.encode().decode(code_page, "replace")
    assert faults(["Plain", garbled, "Plain"], [garbled, "Plain", text]) == {0: GARBLED, 1: GARBLED}


@pytest.mark.parametrize(
    "text", ["NÃO", "IRMÃ”, disse", "SÃO PAULO", "ÂGE", "«Été»", "groß“", "café…", "Î™", "5 m² à 20 °C", "Ñandú", "è»»"]
)
def test_sound_text_with_such_letters_is_not_garbled(text):
    assert faults(["Plain"], [text]) == {}


def test_a_file_whose_long_segments_are_untranslated_is_not_shifted():
    pairs = [(source, "") for source in SOURCES * 3 if len(source) > 80]
    pairs += sorted(toy_text.pairs(30), key=lambda pair: len(pair[0]))
    assert faults([source for source, _ in pairs], [target for _, target in pairs]) == {}


def test_a_short_reply_that_mostly_stands_beside_short_lines_is_no_note():
    long = ["Why, yes, of course it is.", "That is what I said.", "I suppose that I did.", "You can be sure of it."]
    sources = [*long, "Yes.", "Yeah.", "Yep.", "Sure.", "Right."]
    assert faults(sources, ["Ja."] * len(sources)) == {}
