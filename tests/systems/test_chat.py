import dataclasses
import json
import shutil

import numpy as np
import peft
import pytest
import tiny_models
import torch
import toy_text
from transformers import (
    AutoModelForCausalLM,
    AutoModelForImageTextToText,
    AutoTokenizer,
    GenerationConfig,
    get_linear_schedule_with_warmup,
)

from dap.adaptation.finetuning import fine_tune
from dap.errors import DapError
from dap.observations.bank.records import Run, Setup
from dap.observations.measuring.anchor import Job, measure_anchor
from dap.systems import default_recipe, load_translator
from dap.systems.recipe import Recipe
from dap.text.languages import Pair

EN_DE, PAIRS, LIMIT = Pair("en", "de"), toy_text.pairs(12), 24
PROMPT, ASKED = "{source} to {target} {!!!}: {text}", "English to German {!!!}: "
SEGMENTS = ["the house", "the old car when it is raining.", "the small window today."]
OVER, STOP = 2, 3
each_model = pytest.mark.parametrize("family", tiny_models.CHAT_MODELS)


@pytest.fixture(autouse=True)
def float32(monkeypatch):
    monkeypatch.setattr("dap.systems.neural.fast_precision", lambda device: "float32")


def conversation(tokenizer, source, target=None):
    turns = [{"role": "user", "content": ASKED + source}]
    if target:
        turns.append({"role": "assistant", "content": target})
    return tokenizer.apply_chat_template(turns, add_generation_prompt=not target, return_tensors="pt")["input_ids"]


@torch.no_grad()
def stock(folder, segment, beams=1):
    """The text, the chosen tokens, their distributions from a plain forward pass, and the segment's last states."""
    tokenizer, model = AutoTokenizer.from_pretrained(folder), AutoModelForCausalLM.from_pretrained(folder).eval()
    model.generation_config, given = GenerationConfig(), conversation(tokenizer, segment)
    ends = [tokenizer.eos_token_id, OVER, STOP]
    settings = GenerationConfig(max_new_tokens=LIMIT, num_beams=beams, eos_token_id=ends, pad_token_id=OVER)
    output = model.generate(given, attention_mask=torch.ones_like(given), generation_config=settings)
    passed, chosen = model(output[:, :-1], output_hidden_states=True), output[0, given.shape[1] :]
    past = int((given[0] == OVER).nonzero()[-1])
    states = passed.hidden_states[-1][0, past - len(tokenizer.tokenize(f" {segment}")) : past]
    text = tokenizer.decode(chosen, skip_special_tokens=True).strip()
    return text, chosen, passed.logits[0, -len(chosen) :].softmax(-1), states


@each_model
def test_a_batch_gives_what_stock_transformers_gives_each_segment_alone(tiny, family):
    found = load_translator(tiny(family), EN_DE, PROMPT).analyse(SEGMENTS, LIMIT)
    for at, segment in enumerate(SEGMENTS):
        text, chosen, p, states = stock(tiny(family), segment)
        entropy = torch.distributions.Categorical(p).entropy()
        expected = torch.column_stack([p.gather(1, chosen[:, None]), p.topk(2).values, entropy])
        assert found.texts[at] == text
        np.testing.assert_allclose(found.steps[at], expected, atol=2e-3)
        np.testing.assert_allclose(found.states[at], states, atol=2e-3)


def test_beam_search_is_stock_beam_search(tiny):
    texts, _ = load_translator(tiny("llama"), EN_DE, PROMPT).translate(SEGMENTS, Recipe(beam=2, max_tokens=LIMIT))
    assert texts[0] == stock(tiny("llama"), SEGMENTS[0], beams=2)[0]


