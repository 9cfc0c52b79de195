"""Translation models in the transformers format."""

from collections.abc import Sequence
from typing import Any

import torch
from transformers import AutoConfig, AutoModelForSeq2SeqLM, AutoTokenizer, GenerationConfig

from dap.text.languages import Pair
from dap.translators.fast.t5 import T5Network
from dap.translators.hub import loading
from dap.translators.huggingface.families import family_of
from dap.translators.network import Tokens
from dap.translators.neural import NeuralTranslator
from dap.translators.recipe import Recipe
from dap.translators.stock import StockNetwork, encoder_inputs

_LORA_LEARNING_RATE = 1e-3
_CACHED_VALUES_A_BATCH = 620_000  # rows x width x layers: 201 rows of t5-small


def default_recipe(model: str, method: str) -> Recipe:
    with loading(model):
        family = family_of(AutoConfig.from_pretrained(model))
    return Recipe(method=method, learning_rate=_LORA_LEARNING_RATE if method == "lora" else family.learning_rate)


class HuggingFaceTranslator(NeuralTranslator):
    def __init__(self, name: str, pair: Pair) -> None:
        with loading(name):
            config = AutoConfig.from_pretrained(name)
            family = family_of(config)
            self.tokenizer: Any = AutoTokenizer.from_pretrained(name)
            framing = family.frame(self.tokenizer, config, pair)
            model = AutoModelForSeq2SeqLM.from_pretrained(name, dtype=torch.float32)
        model.generation_config = GenerationConfig()
        super().__init__(model, T5Network(model) if config.model_type == "t5" else StockNetwork(model), framing)
        self.end, self.unknown = self.tokenizer.eos_token_id, self.tokenizer.unk_token_id
        self.positions = getattr(config, "max_position_embeddings", None)
        self.rows = min(self.rows, max(8, _CACHED_VALUES_A_BATCH // (config.d_model * config.num_hidden_layers)))

    def _tokens(self, texts: Sequence[str], target: bool = False) -> list[Tokens]:
        # Marian alone splits targets with a model of their own; the others would only ask for language tags.
        side = "text_target" if target and self.model.config.model_type == "marian" else "text"
        return self.tokenizer(**{side: list(texts)}, add_special_tokens=False).input_ids if texts else []

    def _text(self, tokens: Tokens) -> str:
        return self.tokenizer.decode(tokens, skip_special_tokens=True)

    def _beam(self, sources: Sequence[Tokens], width: int, limit: int) -> list[Tokens]:
        start = self.framing.start
        settings = GenerationConfig(
            num_beams=width,
            max_new_tokens=limit,
            decoder_start_token_id=start[0],
            eos_token_id=self.end,
            pad_token_id=self.tokenizer.pad_token_id,
            suppress_tokens=list(self.framing.banned) or None,
        )
        given, inputs = torch.tensor([start] * len(sources), device=self.device), encoder_inputs(self.model, sources)
        output = self.model.generate(**inputs, decoder_input_ids=given, generation_config=settings)
        return output[:, len(start) :].tolist()
