import re

import pytest

from dap.errors import DapError
from dap.text.languages import Pair, distance, english_name, is_near_miss, nearest
from dap.text.readers import ReadOptions, read_pairs

NLLB = "eng_Latn deu_Latn zho_Hans zho_Hant yue_Hant por_Latn srp_Cyrl kor_Hang arb_Arab arz_Arab nob_Latn nno_Latn"
NLLB += " pes_Arab prs_Arab tgl_Latn swh_Latn als_Latn azj_Latn azb_Arab khk_Cyrl pbt_Arab aka_Latn twi_Latn"
OPUS_ZH = "cmn cmn_Hans cmn_Hant yue_Hans yue_Hant lzh"
M2M = "ar de no pt sr tl zh"


@pytest.mark.parametrize(
    ("codes", "wanted", "chosen", "named"),
    [
        (NLLB, "zh_cn", "zho_Hans", False),
        (NLLB, "zh_hans", "zho_Hans", False),
        (NLLB, "zh_tw", "zho_Hant", False),
        (NLLB, "zh_hk", "zho_Hant", True),
        (NLLB, "zh", "zho_Hans", True),
        (NLLB, "sr", "srp_Cyrl", True),
        (NLLB, "de", "deu_Latn", False),
        (NLLB, "de_de", "deu_Latn", False),
        (NLLB, "de_ch", "deu_Latn", True),
        (NLLB, "pt", "por_Latn", False),
        (NLLB, "pt_br", "por_Latn", True),
        (NLLB, "ko_kr", "kor_Hang", False),
        (NLLB, "ar", "arb_Arab", False),
        (NLLB, "arz", "arz_Arab", False),
        (NLLB, "no", "nob_Latn", False),
        (NLLB, "nn", "nno_Latn", False),
        (NLLB, "fa", "pes_Arab", False),
        (NLLB, "fa_af", "prs_Arab", False),
        (NLLB, "fil", "tgl_Latn", False),
        (NLLB, "sw", "swh_Latn", False),
        (NLLB, "sq", "als_Latn", False),
        (NLLB, "ps", "pbt_Arab", False),
        (NLLB, "twi_latn", "twi_Latn", False),
        (OPUS_ZH, "zh_cn", "cmn_Hans", False),
        (OPUS_ZH, "zh_hans", "cmn_Hans", False),
        (OPUS_ZH, "zh_tw", "cmn_Hant", False),
        ("por pob", "pt_br", "pob", False),
        ("por pob", "pt", "por", False),
        ("pt pt_BR pt_br pt_PT", "pt_br", "pt_BR", False),
        ("pt_PT", "pt_br", "pt_PT", True),
        ("zh zh_Hant zh_Latn", "zh_cn", "zh", False),
        (M2M, "zh_tw", "zh", True),
        (M2M, "sr_latn", "sr", True),
        (M2M, "arz", "ar", True),
        (M2M, "nb", "no", False),
        ("ROMANCE jap", "jap", "jap", False),
    ],
)
def test_a_models_code_is_found_and_a_near_miss_is_known_as_one(codes, wanted, chosen, named):
    assert nearest(wanted, codes.split()) == chosen
    assert is_near_miss(chosen, wanted) == named


@pytest.mark.parametrize(("codes", "wanted"), [(NLLB, "sr_latn"), ("zh_CN", "zh_tw"), (NLLB, "nl"), ("hr bs", "sr")])
def test_another_script_or_language_is_no_match(codes, wanted):
    assert nearest(wanted, codes.split()) is None


@pytest.mark.parametrize(
    ("code", "wanted", "gap"),
    [
        ("DE-at", "deu_at", 0),
        ("cmn-Hans", "zh_hans", 0),
        ("de", "de_at", 1),
        ("zh-Hans", "zh_cn", 1),
        ("zh-TW", "zh_hant", 1),
        ("de_x", "de", 0),
        ("de-CH", "de_at", None),
        ("zh-Hans", "zh_tw", None),
        ("sr-Cyrl", "sr_latn", None),
        ("", "en", None),
    ],
)
def test_a_files_code_matches_where_it_does_not_disagree(code, wanted, gap):
    assert distance(code, wanted) == gap


def test_a_region_picks_the_column_of_its_script(tmp_path):
    (tmp_path / "a.csv").write_text("en,zh-Hans,zh-Hant\nSoftware,软件,軟體\n", encoding="utf-8")
    read = [read_pairs([tmp_path / "a.csv"], ReadOptions(Pair.parse(pair))).pairs for pair in ("en-zh_CN", "en-zh_TW")]
    assert read == [[("Software", "软件")], [("Software", "軟體")]]


def test_a_name_says_the_region_and_a_script_that_is_in_doubt():
    names = [english_name(code) for code in ("deu_Latn", "pt_br", "zh_tw", "sr_latn", "hi_latn", "qqq")]
    assert names == [
        "German",
        "Portuguese (Brazil)",
        "Chinese (Traditional, Taiwan)",
        "Serbian (Latin)",
        "Hindi (Latin)",
        "qqq",
    ]


@pytest.mark.parametrize(
    ("pair", "said"),
    [
        ("kr-en", "Kanuri, not of Korean; did you mean ko? For Kanuri, write kau"),
        ("en-KR", "did you mean ko?"),
        ("jp-en", "did you mean ja?"),
        ("cn-en", "did you mean zh?"),
        ("en-cz_CZ", "did you mean cs?"),
        ("en-tw", "did you mean zh_TW?"),
        ("en-zz", "zz is not the code of a language"),
    ],
)
def test_a_countrys_code_or_nobodys_is_refused_but_opens_where_it_was_stored(pair, said):
    with pytest.raises(DapError, match=re.escape(said)):
        Pair.parse(pair)
    assert str(Pair.stored(pair)) == pair.lower()


@pytest.mark.parametrize(
    ("pair", "base"),
    [
        ("kau-en", "kr-en"),
        ("kr_NG-en", "kr-en"),
        ("ko-jje", "ko-jje"),
        ("uk-my", "uk-my"),
        ("iw-pob", "he-pt"),
        ("en-jap", "en-ja"),
        ("qaa-en", "qaa-en"),
    ],
)
def test_every_language_has_a_code_that_is_taken(pair, base):
    assert str(Pair.parse(pair).base) == base
