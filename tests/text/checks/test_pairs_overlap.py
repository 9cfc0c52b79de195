import random

import pytest
import toy_text

from dap.text.checks.pairs_overlap import holding

TEST = [("Check the pressure once a week.", "Prüfen Sie den Druck einmal in der Woche."), ("Yes", "Ja")]


@pytest.mark.parametrize(
    "pair",
    [
        ("CHECK THE PRESSURE, once a week!", "Anders"),
        ("Tyres wear. Check the pressure once a week. Mind the valve!", "Anders"),
        ("Note: check the pressure once a week", "Anders"),
        ("“Check the pressure once a week.” So he said.", "Anders"),
        ("Test the pressure weekly.", "Reifen. Prüfen Sie den Druck einmal in der Woche."),
        ("yes.", "Jawohl"),
        ("<b>Check the pressure once a week.</b>", "Anders"),
        ('Check the <a href="p.html">pressure</a> once&nbsp;a week.', "Anders"),
        ("<li>Tyres</li><li>Check the pressure once a week</li>", "Anders"),
        ("&lt;i&gt;Check the pressure once a week.", "Anders"),
        ("[[1: <b>]]Check[[2: </b>]] the {b>pressure<b} [i]once[/i] a week. %s", "Anders"),
        ("Other", "<g id='1'>Prüfen</g> Sie den Druck einmal in der Woche."),
    ],
)
def test_a_pair_that_holds_a_test_segment_is_found(pair):
    assert holding([pair], TEST) == [True]


@pytest.mark.parametrize(
    "pair",
    [
        ("Check the pressure once a month.", "Prüfen Sie den Druck einmal im Monat."),
        ("Yes. That is so.", "Ja. So ist es."),
        ("Indeed", "Ja"),
    ],
)
def test_a_near_copy_or_a_shared_word_gives_nothing_away(pair):
    assert holding([pair], TEST) == [False]


def test_a_test_segment_with_tags_is_found_without_them():
    assert holding([("Save all", "Alles sichern")], [("<b>Save</b> all", "")]) == [True]


def test_a_sentence_of_a_tested_paragraph_is_found_whatever_its_abbreviations_or_script():
    test = [("Ask Dr. Meyer about the brakes. She knows.", ""), ("空気圧は週に一度確認してください。弁に注意。", "")]
    training = ["Ask Dr. Meyer about the brakes.", "空気圧は週に一度確認してください", "Ask Dr. Brown about the tyres."]
    assert holding([(source, "") for source in training], test) == [True, True, False]


@pytest.mark.parametrize("seed", range(5))
def test_paragraphs_and_sentences_agree_with_a_plain_search(seed):
    draw = random.Random(seed)
    sentences = [pair for pair in toy_text.pairs(200, seed) if len(pair[0]) > 26]
    groups = [draw.sample(sentences, draw.randrange(1, 5)) for _ in range(80)]
    paragraphs = [tuple(map(" ".join, zip(*group, strict=True))) for group in groups]
    tested = sentences[:30]
    assert holding(paragraphs, tested) == [any(pair in tested for pair in group) for group in groups]
    assert holding(sentences, paragraphs[:10]) == [any(pair in group for group in groups[:10]) for pair in sentences]
