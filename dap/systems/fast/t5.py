"""T5 without padding. It calls the stock model's own layers, so gradients and LoRA adapters land where they should."""

import functools
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import embedding

from dap.systems.fast import sparse
from dap.systems.fast.loss import summed_cross_entropy
from dap.systems.fast.packing import Dropout, Packed
from dap.systems.network import Decoder, Tokens

_NO_DROPOUT = Dropout(0.0, 0)


def _position_bias(stack: Any, length: int) -> Tensor:
    """[1, heads, length, length]; the first layer's serves them all."""
    return stack.block[0].layer[0].SelfAttention.compute_bias(length, length)


def _attend(
    layer: Any, hidden: Tensor, batch: Packed, memory: Tensor, keyed: Packed, biases: list[Tensor], drop: Dropout
) -> Tensor:
    """[tokens of batch, width] attends to [tokens of keyed, width], each segment to its own."""
    queries, keys, values = batch.padded(layer.q(hidden)), keyed.padded(layer.k(memory)), keyed.padded(layer.v(memory))
    # These products are small and ever of a new shape, for which oneDNN would compile a bfloat16 kernel each time.
    with torch.autocast(hidden.device.type, enabled=False):
        mixed = [
            drop((query @ key.transpose(2, 3)).add_(bias).softmax(-1)) @ value
            for query, key, value, bias in zip(queries, keys, values, biases, strict=True)
        ]
    return layer.o(batch.packed(mixed))


def _feed_forward(layer: Any, hidden: Tensor, drop: Dropout, outgoing: Callable[[Any], list[Tensor]]) -> Tensor:
    dense, normed = layer.DenseReluDense, layer.layer_norm(hidden)
    if hasattr(dense, "wi_0"):
        inner = dense.act(dense.wi_0(normed)) * dense.wi_1(normed)
    elif sparse.suits(dense, summed := dense.wi(normed)):
        return hidden + drop(sparse.feed_forward(dense, normed, summed, drop, outgoing(dense)))
    else:
        inner = dense.act(summed)
    return hidden + drop(dense.wo(drop(inner)))


def _self_biases(stack: Any, batch: Packed, causal: bool) -> list[Tensor]:
    bias = _position_bias(stack, max(batch.lengths)).contiguous()
    if causal:
        bias = bias + torch.full_like(bias[0, 0], -torch.inf).triu(1)
    own = (bias[..., : mask.shape[-1], : mask.shape[-1]] for mask in batch.masks)
    return list(own) if causal else [each + mask for each, mask in zip(own, batch.masks, strict=True)]


def _run_stack(model: Any, batch: Packed, drop: Dropout, encoded: tuple[Tensor, Packed] | None = None) -> Tensor:
    """The encoder or, given the encoder's states, the decoder: [tokens, width]."""
    stack = model.decoder if encoded else model.encoder
    biases, table = _self_biases(stack, batch, causal=encoded is not None), stack.embed_tokens.weight
    # Where the output layer shares the table, these few rows' gradient is added to its dense one.
    hidden = drop(embedding(batch.tokens, table, sparse=table.is_cpu and table is model.lm_head.weight))
    for block in stack.block:
        normed = block.layer[0].layer_norm(hidden)
        hidden = hidden + drop(_attend(block.layer[0].SelfAttention, normed, batch, normed, batch, biases, drop))
        if encoded is not None:
            cross, masks = block.layer[1], encoded[1].masks
            normed = cross.layer_norm(hidden)
            hidden = hidden + drop(_attend(cross.EncDecAttention, normed, batch, *encoded, masks, drop))
        hidden = _feed_forward(block.layer[-1], hidden, drop, sparse.outgoing)
    return drop(stack.final_layer_norm(hidden))


def _logits(model: Any, hidden: Tensor) -> Tensor:
    return model.lm_head(hidden * model.model_dim**-0.5 if model.config.scale_decoder_outputs else hidden)


