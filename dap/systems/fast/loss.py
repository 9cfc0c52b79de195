"""Cross-entropy that turns the logits into their own gradient, a few rows at a time.

A batch's logits run to hundreds of megabytes. The stock loss makes five arrays of that size, which on a CPU takes a
fifth of a training step; these rows stay in the processor's cache.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

_ROWS = 8


class _InPlace(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, logits: Tensor, labels: Tensor) -> Tensor:
        total = torch.zeros(())
        for rows, wanted in zip(logits.split(_ROWS), labels[:, None].split(_ROWS), strict=True):
            p = rows.softmax(-1, dtype=torch.float32)
            own = p.gather(1, wanted)
            total -= own.clamp(min=torch.finfo(torch.float32).tiny).log().sum()
            rows.copy_(p.scatter_(1, wanted, own - 1))
        context.gradient = logits.detach()
        return total

    @staticmethod
    def backward(context: Any, scale: Tensor) -> tuple[Tensor, None]:
        gradient, context.gradient = context.gradient, None
        return gradient if scale == 1 else gradient.mul_(float(scale)), None


def summed_cross_entropy(logits: Tensor, labels: Tensor) -> Tensor:
    """[tokens, vocabulary], which is overwritten, and [tokens]."""
    if not logits.is_cpu:
        return cross_entropy(logits.float(), labels, reduction="sum")
    return _InPlace.apply(logits, labels)


@contextmanager
def logits_of(model: Any, wanted: Any) -> Iterator[list[Tensor]]:
    """Within the block, logits are [1, picked, vocabulary]: of the [rows, steps] that the index `wanted` picks.

    The list gets all of the [rows, steps, width] last states. Some models scale or cap their logits after the output
    layer, so it is not called directly.
    """
    seen = []

    def pick(layer: Any, inputs: tuple[Tensor]) -> Tensor:
        seen.append(inputs[0])
        return inputs[0][wanted][None]

    with model.get_output_embeddings().register_forward_pre_hook(pick):
        yield seen
