"""Translation models in the transformers format."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from tqdm import tqdm
from transformers import AutoConfig, AutoModelForSeq2SeqLM, AutoTokenizer, GenerationConfig

from dap.languages import Pair
from dap.recipe import Recipe
from dap.translators import search, training
from dap.translators.base import Training, Translations
from dap.translators.device import best_device, fast_precision
from dap.translators.families import family_of
from dap.translators.hub import loading
from dap.translators.linear import arranged_weights
from dap.translators.network import Network, Tokens
from dap.translators.stock import StockNetwork, encoder_inputs
from dap.translators.t5 import T5Network

_LORA_LEARNING_RATE = 1e-3
_CACHED_VALUES_A_BATCH = 620_000  # rows x width x layers: 201 rows of t5-small


def default_recipe(model: str, method: str) -> Recipe:
    with loading(model):
        family = family_of(AutoConfig.from_pretrained(model))
    return Recipe(method=method, learning_rate=_LORA_LEARNING_RATE if method == "lora" else family.learning_rate)


class HuggingFaceTranslator:
    """The baseline decodes in float32 on every processor, so that features do not depend on the machine."""

    def __init__(self, model: str, pair: Pair) -> None:
        self.device = best_device()
        with loading(model):
            config = AutoConfig.from_pretrained(model)
            family = family_of(config)
            self.tokenizer: Any = AutoTokenizer.from_pretrained(model)
            self.framing = family.frame(self.tokenizer, config, pair)
            self.model: Any = AutoModelForSeq2SeqLM.from_pretrained(model, dtype=torch.float32)
        self.model.to(self.device).eval()
        self.model.generation_config = GenerationConfig()
        self.network: Network = T5Network(self.model) if config.model_type == "t5" else StockNetwork(self.model)
        self._precision = "float32"
        self.warnings = [self.framing.warning] if self.framing.warning else []

    def without_prefix(self, segment: str) -> str:
        return segment.removeprefix(self.framing.prefix).lstrip() or segment

    def _tokens(self, texts: Sequence[str], side: str = "text") -> list[Tokens]:
        return self.tokenizer(**{side: list(texts)}, add_special_tokens=False).input_ids if texts else []

    def _limit(self, max_tokens: int) -> int:
        positions = getattr(self.model.config, "max_position_embeddings", None)
        return min(max_tokens, positions - len(self.framing.start)) if positions else max_tokens

    def _room(self, max_tokens: int) -> int:
        """For a source's own tokens."""
        return max(1, self._limit(max_tokens) - len(self.framing.before) - len(self.framing.after))

    def _sources(self, segments: Sequence[str], max_tokens: int) -> tuple[list[Tokens], np.ndarray]:
        before, after, room = self.framing.before, self.framing.after, self._room(max_tokens)
        own = self._tokens([self.without_prefix(segment) for segment in segments])
        return [before + tokens[:room] + after for tokens in own], np.array([len(t) > room for t in own], bool)

    def single_tokens(self, words: Sequence[str]) -> np.ndarray:
        unknown = self.tokenizer.unk_token_id
        return np.array([len(tokens) == 1 and tokens[0] != unknown for tokens in self._tokens(words)], bool)

    def too_long(self, segments: Sequence[str], max_tokens: int) -> int:
        # In ASCII a token holds at least a character, but for the mark that starts the segment.
        room = self._room(max_tokens)
        return int(self._sources([s for s in segments if len(s) >= room or not s.isascii()], max_tokens)[1].sum())

    def analyse(self, segments: Sequence[str], max_tokens: int) -> Translations:
        return self._greedy(segments, max_tokens, statistics=True)

    def translate(self, segments: Sequence[str], recipe: Recipe) -> tuple[list[str], int]:
        if recipe.beam > 1:
            return self._beam(segments, recipe)
        translations = self._greedy(segments, recipe.max_tokens, statistics=False)
        return translations.texts, int(translations.cut.sum())

    @torch.inference_mode()
    def _greedy(self, segments: Sequence[str], max_tokens: int, statistics: bool) -> Translations:
        sources, cut = self._sources(segments, max_tokens)
        framing, end, limit = self.framing, self.tokenizer.eos_token_id, self._limit(max_tokens)
        most = max(8, _CACHED_VALUES_A_BATCH // (self.model.config.d_model * self.model.config.num_hidden_layers))
        texts, steps, states = [""] * len(sources), [np.empty(0)] * len(sources), [np.empty(0)] * len(sources)
        progress = tqdm(desc="translating", total=len(sources), unit="segment", leave=False, disable=None)
        with progress, arranged_weights(self.model, self._precision):
            for batch in search.batches(sources, min(most, 256)):
                encoded, decoder = self.network.encode([sources[i] for i in batch], limit + len(framing.start))
                found = search.greedy(decoder, len(batch), framing, end, limit, self.device, statistics)
                del decoder  # its caches are the largest allocation; free them before the next batch's
                for i, all_states, tokens, steps[i] in zip(batch, encoded, *found, strict=True):
                    texts[i] = self.tokenizer.decode(tokens, skip_special_tokens=True)
                    cut[i] |= tokens[-1] != end
                    states[i] = all_states[len(framing.before) : -len(framing.after)].cpu().numpy()
                progress.update(len(batch))
        return Translations(texts, steps, states, cut)

    @torch.inference_mode()
    def _beam(self, segments: Sequence[str], recipe: Recipe) -> tuple[list[str], int]:
        sources, cut = self._sources(segments, recipe.max_tokens)
        start, end = self.framing.start, self.tokenizer.eos_token_id
        settings = GenerationConfig(
            num_beams=recipe.beam,
            max_new_tokens=self._limit(recipe.max_tokens),
            decoder_start_token_id=start[0],
            eos_token_id=end,
            pad_token_id=self.tokenizer.pad_token_id,
            suppress_tokens=list(self.framing.banned) or None,
        )
        texts = [""] * len(sources)
        for batch in tqdm(list(search.batches(sources, 16)), "translating", unit="batch", leave=False, disable=None):
            given = torch.tensor([start] * len(batch), device=self.device)
            inputs = encoder_inputs(self.model, [sources[i] for i in batch])
            output = self.model.generate(**inputs, decoder_input_ids=given, generation_config=settings)
            for i, tokens in zip(batch, output[:, len(start) :].tolist(), strict=True):
                texts[i] = self.tokenizer.decode(tokens, skip_special_tokens=True)
                cut[i] |= end not in tokens
        return texts, int(cut.sum())

    def fine_tune(
        self, pairs: Sequence[tuple[str, str]], recipe: Recipe, seed: int, checkpoint: Path | None = None
    ) -> Training:
        sources, cut = self._sources([source for source, _ in pairs], recipe.max_tokens)
        start, end = self.framing.start, self.tokenizer.eos_token_id
        # Marian alone splits targets with a model of their own; the others would only ask for language tags.
        side = "text_target" if self.model.config.model_type == "marian" else "text"
        own, room = self._tokens([target for _, target in pairs], side), self._limit(recipe.max_tokens) - len(start)
        cut |= np.array([len(tokens) > room for tokens in own], bool)
        encoded = [(source, [*start, *tokens[:room], end]) for source, tokens in zip(sources, own, strict=True)]
        precision = self._precision = fast_precision(self.device)
        training.prepare(self.model, recipe, seed)
        seconds = training.train(self.model, self.network, encoded, recipe, seed, precision, checkpoint)
        return Training(precision, int(cut.sum()), seconds)