class T5Network:
    def __init__(self, model: Any) -> None:
        self.model = model

    def losses(self, sources: Sequence[Tokens], targets: Sequence[Tokens], seed: int) -> Iterator[Tensor]:
        torch.manual_seed(seed)
        model = self.model
        drop = Dropout(model.encoder.dropout.p, seed) if model.training else _NO_DROPOUT
        order = sorted(range(len(sources)), key=lambda i: len(sources[i]) + len(targets[i]))
        source = Packed([sources[i] for i in order], model.config.num_heads, model.device)
        given = Packed([targets[i][:-1] for i in order], model.config.num_heads, model.device)
        labels = torch.tensor([token for i in order for token in targets[i][1:]], device=model.device)
        hidden = _run_stack(model, given, drop, (_run_stack(model, source, drop), source))
        yield summed_cross_entropy(_logits(model, hidden), labels)

    def encode(self, sources: Sequence[Tokens], steps: int) -> tuple[list[Tensor], Decoder]:
        batch = Packed(sources, self.model.config.num_heads, self.model.device)
        states = _run_stack(self.model, batch, _NO_DROPOUT)
        return list(states.split(batch.lengths)), _T5Decoder(self.model, states, batch.lengths, steps)


class _T5Decoder:
    """Decoding is bound by reading keys and values, so each row reads just its own, and none is padded or moved.

    They are [cells, head width]. A head's cells of one row are neighbours, and room for later steps is never touched.
    """

    def __init__(self, model: Any, memory: Tensor, lengths: list[int], steps: int) -> None:
        self.model, self.position, self.heads, width = model, 0, model.config.num_heads, model.config.d_kv
        self.outgoing = functools.cache(sparse.outgoing)
        self.bias = _position_bias(model.decoder, steps)[0]
        self.lengths, heads = np.array(lengths), np.arange(self.heads)
        # [rows, heads]: where the cells begin
        self.own_starts = (np.arange(len(lengths))[:, None] * self.heads + heads) * steps
        self.cross_starts = (self.lengths.cumsum() - self.lengths)[:, None] + heads * len(memory)
        self.own = memory.new_empty(len(model.decoder.block), 2, self.own_starts.size * steps, width)
        self.cross = [
            [side(memory).view(len(memory), -1, width).transpose(0, 1).flatten(0, 1) for side in (layer.k, layer.v)]
            for layer in (block.layer[1].EncDecAttention for block in model.decoder.block)
        ]

    def _reader(self, starts: np.ndarray, lengths: np.ndarray, bias: Tensor | float) -> Callable[..., Tensor]:
        """Attention for this step, in which each head of a row reads `lengths` cells from its start."""
        device, longest = self.own.device, int(lengths.max())
        places = np.flatnonzero(np.arange(longest) < lengths.repeat(self.heads)[:, None])
        queries, offsets = np.divmod(places, longest)
        cells = sparse.Pattern(queries, starts.ravel()[queries] + offsets, starts.size, device)
        scores, real = torch.full((*starts.shape, longest), -torch.inf, device=device), torch.tensor(places).to(device)

        def attend(layer: Any, normed: Tensor, keys: Tensor, values: Tensor) -> Tensor:
            scores.view(-1).index_copy_(0, real, cells.entries_of([layer.q(normed).view(starts.size, -1)], [keys]))
            weights = (scores + bias).softmax(-1).view(-1).index_select(0, real)
            return layer.o(cells.times(weights, [values]).view(len(normed), -1))

        return attend

    def step(self, tokens: Tensor) -> Tensor:
        stack, at = self.model.decoder, self.position
        attend_own = self._reader(self.own_starts, np.full(len(tokens), at + 1), self.bias[:, at, : at + 1])
        attend_source = self._reader(self.cross_starts, self.lengths, 0.0)
        hidden, new = stack.embed_tokens(tokens), torch.from_numpy(self.own_starts.ravel() + at).to(tokens.device)
        for block, own, cross in zip(stack.block, self.own, self.cross, strict=True):
            layer, normed = block.layer[0].SelfAttention, block.layer[0].layer_norm(hidden)
            for cache, side in zip(own, (layer.k, layer.v), strict=True):
                cache.index_copy_(0, new, side(normed).view(len(new), -1))
            hidden = hidden + attend_own(layer, normed, *own)
            hidden = hidden + attend_source(block.layer[1].EncDecAttention, block.layer[1].layer_norm(hidden), *cross)
            hidden = _feed_forward(block.layer[2], hidden, _NO_DROPOUT, self.outgoing)
        self.position += 1
        return _logits(self.model, stack.final_layer_norm(hidden))

    def keep(self, rows: Tensor) -> None:
        """No row may be kept twice."""
        kept = rows.cpu().numpy()
        self.lengths, self.own_starts = self.lengths[kept], self.own_starts[kept]
        self.cross_starts = self.cross_starts[kept]
