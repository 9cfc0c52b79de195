import re
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dap.deployment.codes import Code, pieces_of, translated, typed


def through(text, answers):
    [found] = translated([pieces_of(text)], lambda segments: list(map(answers.get, segments)))
    return found and (typed(found.pieces), found.is_mended)


def test_a_translation_that_has_its_placeholders_is_left_as_it_is():
    answers = {"{name} has <b>{n}</b> files": "<b>{n}</b> Dateien hat {name}", "Quite sure": "100%ig sicher"}
    for source, translation in answers.items():
        assert through(source, answers) == (translation, False)


@pytest.mark.parametrize(
    ("source", "answers", "wanted"),
    [
        ("Hello {name}!", {"Hello {name}!": "Hallo name!", "Hello X1!": "X1, hallo!"}, "{name}, hallo!"),
        ("Open X1 as %s", {"Open X1 as %s": "X1 auf", "Open X1 as X2": "X1 als X2 auf X2"}, "X1 als %s auf "),
        ("Delete %s now?", {"Delete %s now?": "Weg?", "Delete X1 now?": "Jetzt weg?"}, "Jetzt %s weg?"),
        ("%s has %d", {"%s has %d": "%d hat %s", "X1 has X2": "X2 hat X1"}, "%s hat %d"),
        ("Use <b>Acme</b> now", {"Use <b>Acme</b> now": "b>", "Use Acme now": "Nun nimm Acme"}, "Nun nimm <b>Acme</b>"),
        (
            "{n, plural, one {One cat} other {# cats}}",
            {"{n, plural, one {One cat} other {# cats}}": "Katzen", "One cat": "Eine Katze", "X1 cats": "X1 Katzen"},
            "{n, plural, one {Eine Katze} other {# Katzen}}",
        ),
    ],
)
def test_lost_code_is_put_back(source, answers, wanted):
    assert through(source, answers) == (wanted, True)


def test_formatting_follows_a_name_that_moves():
    source = ["Ask ", Code("<"), "Acme", Code(">"), " for parts A, B and C."]
    [found] = translated([source], lambda _: ["Die Teile A, B und C hat Acme."])
    assert typed(found.pieces) == "Die Teile A, B und C hat <Acme>."


def test_formatting_goes_around_the_translation_of_its_words():
    source = ["Read the ", Code("<"), "terms of use", Code(">"), " before you sign."]
    answers = {"terms of use": "Nutzungsbedingung"}
    whole = "Lesen Sie vor der Unterschrift die Nutzungsbedingungen durch."
    [found] = translated([source], lambda segments: [answers.get(each, whole) for each in segments])
    assert typed(found.pieces) == "Lesen Sie vor der Unterschrift die <Nutzungsbedingungen> durch."


def test_a_segment_without_a_translation_gets_none():
    assert through("Hello %s", {"Hello %s": None}) is None
    assert through("Hello %s", {"Hello %s": "Hallo", "Hello X1": " "}) is None


WORDS = st.sampled_from(["cat", "dog", ".", " ", "猫", "X1", "X2", "%s", "%d", "{a}", "<b>", "</b>", "<br>", "\n"])


@given(st.lists(WORDS, max_size=12), st.lists(st.lists(WORDS, max_size=6), min_size=2, max_size=2))
def test_whatever_the_system_writes_each_code_comes_back_once_and_tags_keep_their_order(words, replies):
    source = [Code("[start]"), *pieces_of("".join(["word ", *words])), Code("[end]")]
    answers = iter(replies)

    def translate(segments):
        return ["".join(["Wort ", *next(answers)])] * len(segments)

    [found] = translated([source], translate)
    given_codes, codes = ([each for each in side if isinstance(each, Code)] for side in (source, found.pieces))
    assert Counter(codes) == Counter(given_codes)
    assert [each for each in codes if not each.is_variable] == [each for each in given_codes if not each.is_variable]
    assert re.findall("%.", typed(codes)) == re.findall("%.", typed(given_codes))
