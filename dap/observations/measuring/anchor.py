"""One anchor, from a fresh baseline to its scores. Nothing here touches a bank, so it can run on any machine."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from dap.adaptation.finetuning import fine_tune
from dap.observations.bank.records import Anchor, Run, Setup
from dap.observations.measuring.domain import Pairs
from dap.systems import Checkpoint, Training, Translations, load_translator
from dap.systems.allocator import keep_freed_memory
from dap.systems.device import enough_memory
from dap.text.scoring import score


@dataclass(frozen=True)
class Job:
    setup: Setup
    run: Run
    train: Pairs
    test: Pairs
    general: Pairs = ()
    device: str | None = None  # None for the best that the machine has


@dataclass(frozen=True)
class Outcome:
    anchor: Anchor
    sentence_chrf: np.ndarray
    baseline: Translations | None  # at size 0, the pass that the features come from too


@enough_memory()
def measure_anchor(job: Job, checkpoint: Path | None = None, on_save: Callable[[], None] = lambda: None) -> Outcome:
    """A long run resumes from `checkpoint`, saves to it, and calls `on_save` each time."""
    keep_freed_memory()
    model, pair, recipe, baseline = job.setup.model, job.setup.pair, job.setup.recipe, None
    sources, references = zip(*job.test, strict=True)
    if job.train:
        saving = Checkpoint(checkpoint, on_save) if checkpoint else None
        translator, training = fine_tune(model, pair, job.train, recipe, job.run.seed, saving, job.device)
    else:
        translator, training = load_translator(model, pair, recipe.prompt, job.device), Training("float32", 0, 0.0)
    began = time.monotonic()
    if not job.train and recipe.beam == 1:
        baseline = translator.analyse(sources, recipe.max_tokens)
        texts, cut = baseline.texts, int(baseline.cut.sum())
    else:
        texts, cut = translator.translate(sources, recipe)
    scores = score(texts, references, pair.target)
    seconds = round(training.seconds + time.monotonic() - began, 2)
    general = None
    if job.general:
        general_sources, general_references = zip(*job.general, strict=True)
        general = score(translator.translate(general_sources, recipe)[0], general_references).chrf
    import torch

    machine = (translator.device, torch.get_num_threads(), training.precision)
    quality = (scores.chrf, scores.corpus_chrf, scores.bleu)
    anchor = Anchor(job.run, *quality, seconds, *machine, training.cut, cut, general, translator.revision)
    return Outcome(anchor, scores.sentence_chrf, baseline)
