import json
import shutil

import pytest
import tiny_models
import torch
from safetensors.torch import load_file, save_file

from dap.errors import DapError
from dap.systems import default_recipe, load_translator
from dap.systems.recipe import Recipe
from dap.text.languages import Pair


@pytest.fixture
def marian(tiny, tmp_path):
    """Loads a Marian model that states these languages."""

    def load(source, target, pair):
        file = shutil.copytree(tiny("marian"), tmp_path / "model") / "tokenizer_config.json"
        file.write_text(json.dumps(json.loads(file.read_text()) | {"source_lang": source, "target_lang": target}))
        return load_translator(str(file.parent), Pair.parse(pair))

    return load


@pytest.mark.parametrize(
    ("family", "pair", "message"),
    [
        ("t5", "en-ko", "never learnt en-ko"),
        ("madlad", "en-fr", "no language code for 'fr'"),
        ("marian", "en-fr", "translates en-de"),
        ("marian-multi", "en-fr", "no language code for 'fr'"),
        ("m2m100", "en-tlh", "no language code for 'tlh'"),
        ("nllb", "fr-de", "no language code for 'fr'"),
        ("nllb", "en-sr_Latn", "no language code for 'sr_latn', only srp_Cyrl"),
        ("mbart50", "en-cy", "no language code for 'cy'"),
        ("mbart50", "en-zh_TW", "no language code for 'zh_tw', only zh_CN"),
    ],
)
def test_a_pair_that_the_model_lacks_is_refused(tiny, family, pair, message):
    with pytest.raises(DapError, match=message):
        load_translator(tiny(family), Pair.parse(pair))


@pytest.mark.parametrize(
    ("family", "pair", "tag", "near_miss"),
    [
        ("nllb", "en_GB-zh_CN", "zho_Hans", None),
        ("nllb", "en-pt_BR", "por_Latn", "Portuguese (Brazil) is its por_Latn"),
        ("marian-multi", "en-zh_CN", ">>cmn_Hans<<", None),
        ("marian-multi", "en-zh_Hant", ">>cmn_Hant<<", None),
        ("madlad", "en-zh_TW", "<2zh_Hant>", None),
        ("m2m100", "en-zh_TW", "__zh__", "Chinese (Traditional, Taiwan) is its zh"),
        ("mbart50", "en-ar", "ar_AR", None),
    ],
)
def test_the_target_gets_its_tag_and_a_near_miss_is_named(tiny, family, pair, tag, near_miss):
    translator = load_translator(tiny(family), Pair.parse(pair))
    [(source, target)], _ = translator.encoded([("bread", "Brot")], 32)
    assert translator.tokenizer.convert_ids_to_tokens(source + target).count(tag) == 1
    assert [near_miss in warning for warning in translator.warnings] == ([True] if near_miss else [])


@pytest.mark.parametrize(("source", "target", "pair"), [("eng", "deu", "en-de"), ("de+nl", "zho", "nl-zh_CN")])
def test_marians_own_codes_are_matched(marian, source, target, pair):
    assert not marian(source, target, pair).warnings


def test_marian_with_three_letter_codes_refuses_another_pair(marian):
    with pytest.raises(DapError, match="translates eng-deu, not en-fr"):
        marian("eng", "deu", "en-fr")


@pytest.mark.parametrize("group", ["gem", "mul", "ROMANCE"])
def test_marian_for_a_group_of_languages_says_that_it_is_unchecked(marian, group):
    [warning] = marian(group, "en", "de-en").warnings
    assert group in warning


def test_flan_warns_of_a_pair_that_it_does_not_list(tiny):
    [warning] = load_translator(tiny("flan-t5"), Pair("de", "en")).warnings
    assert "de-en" in warning


@pytest.mark.parametrize(("family", "rate"), [("t5", 5e-4), ("marian", 5e-5), ("nllb", 5e-5), ("mbart", 3e-5)])
def test_a_familys_default_recipe_is_that_of_its_stored_banks(tiny, family, rate):
    assert default_recipe(tiny(family)) == Recipe(learning_rate=rate)
    assert default_recipe(tiny(family), "lora") == Recipe(method="lora", learning_rate=1e-3)


def test_a_model_of_no_family_is_refused_with_the_families(tiny_encoder_folder):
    with pytest.raises(DapError, match=r"cannot use this bert model.*Marian"):
        load_translator(tiny_encoder_folder, Pair("en", "de"))


@pytest.mark.parametrize("family", tiny_models.FAMILIES)
def test_the_name_of_a_special_token_is_text(tiny, family):
    translator, text = load_translator(tiny(family), Pair("en", "de")), "an </s> or <pad> de_DE deu_Latn"
    special = set(translator.tokenizer.all_special_ids) - {translator.unknown}
    named, plain = translator.encoded([(text, text), ("bread", "Brot")], 64)[0]
    assert [token for side in named for token in side if token in special] == [
        token for side in plain for token in side if token in special
    ]
    assert all("s" in translator.tokenizer.convert_ids_to_tokens(side) for side in named)


def test_madlads_published_layout_of_weights_is_read_rightly(tiny, tmp_path):
    """It has no `shared.weight`. Before 5.18, transformers gave the encoder the output layer's table."""
    folder = shutil.copytree(tiny("madlad"), tmp_path / "model")
    weights, config = load_file(folder / "model.safetensors"), json.loads((folder / "config.json").read_text())
    table = weights["decoder.embed_tokens.weight"] = weights.pop("shared.weight").clone()
    head = weights["lm_head.weight"] = torch.randn_like(table)
    save_file({name: each.clone() for name, each in weights.items()}, folder / "model.safetensors", {"format": "pt"})
    del config["scale_decoder_outputs"]
    (folder / "config.json").write_text(json.dumps(config | {"tie_word_embeddings": False}))
    model = load_translator(str(folder), Pair("en", "de")).model.cpu()
    assert torch.equal(model.encoder.embed_tokens.weight, table)
    assert torch.equal(model.decoder.embed_tokens.weight, table)
    assert torch.equal(model.lm_head.weight, head)
