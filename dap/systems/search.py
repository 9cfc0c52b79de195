"""Greedy search that drops finished segments and reads its statistics from the model's own distribution.

No generation config reaches it, so penalties and forced tokens cannot bend the statistics.
"""

from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor

from dap.errors import DapError
from dap.systems.framing import Framing
from dap.systems.network import Decoder, Tokens

Stepped = Callable[[np.ndarray], None]  # told the rows that have just taken a step
_ROWS_IN_CACHE = 8  # of logits
_LEAST_LOG_ODDS = -60  # smaller odds add nothing, and as denormal numbers they are slow


def _likeliest(logits: Tensor) -> Tensor:
    """[rows, vocabulary] -> [rows, 1]. On a CPU, NumPy's argmax is seven times as fast as torch's."""
    return torch.from_numpy(logits.numpy().argmax(1, keepdims=True)) if logits.is_cpu else logits.argmax(1, True)


def _step_statistics(logits: Tensor, chosen: Tensor, best: Tensor) -> Tensor:
    """[rows, vocabulary] logits, which are overwritten, and the [rows, 1] chosen and likeliest tokens -> [rows, 4].

    They are the probability of the chosen token, of the likeliest and of the next, and the entropy in nats.
    """
    odds = logits.sub_(logits.gather(1, best)).clamp_(min=_LEAST_LOG_ODDS).exp()
    total = odds.sum(1, keepdim=True)
    entropy = total.log() - logits.mul_(odds).sum(1, keepdim=True) / total
    own = odds.gather(1, chosen)
    second = odds.scatter_(1, best, 0).amax(1, keepdim=True)
    return torch.cat([own / total, 1 / total, second / total, entropy], 1)


def _fill_gaps(going: np.ndarray) -> np.ndarray:
    """The unfinished rows, ordered so that as few as possible move."""
    count = int(going.sum())
    rows = np.arange(count)
    rows[~going[:count]] = count + np.flatnonzero(going[count:])
    return rows


def greedy(
    decoder: Decoder, rows: int, framing: Framing, limit: int, device: str, statistics: bool, stepped: Stepped
) -> tuple[list[Tokens], list[np.ndarray]]:
    """Each row's chosen tokens, with its end token if it came within `limit`, and [steps, 4] statistics if asked."""
    for forced in framing.start[:-1]:
        decoder.step(torch.full((rows,), forced, device=device))
    tokens = torch.full((rows,), framing.start[-1], device=device)
    active, lengths = np.arange(rows), np.zeros(rows, int)
    chosen, steps = np.zeros((rows, limit), int), np.zeros((rows, limit, 4), np.float32)
    banned = torch.tensor(framing.banned, dtype=torch.long, device=device)
    for at in range(limit):
        logits = decoder.step(tokens).float()
        likeliest = _likeliest(logits)
        best = _likeliest(logits.index_fill(1, banned, -torch.inf)) if framing.banned else likeliest
        tokens = best[:, 0]
        if not logits.gather(1, best).isfinite().all():
            raise DapError("the model's output is not a number; its weights are damaged or its training diverged")
        chosen[active, at], lengths[active] = tokens.cpu().numpy(), at + 1
        if statistics:
            size = _ROWS_IN_CACHE if logits.is_cpu else rows
            parts = zip(logits.split(size), best.split(size), likeliest.split(size), strict=True)
            steps[active, at] = torch.cat([_step_statistics(*part) for part in parts]).cpu().numpy()
        stepped(active)
        going = ~np.isin(chosen[active, at], framing.ends)
        if not going.any():
            break
        if not going.all():
            kept = _fill_gaps(going)
            decoder.keep(torch.from_numpy(kept).to(device))
            active, tokens = active[kept], tokens[kept]
    return [chosen[i, :n].tolist() for i, n in enumerate(lengths)], [steps[i, :n] for i, n in enumerate(lengths)]
