"""How long the runs that are left will take."""

from collections.abc import Sequence

import numpy as np

from dap.observations.bank.records import Run
from dap.observations.measuring.runner import Loaded
from dap.systems import DEFAULT_MODEL
from dap.systems.recipe import MATCHES

SCORING_AS_SENTENCES = 100  # scoring an anchor takes about as long as fine-tuning on this many more
# For a bank of the default model with no timed run: on two AVX2 cores, per character of both sides and epoch.
SECONDS_A_CHARACTER = 4e-4


def _effort(step: Loaded, run: Run) -> float:
    """Characters that pass through training. With matches, a run takes as long at every size."""
    recipe = step.bank.setup.recipe
    characters = float(np.mean([len(source) + len(target) for source, target in step.domain.train[:1000]]))
    if recipe.method == MATCHES:
        return len(step.domain.test) * characters
    return (run.sentences + SCORING_AS_SENTENCES) * characters * recipe.epochs


def seconds_left(steps: Sequence[Loaded]) -> list[tuple[Loaded, Run, float | None]]:
    """Each run left, once, at the median pace of its bank's finished runs; None where there is no pace to go by."""
    paces: dict[object, list[float]] = {step.bank.path: [] for step in steps}
    for step in {(step.bank.path, step.domain.name): step for step in steps}.values():
        timed = [each for each in step.bank.anchors() if each.run.domain == step.domain.name and each.run.sentences]
        paces[step.bank.path] += [each.seconds / _effort(step, each.run) for each in timed if each.seconds]
    for step in steps:
        if not paces[step.bank.path] and step.bank.setup.model == DEFAULT_MODEL:
            paces[step.bank.path] = [SECONDS_A_CHARACTER]
    left = {(step.bank.path, run): step for step in steps for run in step.left()}
    return [
        (step, run, _effort(step, run) * float(np.median(paces[path])) if paces[path] else None)
        for (path, run), step in left.items()
    ]
