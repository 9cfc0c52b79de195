"""One trial: a system, a way of adapting, training pairs and test sets in, and a score for each segment out."""

import hashlib
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from dap.adaptation.base import Adapted, Conditions, Lesson, Output, Pairs
from dap.adaptation.finetuning import FineTuned
from dap.adaptation.matches import conversations
from dap.adaptation.ways import adapt, way_of
from dap.metrics.chrf import chrf
from dap.progress import Task, working
from dap.systems import Checkpoint, System, hub
from dap.systems.device import enough_memory
from dap.systems.endpoint import Endpoint
from dap.text.checks.failures import Cause, failures, messages
from dap.text.checks.outputs import CheckedOutput, Origin, check_output
from dap.text.segments import normalise
from dap.trials.failed import forget
from dap.trials.progress import part_of

_TRANSLATING_AS_TRAINING = 0.2  # the time to translate a segment, as a share of that to train on a pair
_FAULTS = (Cause.EMPTY, Cause.MESSAGE, Cause.GARBLED)


@dataclass(frozen=True)
class Trial:
    lesson: Lesson
    tests: Sequence[Pairs]
    name: str = "the trial"  # for messages

    @property
    def trains(self) -> bool:
        """Whether DaP itself trains a model."""
        return way_of(self.lesson) is FineTuned and bool(self.lesson.pairs)

    @property
    def training_effort(self) -> int:
        return len(self.lesson.pairs) if self.trains else 0

    @property
    def effort(self) -> float:
        """In pairs trained on."""
        return self.training_effort + _TRANSLATING_AS_TRAINING * sum(map(len, self.tests))

    def checkpoint(self, folder: Path) -> Checkpoint | None:
        """Its name follows from all that training depends on, so only the same trial resumes from it."""
        if not self.trains:
            return None
        lesson = self.lesson
        content = (hub.stored_revision(lesson.system.model), lesson.pair, lesson.recipe, lesson.seed, lesson.pairs)
        return Checkpoint(folder / f".{hashlib.sha256(ascii(content).encode()).hexdigest()[:12]}.checkpoint")


@dataclass(frozen=True)
class Tested:
    """One test set's translations and scores."""

    output: Output
    chrf: np.ndarray  # [segments], and NaN where the system gave no translation
    seconds: float  # of translating
    warnings: Sequence[str] = ()  # of what was left out or taken off


@dataclass(frozen=True)
class Result:
    tests: list[Tested]  # in the trial's order
    conditions: Conditions

    @property
    def warnings(self) -> list[str]:
        return [warning for tested in self.tests for warning in tested.warnings]


def chrf_of(texts: Sequence[str | None], references: Sequence[str]) -> np.ndarray:
    """[segments], and NaN where there is no translation."""
    scores = chrf([text or "" for text in texts], references).segments
    return np.where([text is None for text in texts], np.nan, scores)


def _checked(texts: Sequence[str | None], system: System, test: Pairs) -> CheckedOutput:
    """The user's own system is scored on its very words, but for what only a fault around it can have written."""
    sources = [source for source, _ in test]
    references = [reference for _, reference in test]
    if not system.own:
        return check_output(texts, references, sources, name=f"the replies of {system.model}", origin=Origin.ENDPOINT)
    name = f"the translations of {system.model}"
    causes = failures([normalise(text or "") for text in texts], references, sources)
    sound = CheckedOutput(name, list(texts), {}, []).without({at: why for at, why in causes.items() if why in _FAULTS})
    checked = check_output(sound.texts, references, sources, name=name, origin=Origin.MODEL)
    return replace(checked, warnings=sound.warnings)


def _tested(adapted: Adapted, lesson: Lesson, test: Pairs) -> Tested:
    """A local model has earned its score however bad, as the banks' models did."""
    began = time.monotonic()
    output = adapted.translate(test)
    warnings: list[str] = []
    if not lesson.system.is_local:
        failed = messages([normalise(text or "") for text in output.texts], [reference for _, reference in test])
        forget(lesson, [test[row] for row in failed])
        checked = _checked(output.texts, lesson.system, test)
        output = replace(output, texts=checked.texts, cut=len(checked.causes))
        warnings = checked.warnings
    scores = chrf_of(output.texts, [reference for _, reference in test])
    return Tested(output, scores, time.monotonic() - began, warnings)


@enough_memory()
def run_trial(
    trial: Trial,
    checkpoint: Checkpoint | None = None,
    task: Task | None = None,
    keep: Callable[[Adapted], object] = lambda adapted: None,
) -> Result:
    """It advances `task` by its effort, and a listener that raises cancels it.

    The same trial resumes from `checkpoint`, which the caller removes once the result is safe. The adapted system
    is let go at the end, so that one model is in memory at a time, unless `keep` takes it.
    """
    if task is None:
        with working("Adapting and scoring", trial.effort) as own:
            return run_trial(trial, checkpoint, own, keep)
    with part_of(task, trial.training_effort):
        adapted = adapt(trial.lesson, checkpoint)
    tested = []
    for test in trial.tests:
        with part_of(task, _TRANSLATING_AS_TRAINING * len(test)):
            tested.append(_tested(adapted, trial.lesson, test))
    keep(adapted)
    return Result(tested, adapted.conditions)


def announce(trials: Iterable[Trial]) -> None:
    """Says what these trials of one system will take of its endpoint, and refuses too much, before any is paid for."""
    paid = [trial for trial in trials if trial.lesson.system.url]
    if paid:
        asked = [each for trial in paid for test in trial.tests for each in conversations(trial.lesson, test)[1]]
        Endpoint(paid[0].lesson.system).announce(asked)
