"""Forecasting the domains of a fold through the code that a real forecast uses, and the errors of the result."""

import dataclasses
from dataclasses import dataclass

import numpy as np

from dap.bank.records import Measured, Pilot, Setup
from dap.curves.curve import Curve
from dap.evaluation.folds import Fold
from dap.predictors import PREDICTORS
from dap.predictors.methods.portable import PORTABLE
from dap.predictors.trained import Trained, predict, train, with_scores

GAIN_FROM = 1000  # the smallest size that counts toward the gain's RMSE
PILOT_PAIRS = 100
PILOT_RIVAL = "pilot-mean-gain"
# These learn nothing from a single anchor, and take the one at 0 as a user gives it, with --observed.
_TOLD_THE_ZERO = ("default", "mean-curve")


@dataclass(frozen=True, eq=False)
class HeldOut:
    """The arrays run over the domain's sizes, from 0. Errors are on the scale of 0 to 1, as published."""

    domain: str
    sizes: np.ndarray
    measured: np.ndarray
    predicted: np.ndarray
    scored: np.ndarray  # whether each size counts

    @classmethod
    def of(cls, fold: Fold, domain: Measured, predicted: np.ndarray) -> "HeldOut":
        scored = np.isin(domain.sizes, domain.sizes if fold.scored is None else fold.scored)
        return cls(domain.name, domain.sizes, domain.curve, predicted, scored)

    @classmethod
    def along(cls, fold: Fold, domain: Measured, curve: Curve) -> "HeldOut":
        return cls.of(fold, domain, np.array([curve.chrf(size).value for size in domain.sizes]))

    @property
    def rmse(self) -> float:
        return float(np.sqrt(np.mean((self.predicted - self.measured)[self.scored] ** 2))) / 100

    @property
    def gain_rmse(self) -> float | None:
        errors = self.predicted - self.predicted[0] - (self.measured - self.measured[0])
        errors = errors[self.scored & (self.sizes >= GAIN_FROM)]
        return float(np.sqrt(np.mean(errors**2))) / 100 if len(errors) else None


def from_text(method: str, fold: Fold, seed: int = 0) -> list[HeldOut]:
    weights = PREDICTORS[method].fit(fold.training, seed)
    return [HeldOut.of(fold, each, predict(method, weights, each.profile, each.sizes)) for each in fold.held_out]


def pilot_of(domain: Measured) -> Pilot:
    """The first training pairs, which are never among the scored ones."""
    return Pilot(domain.pilot.features[:PILOT_PAIRS], domain.pilot.chrf[:PILOT_PAIRS])


def with_pilot(trained: Trained, domain: Measured) -> Curve:
    return trained.with_pilot(trained.curve(domain.profile), domain.profile, pilot_of(domain))


def with_anchors(trained: Trained, domain: Measured, largest: int) -> Curve:
    """Given the score at 0 and that at one size, which may be 0 too."""
    scores = dict(zip(domain.sizes.tolist(), domain.curve, strict=True))
    return with_scores(trained.curve(domain.profile), {size: scores[size] for size in (0, largest)})


def from_pilot_score(method: str, fold: Fold) -> list[HeldOut]:
    """The pilot's own score plus the method's gain."""
    return [
        dataclasses.replace(held, predicted=pilot_of(domain).chrf.mean() + held.predicted - held.predicted[0])
        for domain, held in zip(fold.held_out, from_text(method, fold), strict=True)
    ]


def forecast(experiment: str, method: str, setup: Setup, fold: Fold, seed: int = 0) -> list[HeldOut]:
    if method == PILOT_RIVAL:
        return from_pilot_score("mean-curve", fold)
    if method == PORTABLE:  # it forecasts no level
        return from_pilot_score(method, fold)
    if experiment == "pilot":
        trained = train(method, setup, fold.training, seed)
        return [HeldOut.along(fold, domain, with_pilot(trained, domain)) for domain in fold.held_out]
    if experiment == "zero-anchor" and method in _TOLD_THE_ZERO:
        trained = train(method, setup, [domain for domain in fold.training if len(domain.sizes) > 1], seed)
        return [HeldOut.along(fold, domain, with_anchors(trained, domain, 0)) for domain in fold.held_out]
    return from_text(method, fold, seed)
