"""Any decoder-only model of transformers, through its own forward pass.

Two things spare it most of a stock loop's work: the prompt's opening, which every segment shares, is run once for a
batch, and the output layer sees only the positions whose logits are needed.
"""

import inspect
from collections.abc import Iterator, Sequence
from typing import Any

import torch
from torch import Tensor
from transformers import DynamicCache, DynamicLayer

from dap.systems.fast.loss import logits_of, summed_cross_entropy
from dap.systems.network import IGNORED, Decoder, Tokens, pad

_PAIRS_A_PART = 8
_LAST = (slice(None), -1)


def left_padded(rows: Sequence[Tokens], device: torch.device) -> tuple[Tensor, Tensor]:
    """[rows, longest] tokens, and the mask of those that are real."""
    tokens = pad([row[::-1] for row in rows], -1, device).flip(1)
    return tokens.clamp(min=0), (tokens >= 0).long()


class CausalNetwork:
    """A source is the prompt but for its last token, which starts the target."""

    def __init__(self, model: Any) -> None:
        self.model = model
        self._cache = "cache" if "cache" in inspect.signature(model.forward).parameters else "past_key_values"
        # Padding that follows a shared opening would count towards a sliding window, or enter a recurrent state.
        self._can_share = all(type(layer) is DynamicLayer for layer in DynamicCache(config=model.config).layers)

    def forward(
        self, tokens: Tensor, cache: Any, wanted: Any, mask: Tensor | None = None
    ) -> tuple[Tensor, Tensor, Any]:
        """[rows, steps] tokens that follow the cache -> logits, [rows, steps, width] last states, and the new cache.

        The logits are [picked, vocabulary], of the steps that the index `wanted` picks. `mask` is [rows, all steps].
        """
        given = {self._cache: cache, "use_cache": True}
        if mask is not None:
            given |= {"attention_mask": mask, "position_ids": (mask.cumsum(1) - 1).clamp(min=0)[:, -tokens.shape[1] :]}
        with logits_of(self.model, wanted) as seen:
            output = self.model(input_ids=tokens, **given)
        return output.logits[0], seen[0], output[self._cache]

    def _opening(self, rows: Sequence[Tokens]) -> tuple[int, Tensor | None, Any]:
        """How many tokens the rows open with alike, their [tokens, width] states, and a cache of them for each row."""
        shared = next((at for at, column in enumerate(zip(*rows, strict=False)) if len(set(column)) > 1), len(rows[0]))
        shared = min(shared, min(map(len, rows)) - 1)
        if not (self._can_share and shared and len(rows) > 1):
            return 0, None, None
        _, states, cache = self.forward(torch.tensor([rows[0][:shared]], device=self.model.device), None, _LAST)
        cache.batch_repeat_interleave(len(rows))
        return shared, states[0], cache

    def losses(self, sources: Sequence[Tokens], targets: Sequence[Tokens], seed: int) -> Iterator[Tensor]:
        """Of the translations alone. Padding is on the right, where no real token can see it."""
        torch.manual_seed(seed)
        device = self.model.device
        pairs = sorted(zip(sources, targets, strict=True), key=lambda pair: len(pair[0]) + len(pair[1]))
        for at in range(0, len(pairs), _PAIRS_A_PART):
            part = pairs[at : at + _PAIRS_A_PART]
            shared, _, cache = self._opening([source for source, _ in part])
            given = pad([source[shared:] + target[:-1] for source, target in part], 0, device)
            labels = pad([[IGNORED] * (len(source) - shared) + target[1:] for source, target in part], IGNORED, device)
            logits = self.forward(given, cache, labels != IGNORED)[0]
            yield summed_cross_entropy(logits, labels[labels != IGNORED])

    def encode(self, sources: Sequence[Tokens], steps: int) -> tuple[list[Tensor], Decoder]:
        shared, opening, cache = self._opening(sources)
        tokens, real = left_padded([source[shared:] for source in sources], self.model.device)
        mask = torch.cat([real.new_ones(len(sources), shared), real], 1)
        _, states, cache = self.forward(tokens, cache, (slice(1), -1), mask)
        each = [row[own.bool()] for row, own in zip(states, real, strict=True)]
        return each if opening is None else [torch.cat([opening, row]) for row in each], _Decoder(self, cache, mask)


class _Decoder:
    def __init__(self, network: CausalNetwork, cache: Any, mask: Tensor) -> None:
        self.network, self.cache, self.mask = network, cache, mask

    def step(self, tokens: Tensor) -> Tensor:
        self.mask = torch.cat([self.mask, self.mask.new_ones(len(tokens), 1)], 1)
        logits, _, self.cache = self.network.forward(tokens[:, None], self.cache, _LAST, self.mask)
        return logits

    def keep(self, rows: Tensor) -> None:
        self.mask = self.mask[rows]
        self.cache.reorder_cache(rows)
