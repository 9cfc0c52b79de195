from dap.text.in_memory import text_of
from dap.text.readers import Unit
from dap.text.readers.text import Translations, settled


def units(*pairs):
    return {source: Unit(source, target, f"line {at}") for at, (source, target) in enumerate(pairs, 1)}


def test_lines_that_share_a_memory_each_see_it_in_their_own_spelling_and_leave_it_as_it_was():
    pairs = [("It’s new.", "Es ist neu."), ("Shut it.", "Schließen."), ("Open it.", "Öffnen.")]
    memory = Translations(units(*pairs))
    plain = settled(text_of(["It's new.", "Shut it. Open it.", "Wait."]), {}, memory=memory)
    other = settled(text_of(["Open it.", "It’s new.", "Go."]), units(("Open it.", "Aufmachen.")), memory=memory)

    assert list(plain.translated.items()) == [("It's new.", "Es ist neu."), *pairs[1:]]
    assert plain.unit("It's new.") == Unit("It's new.", "Es ist neu.", "line 1")
    assert plain.untranslated == ["Wait."]
    assert list(other.translated.items()) == [*pairs[:2], ("Open it.", "Aufmachen.")]
    assert other.untranslated == ["Go."]
    assert memory.targets == dict(pairs)
    assert memory.units == units(*pairs)


def test_a_texts_own_translation_stands_and_what_is_taken_out_of_a_memory_pays_for_nothing():
    memory = Translations(units(("Open it.", "Öffnen."), ("Shut it.", "Schließen.")))
    own = settled(text_of([("Open it.", "Aufmachen.")]), {}, memory=memory)
    assert own.translated == {"Open it.": "Aufmachen.", "Shut it.": "Schließen."}
    less = settled(text_of(["Shut it. Open it."]), {}, memory=memory.without({"Shut it."}))
    assert less.untranslated == ["Shut it. Open it."]