@each_model
def test_lora_moves_the_adapters_as_a_stock_loop_with_peft_does(tiny, family):
    """One batch of all the pairs, so that their order cannot matter."""
    recipe = dataclasses.replace(default_recipe(tiny(family)), epochs=4, prompt=PROMPT)
    tuned, _ = fine_tune(tiny(family), EN_DE, PAIRS, recipe)

    tokenizer, model = AutoTokenizer.from_pretrained(tiny(family)), AutoModelForCausalLM.from_pretrained(tiny(family))
    torch.manual_seed(0)
    model = peft.get_peft_model(model, peft.LoraConfig(r=16, lora_alpha=32, target_modules="all-linear"))
    tokens = torch.nn.utils.rnn.pad_sequence([conversation(tokenizer, *pair)[0] for pair in PAIRS], True, -100)
    labels = tokens.clone()
    for row, (source, _) in zip(labels, PAIRS, strict=True):
        row[: conversation(tokenizer, source).shape[1]] = -100

    def adapters(model):
        return torch.cat([weight.detach().flatten().cpu() for weight in model.parameters() if weight.requires_grad])

    before, optimiser = adapters(model), torch.optim.AdamW(model.parameters(), 2e-4, weight_decay=0)
    schedule = get_linear_schedule_with_warmup(optimiser, 1, 4)
    for _ in range(4):
        model(tokens.clamp(min=0), attention_mask=tokens >= 0, labels=labels).loss.backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimiser.step()
        schedule.step()
        optimiser.zero_grad()
    assert (adapters(tuned.model) - adapters(model)).norm() < 0.02 * (adapters(model) - before).norm()


@pytest.mark.parametrize(("gigabytes", "width", "layers", "parts"), [(0.3, 576, 30, [8]), (3.4, 2048, 24, [2] * 4)])
def test_a_batch_is_split_further_where_weights_leave_little_room(tiny, monkeypatch, gigabytes, width, layers, parts):
    network = load_translator(tiny("llama"), EN_DE).network
    network.model.config.hidden_size, network.model.config.num_hidden_layers = width, layers
    frozen = torch.empty(int(gigabytes * 1e9), dtype=torch.uint8, device="meta")
    monkeypatch.setattr(network.model, "parameters", lambda: iter([torch.zeros(0), frozen]))
    assert [len(part) for part in network._parts([([1] * 15, [2] * 15)] * 8)] == parts


def test_a_model_learns_to_end_its_turn_and_rows_that_end_early_disturb_no_other(tiny):
    pairs = [
        ("The house.", "Das Haus."),
        ("Two chairs today.", "Zwei Stühle heute, wenn es regnet."),
        ("Bread", "Brot"),
    ]
    recipe = Recipe(epochs=40, learning_rate=0.02, dropout=0.0, prompt=PROMPT)
    sources = [source for source, _ in pairs]
    tuned, _ = fine_tune(tiny("llama"), EN_DE, pairs, recipe)
    tuned.precision = "float32"
    found = tuned.analyse(sources, LIMIT)
    assert not found.cut.any()
    assert len({len(steps) for steps in found.steps}) > 1
    assert found.texts == [tuned.analyse([source], LIMIT).texts[0] for source in sources]


def test_the_end_of_a_turn_and_the_generation_configs_ends_all_stop_it(tiny):
    assert load_translator(tiny("gemma"), EN_DE).framing.ends == (OVER, 0, STOP)


def test_the_length_limit_cuts_the_segment_and_never_the_prompt(tiny):
    translator = load_translator(tiny("llama"), Pair.parse("en-pt_BR"))
    [(source, target)], cut = translator.encoded([("The farmer buys bread. " * 30, "Brot")], 8)
    asked = translator.tokenizer.decode(source + target)
    assert "into Portuguese (Brazil)" in asked
    assert asked.endswith("\n\nThe farmer buys bread. The farmer<over><turn>assistant:\nBrot<over>")
    assert cut == translator.too_long([SEGMENTS[0], SEGMENTS[1] * 9], 8) == 1


def test_a_word_is_one_token_if_it_is_one_inside_a_sentence(tiny):
    assert load_translator(tiny("llama"), EN_DE).single_tokens(["farmer", "xylophone"]).tolist() == [True, False]


def test_a_template_that_writes_the_date_gets_the_same_one_every_day(tiny, tmp_path):
    template = shutil.copytree(tiny("llama"), tmp_path / "model") / "chat_template.jinja"
    template.write_text("{{ strftime_now('%d %b %Y') }}" + template.read_text())
    translator = load_translator(str(template.parent), EN_DE)
    assert translator.tokenizer.decode(translator.framing.before).startswith("01 Jan 2025")


