"""From everything that has been observed to the curves that one task may have."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby, islice
from operator import attrgetter

import numpy as np

from dap.model import effects, onsets, start
from dap.model.curve import SIZES, Curve
from dap.model.process import DesignMatrix, Normal, Process, Spreads, fit_spreads
from dap.model.start import Level
from dap.observations import levels
from dap.observations.rows import FINETUNE, Observation, Task, by_task

DRAWS = 2000
EASE = "ease"  # the feature that holds a probe's forecast of the start
_KNOTS = np.geomspace(10, 1e9, 33)  # the response is smooth, so it is drawn at these sizes and the onsets only
_STARTS = np.linspace(-5, 5, 201)  # in standard deviations
_PINNED = 0.1  # points; a start that is known so well needs few of those
_UNKNOWN_START = 50.0  # in the Latin script
_STALLED = 0.5  # points; a published run that gained less did not respond
_MOST_PUBLISHED = 200  # curves, evenly spaced in each study, as the cost grows with the cube of their number
_OWN_STALLS = 0.4  # of the published runs' chance, for a model that DaP trains: the banks' curves do not stall
_MOST_ONSETS = 5  # of the observed sizes, the smallest
_TRUST = 2  # a setup with so many curves of its own has half the chance to stall


def _responses(
    rows: Sequence[Observation], start: np.ndarray | float = np.nan, expected: np.ndarray | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """[..., rows] each: the responses and their errors. `start` stands in where a row has none.

    A response is not linear in the score. So that a noisy gain rules out no more than it does in points, its error is
    widened until the `expected` responses lie as many errors from it as their scores do.
    """
    own = np.array([row.start for row in rows], float)
    starts = np.where(np.isnan(own), start, own)
    scores = np.array([row.score for row in rows])
    errors = np.array([row.error for row in rows])
    units = np.array([effects.unit(row.task, np.array(row.size)) for row in rows])
    values = effects.response(starts, scores, units)
    local = effects.response_error(starts, scores, errors, units)
    if expected is None:
        return values, local
    distances = np.abs(scores - effects.score_of(starts, expected, units)) / errors
    return values, np.maximum(local, np.abs(values - expected) / np.maximum(distances, 1))


def _places(rows: Sequence[Observation]) -> tuple[list[Task], np.ndarray, np.ndarray]:
    """Their tasks, sizes and lowness."""
    low = [effects.lowness(np.array(row.start, float), row.task.pair) for row in rows]
    return [row.task for row in rows], np.array([row.size for row in rows], float), np.reshape(low, (-1, 2))


def _at_start(tasks: Sequence[Task]) -> DesignMatrix:
    return effects.design(tasks, np.ones(len(tasks)), np.zeros((len(tasks), 2)))


def is_stalled(scores: dict[int, float]) -> bool:
    return scores[max(scores)] - scores[0] < _STALLED


@dataclass(frozen=True, eq=False)
class CurveModel:
    observations: Sequence[Observation]  # of whole curves from size 0: the banks', and the published ones
    spreads: dict[str, Spreads] = field(default_factory=dict)  # each is fitted when it is first needed
    _processes: dict[str, Process] = field(default_factory=dict, init=False)

    @cached_property
    def curves(self) -> dict[Task, dict[int, float]]:
        return by_task(self.observations)

    @cached_property
    def _published(self) -> list[Task]:
        return [task for task in self.curves if task.is_published]

    @cached_property
    def _responding(self) -> list[Observation]:
        """The rows of the process. A bank's flat curve is among them, as its text explains it."""
        step = math.ceil(len(self._published) / _MOST_PUBLISHED)
        kept = (task for _, own in groupby(self._published, attrgetter("study")) for task in islice(own, 0, None, step))
        responding = {task for task in kept if not is_stalled(self.curves[task])}
        return [row for row in self.observations if row.size and (row.task in responding or not row.task.is_published)]

    def process(self, known: Collection[str]) -> Process:
        """The fewer features are known, the more is left to the effects. So each set of them has its own spreads."""
        key = " ".join(name for name in effects.FEATURES if name in known)
        if key not in self._processes:
            design = effects.design(*_places(self._responding), known)
            values, errors = _responses(self._responding)
            if key not in self.spreads:
                self.spreads[key] = fit_spreads(effects.RESPONSE, design, values, errors)
            self._processes[key] = Process(effects.RESPONSE, self.spreads[key], design, values, errors)
        return self._processes[key]

    def level_process(self) -> Process:
        """Of what the probes miss the start by."""
        rows = [row for row in self.observations if not row.size and EASE in row.task.features]
        design = _at_start([row.task for row in rows])
        misses = np.array([row.score - float(row.task.features[EASE]) for row in rows])
        errors = np.array([row.error for row in rows])
        if "level" not in self.spreads:
            self.spreads["level"] = fit_spreads(effects.LEVEL, design, misses, errors)
        return Process(effects.LEVEL, self.spreads["level"], design, misses, errors)

    @cached_property
    def system_gap(self) -> float:
        """The standard deviation of the difference between two systems' starts on one text, in well-served pairs."""
        starts: dict[tuple[str, str], dict[str, float]] = {}
        for task, scores in self.curves.items():
            if task.pair in levels.starts():
                starts.setdefault((task.pair, task.domain), {})[task.system] = scores[0]
        variances = [np.var(list(each.values()), ddof=1) for each in starts.values() if len(each) > 1]
        return float(np.sqrt(2 * np.mean(variances)))

    @cached_property
    def domain_gap(self) -> float:
        """The standard deviation of one system's starts over the banks' domains, pooled over the banks."""
        starts: dict[str, list[float]] = {}
        for task, scores in self.curves.items():
            if not task.is_published:
                starts.setdefault(task.setup, []).append(scores[0])
        return start.pooled_deviation(starts.values())

    def measured(self, task: Task) -> list[Task]:
        """The banks' curves that vouch for a task: those of its own setup or, without any, of its way of adapting."""
        banked = [each for each in self.curves if not each.is_published and each.way == task.way]
        return [each for each in banked if each.setup == task.setup] or banked

    def knows(self, task: Task) -> bool:
        return any(each.setup == task.setup for each in self.measured(task))

    def level(self, task: Task) -> Level:
        """From the probe, or else from the setup's other domains, or else from nothing but the script."""
        if EASE in task.features:
            left = self.level_process().at(_at_start([task]))
            return Level(float(task.features[EASE] + left.mean[0]), float(np.sqrt(left.covariance[0, 0])))
        if not self.knows(task):
            return Level(_UNKNOWN_START * levels.scale(task.pair), self.system_gap)
        starts = np.array([self.curves[each][0] for each in self.measured(task)])
        variance = (np.sum((starts - starts.mean()) ** 2) + self.system_gap**2) / len(starts)
        return Level(float(starts.mean()), float(np.sqrt(variance)))

    @cached_property
    def _stalled(self) -> set[Task]:
        return {each for each in self._published if is_stalled(self.curves[each])}

    @cached_property
    def _stalled_responses(self) -> np.ndarray:
        return _responses([row for row in self.observations if row.size and row.task in self._stalled])[0]

    def _stall_chance(self, task: Task) -> float:
        """An engine stalls as often as published runs did."""
        chance = len(self._stalled) / max(len(self._published), 1) * (1 if task.is_engine else _OWN_STALLS)
        return chance * _TRUST / (_TRUST + len(self.measured(task))) if self.knows(task) else chance

    def _stalled_response(self, task: Task, sizes: np.ndarray) -> Normal:
        """[sizes]: that of a system that gains nothing or loses, as published ones did."""
        seen = self._stalled_responses if self._stalled else np.array([-1.0, 1.0])
        bends = self.process(task.features).spreads["curve * bends"] * effects.bends(sizes)
        return Normal(np.full(len(sizes), seen.mean()), seen.var() + bends @ bends.T)

    def _response(self, task: Task, sizes: np.ndarray, starts: np.ndarray, others: Sequence[Observation]) -> Normal:
        """[starts, sizes], given every other task's rows. It is linear in `lowness`, so three values give all."""
        count = len(sizes)
        tasks, places, lows = _places(others)
        asked = effects.design(
            [*tasks, *[task] * (3 * count)],
            np.r_[places, sizes, sizes, sizes],
            np.r_[lows, np.repeat([[0, 0], [1, 0], [0, 1]], count, 0)],
            task.features,
        )
        ends, _ = self.process(task.features).at(asked).given(*_responses(others))
        own = effects.lowness(starts, task.pair)
        mix = np.column_stack([1 - own.sum(1), own])  # [starts, 3]
        blocks = ends.covariance.reshape(3, count, 3, count)
        return Normal(mix @ ends.mean.reshape(3, count), np.einsum("sa,sb,aibj->sij", mix, mix, blocks, optimize=True))

    def curve(
        self, task: Task, level: Level, seen: Sequence[Observation] = (), expected: np.ndarray | None = None
    ) -> Curve:
        """Given further observations, of this task or of others. Scores `expected` at `SIZES` replace the mean.

        The start and the size from which the system responds are taken on a grid. Given both, the response is normal.
        """
        own = [row for row in seen if row.task is task and row.size]
        level = level.given([row for row in seen if row.task is task])
        grid = _STARTS[:: 1 if level.deviation > _PINNED else 5]
        starts = (level.mean + level.deviation * grid).clip(0, effects.TOP)
        observed = [row.size for row in own]
        earliest = sorted(set(observed))[:_MOST_ONSETS]
        knots = np.unique([*_KNOTS, *earliest])
        sizes = np.r_[observed, knots]
        usual = self._response(task, sizes, starts, [row for row in seen if row.task is not task and row.size])
        if expected is not None:
            mean = effects.response(expected[0], np.interp(sizes, SIZES, expected), effects.unit(task, sizes))
            usual = Normal(np.broadcast_to(mean, usual.mean.shape), usual.covariance)
        stalled = self._stalled_response(task, sizes)
        never = max(self._stall_chance(task), 1e-9)
        chances, kinds = onsets.kinds(usual, stalled, never, sizes, earliest, task.way == FINETUNE)
        values, errors = _responses(own, starts[:, None], kinds.mean[..., : len(own)])
        posterior, density = kinds.given(values, errors)  # [kinds, starts, ...]
        odds = density + np.log(errors).sum(-1) - grid**2 / 2  # the errors are in proportion to the Jacobian
        weights = (np.exp(odds - odds.max()) * chances[:, None]).ravel().cumsum()
        cells = np.searchsorted(weights, (np.arange(DRAWS) + 0.5) / DRAWS * weights[-1])
        kind, at = np.divmod(cells, len(starts))

        _, first, alike = np.unique(cells, return_index=True, return_inverse=True)
        roots = np.linalg.cholesky(posterior.covariance[kind[first], at[first]] + 1e-8 * np.eye(len(knots)))
        noise = np.random.default_rng(0).standard_normal((DRAWS // 2, len(knots), 1))
        noise = np.stack([noise, -noise], 1).reshape(DRAWS, -1, 1)
        drawn = posterior.mean[kind, at] + (roots[alike] @ noise)[..., 0]
        between = [np.interp(np.log(SIZES.clip(1)), np.log(knots), each) for each in np.eye(len(knots))]
        responses = np.vstack([np.median(drawn, 0), drawn]) @ between
        drawn_starts = np.r_[np.median(starts[at]), starts[at]]
        largest = max((max(self.curves[each]) for each in self.measured(task)), default=0)
        scores = effects.score_of(drawn_starts[:, None], responses, effects.unit(task, SIZES))
        return Curve(scores, max([largest, *observed]))
