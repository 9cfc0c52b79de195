"""One anchor, from a fresh baseline to its scores. Nothing here touches a bank, so it can run on any machine."""

import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from dap.adaptation.finetuning import fine_tune
from dap.adaptation.matches import Shown, choose_examples, conversation
from dap.observations.bank.records import Anchor, Run, Setup
from dap.observations.measuring.domain import Pairs
from dap.systems import Checkpoint, Training, Translations, load_chat, load_translator
from dap.systems.allocator import keep_freed_memory
from dap.systems.base import Replies
from dap.systems.device import enough_memory
from dap.systems.recipe import MATCHES
from dap.text.scoring import Scores, score, sentence_chrf


@dataclass(frozen=True)
class Job:
    setup: Setup
    run: Run
    train: Pairs
    test: Pairs
    general: Pairs = ()
    device: str | None = None  # None for the best that the machine has
    spare: Pairs = ()  # of the domain, to stand in for general examples


@dataclass(frozen=True)
class Outcome:
    anchor: Anchor
    sentence_chrf: np.ndarray
    baseline: Translations | None  # at size 0, the pass that the features come from too
    of_matches: Mapping[str, np.ndarray] = field(default_factory=dict)  # as `Bank.scores` names them


def _with_matches(job: Job) -> Outcome:
    pair, recipe = job.setup.pair, job.setup.recipe
    model = load_chat(job.setup.model, pair, job.device)
    began = time.monotonic()

    def translated(test: Pairs) -> tuple[list[Shown], Replies, Scores]:
        shown = choose_examples(test, job.train, recipe.examples, pair, job.spare)
        asked = [
            conversation(source, each.examples, pair, recipe) for (source, _), each in zip(test, shown, strict=True)
        ]
        replies = model.reply(asked, recipe.max_tokens)
        return shown, replies, score(replies.texts, [reference for _, reference in test], pair.target)

    shown, replies, scores = translated(job.test)
    seconds = round(time.monotonic() - began, 2)
    general = translated(job.general)[2].chrf if job.general else None
    import torch

    machine = (model.device, torch.get_num_threads(), model.reply_precision)
    quality = (scores.chrf, scores.corpus_chrf, scores.bleu)
    anchor = Anchor(job.run, *quality, seconds, *machine, 0, replies.cut, general, model.revision)
    copied = [each.examples[-1][1] if each.examples else "" for each in shown]
    control = sentence_chrf(copied, [reference for _, reference in job.test])
    more = {"closeness": np.array([each.closeness for each in shown]), "match_chrf": control}
    return Outcome(anchor, scores.sentence_chrf, None, more)


@enough_memory()
def measure_anchor(job: Job, checkpoint: Path | None = None, on_save: Callable[[], None] = lambda: None) -> Outcome:
    """A long run resumes from `checkpoint`, saves to it, and calls `on_save` each time."""
    keep_freed_memory()
    if job.setup.recipe.method == MATCHES:
        return _with_matches(job)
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
