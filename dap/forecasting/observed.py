"""The scores of a user's own runs as observations: typed by size, or the results of `dap adapt` and `dap score`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from dap.errors import DapError
from dap.forecasting.baseline import Baseline
from dap.metrics.scale import Metric
from dap.observations import rows
from dap.observations.results import Result, from_the_start
from dap.observations.rows import FINETUNE, MATCHES, ROUNDING_NOISE, RUN_NOISE, Observation, Task


@dataclass(frozen=True)
class Runs:
    """Of one line. Each result comes with the file that it was read from."""

    typed: Sequence[Mapping[int, float]] = ()
    given: Sequence[tuple[Path, Result]] = ()  # each must be of a system and a way that are asked about
    recorded: Sequence[tuple[Path, Result]] = ()  # in the books; those of other systems and ways are passed over
    tested: int | None = None  # the size of the test set behind the typed scores

    @property
    def largest(self) -> int:
        sizes = [result.trained_on for _, result in (*self.given, *self.recorded)]
        return max([0, *sizes, *(size for scores in self.typed for size in scores)])


@dataclass(frozen=True)
class Observed:
    """Of one system and way of adapting."""

    rows: list[Observation]  # in points of the metric. Their task is still to be set
    tried: int  # the largest size of a run, whether or not it is among the rows
    on_new_documents: bool  # the largest of its results held out whole documents
    warnings: list[str]


def _typed(scores: Mapping[int, float], metric: Metric, tested: int) -> list[Observation]:
    for sentences, score in scores.items():
        if not metric.low <= score <= metric.high:
            raise DapError(
                f"the score {score:g} at size {sentences:,} in ⟦observed⟧ is no {metric}; "
                f"give one from {metric.low:g} to {metric.high:g}, or state its scale with ⟦metric⟧"
            )
    if scores and metric.high >= 100 and max(scores.values()) <= 1:
        raise DapError(
            f"the observed scores look like fractions; give {metric} from {metric.low:g} to {metric.high:g}, "
            "or state their scale, like ⟦metric=comet:0-1⟧"
        )
    points = {sentences: metric.points(score) for sentences, score in scores.items()}
    room = min(1, (100 - max(points.values(), default=0)) / 50)  # runs differ less where there is less to gain
    return rows.of_scores(Task("", ""), points, max(RUN_NOISE * room, ROUNDING_NOISE), tested)


def _stored(result: Result, metric: Metric) -> list[Observation]:
    start = metric.points(result.baseline)
    error = float(np.hypot(result.gain_error / metric.point, RUN_NOISE))
    return [
        Observation(Task("", ""), 0, start, float(np.hypot(result.baseline_error / metric.point, ROUNDING_NOISE))),
        Observation(Task("", ""), result.trained_on, metric.points(result.score), error, start),
    ]


def _misfit(file: Path, result: Result, metric: Metric, baseline: Baseline) -> str | None:
    """Why a result says nothing of this forecast."""
    scale = Metric.parse(result.metric)
    if (scale.name.lower(), scale.low, scale.high) != (metric.name.lower(), metric.low, metric.high):
        return f"{file} is in {scale}, and this forecast in {metric}; give ⟦metric={result.metric}⟧"
    if result.pair and result.pair.base != baseline.pair.base:
        return f"{file} is a result for {result.pair}, not {baseline.pair}; correct ⟦pair⟧ or ⟦observed⟧"
    if not baseline.is_called(result.system):
        return f"{file} is a result of {result.system}, not {baseline.name}; name that system, or leave it out"
    way = MATCHES if result.adaptation == MATCHES else FINETUNE
    if result.adaptation and way != baseline.way:
        return f"{file} is a result of another way of adapting; give ⟦adapt={way}⟧"
    return None


def _check_attributed(runs: Runs, metric: Metric, baselines: Sequence[Baseline]) -> None:
    """Each of the user's scores must be of just one system and way."""
    vague = any(size for scores in runs.typed for size in scores)
    for file, result in runs.given:
        misfits = [_misfit(file, result, metric, baseline) for baseline in baselines]
        if all(misfits):
            raise DapError(str(misfits[0]))
        vague |= misfits.count(None) > 1
    if len({baseline.name for baseline in baselines}) > 1 and (vague or runs.typed):
        raise DapError(
            "⟦observed⟧ does not say which engine its scores are of; give one ⟦engine⟧, or each one's result"
        )
    if vague and len(baselines) > 1:
        raise DapError("⟦observed⟧ does not say which way of adapting its scores are of; give ⟦adapt⟧ with that way")


def observations(runs: Runs, metric: Metric, baselines: Sequence[Baseline]) -> list[Observed]:
    """For each system and way. A run counts once."""
    _check_attributed(runs, metric, baselines)
    typed = [row for scores in runs.typed for row in _typed(scores, metric, runs.tested or rows.TYPED_TEST_SEGMENTS)]
    found = []
    for baseline in baselines:
        recorded = runs.recorded
        if not baseline.is_named:  # the system that was adapted last stands for the one that is not named
            recorded = [each for each in recorded if each[1].system == recorded[-1][1].system]
        results = [each for each in (*runs.given, *recorded) if not _misfit(*each, metric, baseline)]
        fair = from_the_start([result for _, result in results if not result.post_edited])
        own = [*typed, *(row for result in fair for row in _stored(result, metric))]
        sizes = [*(row.size for row in typed), *(result.trained_on for _, result in results)]
        warnings = [
            f"The result in {file} is against post-edits, which flatter the system that they began with, so it was "
            "not counted; score on a test set that was translated from scratch."
            for file, result in results
            if result.post_edited
        ]
        warnings += [
            f"The score at {row.size:,} in ⟦observed⟧ is under half of that at 0; check it, as few runs lose so much."
            for row in typed
            if row.start and row.score < row.start / 2
        ]
        distinct = {(row.size, round(row.score, 3)): row for row in own}
        is_new = bool(fair) and fair[-1].held_out == "documents"
        found.append(Observed(list(distinct.values()), max(sizes, default=0), is_new, warnings))
    return found
