"""Running a ReLU feed-forward layer through its active units alone, on a CPU in float32.

In a trained T5 about one unit in twenty is active for a token. Of the layer's six matrix products, forward and
backward, only the first involves the silent units; the other five are sums of a few rows each. Only rounding differs.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import embedding_bag

from dap.systems.fast.packing import Dropout

_DENSEST = 0.15  # share of active units; past it, dense products are as fast
_STRIP = 128  # columns summed at a time, so that the rows being picked stay in the processor's cache


def _strips(matrix: Tensor) -> list[Tensor]:
    return [strip.contiguous() for strip in matrix.split(_STRIP, 1)]


def outgoing(dense: Any) -> list[Tensor]:
    """The second layer's weights, with a row for each unit."""
    return _strips(dense.wo.weight.detach().T)


class Pattern:
    """The places of a sparse matrix's entries, which are sorted by row."""

    def __init__(self, rows: np.ndarray, columns: np.ndarray, height: int, device: Any = "cpu") -> None:
        places = rows, columns, np.searchsorted(rows, np.arange(height))
        self.rows, self.columns, self._starts = (torch.from_numpy(each).to(device) for each in places)

    def times(self, entries: Tensor, right: Sequence[Tensor]) -> Tensor:
        """The sparse matrix times a dense one, given in strips."""
        sums = [
            embedding_bag(self.columns, strip, self._starts, mode="sum", per_sample_weights=entries) for strip in right
        ]
        return torch.cat(sums, 1)

    def _dots(self, left: Tensor, right: Tensor) -> Tensor:
        """[height, strip] and [width, strip] -> [entries]: the dot product of each entry's two rows."""
        try:
            private = torch.ops.aten._embedding_bag_per_sample_weights_backward
            return private(left, right, self.columns, self._starts, self.rows, 0)
        except (AttributeError, RuntimeError):  # a private operator may go, or be missing on a device
            return (left[self.rows] * right[self.columns]).sum(1)

    def entries_of(self, left: Sequence[Tensor], right: Sequence[Tensor]) -> Tensor:
        """These places of left @ right.T, both given in strips."""
        parts = [self._dots(*pair) for pair in zip(left, right, strict=True)]
        return torch.stack(parts).sum(0)

    def transposed(self, width: int) -> tuple["Pattern", Tensor]:
        """With the order that sorts the entries for it."""
        rows, columns = self.rows.numpy(), self.columns.numpy()
        order = np.argsort(columns.astype(np.min_scalar_type(width)), kind="stable")  # short integers sort by radix
        return Pattern(columns[order], rows[order], width), torch.from_numpy(order)


class _ThroughActive(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, normed: Tensor, first: Tensor, second: Tensor, *rest: Any) -> Tensor:
        context.save_for_backward(normed, first)
        context.rest = outgoing, active, entries, _ = rest
        return active.times(entries, outgoing)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, Tensor, Tensor, None, None, None, None]:
        (normed, first), (outgoing, active, entries, scale) = context.saved_tensors, context.rest
        arriving, (by_unit, order) = _strips(gradient), active.transposed(len(first))
        inner = active.entries_of(arriving, outgoing) * scale
        of_first, of_second = by_unit.times(inner[order], _strips(normed)), by_unit.times(entries[order], arriving)
        return active.times(inner, _strips(first)), of_first, of_second.T, None, None, None, None


def suits(dense: Any, summed: Tensor) -> bool:
    """`summed` is the first layer's output. LoRA's wrapped layers, and bfloat16, keep the dense products."""
    plain = type(dense.wi) is type(dense.wo) is torch.nn.Linear and isinstance(dense.act, torch.nn.ReLU)
    if not (plain and summed.is_cpu and summed.dtype == torch.float32):
        return False
    return 0 < float(np.mean(summed.detach().numpy()[::16] > 0)) <= _DENSEST


def feed_forward(dense: Any, normed: Tensor, summed: Tensor, drop: Dropout, second: Sequence[Tensor]) -> Tensor:
    """`dense.wo(drop(relu(summed)))`: [tokens, units] -> [tokens, width].

    `summed` is `dense.wi(normed)`, and `second` is `outgoing(dense)`.
    """
    values, scale = summed.detach().numpy().ravel(), 1 / (1 - drop.rate)
    firing = ~(values <= 0)  # a NaN stays, as it does in ReLU
    places = np.flatnonzero(firing & drop.kept(len(values)) if drop.rate else firing)
    active = Pattern(*np.divmod(places, summed.shape[1]), len(summed))
    entries = torch.from_numpy(values[places]) * scale
    return _ThroughActive.apply(normed, dense.wi.weight, dense.wo.weight, second, active, entries, scale)
