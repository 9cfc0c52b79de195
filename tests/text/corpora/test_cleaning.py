import pytest

from dap.text.corpora.cleaning import clean, wording


@pytest.mark.parametrize(
    "pair",
    [
        pytest.param(("", "Hallo."), id="empty"),
        pytest.param(("12.5 %", "13,5 %"), id="wordless"),
        pytest.param(("Open Office!", "open-office"), id="untranslated"),
        pytest.param(("The door.", "Die T\ufffdr."), id="undecodable"),
        pytest.param(("The\x00 door.", "Die Tür."), id="control character"),
        pytest.param(("Yes.", "Ja, und morgen fahren wir alle ans Meer."), id="long target"),
        pytest.param(("Yes, and tomorrow we all go to the sea.", "Ja."), id="long source"),
        pytest.param(("word " * 70, "Wort " * 81), id="too long"),
    ],
)
def test_an_unfit_pair_is_dropped(pair: tuple[str, str]) -> None:
    assert list(clean([pair])) == []


@pytest.mark.parametrize(
    "pair",
    [
        ("Undo", "Rückgängig machen"),
        ("Tomorrow we are all going to the seaside together.", "明天我们一起去海边。"),
        ("a" * 400, "b" * 400),
    ],
)
def test_a_fit_pair_is_kept(pair: tuple[str, str]) -> None:
    assert list(clean([pair])) == [pair]


def test_tabs_line_breaks_and_loose_accents_are_normalised() -> None:
    assert list(clean([(" The\tdoor\u2028shuts.\r\n", "Die Tu\u0308r\u00a0schließt.\n")])) == [
        ("The door shuts.", "Die Tür schließt.")
    ]


def test_wording_ignores_case_and_punctuation_but_not_digits_or_vowel_signs() -> None:
    assert wording("„Große Straße!“") == wording("GROSSE - STRASSE")
    assert wording("Take 5 mg") != wording("Take 6 mg")
    assert wording("दिन") != wording("दान")
