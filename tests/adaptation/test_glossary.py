import pytest

from dap.adaptation.glossary import Glossary
from dap.adaptation.glossary_notes import glossary_notes
from dap.adaptation.terms import uses


def test_terms_are_found_as_whole_words_with_short_endings_and_the_longest_wins():
    stop, valve, car, tokyo = terms = [("stop valve", "a"), ("valve", "b"), ("car", "c"), ("東京", "d")]
    found = Glossary([*terms, ("?", "e")]).terms_in
    assert found("Close the Stop Valves!") == [stop]
    assert found("A valve, a car, a valve, then stop") == [valve, car]
    assert found("Take care of the bivalve?") == []
    assert found("私は東京に行く") == [tokyo]


@pytest.mark.parametrize(
    ("term", "has_it", "lacks_it"),
    [
        ("US", "Made in the US.", "Write to us."),
        ("US", "US", "CONTACT US"),
        ("US dollar", "Ten US Dollars", "Give us dollars"),
        ("PC", "Both PCs", "5 pcs"),
        ("SELECT", "A SELECT reads rows", "Select a row"),
        ("STOP VALVE", "The stop valve", "The valve"),
        ("valve", "CLOSE THE VALVES", "Bivalves"),
        ("car", "Two cars", "A card"),
        ("battery", "Two batteries", "The batter"),
        ("서버", "서버에서는 안 됩니다", "서버실이 덥다"),
        ("문", "문을 닫으세요", "문제가 있다"),
        ("안전 밸브", "안전 밸브입니다", "안전 장치의 밸브"),
        ("설치", "먼저 설치하세요", "설치비"),
        ("API", "API를 호출한다", "api를 호출한다"),
        ("LED", "LEDが点滅する", "ledが点滅する"),
        ("صمام", "أغلق الصمام", "أغلق الباب"),
        ("שסתום", "סגור את השסתום", "סגור את הדלת"),
    ],
)
def test_a_term_is_found_as_its_language_writes_it(term, has_it, lacks_it):
    glossary = Glossary([(term, "x")])
    assert glossary.terms_in(has_it) == [(term, "x")]
    assert glossary.terms_in(lacks_it) == []


def test_a_glossary_that_is_typed_in_capitals_holds_no_acronyms():
    glossary = Glossary([("VALVE", "VENTIL"), ("GASKET", "DICHTUNG"), ("THERMOSTAT", "THERMOSTAT")])
    assert glossary.terms_in("Close the valve.") == [("VALVE", "VENTIL")]


def test_a_scored_segment_is_not_shown_its_own_translation_though_new_text_is():
    whole = ("Close the valve", "Schließen Sie das Ventil")
    sentence = ("Then open the tap in the cellar.", "Öffnen Sie dann den Hahn im Keller.")
    valve = ("valve", "Ventil")
    glossary = Glossary([whole, sentence, valve])
    assert glossary.terms_in("Close the valve!") == [whole]
    assert glossary.terms_in("Close the valve!", "Ventil zu!") == [valve]
    assert glossary.terms_in(f"Wait. {sentence[0]}", f"Warten Sie. {sentence[1]}") == []
    assert glossary.segments_shown([sentence, whole]) == 1
    long = ("pressure reducing valve (PRV)", "Druckminderer")
    assert Glossary([long]).terms_in(f"Fit a {long[0]}.", "Einen Druckminderer einbauen.") == [long]


@pytest.mark.parametrize(
    ("term", "has_it", "lacks_it"),
    [
        ("Schlauch", "Zwei Gartenschläuche", "Zwei Rohre"),
        ("rotes Ventil", "am roten Ventil", "am blauen Ventil"),
        ("Öl", "mit Öl", "ganz toll"),
        ("밸브", "밸브를 닫다", "문을 닫다"),
        ("伺服器", "重启伺服器。", "重启服务器。"),
    ],
)
def test_a_translation_uses_a_term_in_any_form(term, has_it, lacks_it):
    assert uses(has_it, term)
    assert not uses(lacks_it, term)


GLOSSARY = Glossary([("tap", "Hahn"), ("pipe", "Rohr"), ("pipe", "Pfeife"), ("washer", "Scheibe")], forbidden=1)
SAMPLE = [("Open the tap.", "Öffne den Hahn."), ("A tap drips.", "Es tropft."), ("Two pipes", "Zwei Rohre")]
SAMPLE += [("Shut the tap.", "Schließ den Hahn."), ("The old tap", "Der alte Hahn"), ("Go.", "Geh.")]
TEXT = [source for source, _ in SAMPLE]


def test_an_engine_that_dap_cannot_run_is_told_its_misses_and_how_to_measure():
    outputs = ["Öffne den Kran.", "Ein Kran tropft.", "Zwei Rohre", "Schließ den Wasserhahn.", None, "Geh."]
    *facts, advice = glossary_notes(GLOSSARY, TEXT, SAMPLE, outputs, can_rehearse=False)
    assert facts == [
        "The glossary has 4 terms, not counting 1 forbidden translation. Of those, 3 occur in the text, "
        "in 5 of its 6 segments.",
        "Terms occur in 5 of the scored sample's 6 segments.",
        "Your system misses a term's translation 2 of the 4 times that one occurs there, "
        "and the reference has it in 1 of those.",
        "Misses by term: tap = Hahn, 2 of 3.",
    ]
    assert "once without it and once with it" in advice
    assert "rehearse" not in advice


def test_a_rehearsal_is_advised_only_where_it_could_measure_something():
    assert "⟦rehearse⟧" in glossary_notes(GLOSSARY, TEXT)[-1]
    assert "⟦rehearse⟧" not in glossary_notes(GLOSSARY, TEXT, SAMPLE, is_measured=True)[-1]
    assert glossary_notes(Glossary([("Hahn", "tap")]), TEXT, SAMPLE) == [
        "The glossary has 1 term. None occurs in the text; check the file, whose first term is read as Hahn = tap.",
        "No term counts in the scored sample, so that cannot measure the glossary.",
    ]


def test_a_glossary_that_holds_the_scored_segments_is_said_to():
    notes = glossary_notes(Glossary(SAMPLE), TEXT, SAMPLE, is_measured=True)
    assert notes[1].startswith("It holds 6 of the scored segments")
    assert notes[2].startswith("No term counts")
