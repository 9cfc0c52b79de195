"""A batch as one dense run of tokens, padded only for attention, and only among segments of like length."""

import itertools
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor

from dap.systems.network import Tokens

_SEGMENTS_A_GROUP = 8


class _Padding(torch.autograd.Function):
    """No gradient reaches padding, so the way back picks rows too, which is faster than adding them up."""

    @staticmethod
    def forward(context: Any, rows: Tensor, sources: Tensor, places: Tensor) -> Tensor:
        context.places = places
        return rows.index_select(0, sources)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None, None]:
        return gradient.index_select(0, context.places), None, None


class Packed:
    """Neighbouring segments form a group, whose padded form is [segments, heads, longest, width / heads]."""

    def __init__(self, rows: Sequence[Tokens], heads: int, device: torch.device) -> None:
        self.lengths, self._heads = [len(row) for row in rows], heads
        self.tokens = torch.tensor(list(itertools.chain.from_iterable(rows)), device=device)
        self.masks, sources, places, tokens, cells = [], [], [], 0, 0
        for lengths in torch.tensor(self.lengths).split(_SEGMENTS_A_GROUP):
            real = torch.arange(int(lengths.max())) < lengths[:, None]  # [segments, longest]
            self.masks.append(torch.zeros(real.shape).masked_fill(~real, -torch.inf)[:, None, None].to(device))
            token = tokens + real.flatten().cumsum(0).view_as(real) - 1  # padding repeats the last, and is masked
            sources.append(token[:, None] * heads + torch.arange(heads)[:, None])
            places.append(cells + torch.arange(sources[-1].numel()).view_as(sources[-1]).transpose(1, 2)[real])
            tokens, cells = tokens + int(lengths.sum()), cells + sources[-1].numel()
        self._shapes = [each.shape for each in sources]
        self._sources, self._places = (torch.cat([e.flatten() for e in each]).to(device) for each in (sources, places))

    def padded(self, packed: Tensor) -> list[Tensor]:
        """[tokens, width] -> each group's padded form, in float32."""
        cells = _Padding.apply(packed.reshape(len(packed) * self._heads, -1), self._sources, self._places).float()
        parts = cells.split([shape.numel() for shape in self._shapes])
        return [part.view(*shape, -1) for part, shape in zip(parts, self._shapes, strict=True)]

    def packed(self, groups: Sequence[Tensor]) -> Tensor:
        """The inverse of `padded`."""
        cells = torch.cat([group.flatten(0, 2) for group in groups])
        return cells.index_select(0, self._places).view(len(self.tokens), -1)


class Dropout:
    """Dropout with masks cut from random bytes, which on a CPU is several times cheaper than torch's sampler."""

    def __init__(self, rate: float, seed: int) -> None:
        self.rate, self._bits = rate, np.random.SFC64(seed)

    def kept(self, count: int) -> np.ndarray:
        """The next mask, as booleans."""
        return self._bits.random_raw(count // 4 + 1).view(np.uint16)[:count] >= round(self.rate * 2**16)

    def __call__(self, values: Tensor) -> Tensor:
        if self.rate == 0:
            return values
        if not values.is_cpu:
            return torch.nn.functional.dropout(values, self.rate)
        # NumPy has no bfloat16, so it builds the mask as integers with the bits of the scale.
        bits = torch.int16 if values.element_size() == 2 else torch.int32
        scale = torch.tensor(1 / (1 - self.rate), dtype=values.dtype).view(bits).numpy()
        mask = np.multiply(self.kept(values.numel()), scale, dtype=scale.dtype)
        return values * torch.from_numpy(mask).view(values.dtype).view(values.shape)
