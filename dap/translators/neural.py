"""The translator interface for any encoder-decoder in torch. A back end supplies its tokens and its network."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from tqdm import tqdm

from dap.translators import search, training
from dap.translators.base import Training, Translations
from dap.translators.device import best_device, fast_precision
from dap.translators.fast.linear import arranged_weights
from dap.translators.framing import Framing
from dap.translators.network import Network, Tokens
from dap.translators.recipe import Recipe


class NeuralTranslator(ABC):
    """The baseline decodes in float32 on every processor, so that features do not depend on the machine."""

    end: int
    unknown: int
    positions: int | None = None  # the most tokens a side that the architecture allows
    rows: int = 256  # decoded at once

    def __init__(self, model: Any, network: Network, framing: Framing) -> None:
        self.device = best_device()
        self.model, self.network, self.framing = model.to(self.device).eval(), network, framing
        self.warnings = [framing.warning] if framing.warning else []
        self._precision = "float32"

    @abstractmethod
    def _tokens(self, texts: Sequence[str], target: bool = False) -> list[Tokens]: ...

    @abstractmethod
    def _text(self, tokens: Tokens) -> str: ...

    @abstractmethod
    def _beam(self, sources: Sequence[Tokens], width: int, limit: int) -> list[Tokens]:
        """The best translation of each, with its end token if it came within `limit`."""

    def _training_precision(self) -> str:
        return fast_precision(self.device)

    def without_prefix(self, segment: str) -> str:
        return segment.removeprefix(self.framing.prefix).lstrip() or segment

    def _limit(self, max_tokens: int) -> int:
        return min(max_tokens, self.positions - len(self.framing.start)) if self.positions else max_tokens

    def _room(self, max_tokens: int) -> int:
        """For a source's own tokens."""
        return max(1, self._limit(max_tokens) - len(self.framing.before) - len(self.framing.after))

    def _sources(self, segments: Sequence[str], max_tokens: int) -> tuple[list[Tokens], np.ndarray]:
        before, after, room = self.framing.before, self.framing.after, self._room(max_tokens)
        own = self._tokens([self.without_prefix(segment) for segment in segments])
        return [before + tokens[:room] + after for tokens in own], np.array([len(t) > room for t in own], bool)

    def encoded(self, pairs: Sequence[tuple[str, str]], max_tokens: int) -> tuple[list[tuple[Tokens, Tokens]], int]:
        """The pairs as the network's losses take them, and how many had a side cut."""
        sources, cut = self._sources([source for source, _ in pairs], max_tokens)
        start, own = self.framing.start, self._tokens([target for _, target in pairs], target=True)
        room = self._limit(max_tokens) - len(start)
        cut |= np.array([len(tokens) > room for tokens in own], bool)
        targets = [[*start, *tokens[:room], self.end] for tokens in own]
        return list(zip(sources, targets, strict=True)), int(cut.sum())

    def single_tokens(self, words: Sequence[str]) -> np.ndarray:
        return np.array([len(tokens) == 1 and tokens[0] != self.unknown for tokens in self._tokens(words)], bool)

    def too_long(self, segments: Sequence[str], max_tokens: int) -> int:
        # In ASCII a token holds at least a character, but for the mark that starts the segment.
        room = self._room(max_tokens)
        return int(self._sources([s for s in segments if len(s) >= room or not s.isascii()], max_tokens)[1].sum())

    def analyse(self, segments: Sequence[str], max_tokens: int) -> Translations:
        return self._greedy(segments, max_tokens, statistics=True)

    @torch.inference_mode()
    def translate(self, segments: Sequence[str], recipe: Recipe) -> tuple[list[str], int]:
        if recipe.beam == 1:
            translations = self._greedy(segments, recipe.max_tokens, statistics=False)
            return translations.texts, int(translations.cut.sum())
        sources, cut = self._sources(segments, recipe.max_tokens)
        texts, limit = [""] * len(sources), self._limit(recipe.max_tokens)
        for batch in tqdm(list(search.batches(sources, 16)), "translating", unit="batch", leave=False, disable=None):
            for i, tokens in zip(batch, self._beam([sources[i] for i in batch], recipe.beam, limit), strict=True):
                texts[i] = self._text(tokens)
                cut[i] |= self.end not in tokens
        return texts, int(cut.sum())

    @torch.inference_mode()
    def _greedy(self, segments: Sequence[str], max_tokens: int, statistics: bool) -> Translations:
        sources, cut = self._sources(segments, max_tokens)
        framing, limit = self.framing, self._limit(max_tokens)
        texts, steps, states = [""] * len(sources), [np.empty(0)] * len(sources), [np.empty(0)] * len(sources)
        progress = tqdm(desc="translating", total=len(sources), unit="segment", leave=False, disable=None)
        with progress, arranged_weights(self.model, self._precision):
            for batch in search.batches(sources, self.rows):
                encoded, decoder = self.network.encode([sources[i] for i in batch], limit + len(framing.start))
                found = search.greedy(decoder, len(batch), framing, self.end, limit, self.device, statistics)
                del decoder  # its caches are the largest allocation; free them before the next batch's
                for i, all_states, tokens, steps[i] in zip(batch, encoded, *found, strict=True):
                    texts[i] = self._text(tokens)
                    cut[i] |= tokens[-1] != self.end
                    states[i] = all_states[len(framing.before) : -len(framing.after)].cpu().numpy()
                progress.update(len(batch))
        return Translations(texts, steps, states, cut)

    def fine_tune(
        self, pairs: Sequence[tuple[str, str]], recipe: Recipe, seed: int, checkpoint: Path | None = None
    ) -> Training:
        encoded, cut = self.encoded(pairs, recipe.max_tokens)
        precision = self._precision = self._training_precision()
        training.prepare(self.model, recipe, seed)
        seconds = training.train(self.model, self.network, encoded, recipe, seed, precision, checkpoint)
        return Training(precision, cut, seconds)
