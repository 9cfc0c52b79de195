"""`xgboost-corpus` and `xgboost-instance`: 100 trees of depth 10, stored as XGBoost's own JSON."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from dap.errors import DapError
from dap.observations.bank.records import MeasuredCurve
from dap.research.methods.base import Method, Weights
from dap_features.corpus import CORPUS
from dap_features.difficulty import DIFFICULTY
from dap_features.profile import Profile

_TREES, _DEPTH = 100, 10


def _xgboost() -> Any:
    """Its wheel for macOS loads an OpenMP runtime that it does not bring, and raises a ValueError without one."""
    try:
        import xgboost
    except (ImportError, OSError, ValueError) as error:
        raise DapError(
            "the XGBoost predictors cannot load XGBoost; on macOS run 'brew install libomp', and elsewhere install "
            "xgboost with its OpenMP runtime, libgomp. No other predictor needs it"
        ) from error
    return xgboost


def _check_version(saved_by: list[int], installed: str) -> None:
    """XGBoost reads its older files, but can misread a newer one without a word: 3.0 loses the intercept of 3.1's."""
    if saved_by[:2] > [int(part) for part in installed.split(".")[:2]]:
        raise DapError(
            f"the predictor's trees were saved by XGBoost {saved_by[0]}.{saved_by[1]}, which {installed} may misread; "
            "upgrade XGBoost, or run 'dap train' again"
        )


@dataclass(frozen=True)
class Trees(Method):
    per_sentence: bool

    @property
    def features(self) -> Sequence[str]:
        return DIFFICULTY + CORPUS if self.per_sentence else CORPUS

    def _rows(self, profile: Profile, sizes: np.ndarray) -> np.ndarray:
        """A row for each size or, size by size, for each segment."""
        corpus, difficulty = profile.text.corpus_at(sizes), profile.segments.difficulty
        if not self.per_sentence:
            return corpus
        return np.hstack([np.tile(difficulty, (len(sizes), 1)), corpus.repeat(len(difficulty), 0)])

    def fit(self, domains: Sequence[MeasuredCurve], seed: int) -> Weights:
        xgboost = _xgboost()
        rows = np.concatenate([self._rows(domain.profile, domain.sizes) for domain in domains])
        chrf = np.concatenate([domain.chrf.ravel() if self.per_sentence else domain.curve for domain in domains])
        booster = xgboost.train({"max_depth": _DEPTH, "seed": seed}, xgboost.DMatrix(rows, chrf / 100), _TREES)
        return {"json": np.frombuffer(booster.save_raw("json"), np.uint8)}

    def predict(self, weights: Weights, profile: Profile, sizes: np.ndarray) -> np.ndarray:
        xgboost = _xgboost()
        stored = bytearray(weights["json"])
        _check_version(json.loads(stored)["version"], xgboost.__version__)
        booster = xgboost.Booster(model_file=stored)
        return 100 * booster.predict(xgboost.DMatrix(self._rows(profile, sizes))).reshape(len(sizes), -1).mean(1)
