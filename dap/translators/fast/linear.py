"""Faster linear layers for decoding on an x86 CPU.

A decoding step multiplies a few rows by every weight. torch's default rearranges each weight for every product;
oneDNN, which torch includes, lets that be done once.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

import torch
from torch import Tensor

_TYPICAL_ROWS = 64


def _arranged(layer: torch.nn.Linear, dtype: torch.dtype) -> Callable[[Tensor], Tensor]:
    weight = torch.ops.mkldnn._reorder_linear_weight(layer.weight.detach().to(dtype), _TYPICAL_ROWS)
    bias = None if layer.bias is None else layer.bias.detach().to(dtype)
    return lambda rows: torch.ops.mkldnn._linear_pointwise(rows.to(dtype), weight, bias, "none", [], "").float()


@contextmanager
def arranged_weights(model: torch.nn.Module, precision: str) -> Iterator[None]:
    """Within the block the model's matrix products run in `precision`, and its weights must not change."""
    usable = torch.backends.mkldnn.is_available() and torch.backends.cpu.get_cpu_capability().startswith("AVX")
    layers = [each for each in model.modules() if usable and type(each) is torch.nn.Linear and each.weight.is_cpu]
    try:
        for layer in layers:
            vars(layer)["forward"] = _arranged(layer, getattr(torch, precision))
        yield
    finally:
        for layer in layers:
            vars(layer).pop("forward", None)
