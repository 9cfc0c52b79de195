"""The scores of a user's own runs: typed by size, or as the results of `dap adapt` and `dap score`."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path

import numpy as np

from dap.errors import DapError
from dap.forecasting.baseline import Baseline
from dap.metrics.scale import Metric
from dap.observations import rows
from dap.observations.results import read_result
from dap.observations.rows import FINETUNE, MATCHES, ROUNDING_NOISE, RUN_NOISE, Observation, Task
from dap.storage.settings import Rule
from dap.text.sizes import size

_One = Mapping[int, float] | str | os.PathLike[str]
Observed = _One | Iterable[_One]


def _typed(scores: Mapping[int, float], metric: Metric) -> list[Observation]:
    for sentences, score in scores.items():
        size(sentences, "an observed size")
        if not Rule(float, metric.low, metric.high).allows(score):
            raise DapError(
                f"the score {score} at size {sentences:,} is no {metric}; "
                f"give one from {metric.low:g} to {metric.high:g}, or state its scale with ⟦metric⟧"
            )
    if scores and metric.high >= 100 and max(scores.values()) <= 1:
        raise DapError(
            f"the observed scores look like fractions; give {metric} from {metric.low:g} to {metric.high:g}, "
            "or state their scale, like ⟦metric=comet:0-1⟧"
        )
    points = {sentences: metric.points(score) for sentences, score in scores.items()}
    room = min(1, (100 - max(points.values(), default=0)) / 50)  # runs differ less where there is less to gain
    return rows.of_scores(Task("", "", way=""), points, max(RUN_NOISE * room, ROUNDING_NOISE))


def _stored(path: Path, metric: Metric, baseline: Baseline) -> list[Observation]:
    result = read_result(path)
    scale = Metric.parse(result.metric)
    if (scale.name.lower(), scale.low, scale.high) != (metric.name.lower(), metric.low, metric.high):
        raise DapError(f"{path} is in {scale}, and this forecast in {metric}; give ⟦metric={result.metric}⟧")
    if result.pair and result.pair.base != baseline.pair.base:
        raise DapError(f"{path} is a result for {result.pair}, not {baseline.pair}; correct ⟦pair⟧ or ⟦observed⟧")
    names = {baseline.name, baseline.system.model if baseline.system else ""}
    if result.system and baseline.is_named and Path(result.system).name not in {Path(each).name for each in names}:
        raise DapError(f"{path} is a result of {result.system}, not {baseline.name}; name that system, or leave it out")
    way = {None: "", MATCHES: MATCHES}.get(result.adaptation, FINETUNE)
    task, start = Task("", "", way), metric.points(result.baseline)
    error = float(np.hypot(result.gain_error / metric.point, RUN_NOISE))
    return [
        Observation(task, 0, start, float(np.hypot(result.baseline_error / metric.point, ROUNDING_NOISE))),
        Observation(task, result.trained_on, metric.points(result.score), error, start),
    ]


def read_observed(given: Observed | None, metric: Metric, baselines: list[Baseline]) -> list[list[Observation]]:
    """For each way of adapting, in points of the metric. Their task is still to be set."""
    found = []
    for each in [given] if isinstance(given, Mapping | str | os.PathLike) else given or ():
        if not isinstance(each, Mapping | str | os.PathLike):
            raise DapError("give the observed scores by size, like {0: 48.1, 300: 51.0}, or as a result's file")
        found += _typed(each, metric) if isinstance(each, Mapping) else _stored(Path(each), metric, baselines[0])
    ways = [each.way for each in baselines]
    if len(ways) > 1 and any(row.size and not row.task.way for row in found):
        raise DapError("⟦observed⟧ does not say which way of adapting its scores are of; give ⟦adapt⟧ with that way")
    if other := next((row.task.way for row in found if row.task.way not in ("", *ways)), None):
        raise DapError(f"⟦observed⟧ holds a result of another way of adapting; give ⟦adapt={other}⟧")
    return [[row for row in found if row.task.way in ("", way)] for way in ways]