def test_an_anchor_is_measured_with_its_recipes_prompt(tiny):
    setup = Setup(tiny("llama"), EN_DE, Recipe(max_tokens=LIMIT, prompt=PROMPT))
    outcome = measure_anchor(Job(setup, Run("toy", 0), [], [(SEGMENTS[0], stock(tiny("llama"), SEGMENTS[0])[0])]))
    assert outcome.anchor.chrf == 100


def test_only_a_prompt_of_the_users_own_enters_the_signature():
    stored = json.loads(json.dumps(dataclasses.asdict(Recipe())))
    del stored["prompt"]
    assert Recipe(**stored).signature == "full.65122d7d" != Recipe(prompt=PROMPT).signature


def test_what_cannot_be_prompted_is_refused(tiny, tmp_path):
    with pytest.raises(DapError, match=r"must have \{text\}"):
        Recipe().changed({"prompt": "Translate."})
    with pytest.raises(DapError, match="takes no prompt"):
        load_translator(tiny("t5"), EN_DE, PROMPT)
    with pytest.raises(DapError, match="no name for the language 'qqq'"):
        load_translator(tiny("llama"), Pair("en", "qqq"))
    with pytest.raises(DapError, match="fills the model's 256 positions"):
        load_translator(tiny("llama"), EN_DE, "x" * 300 + "{text}").analyse(SEGMENTS, LIMIT)
    (shutil.copytree(tiny("llama"), tmp_path / "base") / "chat_template.jinja").unlink()
    with pytest.raises(DapError, match="with a chat template"):
        load_translator(str(tmp_path / "base"), EN_DE)


def stock_wrapper(folder, turn):
    tokenizer, model = AutoTokenizer.from_pretrained(folder), AutoModelForImageTextToText.from_pretrained(folder)
    given = tokenizer.apply_chat_template([turn], add_generation_prompt=True, return_tensors="pt")
    model.generation_config = GenerationConfig(max_new_tokens=LIMIT, eos_token_id=[OVER, STOP], pad_token_id=OVER)
    return tokenizer.decode(model.generate(**given)[0, given["input_ids"].shape[1] :], skip_special_tokens=True).strip()


@pytest.mark.parametrize(
    ("family", "prompt", "content"),
    [
        ("mistral3", "{text}", lambda text: text),
        ("llava", "{text}", lambda text: [{"type": "text", "text": text}]),
        ("translategemma", "", lambda text: [{"text": text, "source_lang_code": "en", "target_lang_code": "de"}]),
    ],
)
def test_a_text_model_inside_a_multimodal_one_translates_and_gets_adapters_alone(tiny, family, prompt, content):
    expected = [stock_wrapper(tiny(family), {"role": "user", "content": content(each)}) for each in SEGMENTS[:2]]
    assert load_translator(tiny(family), EN_DE, prompt).analyse(SEGMENTS[:2], LIMIT).texts == expected
    tuned, _ = fine_tune(tiny(family), EN_DE, PAIRS[:2], Recipe("lora", epochs=2, prompt=prompt))
    adapters = {name: weight for name, weight in tuned.model.named_parameters() if "lora_B" in name}
    assert len(adapters) == 2 * 7
    assert all("language_model" in name and weight.any() for name, weight in adapters.items())


def test_a_chat_template_is_found_in_the_file_of_a_processor(tiny, tmp_path):
    template = shutil.copytree(tiny("mistral3"), tmp_path / "model") / "chat_template.jinja"
    template.with_suffix(".json").write_text(json.dumps({"chat_template": template.read_text()}))
    template.unlink()
    assert load_translator(str(template.parent), EN_DE).framing == load_translator(tiny("mistral3"), EN_DE).framing


def test_translategemma_gets_its_own_codes_and_no_prompt(tiny):
    translator = load_translator(tiny("translategemma"), Pair.parse("eng-de_AT"))
    assert translator.tokenizer.decode(translator.framing.before).endswith("English to de-AT: ")
    with pytest.raises(DapError, match="no language code for 'fr'"):
        load_translator(tiny("translategemma"), Pair("en", "fr"))
    with pytest.raises(DapError, match="prompt is fixed"):
        load_translator(tiny("translategemma"), EN_DE, PROMPT)


