import pytest

from dap.text.corpora.opus import DOMAINS
from dap.text.languages import Pair

CORPORA = {corpus.name: corpus for corpora in DOMAINS.values() for corpus in corpora}


@pytest.mark.parametrize(
    ("name", "pair", "path"),
    [
        ("EMEA", "en-de", "OPUS-EMEA/v3/moses/de-en.txt.zip"),
        ("OpenOffice", "fr-en", "OPUS-OpenOffice/v3/moses/en_GB-fr.txt.zip"),
        ("OpenOffice", "de-zh_cn", "OPUS-OpenOffice/v3/moses/de-zh_CN.txt.zip"),
        ("OpenSubtitles", "pt_BR-en", "OPUS-OpenSubtitles/v2018/moses/en-pt_br.txt.zip"),
    ],
)
def test_addresses_are_spelled_as_opus_lists_them(name: str, pair: str, path: str) -> None:
    assert CORPORA[name].bitext(Pair.parse(pair)).url == f"https://object.pouta.csc.fi/{path}"
