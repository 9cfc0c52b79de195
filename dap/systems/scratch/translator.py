"""DaP's own networks as a translator, with what reranking and the attention picture need besides."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch

from dap.errors import DapError
from dap.progress import tracked
from dap.systems.device import choose_device
from dap.systems.framing import Framing, language_code
from dap.systems.network import Tokens
from dap.systems.neural import NeuralTranslator
from dap.systems.recipe import Recipe
from dap.systems.scratch import beam, storage
from dap.systems.scratch.design import HEADS
from dap.systems.scratch.recurrent import Recurrent
from dap.systems.scratch.vocabulary import END, PAD, UNKNOWN, Vocabulary
from dap.text.languages import Pair, nearest

_ROWS_A_BATCH, _PAIRS_A_PART = 256, 32
_POSITIONS = 1024  # of the Transformer


def default_recipe(folder: Path, method: str) -> Recipe:
    if method == "lora":
        raise DapError("a model that DaP trained is small, and is fine-tuned whole; leave LoRA out of the recipe")
    return Recipe(method=method, max_tokens=storage.read_vocabulary(folder).design.max_tokens)


def _transformer(vocabulary: Vocabulary, dropout: float) -> Any:
    """As Marian's in transformers, with one embedding table for both sides and the output."""
    from transformers import MarianConfig, MarianMTModel

    design = vocabulary.design
    each_side = {"layers": design.layers, "attention_heads": HEADS, "ffn_dim": 4 * design.width}
    settings = {f"{side}_{name}": value for side in ("encoder", "decoder") for name, value in each_side.items()}
    settings |= {"vocab_size": len(vocabulary.tokens), "d_model": design.width, "max_position_embeddings": _POSITIONS}
    settings |= {"pad_token_id": PAD, "eos_token_id": END, "decoder_start_token_id": END}
    return MarianMTModel(MarianConfig.from_dict({**settings, "dropout": dropout, "scale_embedding": True}))


class ScratchTranslator(NeuralTranslator):
    unknown = UNKNOWN
    folder: Path  # that it was loaded from

    def __init__(self, vocabulary: Vocabulary, dropout: float = 0.0, device: str | None = None) -> None:
        """With random weights."""
        self.vocabulary, self.max_tokens = vocabulary, vocabulary.design.max_tokens
        self.warnings = []
        framing, device = Framing([], [END], [END], (END,), banned=(PAD, UNKNOWN)), choose_device(device)
        if vocabulary.design.architecture == "transformer":
            from dap.systems.stock import StockNetwork

            model, self.positions = _transformer(vocabulary, dropout), _POSITIONS
            super().__init__(model, StockNetwork(model, _PAIRS_A_PART), framing, device)
        else:
            recurrent = Recurrent(vocabulary, dropout)
            super().__init__(recurrent, recurrent, framing, device)

    @classmethod
    def load(cls, folder: Path, pair: Pair | None = None, device: str | None = None) -> "ScratchTranslator":
        translator = cls(storage.read_vocabulary(folder), device=device)
        if pair:
            own = storage.read_pair(folder)
            for wanted, code, target in ((pair.source, own.source, False), (pair.target, own.target, True)):
                if not nearest(wanted, [code]):
                    raise DapError(f"the model {folder} translates {own}, not {pair}; check ⟦pair⟧ and ⟦model⟧")
                language_code(wanted, [code], translator.warnings, target)
        storage.read_weights(folder, translator.model)
        translator.folder = folder
        return translator

    def save(self, folder: Path) -> None:
        training = storage.read_manifest(self.folder)["training"]
        storage.write_start(folder, storage.read_pair(self.folder), self.vocabulary, training)
        storage.write_weights(folder, self.model)

    def _tokens(self, texts: Sequence[str], target: bool = False) -> list[Tokens]:
        return [self.vocabulary.encode(text, target) for text in texts]

    def _text(self, tokens: Tokens) -> str:
        return self.vocabulary.decode(tokens)

    def lacking(self, letters: str) -> list[str]:
        """None: its vocabulary is made from the text of its own pair, and may hold whole words."""
        return []

    def training_precision(self) -> str:
        return "float32"

    def _search(self, sources: Sequence[Tokens], width: int, limit: int) -> list[list[beam.Hypothesis]]:
        return beam.search(self.network.encode(sources, limit + 1)[1], len(sources), width, limit, self.device)

    def _beam(self, sources: Sequence[Tokens], width: int, limit: int) -> list[Tokens]:
        return [best.tokens for best, *_ in self._search(sources, width, limit)]

    @torch.inference_mode()
    def n_best(self, segments: Sequence[str], width: int) -> Iterator[list[tuple[str, float]]]:
        """For each segment, its translations with their scores, the best first."""
        sources = [source.tokens for source in self._sources(segments, self.max_tokens)]
        size = max(1, _ROWS_A_BATCH // width)
        for at in tracked(range(0, len(sources), size), "Translating"):
            for found in self._search(sources[at : at + size], width, self.max_tokens):
                yield [(self._text(each.tokens), each.score) for each in found]

    @torch.inference_mode()
    def log_probabilities(self, pairs: Sequence[tuple[str, str]]) -> Iterator[float]:
        """Of each translation, as a mean over its tokens."""
        encoded = self.encoded(pairs, self.max_tokens)[0]
        for at in tracked(range(0, len(encoded), _ROWS_A_BATCH), "Scoring"):
            sources, targets = zip(*encoded[at : at + _ROWS_A_BATCH], strict=True)
            yield from beam.forced(self.network.encode(sources, self.max_tokens + 1)[1], targets, self.device)

    @torch.inference_mode()
    def attention(self, source: str, translation: str) -> tuple[list[str], list[str], np.ndarray]:
        """A recurrent model's tokens of each side, and its [target, source] weights."""
        [(given, produced)] = self.encoded([(source, translation)], self.max_tokens)[0]
        weights = self.model.advance(torch.tensor([produced[:-1]], device=self.device), self.model.remember([given]))[1]
        names = self.vocabulary.tokens
        return [names[token] for token in given], [names[token] for token in produced[1:]], weights[0].cpu().numpy()
