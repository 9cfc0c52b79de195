"""A Gaussian process that is a sum of normal effects.

    k(a, b) = sum over effects of  spread^2 * [a and b share its label] * <columns of a, columns of b>

An effect is a constant, or a slope on the product of some columns, that the rows with one label have in common.
It may also fall off with their distance d in one more column, as exp(-d^2 / 2).
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

Spreads = Mapping[str, float]  # standard deviations, by the effect's name


@dataclass(frozen=True)
class Effect:
    label: str
    times: tuple[str, ...] = ()
    guess: float = 0.15  # the prior median of its spread, which is log-normal with a deviation of 1
    near: str = ""  # the column in which rows must lie close together to share it

    @property
    def name(self) -> str:
        return " * ".join((self.label, *self.times)) + (f" near {self.near}" if self.near else "")


@dataclass(frozen=True)
class DesignMatrix:
    labels: Mapping[str, Sequence[object]]  # [rows] each
    columns: Mapping[str, np.ndarray]  # [rows, width] each

    def __len__(self) -> int:
        return len(next(iter(self.labels.values())))

    def product(self, names: Sequence[str]) -> np.ndarray:
        return math.prod((self.columns[name] for name in names), start=np.ones((len(self), 1)))


@dataclass(frozen=True)
class Normal:
    mean: np.ndarray  # [..., rows]
    covariance: np.ndarray  # [..., rows, rows]

    def times(self, factors: np.ndarray) -> "Normal":
        return Normal(factors * self.mean, factors[..., None] * factors[..., None, :] * self.covariance)

    def __add__(self, independent: "Normal") -> "Normal":
        return Normal(self.mean + independent.mean, self.covariance + independent.covariance)

    def given(self, values: np.ndarray, errors: np.ndarray) -> tuple["Normal", np.ndarray]:
        """The other rows, once the first ones were seen with these standard errors; and the values' log density."""
        seen = values.shape[-1]
        known = self.covariance[..., :seen, :seen] + errors[..., None] ** 2 * np.eye(seen)
        across = self.covariance[..., :seen, seen:]
        surprise = (values - self.mean[..., :seen])[..., None]
        weights, moves = np.split(np.linalg.solve(known, np.concatenate([surprise, across], -1)), [1], -1)
        mean = self.mean[..., seen:] + (weights * across).sum(-2)
        covariance = self.covariance[..., seen:, seen:] - across.swapaxes(-1, -2) @ moves
        return Normal(mean, covariance), -((surprise * weights).sum((-2, -1)) + np.linalg.slogdet(known)[1]) / 2


def _same(labels: Sequence[object], others: Sequence[object]) -> np.ndarray:
    known: dict[object, int] = {}
    codes = np.array([known.setdefault(label, len(known)) for label in (*labels, *others)])
    return codes[: len(labels), None] == codes[len(labels) :]


def _dots(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    width = min(left.shape[1], right.shape[1])  # columns that one side lacks are 0
    return left[:, :width] @ right[:, :width].T


def _nearness(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    return np.exp(_dots(left, right) - (left**2).sum(1)[:, None] / 2 - (right**2).sum(1) / 2)


def _terms(effects: Sequence[Effect], rows: DesignMatrix, others: DesignMatrix) -> Iterator[np.ndarray]:
    """[rows, others] for each effect: its covariance at a spread of 1."""
    same = {label: _same(rows.labels[label], others.labels[label]) for label in {each.label for each in effects}}
    for effect in effects:
        term = same[effect.label] * _dots(rows.product(effect.times), others.product(effect.times))
        yield term * _nearness(rows.columns[effect.near], others.columns[effect.near]) if effect.near else term


@dataclass(frozen=True, eq=False)
class Process:
    """Given a value, with its standard error, for each row of a design."""

    effects: Sequence[Effect]
    spreads: Spreads
    design: DesignMatrix
    values: np.ndarray
    errors: np.ndarray

    def covariance(self, rows: DesignMatrix, others: DesignMatrix) -> np.ndarray:
        """Before any value is seen."""
        total = np.zeros((len(rows), len(others)))
        for effect, term in zip(self.effects, _terms(self.effects, rows, others), strict=True):
            total += self.spreads.get(effect.name, effect.guess) ** 2 * term
        return total

    @cached_property
    def _whitening(self) -> np.ndarray:
        """The inverse of the Cholesky factor of the values' covariance."""
        return np.linalg.inv(np.linalg.cholesky(self.covariance(self.design, self.design) + np.diag(self.errors**2)))

    def at(self, rows: DesignMatrix) -> Normal:
        across = self._whitening @ self.covariance(self.design, rows)
        return Normal(self._whitening @ self.values @ across, self.covariance(rows, rows) - across.T @ across)


def fit_spreads(effects: Sequence[Effect], design: DesignMatrix, values: np.ndarray, errors: np.ndarray) -> Spreads:
    """The spreads that are most probable, given a value for every row."""
    from scipy import sparse
    from scipy.linalg import cholesky, lapack
    from scipy.optimize import minimize

    count = len(values)
    if not count:
        return {}
    guesses = np.log([each.guess for each in effects])
    terms = sparse.vstack([sparse.csr_array(np.tril(term).reshape(1, -1)) for term in _terms(effects, design, design)])
    mirrored = 2 - np.eye(count)  # only the lower triangles are kept

    def cost(logs: np.ndarray) -> tuple[float, np.ndarray]:
        variances = np.exp(2 * logs)
        root = cholesky((variances @ terms).reshape(count, count) + np.diag(errors**2), lower=True, check_finite=False)
        weights = lapack.dpotrs(root, values, lower=True)[0]
        inverse = lapack.dpotri(root, lower=True)[0]
        slack = mirrored * (inverse - np.outer(weights, weights))  # Rasmussen and Williams (2006), equation 5.9
        total = (values @ weights + np.sum((logs - guesses) ** 2)) / 2 + np.log(root.diagonal()).sum()
        return total, logs - guesses + variances * (terms @ slack.ravel())

    bounds = [(guess - 5, guess + 5) for guess in guesses]
    logs = minimize(cost, guesses, jac=True, bounds=bounds, options={"ftol": 1e-4}).x
    return {each.name: round(float(spread), 4) for each, spread in zip(effects, np.exp(logs), strict=True)}
