"""From everything that has been observed to the curves that one task may have."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from statistics import fmean

import numpy as np

from dap.model import effects
from dap.model.curve import SIZES, Curve
from dap.model.process import Kernel, Normal, Spreads
from dap.observations.rows import OWN_STUDY, Observation, Task, by_task

DRAWS = 2000
EASE = "ease"  # the feature that holds a probe's forecast of the start
_KNOTS = np.geomspace(10, 1e9, 33)  # the response is smooth, so it is drawn at these sizes only
_STARTS = np.linspace(-5, 5, 201)  # in standard deviations
_UNKNOWN_START = 50.0
_STALLED = 0.5  # points; a published run that gained less did not respond
_MOST_PUBLISHED = 200  # curves. Evenly spaced ones tell what all do, and the cost grows with the cube of their number.
_TRUST = 2  # a setup with so many curves of its own has half the chance to stall


@dataclass(frozen=True)
class Level:
    """A normal belief in the score at size 0."""

    mean: float
    deviation: float

    def given(self, observations: Sequence[Observation]) -> "Level":
        seen = [(self.mean, self.deviation), *((each.score, each.error) for each in observations if not each.size)]
        values, errors = np.transpose(seen)
        return Level(float(np.average(values, weights=errors**-2)), float(np.sum(errors**-2) ** -0.5))


def _responses(rows: Sequence[Observation], start: np.ndarray | float = np.nan) -> tuple[np.ndarray, np.ndarray]:
    """[..., rows] each: the responses and their errors. `start` stands in where a row has none."""
    own, scores, errors = (
        np.array([getattr(row, name) for row in rows], float) for name in ("start", "score", "error")
    )
    starts = np.where(np.isnan(own), start, own)
    units = np.array([effects.unit(row.task, np.array(row.size)) for row in rows])
    return effects.response(starts, scores, units), effects.response_error(starts, scores, errors, units)


def _places(rows: Sequence[Observation]) -> tuple[list[Task], np.ndarray, np.ndarray]:
    sizes, starts = (np.array([getattr(row, name) for row in rows], float) for name in ("size", "start"))
    return [row.task for row in rows], sizes, effects.lowness(starts)


def is_stalled(scores: dict[int, float]) -> bool:
    return scores[max(scores)] - scores[0] < _STALLED


@dataclass(frozen=True, eq=False)
class CurveModel:
    observations: Sequence[Observation]  # of whole curves from size 0: the banks', and the published ones
    spreads: dict[str, Spreads] = field(default_factory=dict)  # each is fitted when it is first needed

    @cached_property
    def curves(self) -> dict[Task, dict[int, float]]:
        return by_task(self.observations)

    @cached_property
    def _published(self) -> list[Task]:
        return [task for task in self.curves if task.study != OWN_STUDY]

    @cached_property
    def _responding(self) -> list[Observation]:
        """The rows of the process. A bank's flat curve is among them, as its text explains it."""
        kept = self._published[:: max(1, -(-len(self._published) // _MOST_PUBLISHED))]
        responding = {task for task in kept if not is_stalled(self.curves[task])}
        return [
            row for row in self.observations if row.size and (row.task.study == OWN_STUDY or row.task in responding)
        ]

    @cached_property
    def _probed(self) -> tuple[list[Task], np.ndarray, np.ndarray]:
        """Tasks, with what their probes missed the start by, and its error."""
        rows = [row for row in self.observations if not row.size and EASE in row.task.features]
        misses = np.array([row.score - float(row.task.features[EASE]) for row in rows])
        return [row.task for row in rows], misses, np.array([row.error for row in rows])

    def _level_kernel(self, *more: Task) -> Kernel:
        tasks = [*self._probed[0], *more]
        return Kernel(effects.LEVEL, effects.design(tasks, np.ones(len(tasks)), np.zeros(len(tasks))))

    def spreads_given(self, known: Collection[str]) -> Spreads:
        """The fewer features are known, the more is left to the effects. So each set of them has its own spreads."""
        if (key := " ".join(name for name in effects.FEATURES if name in known)) not in self.spreads:
            rows = self._responding
            self.spreads[key] = Kernel(effects.RESPONSE, effects.design(*_places(rows), known)).fit(*_responses(rows))
        return self.spreads[key]

    def level_spreads(self) -> Spreads:
        if "level" not in self.spreads:
            self.spreads["level"] = self._level_kernel().fit(*self._probed[1:]) if self._probed[0] else {}
        return self.spreads["level"]

    @cached_property
    def system_gap(self) -> float:
        """The standard deviation of the difference between two systems' starts on one text, in major languages."""
        starts: dict[tuple[str, str], dict[str, float]] = {}
        for task, scores in self.curves.items():
            if not effects.is_rare(task.pair):
                starts.setdefault((task.pair, task.domain), {})[task.system] = scores[0]
        variances = [np.var(list(each.values()), ddof=1) for each in starts.values() if len(each) > 1]
        return float(np.sqrt(2 * np.mean(variances)))

    def measured(self, task: Task) -> list[Task]:
        """The banks' curves that vouch for a task: those of its own setup or, without any, of its way of adapting."""
        banked = [each for each in self.curves if each.study == OWN_STUDY and each.way == task.way]
        return [each for each in banked if each.setup == task.setup] or banked

    def knows(self, task: Task) -> bool:
        return any(each.setup == task.setup for each in self.measured(task))

    def level(self, task: Task) -> Level:
        """From the probe, or else from the setup's other domains, or else from nothing."""
        if EASE in task.features:
            left, _ = self._level_kernel(task).prior(self.level_spreads()).given(*self._probed[1:])
            return Level(float(task.features[EASE] + left.mean[0]), float(np.sqrt(left.covariance[0, 0])))
        if not self.knows(task):
            return Level(_UNKNOWN_START, self.system_gap)
        starts = np.array([self.curves[each][0] for each in self.measured(task)])
        variance = (np.sum((starts - starts.mean()) ** 2) + self.system_gap**2) / len(starts)
        return Level(float(starts.mean()), float(np.sqrt(variance)))

    def _stall(self, task: Task, sizes: np.ndarray) -> tuple[float, Normal]:
        """The chance that the system gains nothing or loses, as published ones did, and its response if so."""
        stalled = {each for each in self._published if is_stalled(self.curves[each])}
        studies = {each.study for each in self.curves}
        rates = {name: fmean(each in stalled for each in self.curves if each.study == name) for name in studies}
        usual = fmean(rates.values())  # each study counts once
        chance = usual if task.study == OWN_STUDY else rates.get(task.study, usual)
        chance *= _TRUST / (_TRUST + (len(self.measured(task)) if self.knows(task) else 0))
        seen = _responses([row for row in self.observations if row.size and row.task in stalled])[0]
        mean, variance = (seen.mean(), seen.var()) if stalled else (0, 1)
        bends = self.spreads_given(self._known(task))["curve * bends"] * effects.bends(sizes)
        return chance, Normal(np.full(len(sizes), mean), variance + bends @ bends.T)

    def _known(self, task: Task) -> Collection[str]:
        """No bank shows what a text says of a language that is still to be learnt, so published runs answer for it."""
        return () if effects.is_rare(task.pair) and not self.knows(task) else task.features

    def _response(self, task: Task, sizes: np.ndarray, starts: np.ndarray, others: Sequence[Observation]) -> Normal:
        """[starts, sizes], given every other task's rows. It is linear in `lowness`, so two values of that give all."""
        rows, count = [*self._responding, *others], len(sizes)
        tasks, places, low = _places(rows)
        asked = [*tasks, *[task] * (2 * count)], np.r_[places, sizes, sizes], np.r_[low, np.repeat([0, 1], count)]
        known = self._known(task)
        kernel = Kernel(effects.RESPONSE, effects.design(*asked, known=known))
        ends, _ = kernel.prior(self.spreads_given(known)).given(*_responses(rows))
        low = effects.lowness(starts)[:, None, None]
        mix = np.concatenate([(1 - low) * np.eye(count), low * np.eye(count)], 2)
        return Normal(mix @ ends.mean, mix @ ends.covariance @ mix.swapaxes(1, 2))

    def curve(
        self, task: Task, level: Level, seen: Sequence[Observation] = (), expected: np.ndarray | None = None
    ) -> Curve:
        """Given further observations, of this task or of others. Scores `expected` at `SIZES` replace the mean.

        The start and whether the system stalls are taken on a grid. Given both, the response is normal.
        """
        own = [row for row in seen if row.task is task and row.size]
        level = level.given([row for row in seen if row.task is task])
        starts = (level.mean + level.deviation * _STARTS).clip(0, effects.TOP)
        sizes = np.r_[[row.size for row in own], _KNOTS]
        usual = self._response(task, sizes, starts, [row for row in seen if row.task is not task and row.size])
        if expected is not None:
            mean = effects.response(expected[0], np.interp(sizes, SIZES, expected), effects.unit(task, sizes))
            usual = Normal(np.broadcast_to(mean, usual.mean.shape), usual.covariance)
        chance, stalled = self._stall(task, sizes)
        kinds = Normal(
            np.stack(np.broadcast_arrays(usual.mean, stalled.mean)),
            np.stack(np.broadcast_arrays(usual.covariance, stalled.covariance)),
        )
        values, errors = _responses(own, starts[:, None])
        posterior, density = kinds.given(values, errors)  # [2, starts, ...]
        odds = density + np.log(errors).sum(1) - _STARTS**2 / 2  # the errors are in proportion to the Jacobian
        weights = (np.exp(odds - odds.max()) * np.array([[1 - chance], [max(chance, 1e-9)]])).ravel().cumsum()
        kind, at = np.divmod(np.searchsorted(weights, (np.arange(DRAWS) + 0.5) / DRAWS * weights[-1]), len(starts))

        roots = np.linalg.cholesky(posterior.covariance + 1e-8 * np.eye(len(_KNOTS)))
        noise = np.random.default_rng(0).standard_normal((DRAWS // 2, len(_KNOTS), 1))
        noise = np.stack([noise, -noise], 1).reshape(DRAWS, -1, 1)
        drawn = posterior.mean[kind, at] + (roots[kind, at] @ noise)[..., 0]
        between = np.array([np.interp(np.log(SIZES.clip(1)), np.log(_KNOTS), each) for each in np.eye(len(_KNOTS))])
        responses, levels = np.vstack([np.median(drawn, 0), drawn]) @ between, np.r_[np.median(starts[at]), starts[at]]
        largest = max((max(self.curves[each]) for each in self.measured(task)), default=0)
        scores = effects.score_of(levels[:, None], responses, effects.unit(task, SIZES))
        return Curve(scores, max([largest, *(row.size for row in own)]))
