import pytest

from dap.errors import DapError
from dap.text.readers import check_language

ENGLISH = [f"Turn the valve {i} times before you open the lid of the machine." for i in range(40)]
GERMAN = [f"Drehen Sie das Ventil {i} Mal, bevor Sie den Deckel der Maschine öffnen." for i in range(40)]


@pytest.mark.parametrize("language", ["en", "en_us", "eng"])
def test_another_language_is_refused_by_name(language: str) -> None:
    check_language(ENGLISH, language, "a.txt")
    with pytest.raises(DapError, match=r"a\.txt reads as German \(de\), not English \(en\)"):
        check_language(GERMAN, language, "a.txt")


@pytest.mark.parametrize(
    ("segments", "language"),
    [
        (GERMAN + ENGLISH[:15], "en"),
        (["Danke"], "en"),
        ([], "en"),
        ([f"{i * 7919}-{i}" for i in range(200)], "en"),
        (GERMAN, "min"),
        ([f"Putar katup {i} kali sebelum Anda membuka tutup mesin ini." for i in range(20)], "ms"),
    ],
    ids=["mixed", "short", "empty", "numbers", "unknown language", "close neighbour"],
)
def test_what_is_not_clearly_wrong_passes(segments: list[str], language: str) -> None:
    check_language(segments, language, "a.txt")
