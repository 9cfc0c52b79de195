"""Untrained models of every family, a few kilobytes each, with real tokenizers."""

import io
import json
import string

import sentencepiece
import tokenizers
import torch
import toy_text
import transformers as hf

_BART = {"d_model": 32, "encoder_layers": 1, "decoder_layers": 1, "encoder_ffn_dim": 48, "decoder_ffn_dim": 48}
_BART |= {"encoder_attention_heads": 2, "decoder_attention_heads": 2, "max_position_embeddings": 160, "init_std": 0.3}


def _sentencepiece(folder):
    """The model's file, and its ordinary pieces with their scores."""
    lines = [*(side for pair in toy_text.pairs(300) for side in pair), "translate English to German: 0123456789"]
    content = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(lines), model_writer=content, vocab_size=140, character_coverage=1.0, minloglevel=2,
        hard_vocab_limit=False, num_threads=1,
    )  # fmt: skip
    (folder / "pieces.model").write_bytes(content.getvalue())
    model = sentencepiece.SentencePieceProcessor(model_proto=content.getvalue())
    return str(folder / "pieces.model"), [(model.id_to_piece(i), model.get_score(i)) for i in range(3, len(model))]


def _vocabulary_file(folder, tokens):
    (folder / "pieces.json").write_text(json.dumps({token: i for i, token in enumerate(tokens)}))
    return str(folder / "pieces.json")


def _t5(folder, tags=(), **settings):
    _, pieces = _sentencepiece(folder)
    whole = [(token, 0.0) for token in ("<pad>", "</s>", "<unk>", *tags)]
    tokenizer = hf.T5Tokenizer(vocab=[*whole, *pieces], extra_ids=0)
    config = hf.T5Config(
        vocab_size=len(tokenizer), d_model=32, d_kv=8, d_ff=48, num_layers=2, num_heads=4, decoder_start_token_id=0,
        task_specific_params=None if tags else {"translation_en_to_de": {}}, **settings,
    )  # fmt: skip
    return tokenizer, hf.T5ForConditionalGeneration(config)


def _marian(folder, tags=()):
    file, pieces = _sentencepiece(folder)
    vocabulary = _vocabulary_file(folder, ["</s>", "<unk>", *tags, *dict(pieces), "<pad>"])
    tokenizer = hf.MarianTokenizer(file, file, vocabulary, source_lang="en", target_lang="gem" if tags else "de")
    pad = tokenizer.pad_token_id
    ids = {"pad_token_id": pad, "decoder_start_token_id": pad, "eos_token_id": 0, "forced_eos_token_id": 0}
    return tokenizer, hf.MarianMTModel(hf.MarianConfig(vocab_size=pad + 1, **ids, **_BART))


def _m2m_model(size):
    config = hf.M2M100Config(
        vocab_size=size, encoder_layerdrop=0.0, decoder_layerdrop=0.0, attention_dropout=0.0, **_BART
    )
    return hf.M2M100ForConditionalGeneration(config)


def _m2m100(folder):
    file, pieces = _sentencepiece(folder)
    tokenizer = hf.M2M100Tokenizer(_vocabulary_file(folder, ["<s>", "<pad>", "</s>", "<unk>", *dict(pieces)]), file)
    return tokenizer, _m2m_model(max(tokenizer.lang_token_to_id.values()) + 1)


def _nllb(folder):
    tokens = ["<s>", "<pad>", "</s>", "<unk>", *"▁äöüß.,", *string.ascii_letters]
    tags = ["eng_Latn", "deu_Latn", "zho_Hans", "zho_Hant", "srp_Cyrl", "por_Latn"]
    tokenizer = hf.NllbTokenizer(vocab={t: i for i, t in enumerate(tokens)}, merges=[], extra_special_tokens=tags)
    return tokenizer, _m2m_model(len(tokenizer))


def _mbart(folder, kind):
    _, pieces = _sentencepiece(folder)
    tags = hf.models.mbart50.tokenization_mbart50.FAIRSEQ_LANGUAGE_CODES
    specials = [(token, 0.0) for token in ("<s>", "<pad>", "</s>", "<unk>")]
    tokenizer = kind(vocab=[*specials, *pieces, *((tag, 0.0) for tag in (*tags, "<mask>"))])
    config = hf.MBartConfig(vocab_size=len(tokenizer), decoder_start_token_id=2, **_BART)
    return tokenizer, hf.MBartForConditionalGeneration(config)


FAMILIES = {
    "t5": _t5,
    "flan-t5": lambda folder: _t5(folder, feed_forward_proj="gated-gelu", tie_word_embeddings=False),
    "madlad": lambda folder: _t5(
        folder, ("<2en>", "<2de>", "<2zh>", "<2zh_Hant>", "<2Latn>"), feed_forward_proj="gated-gelu"
    ),
    "marian": _marian,
    "marian-multi": lambda folder: _marian(folder, (">>deu<<", ">>nld<<", ">>cmn_Hans<<", ">>cmn_Hant<<")),
    "m2m100": _m2m100,
    "nllb": _nllb,
    "mbart": lambda folder: _mbart(folder, hf.MBartTokenizer),
    "mbart50": lambda folder: _mbart(folder, hf.MBart50Tokenizer),
}


