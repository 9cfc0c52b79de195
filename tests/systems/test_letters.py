import pytest

from dap.errors import DapError
from dap.systems import DEFAULT_MODEL, load_translator
from dap.systems.letters import check_letters
from dap.text.languages import Pair


def test_a_vocabulary_of_bytes_can_write_any_language(tiny):
    assert load_translator(tiny("llama"), Pair("en", "ko")).lacking("이다는") == []


@pytest.mark.real_models
def test_t5_cannot_write_other_scripts_nor_the_letters_of_polish():
    translator = load_translator(DEFAULT_MODEL, Pair("en", "de"))
    for language in ("de", "fr", "ro", "id", "sw"):
        check_letters(translator, "t5", language)
    for language in ("ko", "ja", "zh_tw", "ru", "ar", "hi", "el", "th", "pl", "vi"):
        with pytest.raises(DapError, match="cannot write"):
            check_letters(translator, "t5", language)
