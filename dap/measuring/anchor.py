"""One anchor, from a fresh baseline to its scores. Nothing here touches a bank, so it can run on any machine."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from dap.bank.records import Anchor, Run, Setup
from dap.errors import DapError
from dap.measuring.domain import Pairs
from dap.text.scoring import score
from dap.translators import Training, Translations, load_translator
from dap.translators.allocator import keep_freed_memory


@dataclass(frozen=True)
class Job:
    setup: Setup
    run: Run
    train: Pairs
    test: Pairs
    general: Pairs = ()


@dataclass(frozen=True)
class Outcome:
    anchor: Anchor
    sentence_chrf: np.ndarray
    baseline: Translations | None  # at size 0, the pass that the features come from too


@contextmanager
def enough_memory() -> Iterator[None]:
    try:
        yield
    except (MemoryError, RuntimeError) as error:
        # torch reports a failed CPU allocation as a plain RuntimeError.
        signs = ("out of memory", "allocate memory", "bad_alloc")
        if isinstance(error, RuntimeError) and not any(sign in str(error).lower() for sign in signs):
            raise
        raise DapError(
            "out of memory; the bank keeps every finished anchor, so free some memory and run the same command again"
        ) from error


def measure_anchor(job: Job, checkpoint: Path | None = None) -> Outcome:
    import torch

    keep_freed_memory()
    recipe, baseline = job.setup.recipe, None
    sources, references = zip(*job.test, strict=True)
    with enough_memory():
        translator = load_translator(job.setup.model, job.setup.pair)
        training = Training("float32", 0, 0.0)
        if job.train:
            training = translator.fine_tune(job.train, recipe, job.run.seed, checkpoint)
        began = time.monotonic()
        if not job.train and recipe.beam == 1:
            baseline = translator.analyse(sources, recipe.max_tokens)
            texts, cut = baseline.texts, int(baseline.cut.sum())
        else:
            texts, cut = translator.translate(sources, recipe)
        scores = score(texts, references)
        seconds = round(training.seconds + time.monotonic() - began, 2)
        general = None
        if job.general:
            general_sources, general_references = zip(*job.general, strict=True)
            general = score(translator.translate(general_sources, recipe)[0], general_references).chrf
    machine = (translator.device, torch.get_num_threads(), training.precision)
    anchor = Anchor(
        job.run, scores.chrf, scores.corpus_chrf, scores.bleu, seconds, *machine, training.cut, cut, general
    )
    return Outcome(anchor, scores.sentence_chrf, baseline)
