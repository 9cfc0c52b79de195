"""What the families have in common. Left as it is, it runs an encoder-decoder through its own forward pass."""

from abc import abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import Any, ClassVar

import torch
from transformers import AutoModelForSeq2SeqLM, GenerationConfig

from dap.systems import hub
from dap.systems.framing import Framing
from dap.systems.network import Network, Tokens
from dap.systems.neural import NeuralTranslator
from dap.systems.recipe import Recipe
from dap.systems.stock import StockNetwork, encoder_inputs
from dap.text.languages import Pair

_CACHED_VALUES_A_BATCH = 620_000  # rows x width x layers: 201 rows of t5-small


class HuggingFaceTranslator(NeuralTranslator):
    name: ClassVar[str]  # of the family, for messages
    recipe: ClassVar[Recipe]  # its default, with the learning rate of full fine-tuning
    lora_learning_rate = 1e-3
    _targets_go_as = "text"  # the tokenizer's argument

    def __init__(self, name: str, config: Any, tokenizer: Any, pair: Pair, prompt: str, device: str) -> None:
        self.config, self.tokenizer, self.prompt, self.warnings = config, tokenizer, prompt, []
        self.base_name, self.unknown = name, tokenizer.unk_token_id
        self.positions = getattr(config.get_text_config(), "max_position_embeddings", None)
        marked = {number for number, token in tokenizer.added_tokens_decoder.items() if token.special}
        numbers = sorted({*marked, *tokenizer.all_special_ids} - {self.unknown})
        self._special = dict(zip(numbers, tokenizer.convert_ids_to_tokens(numbers), strict=True))
        framing = self._frame(pair)  # first, so that a wrong pair costs no download of weights
        model = self._read_model(name, device)
        super().__init__(model, self._network(model), framing, device)
        self._adjust()
        self._own_generation, model.generation_config = model.generation_config, GenerationConfig()
        self.rows = min(self.rows, max(8, _CACHED_VALUES_A_BATCH // self._cached_values()))

    @staticmethod
    @abstractmethod
    def recognises(config: Any, tokenizer: Any) -> bool: ...

    @abstractmethod
    def _frame(self, pair: Pair) -> Framing:
        """How the model is told the pair. It refuses one that the model lacks, and may add to `warnings`."""

    def _read_model(self, name: str, device: str) -> Any:
        """In float32, so that features do not depend on the machine."""
        return hub.read_model(name, AutoModelForSeq2SeqLM)

    def save(self, folder: Path) -> None:
        self.tokenizer.save_pretrained(folder)
        if self.adapter:
            self.adapter.active_peft_config.base_model_name_or_path = self.base_name
            self.adapter.save_pretrained(folder, save_embedding_layers=False)
        else:
            self.model.save_pretrained(folder)
            self._own_generation.to_json_file(folder / "generation_config.json")

    def _network(self, model: Any) -> Network:
        return StockNetwork(model)

    def _adjust(self) -> None:
        """What a family has to do once the weights are loaded."""

    def _cached_values(self) -> int:
        """The keys that decoding keeps for one token."""
        return self.config.d_model * self.config.num_hidden_layers

    def _markup_tokens(self, text: str) -> Tokens:
        """Of a prefix or a template, in which a special token's name stands for that token."""
        return self.tokenizer(text, add_special_tokens=False).input_ids

    def _tokens(self, texts: Sequence[str], target: bool = False) -> list[Tokens]:
        """A special token's name is text like any other. A unigram tokenizer finds the token all the same."""
        given = {self._targets_go_as if target else "text": list(texts)}
        split = self.tokenizer(**given, add_special_tokens=False, split_special_tokens=True).input_ids if texts else []
        return [self._spelt_out(tokens) for tokens in split]

    def _spelt_out(self, tokens: Tokens) -> Tokens:
        spelt = (self._spelling(self._special[token]) if token in self._special else [token] for token in tokens)
        return [token for part in spelt for token in part]

    def _spelling(self, name: str) -> Tokens:
        return self.tokenizer.convert_tokens_to_ids(list(name))

    def _text(self, tokens: Tokens) -> str:
        return self.tokenizer.decode(tokens, skip_special_tokens=True)

    def _beam_settings(self, width: int, limit: int, **more: Any) -> GenerationConfig:
        ends, banned = list(self.framing.ends), list(self.framing.banned) or None
        return GenerationConfig(
            num_beams=width, max_new_tokens=limit, eos_token_id=ends, suppress_tokens=banned, **more
        )

    def _beam(self, sources: Sequence[Tokens], width: int, limit: int) -> list[Tokens]:
        start, padding = self.framing.start, self.tokenizer.pad_token_id
        settings = self._beam_settings(width, limit, decoder_start_token_id=start[0], pad_token_id=padding)
        given, inputs = torch.tensor([start] * len(sources), device=self.device), encoder_inputs(self.model, sources)
        output = self.model.generate(**inputs, decoder_input_ids=given, generation_config=settings)
        return output[:, len(start) :].tolist()