def _chat_tokenizer(template, end):
    """Byte pairs that join a space to the word after it, as most language models' do."""
    splitter = tokenizers.ByteLevelBPETokenizer()
    lines = [side for pair in toy_text.pairs(300) for side in pair]
    special = ["<eos>", "<turn>", "<over>", "<stop>"]
    if "<|channel|>" in template:
        special += ["<|channel|>", "<|message|>", "<|end|>", "<|start|>"]
    splitter.train_from_iterator(lines, 600, special_tokens=special, show_progress=False)
    whole = tokenizers.Tokenizer.from_str(splitter.to_str())
    return hf.PreTrainedTokenizerFast(tokenizer_object=whole, eos_token=end, chat_template=template)


def _template(content="{{ m.content }}", gap="\n", cue=""):
    turns = "<turn>system\nBe brief.<over>{% for m in messages %}<turn>{{ m.role }}:" + gap + content + "<over>"
    return (
        turns
        + "{% endfor %}{% if add_generation_prompt %}<turn>assistant:{{ '"
        + gap.strip(" ")
        + cue
        + "' }}{% endif %}"
    )


def _text_settings(tokenizer):
    return {
        "vocab_size": len(tokenizer), "hidden_size": 32, "intermediate_size": 48, "num_hidden_layers": 2,
        "num_attention_heads": 4, "num_key_value_heads": 2, "head_dim": 8, "max_position_embeddings": 256,
        "initializer_range": 0.3, "bos_token_id": None, "pad_token_id": None,
        "eos_token_id": [tokenizer.eos_token_id, 3],
    }  # fmt: skip


def _chat(architecture, template, end="<over>", **settings):
    tokenizer = _chat_tokenizer(template, end)
    return tokenizer, architecture(architecture.config_class(**_text_settings(tokenizer), **settings))


def _multimodal(architecture, template, text_type, **settings):
    tokenizer = _chat_tokenizer(template, "<over>")
    text = hf.AutoConfig.for_model(text_type, **_text_settings(tokenizer))
    vision = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2}
    vision |= {"image_size": 8, "patch_size": 4}
    return tokenizer, architecture(architecture.config_class(text_config=text, vision_config=vision, **settings))


CHAT_MODELS = {
    "llama": lambda folder: _chat(hf.LlamaForCausalLM, _template()),
    # A sliding window, capped logits, a turn that ends with another token than a text, and a space before an answer.
    "gemma": lambda folder: _chat(
        hf.Gemma2ForCausalLM, _template(gap=" "), "<eos>", sliding_window=16, final_logit_softcapping=3.0
    ),
}
_TRANSLATE_GEMMA = (
    '{% set languages = {"de": "German", "de-AT": "German", "en": "English"} %}'
    "{% if m.role == 'assistant' %}{{ m.content | trim }}{% elif m.content is string %}{{ raise_exception('a list') }}"
    "{% else %}{% set part = m.content[0] %}"
    "{{ languages[part.source_lang_code] + ' to ' + part.target_lang_code + ': ' + part.text }}{% endif %}"
)
_CHANNEL = "{% if m.role == 'assistant' %}<|channel|>final<|message|>{% endif %}{{ m.content }}"
OTHER_CHAT_MODELS = {
    "mistral3": lambda folder: _multimodal(hf.Mistral3ForConditionalGeneration, _template(), "mistral"),
    "llava": lambda folder: _multimodal(
        hf.LlavaForConditionalGeneration, _template("{% for p in m.content %}{{ p.text }}{% endfor %}"), "llama"
    ),
    "translategemma": lambda folder: _multimodal(
        hf.Gemma3ForConditionalGeneration, _template(_TRANSLATE_GEMMA), "gemma3_text", mm_tokens_per_image=4
    ),
    "channels": lambda folder: _chat(hf.LlamaForCausalLM, _template(_CHANNEL)),
    "thinker": lambda folder: _chat(hf.LlamaForCausalLM, _template(cue="<think>\n")),
}


def build(family, folder):
    """Its generation config would bend any statistics that `generate` gave."""
    torch.manual_seed(0)
    tokenizer, model = (FAMILIES | CHAT_MODELS | OTHER_CHAT_MODELS)[family](folder)
    model.generation_config.update(num_beams=3, repetition_penalty=5.0, no_repeat_ngram_size=2)
    tokenizer.save_pretrained(folder)
    model.save_pretrained(folder)
    return folder


def build_baseline(folder):
    """A T5 that has begun to translate, and has much left to gain."""
    torch.manual_seed(0)
    tokenizer, model = _t5(folder)
    sources, targets = zip(*toy_text.pairs(16, seed=99), strict=True)
    sources = [f"translate English to German: {source}" for source in sources]
    batch = tokenizer(sources, text_target=targets, padding=True, return_tensors="pt")
    batch["labels"][batch["labels"] == tokenizer.pad_token_id] = -100
    optimiser = torch.optim.AdamW(model.eval().parameters(), 0.02)
    for _ in range(12):
        model(**batch).loss.backward()
        optimiser.step()
        optimiser.zero_grad()
    tokenizer.save_pretrained(folder)
    model.save_pretrained(folder)
    return folder


def build_sentence_encoder(folder):
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *string.ascii_lowercase]
    tokens += [f"##{letter}" for letter in string.ascii_lowercase]
    hf.BertTokenizer(vocab={token: i for i, token in enumerate(tokens)}, model_max_length=96).save_pretrained(folder)
    torch.manual_seed(0)
    shape = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 16}
    hf.BertModel(hf.BertConfig(vocab_size=len(tokens), max_position_embeddings=96, **shape)).save_pretrained(folder)
    return folder
