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
_FEWEST_STATES, _MOST_STATES, _STATES_ON_A_GPU = 35 * 10**5, 10**7, 10**8  # of a part: tokens x width x layers
_BYTES_A_STATE = 110  # with the gaps that the allocator leaves
_OTHER_BYTES = 14 * 10**8  # the libraries, the adapters with their moments, and the opening
_TOKENS_A_PART = 256  # of prompts on a CPU, so that little is padding and the states stay in the processor's cache
_LAST, _ONE = (slice(None), -1), (slice(1), -1)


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

    def losses(self, sources: Sequence[Tokens], targets: Sequence[Tokens], seed: int) -> Iterator[Tensor]:
        """Of the translations alone. Padding is on the right, where no real token can see it."""
        torch.manual_seed(seed)
        device, shared = self.model.device, _shared(sources) if self._can_share else 0
        opening = self.forward(torch.tensor([sources[0][:shared]], device=device), None, _ONE)[2] if shared else []
        states = [each for keys, values, *_ in opening for each in (keys, values)]
        # The parts' gradients by the opening's keys and values add up in these, and go through the opening once.
        cut_off = [each.detach().float().requires_grad_() for each in states]
        for part in self._parts([(source[shared:], target) for source, target in zip(sources, targets, strict=True)]):
            rows = [each.to(states[0].dtype).expand(len(part), -1, -1, -1) for each in cut_off]
            cache = DynamicCache(zip(rows[::2], rows[1::2], strict=True)) if shared else None
            given = pad([source + target[:-1] for source, target in part], 0, device)
            labels = pad([[IGNORED] * len(source) + target[1:] for source, target in part], IGNORED, device)
            yield summed_cross_entropy(self.forward(given, cache, labels != IGNORED)[0], labels[labels != IGNORED])
        if through := [
            (each * end.grad).sum() for each, end in zip(states, cut_off, strict=True) if end.grad is not None
        ]:
            total = torch.stack(through).sum()
            yield total - total.detach()

    def _parts(self, pairs: list[tuple[Tokens, Tokens]]) -> Iterator[list[tuple[Tokens, Tokens]]]:
        """Of like length, and so few that what the backward pass needs of them is small beside the weights."""
        config = self.model.config.get_text_config()
        states = _states_a_part(self.model) if self.model.device.type == "cpu" else _STATES_ON_A_GPU
        room = states // (config.hidden_size * config.num_hidden_layers)
        pairs = sorted(pairs, key=lambda pair: -len(pair[0]) - len(pair[1]))
        while pairs:
            size = min(_PAIRS_A_PART, max(1, room // sum(map(len, pairs[0]))))
            yield pairs[:size]
            pairs = pairs[size:]

    def encode(self, sources: Sequence[Tokens], steps: int) -> tuple[list[Tensor], Decoder]:
        device, shared = self.model.device, _shared(sources) if self._can_share else 0
        tokens, real = left_padded([source[shared:] for source in sources], device)
        mask = torch.cat([real.new_ones(len(sources), shared), real], 1)
        if not self._can_share:
            _, states, cache = self.forward(tokens, None, _ONE, mask)
            return [row[own.bool()] for row, own in zip(states, real, strict=True)], _Decoder(self, cache, mask)

        # With nothing shared, one token still tells the cache's shapes.
        _, opening, first = self.forward(torch.tensor([sources[0][: max(shared, 1)]], device=device), None, _ONE)
        rows, length = mask.shape
        layers = [_Room.after(layer, shared, rows, length, steps) for layer in first.layers]
        each: list[Tensor] = []
        while (at := len(each)) < rows:
            part = slice(at, at + max(1, _TOKENS_A_PART // int(real[at].sum())) if device.type == "cpu" else rows)
            own = int(real[part].sum(1).max())
            cache = self._cache_of([layer.part(part, length - own) for layer in layers])
            states = self.forward(tokens[part, -own:], cache, _ONE, mask[part])[1]
            rest = (row[kept.bool()] for row, kept in zip(states, real[part, -own:], strict=True))
            each += [torch.cat([opening[0, :shared], row]) for row in rest]
        return each, _Decoder(self, self._cache_of(layers), mask)

    def _cache_of(self, layers: Sequence["_Room"]) -> DynamicCache:
        cache = DynamicCache(config=self.model.config)
        cache.layers = list(layers)
        return cache


def _states_a_part(model: Any) -> int:
    """As many as keep the process within 3 GB, or 1.5 times its weights. Small parts are slow."""
    held = sum(weight.nbytes for weight in model.parameters() if not weight.requires_grad)
    spare = max(3 * 10**9, held * 3 // 2) - held - _OTHER_BYTES
    return min(max(spare // _BYTES_A_STATE, _FEWEST_STATES), _MOST_STATES)


def _shared(rows: Sequence[Tokens]) -> int:
    """How many tokens the rows open with alike. Each keeps one of its own."""
    alike = next((at for at, column in enumerate(zip(*rows, strict=False)) if len(set(column)) > 1), len(rows[0]))
    return min(alike, min(map(len, rows)) - 1)


class _Room(DynamicLayer):
    """A layer's cache with room for every step. The stock one copies itself whole for each new token."""

    def __init__(self, rooms: Sequence[Tensor], length: int) -> None:
        """`rooms` holds [rows, heads, all steps, width] keys and values, which are filled up to `length`."""
        super().__init__()
        self.rooms, self.device, self.is_initialized = rooms, rooms[0].device, True
        self._fill_to(length)

    @classmethod
    def after(cls, opening: Any, shared: int, rows: int, length: int, steps: int) -> "_Room":
        """Each row starts with the opening's `shared` tokens, and has zeros from there up to `length`."""
        rooms = []
        for known in (opening.keys, opening.values):
            room = known.new_empty(rows, known.shape[1], length + steps, known.shape[3])
            room[:, :, :shared], room[:, :, shared:length] = known[:, :, :shared], 0
            rooms.append(room)
        return cls(rooms, length)

    def _fill_to(self, length: int) -> None:
        self.length = length
        self.keys, self.values = (room[:, :, :length] for room in self.rooms)

    def part(self, rows: slice, length: int) -> "_Room":
        return _Room([room[rows] for room in self.rooms], length)

    def update(self, key_states: Tensor, value_states: Tensor, *args: Any, **kwargs: Any) -> tuple[Any, Any]:
        length = self.length + key_states.shape[2]
        for room, new in zip(self.rooms, (key_states, value_states), strict=True):
            room[:, :, self.length : length] = new
        self._fill_to(length)
        return self.keys, self.values

    def reorder_cache(self, beam_idx: Tensor) -> None:
        """Only the rows that move are copied."""
        moved = torch.nonzero(beam_idx != torch.arange(len(beam_idx), device=beam_idx.device))[:, 0]
        for room in self.rooms:
            room[moved, :, : self.length] = room[beam_idx[moved], :, : self.length]
        self.rooms = [room[: len(beam_idx)] for room in self.rooms]
        self._fill_to(self.length)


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
