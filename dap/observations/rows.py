"""Everything that is known of any learning curve, as rows of one kind. Scores and errors are in chrF points."""

import csv
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import numpy as np

from dap.text.segments import TEST_SEGMENTS

FINETUNE = "finetune"
MATCHES = "matches"
WAYS = (FINETUNE, MATCHES)
OWN_STUDY = "dap"  # the banks, and a user's runs
ENGINE = "engine "  # begins the name of a vendor's system
UNKNOWN = "unknown"  # in place of a system's name
PUBLISHED = Path(__file__).with_name("published.csv")  # experiments/published_runs.py writes it
RUN_NOISE = 0.3  # the standard deviation of one fine-tuning run
ROUNDING_NOISE = 0.05  # that of a typed score
_PUBLISHED_NOISE = 1.2  # that of a published run, by the gaps between those at 6,000 and 6,600
_GAIN_SPREAD = 12  # the standard deviation of one segment's gain: the median over t5-small's domains, at 1,000
TYPED_TEST_SEGMENTS = 200  # what a typed score is taken to rest on, where the user does not say


@dataclass(frozen=True, eq=False)
class Task:
    """What one curve is of: a system that is adapted in one way to one domain. An empty label matches no bank's."""

    system: str
    pair: str
    way: str = FINETUNE
    recipe: str = ""
    domain: str = ""
    family: str = ""
    study: str = OWN_STUDY
    probe: str = ""  # the setup whose model gave the features that need one
    features: Mapping[str, np.ndarray] = field(default_factory=dict)

    @property
    def setup(self) -> str:
        return f"{self.system} {self.pair} {self.recipe}"

    @property
    def is_published(self) -> bool:
        return self.study != OWN_STUDY

    @property
    def is_engine(self) -> bool:
        """Whether it is a production system that someone else adapts. One that is not named is taken for that."""
        return self.system == UNKNOWN or self.system.startswith(ENGINE)

    @property
    def is_production(self) -> bool:
        return self.is_published or self.is_engine


@dataclass(frozen=True)
class Observation:
    task: Task
    size: int
    score: float
    error: float  # the standard error of the gain over `start` or, without one, of the score
    start: float | None = None  # the score at size 0 on the same test set


def of_scores(
    task: Task, scores: Mapping[int, float], noise: float = RUN_NOISE, tested: int | None = None
) -> list[Observation]:
    """Runs on one test set, by size. Where that is a sample of `tested` segments, a gain has its sampling error too.

    The score at size 0 stays exact: it is what the user's gains and targets count from.
    """
    error = float(np.hypot(noise, _GAIN_SPREAD / np.sqrt(tested))) if tested else noise
    return [
        Observation(task, size, score, error, scores.get(0)) if size else Observation(task, 0, score, ROUNDING_NOISE)
        for size, score in scores.items()
    ]


def _sampling_error(values: np.ndarray) -> float:
    """Of a sample's mean, as a measurement of a test set's. A forecast is of that, and it is a sample too."""
    return float(values.std(ddof=1) * np.sqrt(1 / len(values) + 1 / TEST_SEGMENTS))


def of_pilot(task: Task, scores: np.ndarray) -> Observation:
    """From the unadapted system's score on each pair."""
    return Observation(task, 0, float(scores.mean()), float(np.hypot(_sampling_error(scores), ROUNDING_NOISE)))


def of_rehearsal(task: Task, size: int, before: np.ndarray, after: np.ndarray) -> Observation:
    noise = RUN_NOISE if task.way == FINETUNE else ROUNDING_NOISE
    error = float(np.hypot(_sampling_error(after - before), noise))
    return Observation(task, size, float(after.mean()), error, float(before.mean()))


def by_task(observations: Sequence[Observation]) -> dict[Task, dict[int, float]]:
    """Each curve's scores by size."""
    curves: dict[Task, dict[int, float]] = {}
    for each in observations:
        curves.setdefault(each.task, {})[each.size] = each.score
    return curves


def published_table(path: Path) -> list[dict[str, str]]:
    """Without its lines of credit."""
    lines = path.read_text(encoding="utf-8").splitlines()
    return list(csv.DictReader(line for line in lines if not line.startswith("#")))


@cache
def published() -> list[Observation]:
    """Other people's runs of production-size systems, which come without their text."""
    found = []
    for row in published_table(PUBLISHED):
        corpus = f"{row['study']} {row['corpus']}"
        task = Task(row["system"], row["pair"], domain=corpus, family=corpus, study=row["study"])
        points = (point.split("=") for point in row["scores"].split())
        found += of_scores(task, {int(size): float(score) for size, score in points}, _PUBLISHED_NOISE)
    return found
