import numpy as np
import pytest
import tiny_models
import torch
import toy_text
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer, GenerationConfig

from dap.adaptation.finetuning import fine_tune
from dap.systems import load_translator
from dap.systems.recipe import Recipe
from dap.text.languages import Pair

EN_DE, LIMIT = Pair("en", "de"), 64
SEGMENTS = ["Nobody buys bread.", *toy_text.sources(3), "The teacher paints the old car when it is raining."]
# What each family's model card tells its users to do: the text's prefix, and the source and target codes.
STOCK = {
    "t5": ("translate English to German: ", None, None),
    "flan-t5": ("translate English to German: ", None, None),
    "madlad": ("<2de> ", None, None),
    "marian": ("", None, None),
    "marian-multi": (">>deu<< ", None, None),
    "m2m100": ("", "en", "__de__"),
    "nllb": ("", "eng_Latn", "deu_Latn"),
    "mbart": ("", "en_XX", "de_DE"),
    "mbart50": ("", "en_XX", "de_DE"),
}


def stock(folder, family, segment, beams=1):
    """The text, the chosen tokens, their distributions from a plain forward pass, and the encoder's states."""
    prefix, source, target = STOCK[family]
    tokenizer = AutoTokenizer.from_pretrained(folder, **({"src_lang": source} if source else {}))
    model = AutoModelForSeq2SeqLM.from_pretrained(folder).eval()
    model.generation_config = GenerationConfig()
    start = [model.config.decoder_start_token_id] * (family != "mbart")
    start += [tokenizer.convert_tokens_to_ids(target)] if target else []
    inputs = tokenizer(prefix + segment, return_tensors="pt")
    settings = GenerationConfig(
        max_new_tokens=LIMIT, num_beams=beams, eos_token_id=tokenizer.eos_token_id, pad_token_id=tokenizer.pad_token_id,
        decoder_start_token_id=start[0], suppress_tokens=[tokenizer.pad_token_id] if "marian" in family else None,
    )  # fmt: skip
    with torch.no_grad():
        output = model.generate(**inputs, decoder_input_ids=torch.tensor([start]), generation_config=settings)
        passed = model(**inputs, decoder_input_ids=output[:, :-1])
    chosen = output[0, len(start) :]
    own = len(tokenizer(segment, add_special_tokens=False).input_ids)
    end = -2 if family == "mbart" else -1
    states = passed.encoder_last_hidden_state[0, end - own : end]
    text = tokenizer.decode(chosen, skip_special_tokens=True)
    return text, chosen, passed.logits[0, len(start) - 1 :].softmax(-1), states


@pytest.mark.parametrize("family", tiny_models.FAMILIES)
def test_a_batch_gives_what_stock_transformers_gives_each_segment_alone(tiny, family):
    found = load_translator(tiny(family), EN_DE).analyse(SEGMENTS, LIMIT)
    for at in (0, -1):
        text, chosen, p, states = stock(tiny(family), family, SEGMENTS[at])
        entropy = torch.distributions.Categorical(p).entropy()
        expected = torch.column_stack([p.gather(1, chosen[:, None]), p.topk(2).values, entropy])
        assert found.texts[at] == text
        np.testing.assert_allclose(found.steps[at], expected, atol=2e-3)
        np.testing.assert_allclose(found.states[at], states, atol=2e-3)


@pytest.mark.parametrize("family", ["t5", "marian"])
def test_segments_that_end_at_different_steps_keep_their_own_results(tiny, family):
    recipe = Recipe(epochs=8, batch=8, learning_rate=0.01, dropout=0.0)
    translator, _ = fine_tune(tiny(family), EN_DE, toy_text.pairs(64), recipe)
    translator.precision = "float32"
    segments = toy_text.sources(8, seed=1)
    together = translator.analyse(segments, LIMIT)
    assert len({len(steps) for steps in together.steps}) > 2
    for segment, text, steps in zip(segments, together.texts, together.steps, strict=True):
        alone = translator.analyse([segment], LIMIT)
        assert alone.texts == [text]
        np.testing.assert_allclose(steps, alone.steps[0], atol=1e-3)


@pytest.mark.parametrize("family", ["t5", "m2m100"])
def test_beam_search_is_stock_beam_search(tiny, family):
    texts, _ = load_translator(tiny(family), EN_DE).translate(SEGMENTS[:2], Recipe(beam=2, max_tokens=LIMIT))
    assert texts[0] == stock(tiny(family), family, SEGMENTS[0], beams=2)[0]


def test_a_prefix_that_the_user_typed_is_not_doubled(tiny):
    found = load_translator(tiny("t5"), EN_DE).analyse([SEGMENTS[0], f"translate English to German: {SEGMENTS[0]}"], 48)
    np.testing.assert_allclose(*found.states, atol=1e-5)


def test_input_past_the_length_limit_is_counted(tiny):
    assert load_translator(tiny("t5"), EN_DE).too_long([SEGMENTS[0], SEGMENTS[0] * 40], LIMIT) == 1