@pytest.mark.parametrize(
    ("family", "cue"), [("channels", "<|channel|>final<|message|>"), ("thinker", "<think>\n\n</think>\n\n")]
)
def test_a_model_that_always_thinks_is_cued_past_it(tiny, family, cue):
    translator = load_translator(tiny(family), EN_DE)
    [(source, target)], _ = translator.encoded([("bread", "Brot")], LIMIT)
    assert translator.tokenizer.decode(source + target[:1]).endswith(f"assistant:\n{cue}")
    assert translator.tokenizer.decode(target[1:]) == "Brot<over>"
    assert translator.tokenizer.decode(translator.prompts([("bread",)])[0]).endswith(cue)


def test_the_name_of_a_special_token_is_text_in_every_turn(tiny):
    translator, text = load_translator(tiny("llama"), EN_DE, "{text}"), "Type <over> or <turn>."
    [(source, target)], _ = translator.encoded([(text, text)], 64)
    [prompt] = translator.prompts([(text, text, text)])
    turns = f"<turn>system\nBe brief.<over><turn>user:\n{text}<over><turn>assistant:\n{text}<over>"
    assert translator.tokenizer.decode(source + target) == turns
    assert translator.tokenizer.decode(prompt) == f"{turns}<turn>user:\n{text}<over><turn>assistant:\n"
    assert ((source + target).count(OVER), prompt.count(OVER)) == (3, 4)


@pytest.fixture
def in_16_bits(tiny, tmp_path):
    folder = shutil.copytree(tiny("llama"), tmp_path / "model")
    AutoModelForCausalLM.from_pretrained(tiny("llama"), dtype=torch.bfloat16).save_pretrained(folder)
    return str(folder)


@pytest.mark.parametrize("fast", ["bfloat16", "float32"])
def test_frozen_weights_stay_in_16_bits_where_that_is_fast_and_what_is_trained_has_32(in_16_bits, monkeypatch, fast):
    for module in ("neural", "huggingface.chat"):
        monkeypatch.setattr(f"dap.systems.{module}.fast_precision", lambda device: fast)
    assert load_translator(in_16_bits, EN_DE).precision == fast
    for method, frozen in (("lora", {getattr(torch, fast)}), ("full", set())):
        tuned, _ = fine_tune(in_16_bits, EN_DE, PAIRS[:3], Recipe(method, epochs=1))
        assert {each.dtype for each in tuned.model.parameters() if not each.requires_grad} == frozen
        assert {each.dtype for each in tuned.model.parameters() if each.requires_grad} == {torch.float32}
        assert len(tuned.analyse(SEGMENTS, 4).steps) == len(SEGMENTS)


def test_lora_in_bfloat16_keeps_no_copy_of_a_frozen_weight_for_the_backward_pass(tiny, monkeypatch):
    monkeypatch.setattr("dap.systems.neural.fast_precision", lambda device: "bfloat16")
    saved = []
    with torch.autograd.graph.saved_tensors_hooks(lambda tensor: saved.append(tensor) or tensor, lambda tensor: tensor):
        tuned, _ = fine_tune(tiny("llama"), EN_DE, PAIRS[:1], Recipe("lora", epochs=1))
    own = {weight.data_ptr() for weight in tuned.model.parameters()}
    like_weights = [each for each in saved if sorted(each.shape) == [32, 48]]
    assert like_weights
    assert {each.data_ptr() for each in like_weights} <= own


@pytest.mark.parametrize(
    ("reply", "translation"),
    [
        ("<|channel|>analysis<|message|>Hm.<|end|><|start|>assistant<|channel|>final<|message|>Brot<over>", "Brot"),
        ("Hm.</think>\n\nBrot<over>", "Brot"),
        ("<think>Hm, bread", ""),
    ],
)
def test_only_the_translation_in_a_reply_is_kept(tiny, monkeypatch, reply, translation):
    translator = load_translator(tiny("channels"), EN_DE)
    monkeypatch.setattr("dap.systems.search.greedy", lambda *_, **__: ([translator.tokenizer.encode(reply)], [None]))
    assert translator.translate(["bread"], Recipe())[0] == translator.reply([("bread",)], LIMIT).texts == [translation]
