"""The translator interface for any network in torch. A back end supplies its tokens and its network."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import torch

from dap.progress import working
from dap.systems import search
from dap.systems.base import Translations
from dap.systems.device import enough_memory, fast_precision, shrinking
from dap.systems.fast.linear import decoding_layers
from dap.systems.framing import Framing, Source
from dap.systems.network import Network, Tokens
from dap.systems.recipe import Recipe

T = TypeVar("T")
_BEAMS_A_BATCH = 16
_LONGER = 1.2  # a translation than its source, for showing progress
_USUAL_REPLY = 30  # tokens, where the source is somewhere in a prompt


class NeuralTranslator(ABC):
    """It decodes in the precision that its weights are held in, until fine-tuning sets `precision` to its own."""

    warnings: list[str]
    unknown: int | None
    positions: int | None = None  # the most tokens a side that the architecture allows
    rows: int = 256  # decoded at once
    padded_tokens = 6144  # of the sources decoded at once
    takes_prompt = False
    revision = ""
    adapter: Any = None  # peft's wrapper of `model`, after LoRA
    unused_layers: Sequence[str] = ()  # which no text passes through

    def __init__(self, model: Any, network: Network, framing: Framing, device: str) -> None:
        self.model, self.network, self.framing, self.device = model.to(device).eval(), network, framing, device
        self.precision = self.held_precision

    @property
    def held_precision(self) -> str:
        return str(self.model.get_input_embeddings().weight.dtype).removeprefix("torch.")

    @abstractmethod
    def save(self, folder: Path) -> None:
        """As fine-tuning has left it, in the form that the model came in, or as a peft adapter after LoRA."""

    @abstractmethod
    def _tokens(self, texts: Sequence[str], target: bool = False) -> list[Tokens]: ...

    @abstractmethod
    def _text(self, tokens: Tokens) -> str: ...

    @abstractmethod
    def _beam(self, sources: Sequence[Tokens], width: int, limit: int) -> list[Tokens]:
        """The best translation of each, with its end token if it came within `limit`."""

    def training_precision(self) -> str:
        return fast_precision(self.device)

    def without_prefix(self, segment: str) -> str:
        return segment.removeprefix(self.framing.prefix).lstrip() or segment

    def limit(self, max_tokens: int) -> int:
        return min(max_tokens, self.positions - len(self.framing.start)) if self.positions else max_tokens

    def _room(self, max_tokens: int) -> int:
        """For a source's own tokens."""
        return max(1, self.limit(max_tokens) - len(self.framing.before) - len(self.framing.after))

    def _sources(self, segments: Sequence[str], max_tokens: int) -> list[Source]:
        before, after, room = self.framing.before, self.framing.after, self._room(max_tokens)
        return [
            Source(before + own[:room] + after, slice(len(before), len(before) + len(own[:room])), len(own) > room)
            for own in self._tokens([self.without_prefix(segment) for segment in segments])
        ]

    def encoded(self, pairs: Sequence[tuple[str, str]], max_tokens: int) -> tuple[list[tuple[Tokens, Tokens]], int]:
        """The pairs as the network's losses take them, and how many had a side cut."""
        sources = self._sources([source for source, _ in pairs], max_tokens)
        both = list(zip(sources, self._tokens([target for _, target in pairs], target=True), strict=True))
        start, end = self.framing.start, self.framing.ends[0]
        room = self.limit(max_tokens) - len(start)
        cut = sum(source.cut or len(target) > room for source, target in both)
        return [(source.tokens, [*start, *target[:room], end]) for source, target in both], cut

    def single_tokens(self, words: Sequence[str]) -> np.ndarray:
        return np.array([len(tokens) == 1 and tokens[0] != self.unknown for tokens in self._tokens(words)], bool)

    def lacking(self, letters: str) -> list[str]:
        spelt = self._tokens(list(letters), target=True)
        return [letter for letter, tokens in zip(letters, spelt, strict=True) if self.unknown in tokens]

    def too_long(self, segments: Sequence[str], max_tokens: int) -> int:
        # In ASCII a token holds at least a character, but for the mark that starts the segment.
        room = self._room(max_tokens)
        doubtful = [segment for segment in segments if len(segment) >= room or not segment.isascii()]
        return sum(source.cut for source in self._sources(doubtful, max_tokens))

    def analyse(self, segments: Sequence[str], max_tokens: int) -> Translations:
        return self._greedy(segments, max_tokens, statistics=True)

    def translate(self, segments: Sequence[str], recipe: Recipe) -> tuple[list[str], int]:
        if recipe.beam == 1:
            translations = self._greedy(segments, recipe.max_tokens, statistics=False)
            return translations.texts, int(translations.cut.sum())
        sources, limit = self._sources(segments, recipe.max_tokens), self.limit(recipe.max_tokens)
        found = in_batches(
            sources, _BEAMS_A_BATCH, self.padded_tokens, lambda batch, _: self._beam(batch, recipe.beam, limit)
        )
        return [self._text(tokens) for tokens in found], int(self._cut(sources, found).sum())

    def _cut(self, sources: Sequence[Source], translations: Sequence[Tokens]) -> np.ndarray:
        ends, both = set(self.framing.ends), zip(sources, translations, strict=True)
        return np.array([source.cut or ends.isdisjoint(tokens) for source, tokens in both], bool)

    @enough_memory()
    def _greedy(self, segments: Sequence[str], max_tokens: int, statistics: bool) -> Translations:
        sources, limit = self._sources(segments, max_tokens), self.limit(max_tokens)

        def decode(batch: Sequence[Tokens], stepped: search.Stepped) -> list[tuple[Tokens, np.ndarray, np.ndarray]]:
            states, decoder = self.network.encode(batch, limit + len(self.framing.start))
            found = search.greedy(decoder, len(batch), self.framing, limit, self.device, statistics, stepped)
            return list(zip(*found, (each.float().cpu().numpy() for each in states), strict=True))

        with decoding_layers(self.model, self.precision):
            found = in_batches(sources, self.rows, self.padded_tokens, decode)
        tokens, steps, states = [each[0] for each in found], [each[1] for each in found], [each[2] for each in found]
        own_states = [each[source.own] for each, source in zip(states, sources, strict=True)]
        return Translations([self._text(each) for each in tokens], steps, own_states, self._cut(sources, tokens))


