"""The pointer-generator of Park and Cha: copy from the source, generate, or take a token that only targets have."""

from torch import Tensor, nn
from torch.nn.functional import pad


class Pointer(nn.Module):
    def __init__(self, width: int, target_only: slice, tokens: int) -> None:
        super().__init__()
        self.target_only, self.tokens = target_only, tokens
        self.gate = nn.Sequential(nn.Linear(2 * width, width), nn.Tanh(), nn.Linear(width, 3))

    def forward(self, features: Tensor, logits: Tensor, attention: Tensor, sources: Tensor) -> Tensor:
        """A row for each step: state and context, output logits, attention over `sources` -> [steps, tokens] chances"""
        only = logits[:, self.target_only]
        copy, generate, special = self.gate(features).softmax(-1).split(1, -1)
        if not only.shape[1]:
            generate = generate + special
        mixed = pad(generate * logits.softmax(-1), (0, self.tokens - logits.shape[1]))
        mixed[:, self.target_only] += special * only.softmax(-1)
        return mixed.scatter_add_(1, sources, copy * attention)

    def reward(self, chances: Tensor) -> Tensor:
        """[steps]: the probability given to the tokens that only targets have."""
        return chances[:, self.target_only].sum(1)
