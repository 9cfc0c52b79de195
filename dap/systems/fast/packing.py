"""A batch as one dense run of tokens, padded only for attention, and only among segments of like length."""

import itertools
from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from dap.systems.network import Tokens

_SEGMENTS_A_GROUP = 8


class Group:
    """Neighbouring segments of a packed batch, and the way to and from their padded form."""

    def __init__(self, lengths: Sequence[int], device: torch.device) -> None:
        self.tokens, self.longest = sum(lengths), max(lengths)
        real = torch.arange(self.longest) < torch.tensor(lengths)[:, None]  # [segments, longest]
        self._shape = real.shape
        self._sources = (real.flatten().cumsum(0) - 1).to(device)  # padding repeats the last token, and is masked
        self._places = real.flatten().nonzero()[:, 0].to(device)
        self.mask = torch.zeros(real.shape).masked_fill(~real, -torch.inf)[:, None, None].to(device)

    def padded(self, packed: Tensor, heads: int) -> Tensor:
        """[tokens, width] -> [segments, heads, longest, width / heads]"""
        return packed.index_select(0, self._sources).view(*self._shape, heads, -1).transpose(1, 2)

    def packed(self, padded: Tensor) -> Tensor:
        """The inverse of `padded`."""
        return padded.transpose(1, 2).reshape(self._shape.numel(), -1).index_select(0, self._places)


class Packed:
    def __init__(self, rows: Sequence[Tokens], device: torch.device) -> None:
        self.lengths = [len(row) for row in rows]
        self.tokens = torch.tensor(list(itertools.chain.from_iterable(rows)), device=device)
        starts = range(0, len(rows), _SEGMENTS_A_GROUP)
        self.groups = [Group(self.lengths[at : at + _SEGMENTS_A_GROUP], device) for at in starts]

    def padded(self, packed: Tensor, heads: int) -> list[Tensor]:
        parts = packed.split([group.tokens for group in self.groups])
        return [group.padded(part, heads) for group, part in zip(self.groups, parts, strict=True)]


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
