import pytest
import torch
import toy_text
from transformers import AutoModelForCausalLM, AutoTokenizer, GenerationConfig

from dap.adaptation.general import general_examples
from dap.adaptation.matches import Shown, choose_examples, conversation
from dap.errors import DapError
from dap.systems import System, load_chat
from dap.systems.base import messages
from dap.systems.recipe import MATCHES, Recipe
from dap.text.languages import Pair

EN_DE = Pair("en", "de")
MEMORY = [
    ("Open the red valve now", "Jetzt das rote Ventil öffnen"),
    ("Nothing alike", "Nichts davon"),
    ("OPEN THE BLUE VALVE!", "Mach das blaue Ventil auf"),
    ("Open the green valve", "Das grüne Ventil öffnen"),
    ("Open up the blue valve", "das blaue Ventil öffnen."),
]
SEGMENT = ("Open the blue valve", "Das blaue Ventil öffnen")


def test_the_best_match_comes_last_and_neither_the_segment_nor_its_translation_is_shown():
    assert choose_examples([SEGMENT], MEMORY, 2, EN_DE) == [Shown([MEMORY[0], MEMORY[3]], 0.75)]
    [unknown] = choose_examples([(SEGMENT[0], "")], MEMORY, 1, EN_DE)
    assert unknown == Shown([MEMORY[4]], pytest.approx(0.8))


def test_general_examples_make_up_the_number():
    general = general_examples(EN_DE)
    assert choose_examples([SEGMENT], [], 3, EN_DE, MEMORY) == [Shown(general[:3], 0)]
    assert choose_examples([SEGMENT], MEMORY[2:], 3, EN_DE) == [Shown([*general[:2], MEMORY[3]], 0.75)]
    assert choose_examples([general[0]], [], 3, EN_DE) == [Shown(general[1:4], 0)]


@pytest.mark.parametrize("pair", ["en-fi", "en-zh_TW", "en-pt_PT"])
def test_without_general_examples_the_least_like_pairs_stand_in(pair):
    assert choose_examples([SEGMENT], [], 2, Pair.parse(pair), MEMORY) == [Shown([MEMORY[1], MEMORY[0]], 0)]


def test_daps_instruction_is_given_once_and_the_users_in_every_turn():
    shown = Shown([("a {text}", "b")], terms=[("c", "d")])
    first, *rest = conversation("c", shown, EN_DE, Recipe(MATCHES))
    assert "c = d\n" in first and "English into German" in first and first.endswith("\n\na {text}")
    assert rest == ["b", "c"]
    own = Recipe(MATCHES, prompt="{target}: {text}")
    assert conversation("c", Shown([("a", "b")]), EN_DE, own) == ("German: a", "b", "German: c")


@pytest.mark.parametrize("family", ["llama", "gemma"])
def test_a_batch_replies_as_stock_transformers_does_to_each_conversation_alone(tiny, family):
    pairs, recipe = toy_text.pairs(40), Recipe(MATCHES, prompt="{text}")
    shown = choose_examples(pairs[:8], pairs, 2, EN_DE)
    asked = [conversation(source, each, EN_DE, recipe) for (source, _), each in zip(pairs, shown, strict=False)]
    found = load_chat(System(tiny(family)), EN_DE).reply(asked, 12)

    tokenizer, model = AutoTokenizer.from_pretrained(tiny(family)), AutoModelForCausalLM.from_pretrained(tiny(family))
    model.generation_config = GenerationConfig()
    settings = GenerationConfig(max_new_tokens=12, eos_token_id=[tokenizer.eos_token_id, 2, 3], pad_token_id=2)
    for turns, text, tokens in zip(asked, found.texts, found.prompt_tokens, strict=True):
        given = tokenizer.apply_chat_template(
            messages(turns), add_generation_prompt=True, return_tensors="pt"
        ).input_ids
        output = model.generate(given, attention_mask=torch.ones_like(given), generation_config=settings)
        assert text == tokenizer.decode(output[0, tokens:], skip_special_tokens=True).strip()


def test_a_model_that_cannot_be_shown_matches_or_so_many_is_refused(tiny):
    with pytest.raises(DapError, match="cannot be shown matches"):
        load_chat(System(tiny("t5")), EN_DE)
    with pytest.raises(DapError, match="fewer --examples"):
        load_chat(System(tiny("llama")), EN_DE).reply([("word " * 300,)], 8)
