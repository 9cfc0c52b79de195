"""`xgboost-corpus` and `xgboost-instance`: 100 trees of depth 10, stored as XGBoost's own JSON."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from dap.bank.records import MeasuredCurve
from dap.predictors.methods.base import Method, Weights
from dap_features.corpus import CORPUS
from dap_features.difficulty import DIFFICULTY
from dap_features.profile import Profile

_TREES, _DEPTH = 100, 10


@dataclass(frozen=True)
class Trees(Method):
    per_sentence: bool

    @property
    def features(self) -> Sequence[str]:
        return DIFFICULTY * self.per_sentence + CORPUS

    def _rows(self, profile: Profile, sizes: np.ndarray) -> np.ndarray:
        """A row for each size or, size by size, for each segment."""
        corpus, difficulty = profile.text.corpus_at(sizes), profile.segments.difficulty
        if not self.per_sentence:
            return corpus
        return np.hstack([np.tile(difficulty, (len(sizes), 1)), corpus.repeat(len(difficulty), 0)])

    def fit(self, domains: Sequence[MeasuredCurve], seed: int) -> Weights:
        import xgboost

        rows = np.concatenate([self._rows(domain.profile, domain.sizes) for domain in domains])
        chrf = np.concatenate([domain.chrf.ravel() if self.per_sentence else domain.curve for domain in domains])
        booster = xgboost.train({"max_depth": _DEPTH, "seed": seed}, xgboost.DMatrix(rows, chrf / 100), _TREES)
        return {"json": np.frombuffer(booster.save_raw("json"), np.uint8)}

    def predict(self, weights: Weights, profile: Profile, sizes: np.ndarray) -> np.ndarray:
        import xgboost

        booster = xgboost.Booster(model_file=bytearray(weights["json"]))
        return 100 * booster.predict(xgboost.DMatrix(self._rows(profile, sizes))).reshape(len(sizes), -1).mean(1)
