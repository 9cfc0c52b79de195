"""T5 without padding. It calls the stock model's own layers, so gradients and LoRA adapters land where they should."""

import functools
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import pad, scaled_dot_product_attention

from dap.systems.fast import sparse
from dap.systems.fast.loss import summed_cross_entropy
from dap.systems.fast.packing import Dropout, Group, Packed
from dap.systems.network import Decoder, Tokens

_NO_DROPOUT = Dropout(0.0, 0)
_MORE_STEPS = 32  # that the decoder makes room for at a time


def _position_bias(stack: Any, length: int) -> Tensor:
    """[1, heads, length, length]; the first layer's serves them all."""
    return stack.block[0].layer[0].SelfAttention.compute_bias(length, length)


def _attend(
    layer: Any, hidden: Tensor, batch: Packed, memory: Tensor, keyed: Packed, biases: list[Tensor], drop: Dropout
) -> Tensor:
    """[tokens of batch, width] attends to [tokens of keyed, width], each segment to its own."""
    heads = layer.n_heads
    queries = batch.padded(layer.q(hidden), heads)
    keys, values = keyed.padded(layer.k(memory), heads), keyed.padded(layer.v(memory), heads)
    mixed = [
        group.packed(drop((query @ key.transpose(2, 3) + bias).softmax(-1)) @ value)
        for group, query, key, value, bias in zip(batch.groups, queries, keys, values, biases, strict=True)
    ]
    return layer.o(torch.cat(mixed))


def _feed_forward(layer: Any, hidden: Tensor, drop: Dropout, outgoing: Callable[[Any], list[Tensor]]) -> Tensor:
    dense, normed = layer.DenseReluDense, layer.layer_norm(hidden)
    if hasattr(dense, "wi_0"):
        inner = dense.act(dense.wi_0(normed)) * dense.wi_1(normed)
    elif sparse.suits(dense, summed := dense.wi(normed)):
        return hidden + drop(sparse.feed_forward(dense, normed, summed, drop, outgoing(dense)))
    else:
        inner = dense.act(summed)
    return hidden + drop(dense.wo(drop(inner)))


def _self_bias(stack: Any, group: Group, causal: bool) -> Tensor:
    bias = _position_bias(stack, group.longest)
    return bias + (torch.full_like(bias[0, 0], -torch.inf).triu(1) if causal else group.mask)


def _run_stack(stack: Any, batch: Packed, drop: Dropout, encoded: tuple[Tensor, Packed] | None = None) -> Tensor:
    """The encoder or, given the encoder's states, the decoder: [tokens, width]."""
    biases = [_self_bias(stack, group, causal=encoded is not None) for group in batch.groups]
    hidden = drop(stack.embed_tokens(batch.tokens))
    for block in stack.block:
        normed = block.layer[0].layer_norm(hidden)
        hidden = hidden + drop(_attend(block.layer[0].SelfAttention, normed, batch, normed, batch, biases, drop))
        if encoded is not None:
            cross, masks = block.layer[1], [group.mask for group in encoded[1].groups]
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
        source = Packed([sources[i] for i in order], model.device)
        given = Packed([targets[i][:-1] for i in order], model.device)
        labels = torch.tensor([token for i in order for token in targets[i][1:]], device=model.device)
        hidden = _run_stack(model.decoder, given, drop, (_run_stack(model.encoder, source, drop), source))
        yield summed_cross_entropy(_logits(model, hidden), labels)

    def encode(self, sources: Sequence[Tokens], steps: int) -> tuple[list[Tensor], Decoder]:
        batch = Packed(sources, self.model.device)
        states = _run_stack(self.model.encoder, batch, _NO_DROPOUT)
        return list(states.split(batch.lengths)), _T5Decoder(self.model, states, batch.lengths, steps)


class _T5Decoder:
    """Keys and values are [rows, heads, positions, head width]. Few rows run long, so room is made as they do."""

    def __init__(self, model: Any, memory: Tensor, lengths: list[int], steps: int) -> None:
        self.model, self.position, self.heads = model, 0, model.config.num_heads
        self.outgoing = functools.cache(sparse.outgoing)
        self.bias = _position_bias(model.decoder, steps)
        group = Group(lengths, model.device)
        self.mask = group.mask
        shape = (len(lengths), self.heads, 0, model.config.d_kv)
        self.own = [[memory.new_empty(shape), memory.new_empty(shape)] for _ in model.decoder.block]
        self.cross = [
            [group.padded(project(memory), self.heads).contiguous() for project in (layer.k, layer.v)]
            for layer in (block.layer[1].EncDecAttention for block in model.decoder.block)
        ]

    def _split(self, values: Tensor) -> Tensor:
        return values.unflatten(-1, (self.heads, -1)).transpose(1, 2)

    def _attend(self, layer: Any, normed: Tensor, keys: Tensor, values: Tensor, bias: Tensor) -> Tensor:
        mixed = scaled_dot_product_attention(self._split(layer.q(normed)), keys, values, bias, scale=1.0)
        return layer.o(mixed.transpose(1, 2).flatten(2))

    def step(self, tokens: Tensor) -> Tensor:
        stack, rows, at = self.model.decoder, len(tokens), self.position
        for own in self.own if at % _MORE_STEPS == 0 else ():
            own[:] = (pad(cache[:rows], (0, 0, 0, _MORE_STEPS)) for cache in own)
        hidden = stack.embed_tokens(tokens)[:, None]
        bias = self.bias[:, :, at : at + 1, : at + 1].contiguous()
        for block, own, cross in zip(stack.block, self.own, self.cross, strict=True):
            layer, normed = block.layer[0].SelfAttention, block.layer[0].layer_norm(hidden)
            keys, values = (cache[:rows, :, : at + 1] for cache in own)
            keys[:, :, at:], values[:, :, at:] = self._split(layer.k(normed)), self._split(layer.v(normed))
            hidden = hidden + self._attend(layer, normed, keys, values, bias)
            layer, normed = block.layer[1].EncDecAttention, block.layer[1].layer_norm(hidden)
            hidden = hidden + self._attend(layer, normed, cross[0][:rows], cross[1][:rows], self.mask[:rows])
            hidden = _feed_forward(block.layer[2], hidden[:, 0], _NO_DROPOUT, self.outgoing)[:, None]
        self.position += 1
        return _logits(self.model, stack.final_layer_norm(hidden[:, 0]))

    def keep(self, rows: Tensor) -> None:
        moved = (rows != torch.arange(len(rows), device=rows.device)).nonzero()[:, 0]
        written = [cache[:, :, : self.position] for layer in self.own for cache in layer]
        for cache in (self.mask, *written, *(cache for layer in self.cross for cache in layer)):
            cache[moved] = cache[rows[moved]]
