"""One anchor: a trial, as a bank records it. Nothing here touches a bank."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from dap.adaptation.base import Lesson, Pairs
from dap.metrics.bleu import bleu
from dap.metrics.chrf import chrf, corpus_chrf
from dap.observations.bank.records import Anchor, Run, Setup
from dap.systems import Checkpoint, System, Translations
from dap.systems.recipe import MATCHES
from dap.trials.trial import Result, Trial, run_trial


@dataclass(frozen=True)
class Outcome:
    anchor: Anchor
    sentence_chrf: np.ndarray  # NaN where the system gave no translation
    baseline: Translations | None  # at size 0, the pass that the features come from too
    of_matches: Mapping[str, np.ndarray] = field(default_factory=dict)  # as `Bank.scores` names them


def quality(texts: Sequence[str | None], scores: np.ndarray, test: Pairs, language: str) -> tuple[float, float, float]:
    """An anchor's three scores, over the segments that have a translation. `scores` is each one's chrF."""
    kept = [text for text in texts if text is not None]
    references = [reference for text, (_, reference) in zip(texts, test, strict=True) if text is not None]
    return float(np.nanmean(scores)), corpus_chrf(kept, references), bleu(kept, references, language).value


@dataclass(frozen=True)
class Job:
    """An anchor that is still to be measured."""

    setup: Setup
    run: Run
    train: Pairs
    test: Pairs
    general: Pairs = ()
    spare: Pairs = ()  # of the domain, to stand in for general examples
    system: System | None = None  # None for the setup's model, on the best device that the machine has

    @property
    def trial(self) -> Trial:
        setup = self.setup
        system = self.system or System(setup.model)
        lesson = Lesson(system, setup.pair, setup.recipe, self.train, self.run.seed, self.spare)
        return Trial(lesson, [self.test, self.general] if self.general else [self.test], str(self.run))

    def outcome(self, result: Result) -> Outcome:
        tested, *general = result.tests
        output = tested.output
        conditions = result.conditions
        anchor = Anchor(
            self.run,
            *quality(output.texts, tested.chrf, self.test, self.setup.pair.target),
            seconds=round(conditions.training.seconds + tested.seconds, 2),
            device=conditions.device,
            threads=conditions.threads,
            precision=conditions.training.precision,
            cut_train=conditions.training.cut,
            cut_test=output.cut,
            general_chrf=float(np.nanmean(general[0].chrf)) if general else None,
            revision=conditions.revision,
        )
        if self.setup.recipe.method != MATCHES:
            return Outcome(anchor, tested.chrf, output.analysis)
        control = chrf(output.copied, [reference for _, reference in self.test]).segments
        return Outcome(anchor, tested.chrf, None, {"closeness": output.closeness, "match_chrf": control})


def measure_anchor(job: Job, checkpoint: Path | None = None) -> Outcome:
    """A long run saves itself to `checkpoint`, and resumes from there."""
    return job.outcome(run_trial(job.trial, Checkpoint(checkpoint) if checkpoint else None))
