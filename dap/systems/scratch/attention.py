"""Attention of decoder states h over encoder states s.

    dot: h . s      general: h . W s      concat and bahdanau: v . tanh(U h + W s)

Bahdanau's differs from Luong's concat in when it is taken: before the decoder's step, not after it.
"""

import torch
from torch import Tensor, nn


class Attention(nn.Module):
    def __init__(self, kind: str, width: int) -> None:
        super().__init__()
        self.additive = kind in ("bahdanau", "concat")
        self.keys = nn.Identity() if kind == "dot" else nn.Linear(width, width, bias=False)
        if self.additive:
            self.queries, self.energy = nn.Linear(width, width, bias=False), nn.Linear(width, 1, bias=False)

    def forward(self, states: Tensor, keys: Tensor, padding: Tensor) -> Tensor:
        """[rows, steps, width], `self.keys` of [rows, tokens, width], and [rows, tokens] -> [rows, steps, tokens]"""
        if self.additive:
            scores = self.energy((self.queries(states)[:, :, None] + keys[:, None]).tanh_())[..., 0]
        else:
            scores = states @ keys.transpose(1, 2)
        return scores.masked_fill(padding[:, None], -torch.inf).softmax(-1)
