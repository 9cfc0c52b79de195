"""Linear layers that compute in a chosen precision, keep no second copy of a large model, and are fast on x86.

torch multiplies float32 with MKL, which on an AMD processor has half the speed of oneDNN, and it rearranges a weight
for every product. oneDNN comes with torch, but its operators are private, so torch's default stays wherever they are
missing or have changed.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, partial
from typing import Any

import torch
from torch import Tensor
from torch.nn import Linear

_TYPICAL_ROWS, _MOST_ROWS = 64, 256  # of a decoding step
_MOST_BYTES_TO_COPY = 10**9  # of a model's linear layers


@cache
def _has_onednn(dtype: torch.dtype) -> bool:
    if not (torch.backends.mkldnn.is_available() and torch.backends.cpu.get_cpu_capability().startswith("AVX")):
        return False
    rows, weight, bias = (torch.tensor(each, dtype=dtype) for each in ([[1, 2]], [[2, 3]], [1]))
    try:
        weight = torch.ops.mkldnn._reorder_linear_weight(weight, _TYPICAL_ROWS)
        return torch.ops.mkldnn._linear_pointwise(rows, weight, bias, "none", [], "").tolist() == [[9]]
    except (AttributeError, RuntimeError, TypeError):
        return False


def _product(rows: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    """rows @ weight.T + bias, in the rows' precision."""
    bias = None if bias is None else bias.to(rows.dtype)
    if weight.is_mkldnn or (rows.is_cpu and rows.dtype == torch.float32 and rows.numel() and _has_onednn(rows.dtype)):
        return torch.ops.mkldnn._linear_pointwise(rows, weight, bias, "none", [], "")
    return torch.nn.functional.linear(rows, weight.to(rows.dtype), bias)


def _by_weight(gradient: Tensor, rows: Tensor) -> Tensor:
    """gradient.T @ rows. A product copies its first factor to transpose it, which for logits would take long."""
    return _product(rows.T, gradient.T).T if gradient.shape[1] > rows.shape[1] else _product(gradient.T, rows.T)


class _Product(torch.autograd.Function):
    """Autocast would keep a converted copy of every frozen weight until the backward pass."""

    @staticmethod
    def forward(context: Any, rows: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
        trained = context.needs_input_grad[1]
        context.save_for_backward(rows if trained else None, weight := weight.to(rows.dtype) if trained else weight)
        return _product(rows, weight, bias)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
        (rows, weight), wanted = context.saved_tensors, context.needs_input_grad
        flat = gradient.flatten(0, -2)
        return (
            _product(gradient, weight.T) if wanted[0] else None,
            _by_weight(flat, rows.flatten(0, -2)) if wanted[1] else None,
            flat.sum(0) if wanted[2] else None,
        )


@contextmanager
def _replaced(model: torch.nn.Module, forward: Callable[[Linear], Callable[[Tensor], Tensor]]) -> Iterator[None]:
    layers = [each for each in model.modules() if type(each) is Linear]
    try:
        for layer in layers:
            vars(layer)["forward"] = forward(layer)
        yield
    finally:
        for layer in layers:
            vars(layer).pop("forward", None)


def training_layers(model: torch.nn.Module, precision: str) -> Any:
    """Within the block the model's linear layers compute and answer in `precision`, as under autocast."""
    dtype = getattr(torch, precision)
    return _replaced(model, lambda layer: lambda rows: _Product.apply(rows.to(dtype), layer.weight, layer.bias))


def decoding_layers(model: torch.nn.Module, precision: str) -> Any:
    """Within the block the model's linear layers compute in `precision`, and their weights must not change.

    A decoding step multiplies a few rows by every weight, so a small model keeps each weight as oneDNN arranges it.
    """
    dtype = getattr(torch, precision)
    small = sum(each.weight.nbytes for each in model.modules() if type(each) is Linear) <= _MOST_BYTES_TO_COPY

    def forward(layer: Linear) -> Callable[[Tensor], Tensor]:
        if not (small and layer.weight.is_cpu and _has_onednn(dtype)):
            return lambda rows: _product(rows.to(dtype), layer.weight, layer.bias).to(rows.dtype)
        arranged = cache(partial(_arranged, layer, dtype))

        def multiply(rows: Tensor) -> Tensor:
            weight = arranged() if rows.shape[:-1].numel() <= _MOST_ROWS else layer.weight
            return _product(rows.to(dtype), weight, layer.bias).to(rows.dtype)

        return multiply

    return _replaced(model, forward)


def _arranged(layer: Linear, dtype: torch.dtype) -> Tensor:
    return torch.ops.mkldnn._reorder_linear_weight(layer.weight.detach().to(dtype), _TYPICAL_ROWS)
