"""What the families have in common. Left as it is, it runs an encoder-decoder through its own forward pass."""

from abc import abstractmethod
from collections.abc import Sequence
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
    architecture: ClassVar[Any] = AutoModelForSeq2SeqLM

    def __init__(self, name: str, config: Any, tokenizer: Any, pair: Pair, prompt: str, device: str) -> None:
        self.config, self.tokenizer, self.prompt, self.warnings = config, tokenizer, prompt, []
        self.unknown, self.positions = tokenizer.unk_token_id, getattr(config, "max_position_embeddings", None)
        framing = self._frame(pair)  # first, so that a wrong pair costs no download of weights
        model = hub.read_model(name, self.architecture)
        super().__init__(model, self._network(model), framing, device)
        self._adjust()
        model.generation_config = GenerationConfig()
        self.rows = min(self.rows, max(8, _CACHED_VALUES_A_BATCH // self._cached_values()))

    @staticmethod
    @abstractmethod
    def recognises(config: Any, tokenizer: Any) -> bool: ...

    @abstractmethod
    def _frame(self, pair: Pair) -> Framing:
        """How the model is told the pair. It refuses one that the model lacks, and may add to `warnings`."""

    def _network(self, model: Any) -> Network:
        return StockNetwork(model)

    def _adjust(self) -> None:
        """What a family has to do once the weights are loaded."""

    def _cached_values(self) -> int:
        """The keys that decoding keeps for one token."""
        return self.config.d_model * self.config.num_hidden_layers

    def _tokens(self, texts: Sequence[str], target: bool = False) -> list[Tokens]:
        return self.tokenizer(list(texts), add_special_tokens=False).input_ids if texts else []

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
