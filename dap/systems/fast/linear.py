"""Faster linear layers for decoding on an x86 CPU.

A decoding step multiplies a few rows by every weight. torch's default rearranges each weight for every product;
oneDNN, which torch includes, lets that be done once. Its operators are private, so torch's default stays
wherever they are missing or have changed.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, partial

import torch
from torch import Tensor

_TYPICAL_ROWS, _MOST_ROWS = 64, 256  # of a decoding step


def _arranged(layer: torch.nn.Linear, dtype: torch.dtype) -> Callable[[Tensor], Tensor]:
    weight = torch.ops.mkldnn._reorder_linear_weight(layer.weight.detach().to(dtype), _TYPICAL_ROWS)
    bias = None if layer.bias is None else layer.bias.detach().to(dtype)
    return lambda rows: torch.ops.mkldnn._linear_pointwise(rows.to(dtype), weight, bias, "none", [], "").float()


def _forward(layer: torch.nn.Linear, dtype: torch.dtype) -> Callable[[Tensor], Tensor]:
    """An encoder's layers see many rows, and seldom, so no second copy of their weights is kept."""
    once = partial(_arranged, layer, dtype)
    kept = cache(once)
    return lambda rows: (kept if rows.shape[:-1].numel() <= _MOST_ROWS else once)()(rows)


@cache
def _usable(precision: str) -> bool:
    if not (torch.backends.mkldnn.is_available() and torch.backends.cpu.get_cpu_capability().startswith("AVX")):
        return False
    layer = torch.nn.Linear(2, 1, device="meta")  # which draws no random numbers
    layer.weight, layer.bias = torch.nn.Parameter(torch.tensor([[2.0, 3.0]])), torch.nn.Parameter(torch.ones(1))
    try:
        return _arranged(layer, getattr(torch, precision))(torch.tensor([[1.0, 2.0]])).tolist() == [[9.0]]
    except (AttributeError, RuntimeError, TypeError):
        return False


@contextmanager
def arranged_weights(model: torch.nn.Module, precision: str) -> Iterator[None]:
    """Within the block the model's matrix products run in `precision`, and its weights must not change."""
    usable = _usable(precision)
    layers = [each for each in model.modules() if usable and type(each) is torch.nn.Linear and each.weight.is_cpu]
    try:
        for layer in layers:
            vars(layer)["forward"] = _forward(layer, getattr(torch, precision))
        yield
    finally:
        for layer in layers:
            vars(layer).pop("forward", None)
