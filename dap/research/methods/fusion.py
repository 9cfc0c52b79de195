"""`dap` and its ablations: a network that predicts each scored sentence's chrF after fine-tuning on n others.

    pooled encoder state --> 32 units --+
                                        +--> 64 units --> 32 units --> chrF
    difficulty, corpus ----> 32 units --+

Training needs torch; predicting needs NumPy alone.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from dap.observations.bank.records import MeasuredCurve
from dap.research.methods.base import Method, Weights
from dap_features.corpus import CORPUS
from dap_features.difficulty import DIFFICULTY
from dap_features.profile import Profile

_BRANCH, _FUSED = 32, (64, 32)
_BATCH, _LEARNING_RATE, _WEIGHT_DECAY, _ENCODER_DROPOUT = 256, 1e-3, 0.01, 0.3
_ROUND, _MOST_ROUNDS, _PATIENCE = 50, 30, 5  # a round is so many steps
_LAYERS = ("encoder", "features", "first", "second", "output")


def _forward(weights: Mapping[str, Any], encoder: Any, features: Any) -> Any:
    """For tensors or arrays: [rows, width] and [rows, features], both standardised -> [rows] standardised chrF."""

    def dense(name: str, values: Any) -> Any:
        return values @ weights[f"{name}.weight"].T + weights[f"{name}.bias"]

    first = weights["first.weight"].T
    fused = dense("encoder", encoder).clip(min=0) @ first[:_BRANCH]
    fused = fused + dense("features", features).clip(min=0) @ first[_BRANCH:] + weights["first.bias"]
    return dense("output", dense("second", fused.clip(min=0)).clip(min=0))[:, 0]


def _standardised(weights: Weights, name: str, values: np.ndarray) -> np.ndarray:
    """A feature that training lacked has a mean of NaN, and counts as 0."""
    return np.nan_to_num((values - weights[f"{name}.mean"]) / weights[f"{name}.scale"]).astype(np.float32)


@dataclass(frozen=True)
class Fusion(Method):
    encoder: bool = True
    difficulty: bool = True
    corpus: bool = True
    random = True

    @property
    def features(self) -> Sequence[str]:
        encoder, difficulty = ("encoder",) if self.encoder else (), DIFFICULTY if self.difficulty else ()
        return encoder + difficulty + (CORPUS if self.corpus else CORPUS[:1])

    def _encoder(self, profile: Profile) -> np.ndarray:
        return profile.segments.encoder if self.encoder else np.zeros((len(profile.segments), 1), np.float32)

    def _features(self, profile: Profile, sizes: np.ndarray) -> np.ndarray:
        """[sizes x segments, features]. Without the corpus group n stays, or there would be no curve."""
        corpus = np.log1p(profile.text.corpus_at(sizes))[:, : None if self.corpus else 1]
        difficulty = profile.segments.difficulty[:, : None if self.difficulty else 0]
        return np.hstack([np.tile(difficulty, (len(sizes), 1)), corpus.repeat(len(difficulty), 0)])

    def predict(self, weights: Weights, profile: Profile, sizes: np.ndarray) -> np.ndarray:
        encoder = np.tile(_standardised(weights, "encoder", self._encoder(profile)), (len(sizes), 1))
        each = _forward(weights, encoder, _standardised(weights, "features", self._features(profile, sizes)))
        return each.reshape(len(sizes), -1).mean(1) * weights["chrf.scale"] + weights["chrf.mean"]

    def fit(self, domains: Sequence[MeasuredCurve], seed: int) -> Weights:
        """A fifth of the training domains choose the number of steps; then all of them train for that long."""
        order = np.random.default_rng(seed).permutation(len(domains))
        checked = -(-len(domains) // 5) if len(domains) > 1 else 0
        check, rest = [domains[i] for i in order[:checked]], [domains[i] for i in order[checked:]]
        rounds = self._train(rest, seed, _MOST_ROUNDS, check)[1] if check else _PATIENCE
        return self._train(domains, seed, rounds, [])[0]

    def _error(self, weights: Weights, domains: Sequence[MeasuredCurve]) -> float:
        return float(np.mean([np.mean((self.predict(weights, d.profile, d.sizes) - d.curve) ** 2) for d in domains]))

    def _train(
        self, domains: Sequence[MeasuredCurve], seed: int, rounds: int, check: Sequence[MeasuredCurve]
    ) -> tuple[Weights, int]:
        """The last weights, and the round after which `check` was predicted best."""
        import torch

        columns = {
            "encoder": np.concatenate([self._encoder(domain.profile) for domain in domains]),
            "features": np.concatenate([self._features(domain.profile, domain.sizes) for domain in domains]),
            "chrf": np.concatenate([domain.chrf.ravel() for domain in domains])[:, None],
        }
        scaling = {f"{name}.mean": values.mean(0) for name, values in columns.items()}
        scaling |= {f"{name}.scale": np.maximum(values.std(0), 1e-3) for name, values in columns.items()}
        encoder, features, chrf = (torch.from_numpy(_standardised(scaling, *column)) for column in columns.items())
        starts = np.cumsum([0, *(len(domain.profile.segments) for domain in domains)])
        spans = zip(starts, starts[1:], domains, strict=False)
        segment = torch.cat([torch.arange(start, stop).repeat(len(domain.sizes)) for start, stop, domain in spans])

        torch.manual_seed(seed)
        shapes = [(encoder.shape[1], _BRANCH), (features.shape[1], _BRANCH), (2 * _BRANCH, _FUSED[0]), _FUSED]
        shapes.append((_FUSED[1], 1))
        layers = torch.nn.ModuleDict({n: torch.nn.Linear(*shape) for n, shape in zip(_LAYERS, shapes, strict=True)})
        tensors = dict(layers.named_parameters())
        weights = scaling | {name: tensor.detach().numpy() for name, tensor in tensors.items()}  # views, kept current
        optimiser = torch.optim.AdamW(tensors.values(), _LEARNING_RATE, weight_decay=_WEIGHT_DECAY, fused=True)
        errors: list[float] = []
        for _ in range(rounds):
            for rows in torch.randint(len(chrf), (_ROUND, _BATCH)):
                kept = torch.nn.functional.dropout(torch.ones(encoder.shape[1]), _ENCODER_DROPOUT)
                predicted = _forward(tensors, encoder[segment[rows]] * kept, features[rows])
                torch.nn.functional.mse_loss(predicted, chrf[rows, 0]).backward()
                optimiser.step()
                optimiser.zero_grad()
            if check:
                errors.append(self._error(weights, check))
                if len(errors) - 1 - np.argmin(errors) >= _PATIENCE:
                    break
        return weights, int(np.argmin(errors)) + 1 if errors else rounds
