"""A Gaussian process that is a sum of normal effects.

    k(a, b) = sum over effects of  spread^2 * [a and b share its label] * <columns of a, columns of b>

An effect is a constant, or a slope on the product of some columns, that the rows with one label have in common.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

Spreads = Mapping[str, float]  # standard deviations, by the effect's name


@dataclass(frozen=True)
class Effect:
    label: str
    times: tuple[str, ...] = ()
    guess: float = 0.15  # the prior median of its spread, which is log-normal with a deviation of 1

    @property
    def name(self) -> str:
        return " * ".join((self.label, *self.times))


@dataclass(frozen=True)
class DesignMatrix:
    labels: Mapping[str, Sequence[object]]  # [rows] each
    columns: Mapping[str, np.ndarray]  # [rows, width] each


@dataclass(frozen=True)
class Normal:
    mean: np.ndarray  # [..., rows]
    covariance: np.ndarray  # [..., rows, rows]

    def given(self, values: np.ndarray, errors: np.ndarray) -> tuple["Normal", np.ndarray]:
        """The other rows, once the first ones were seen with these standard errors; and the values' log density."""
        seen = values.shape[-1]
        known = self.covariance[..., :seen, :seen] + errors[..., None] ** 2 * np.eye(seen)
        across, surprise = self.covariance[..., :seen, seen:], (values - self.mean[..., :seen])[..., None]
        weights, moves = np.split(np.linalg.solve(known, np.concatenate([surprise, across], -1)), [1], -1)
        mean = self.mean[..., seen:] + (weights * across).sum(-2)
        covariance = self.covariance[..., seen:, seen:] - across.swapaxes(-1, -2) @ moves
        return Normal(mean, covariance), -((surprise * weights).sum((-2, -1)) + np.linalg.slogdet(known)[1]) / 2


def _same(labels: Sequence[object]) -> np.ndarray:
    known: dict[object, int] = {}
    codes = np.array([known.setdefault(label, len(known)) for label in labels])
    return codes[:, None] == codes


class Kernel:
    def __init__(self, effects: Sequence[Effect], design: DesignMatrix) -> None:
        self._effects, self._same = (
            effects,
            {label: _same(design.labels[label]) for label in {e.label for e in effects}},
        )
        ones = np.ones((len(design.labels[effects[0].label]), 1))
        self._columns = [math.prod((design.columns[name] for name in each.times), start=ones) for each in effects]

    def _covariance(self, spreads: np.ndarray) -> np.ndarray:
        scaled = list(zip(self._effects, spreads, self._columns, strict=True))
        terms = []
        for label in sorted(self._same):
            columns = np.hstack([spread * own for effect, spread, own in scaled if effect.label == label])
            terms.append(self._same[label] * (columns @ columns.T))
        return sum(terms[1:], terms[0])

    def prior(self, spreads: Spreads) -> Normal:
        covariance = self._covariance(np.array([spreads.get(each.name, each.guess) for each in self._effects]))
        return Normal(np.zeros(len(covariance)), covariance)

    def fit(self, values: np.ndarray, errors: np.ndarray) -> Spreads:
        """The spreads that are most probable, given a value for every row."""
        from scipy.linalg import cholesky, lapack
        from scipy.optimize import minimize

        guesses = np.log([each.guess for each in self._effects])

        def cost(logs: np.ndarray) -> tuple[float, np.ndarray]:
            spreads = np.exp(logs)
            root = cholesky(self._covariance(spreads) + np.diag(errors**2), lower=True)
            half = lapack.dpotri(root, lower=True)[0]
            inverse = half + np.tril(half, -1).T
            weights = inverse @ values
            slack = inverse - np.outer(weights, weights)  # Rasmussen and Williams (2006), equation 5.9
            shared, slopes = {label: slack * same for label, same in self._same.items()}, logs - guesses
            for at, (effect, columns) in enumerate(zip(self._effects, self._columns, strict=True)):
                slopes[at] += spreads[at] ** 2 * np.vdot(shared[effect.label] @ columns, columns)
            return (values @ weights + np.sum((logs - guesses) ** 2)) / 2 + np.log(root.diagonal()).sum(), slopes

        bounds = [(guess - 5, guess + 5) for guess in guesses]
        logs = minimize(cost, guesses, jac=True, bounds=bounds, options={"ftol": 1e-4}).x if len(values) else guesses
        return {each.name: round(float(spread), 4) for each, spread in zip(self._effects, np.exp(logs), strict=True)}
