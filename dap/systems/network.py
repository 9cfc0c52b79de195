"""The tensor work that differs between model architectures."""

from collections.abc import Iterator, Sequence
from typing import Protocol

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

Tokens = list[int]
IGNORED = -100  # the label that cross-entropy skips


def pad(rows: Sequence[Tokens], value: int, device: torch.device) -> Tensor:
    return pad_sequence([torch.tensor(row) for row in rows], batch_first=True, padding_value=value).to(device)


class Decoder(Protocol):
    """A batch being translated, one token at a time."""

    def step(self, tokens: Tensor) -> Tensor:
        """[rows] last tokens -> [rows, vocabulary] logits of the next."""

    def keep(self, rows: Tensor) -> None:
        """Go on with these rows only, in this order."""


class Network(Protocol):
    def losses(self, sources: Sequence[Tokens], targets: Sequence[Tokens], seed: int) -> Iterator[Tensor]:
        """Summed cross-entropy, in parts. A target runs from the decoder's start token to the end token."""

    def encode(self, sources: Sequence[Tokens], steps: int) -> tuple[list[Tensor], Decoder]:
        """Each source's [tokens, width] states, and a decoder with room for so many steps."""
