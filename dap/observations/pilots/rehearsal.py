"""Fine-tuning copies of the model on parts of a pilot, and scoring each on the rest."""

import sys
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np

from dap.errors import DapError
from dap.observations import cache
from dap.observations.bank.arrays import Arrays
from dap.observations.bank.records import Run, Setup
from dap.observations.measuring.anchor import Job, Outcome, measure_anchor
from dap.observations.measuring.cluster import measure_on_cluster
from dap.observations.measuring.domain import Pairs
from dap.observations.measuring.estimate import SECONDS_A_CHARACTER
from dap.observations.pilots.likeness import bare
from dap.selection.random import shuffled
from dap.text.readers.walk import counted

FOLDS = 3
FEWEST_PAIRS, ADVISED_PAIRS = 180, 200  # a pilot of 200 may lose some to repeats


def _alike(pairs: Pairs) -> list[list[int]]:
    """The places of sources that differ only in case and punctuation, in random order."""
    groups = defaultdict(list)
    for at, (source, _) in enumerate(pairs):
        groups[bare(source)].append(at)
    return [sorted(groups[source], key=pairs.__getitem__) for source in shuffled(groups)]


def check_rehearsal(setup: Setup, pairs: Pairs) -> None:
    """Loads no model."""
    if setup.recipe.method == "external":
        raise DapError(
            "this predictor is for fine-tuning in another toolkit, which --rehearse cannot run; "
            "fine-tune there, and give the scores with --observed"
        )
    if (count := len(_alike(pairs))) < FEWEST_PAIRS:
        raise DapError(
            f"--rehearse needs a pilot of about {ADVISED_PAIRS} pairs, and this one has "
            f"{counted(count, 'distinct pair')}; add pairs, or leave --rehearse out"
        )


def _folds(pairs: Pairs) -> list[list[int]]:
    """Sources that are alike share a fold, or a copy would be scored on what it has learnt by heart."""
    folds: list[list[int]] = [[] for _ in range(FOLDS)]
    for group in _alike(pairs):
        min(folds, key=len).extend(group)
    return folds


def _content(job: Job) -> list[str]:
    setup = job.setup
    return ["rehearsal", str(setup.pair), repr(setup.recipe), job.run.name, *chain(*job.train, *job.test)]


def _effort(job: Job) -> int:
    """Characters that pass through the model."""
    return job.setup.recipe.epochs * sum(map(len, chain(*job.train))) + sum(map(len, chain(*job.test)))


def about(seconds: float) -> str:
    return f"about {counted(round(seconds / 60), 'minute')}" if seconds >= 60 else "under a minute"


def _measured(jobs: Sequence[Job], ray: str | None) -> Iterator[tuple[int, Outcome]]:
    """Each job's position and outcome, with a line of progress once the caller has kept it."""
    began, done, total = time.monotonic(), 0, sum(map(_effort, jobs))
    print(
        f"Rehearsing: {counted(len(jobs), 'run')} to go, {about(total * SECONDS_A_CHARACTER)} for t5-small on two "
        "cores, and longer for a larger model. Finished runs are kept if you stop.",
        file=sys.stderr,
    )
    outcomes = measure_on_cluster(ray, jobs) if ray else enumerate(map(measure_anchor, jobs))
    for number, (at, outcome) in enumerate(outcomes, 1):
        yield at, outcome
        done += _effort(jobs[at])
        spent = time.monotonic() - began
        left = f"; {about(spent * (total - done) / done)} left" if number < len(jobs) else ""
        print(f"Rehearsing: {number} of {len(jobs)} done after {spent:,.0f} s{left}.", file=sys.stderr)


def _scores(jobs: Sequence[Job], ray: str | None) -> list[Arrays]:
    found = [cache.get([job.setup.model], _content(job)) or {} for job in jobs]
    if left := [at for at, scores in enumerate(found) if not scores]:
        for position, outcome in _measured([jobs[at] for at in left], ray):
            at = left[position]
            found[at] = {"chrf": outcome.sentence_chrf}
            cache.put([jobs[at].setup.model], _content(jobs[at]), found[at])
    return found


def trained_on(pairs: int) -> int:
    """About how many of a pilot's pairs each copy is fine-tuned on."""
    return pairs * (FOLDS - 1) // FOLDS


def seconds_for(characters: float, epochs: int) -> float:
    """For t5-small on two cores, and a pilot with so many characters on both sides."""
    return characters * ((FOLDS - 1) * epochs + 1) * SECONDS_A_CHARACTER


def rehearse(setup: Setup, pairs: Pairs, ray: str | None = None, device: str | None = None) -> tuple[int, np.ndarray]:
    """How many pairs each copy was fine-tuned on, and [pairs] the chrF of each from the copy that did not see it.

    `ray` is the address of a cluster to run on. The order of the pairs changes no pair's score.
    """
    check_rehearsal(setup, pairs)
    folds = _folds(pairs)
    sentences, jobs = len(pairs) - max(map(len, folds)), []
    for fold in folds:
        train = [pairs[at] for other in folds if other is not fold for at in other][:sentences]
        jobs.append(Job(setup, Run("the pilot", sentences), train, [pairs[at] for at in fold], device=device))
    chrf = np.concatenate([each["chrf"] for each in _scores(jobs, ray)])
    return sentences, chrf[np.argsort(list(chain(*folds)))]
