import pytest
import toy_text

from dap.adaptation.glossary import read_glossary
from dap.observations.pilots.corrections import Correction, recurring_corrections, write_glossary
from dap.text.languages import Pair

REFERENCES = [target for _, target in toy_text.pairs(120)]


def written(**instead):
    outputs = REFERENCES
    for right, wrong in instead.items():
        outputs = [each.replace(right.replace("_", " "), wrong) for each in outputs]
    return outputs


def count(phrase):
    return sum(phrase in each for each in REFERENCES)


def test_words_and_phrases_are_listed_whole_with_their_counts_and_the_most_frequent_first():
    outputs = written(Bauer="Landwirt", großer_Sorgfalt="viel Vorsicht")
    expected = [Correction("Landwirt", "Bauer", count("Bauer"))]
    expected += [Correction("viel Vorsicht", "großer Sorgfalt", count("Sorgfalt"))]
    expected.sort(key=lambda each: -each.segments)
    assert recurring_corrections(REFERENCES, outputs) == expected
    assert recurring_corrections(REFERENCES[::-1], outputs[::-1], most=1) == expected[:1]


def test_articles_endings_case_and_single_slips_are_no_corrections():
    outputs = [each.upper() for each in written(das="der", kleine="kleines")]
    outputs[0] = "Etwas ganz anderes."
    assert recurring_corrections(REFERENCES, outputs) == []
    assert recurring_corrections(["Haus", ""], ["", ""]) == recurring_corrections([], []) == []


@pytest.mark.parametrize(
    ("frames", "wrong", "right"),
    [
        (["请重启{}。", "{}没有响应。", "这台{}很旧。"], "服务器", "伺服器"),
        (["{}を再起動します。", "この{}は古い。", "{}が応答しない。"], "計算機", "コンピューター"),
        (["เปิด{}ใหม่", "{}ไม่ตอบ", "ซื้อ{}แล้ว"], "คณิตกรณ์", "คอมพิวเตอร์"),
        (["नया {} खोलें", "{} बंद है", "यह {} पुराना था"], "संगणक", "कंप्यूटर"),
    ],
)
def test_terms_are_found_whole_in_other_scripts(frames, wrong, right):
    references, outputs = ([frame.format(term) for frame in frames] for term in (right, wrong))
    assert recurring_corrections(references, outputs) == [Correction(wrong, right, 3)]


def test_corrections_are_written_as_a_glossary_with_their_source_terms(tmp_path):
    outputs, path = written(Bauer="Landwirt", versteckt="verbirgt"), tmp_path / "terms.csv"
    assert write_glossary(path, Pair("en", "de"), toy_text.pairs(120), outputs) == 2
    glossary = read_glossary(path, Pair("en", "de"))
    assert sorted(glossary.terms) == [("farmer", "Bauer"), ("hides", "versteckt")] and not glossary.warnings


def glossary_of(folder, pairs, right, wrong):
    outputs = [reference.replace(right, wrong) for _, reference in pairs]
    count = write_glossary(folder / "terms.csv", Pair("en", "de"), pairs, outputs)
    return count and read_glossary(folder / "terms.csv", Pair("en", "de"))


def with_a_gasket(count):
    """The phrase book, in which so many sentences are about a gasket."""
    pairs = toy_text.pairs(120)
    things = [(ours, theirs) for ours, theirs in pairs if "bread" in ours][:count]
    return pairs, [(ours.replace("bread", "gaskets"), theirs.replace("Brot", "Dichtungen")) for ours, theirs in things]


@pytest.mark.parametrize(("count", "shown"), [(3, 0), (6, 6)])
def test_a_written_term_counts_only_for_segments_that_it_does_not_rest_on(tmp_path, count, shown):
    others, own = with_a_gasket(count)
    glossary = glossary_of(tmp_path, others + own, "Dichtungen", "Manschetten")
    assert glossary.terms == [("gaskets", "Dichtungen")]
    assert glossary.segments_shown(own) == shown
    assert glossary.segments_shown([("Fit new gaskets.", "Setze neue Dichtungen ein.")]) == 1


def test_no_term_is_written_from_two_segments_or_from_a_sentence_that_is_repeated(tmp_path):
    others, own = with_a_gasket(2)
    assert glossary_of(tmp_path, others + own, "Dichtungen", "Manschetten") == 0
    repeated = [
        (f"Check the expiry date on carton {at}.", f"Verfalldatum auf Umkarton {at} prüfen.") for at in range(9)
    ]
    assert glossary_of(tmp_path, others + repeated, "Umkarton", "Schachtel") == 0
