"""Beam search, and the probability of a given translation. Both score by the mean log probability of a token."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch

from dap.systems.network import Decoder, Tokens, pad
from dap.systems.scratch.vocabulary import END, PAD, UNKNOWN


@dataclass(frozen=True)
class Hypothesis:
    source: int
    tokens: Tokens
    log_p: float

    @property
    def score(self) -> float:
        return self.log_p / len(self.tokens)


def search(decoder: Decoder, sources: int, width: int, limit: int, device: str) -> list[list[Hypothesis]]:
    """For each source, the best first. A finished hypothesis keeps its place, so the beam narrows as they end."""
    going = [Hypothesis(source, [], 0.0) for source in range(sources)]
    finished: list[list[Hypothesis]] = [[] for _ in going]
    while going:
        last = torch.tensor([each.tokens[-1] if each.tokens else END for each in going], device=device)
        log_p = decoder.step(last).log_softmax(-1)
        log_p[:, [PAD, UNKNOWN]] = -torch.inf
        best, tokens = (each.tolist() for each in log_p.topk(min(width, log_p.shape[1] - 2)))
        candidates = [
            (each.log_p + more, row, token)
            for row, each in enumerate(going)
            for more, token in zip(best[row], tokens[row], strict=True)
        ]
        room, parents, going, rows = [width - len(each) for each in finished], going, [], []
        for total, row, token in sorted(candidates, reverse=True):
            if room[source := parents[row].source]:
                room[source] -= 1
                longer = Hypothesis(source, [*parents[row].tokens, token], total)
                if token == END or len(longer.tokens) == limit:
                    finished[source].append(longer)
                else:
                    going.append(longer)
                    rows.append(row)
        if going:
            decoder.keep(torch.tensor(rows, device=device))
    return [sorted(each, key=lambda hypothesis: -hypothesis.score) for each in finished]


def forced(decoder: Decoder, targets: Sequence[Tokens], device: str) -> list[float]:
    """A target runs from the decoder's start token to the end token."""
    tokens = pad(targets, PAD, torch.device(device))
    steps = zip(tokens.T, tokens.T[1:], strict=False)
    log_p = torch.cat([decoder.step(given).log_softmax(-1).gather(1, wanted[:, None]) for given, wanted in steps], 1)
    real = tokens[:, 1:] != PAD
    return ((log_p * real).sum(1) / real.sum(1)).tolist()