@torch.inference_mode()
def in_batches(
    sources: Sequence[Source], rows: int, tokens: int, work: Callable[[Sequence[Tokens], search.Stepped], list[T]]
) -> list[T]:
    """`work`'s result for each source. Batches are of like length, the longest first, and shrink to fit the memory."""
    order, done = sorted(range(len(sources)), key=lambda i: -len(sources[i].tokens)), list[T]()
    before = np.cumsum([0, *(len(sources[i].tokens) for i in order)]).tolist()  # the tokens before each

    def next_batch(size: int) -> list[T]:
        size = max(1, min(size, tokens // len(sources[order[len(done)]].tokens)))
        batch = [sources[i] for i in order[len(done) : len(done) + size]]
        lengths = np.array([len(each.tokens) for each in batch])
        expected = np.array([_LONGER * (each.own.stop - each.own.start) or _USUAL_REPLY for each in batch])
        shares = np.zeros(len(batch))  # of each translation, going by its source's length

        def stepped(active: np.ndarray) -> None:
            shares[active] += 1 / expected[active]
            task.reach(before[len(done)] + float(lengths @ shares.clip(max=1)))

        results = work([each.tokens for each in batch], stepped)
        task.reach(before[len(done) + len(batch)])
        return results

    with working("Translating", before[-1]) as task:
        while len(done) < len(sources):
            results, rows = shrinking(next_batch, rows)
            done += results
    return [done[i] for i in np.argsort(order)]
