"""One anchor, from a fresh baseline to its scores. Nothing here touches a bank, so it can run on any machine."""

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from dap.adaptation.finetuning import fine_tune
from dap.adaptation.matches import Shown, choose_examples
from dap.metrics.bleu import bleu
from dap.metrics.chrf import chrf, corpus_chrf
from dap.observations.bank.records import Anchor, Run, Setup
from dap.observations.measuring.domain import Pairs
from dap.observations.measuring.prompting import Prompt, ask, chrf_of, prompts
from dap.systems import Checkpoint, System, Training, Translations, Translator, load_chat, load_translator
from dap.systems.device import enough_memory, keep_freed_memory
from dap.systems.recipe import MATCHES


@dataclass(frozen=True)
class Job:
    setup: Setup
    run: Run
    train: Pairs
    test: Pairs
    general: Pairs = ()
    device: str | None = None  # None for the best that the machine has
    spare: Pairs = ()  # of the domain, to stand in for general examples
    endpoint: System | None = None  # where the setup's model is, if it is not local

    def prompts(self) -> tuple[list[Shown], list[Prompt]]:
        """With matches: for the test pairs, and then the general ones."""
        pair, recipe, scored = self.setup.pair, self.setup.recipe, [*self.test, *self.general]
        shown = choose_examples(scored, self.train, recipe.examples, pair, self.spare)
        return shown, prompts(scored, shown, pair, recipe)


@dataclass(frozen=True)
class Outcome:
    anchor: Anchor
    sentence_chrf: np.ndarray  # NaN where an endpoint gave no translation
    baseline: Translations | None  # at size 0, the pass that the features come from too
    of_matches: Mapping[str, np.ndarray] = field(default_factory=dict)  # as `Bank.scores` names them


def quality(texts: Sequence[str | None], test: Pairs, language: str) -> tuple[np.ndarray, tuple[float, float, float]]:
    """Each segment's chrF, and an anchor's three scores over those that have a translation."""
    each = chrf_of(texts, [reference for _, reference in test])
    both = [(text, reference) for text, (_, reference) in zip(texts, test, strict=True) if text is not None]
    kept, references = [text for text, _ in both], [reference for _, reference in both]
    return each, (float(np.nanmean(each)), corpus_chrf(kept, references), bleu(kept, references, language).value)


def _threads(job: Job) -> int:
    if job.endpoint:
        return 0
    import torch

    return torch.get_num_threads()


def _with_matches(job: Job) -> Outcome:
    setup, tested = job.setup, len(job.test)
    model = load_chat(job.endpoint or System(setup.model, device=job.device), setup.pair)
    began = time.monotonic()
    shown, asked = job.prompts()
    replies = ask(model, asked[:tested], setup.recipe)
    each, scores = quality(replies.texts, job.test, setup.pair.target)
    seconds, general = round(time.monotonic() - began, 2), None
    if job.general:
        general = quality(ask(model, asked[tested:], setup.recipe).texts, job.general, setup.pair.target)[1][0]
    machine = (model.device, _threads(job), model.precision)
    anchor = Anchor(job.run, *scores, seconds, *machine, 0, replies.cut, general, model.revision)
    copied = [own.examples[-1][1] if own.examples else "" for own in shown[:tested]]
    control = chrf(copied, [reference for _, reference in job.test]).segments
    closeness = np.array([own.closeness for own in shown[:tested]])
    return Outcome(anchor, each, None, {"closeness": closeness, "match_chrf": control})


@enough_memory()
def measure_anchor(
    job: Job,
    checkpoint: Path | None = None,
    on_save: Callable[[], None] = lambda: None,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> Outcome:
    """A long run resumes from `checkpoint`, saves to it, and calls `on_save` each time. `progress` counts steps."""
    keep_freed_memory()
    if job.setup.recipe.method == MATCHES:
        return _with_matches(job)
    model, pair, recipe, baseline = job.setup.model, job.setup.pair, job.setup.recipe, None
    sources = [source for source, _ in job.test]
    translator: Translator
    if job.train:
        saving = Checkpoint(checkpoint, on_save) if checkpoint else None
        translator, training = fine_tune(model, pair, job.train, recipe, job.run.seed, saving, job.device, progress)
    else:
        translator = load_translator(model, pair, recipe.prompt, job.device)
        training = Training(translator.precision, 0, 0.0)
    began = time.monotonic()
    if not job.train and recipe.beam == 1:
        baseline = translator.analyse(sources, recipe.max_tokens)
        texts, cut = baseline.texts, int(baseline.cut.sum())
    else:
        texts, cut = translator.translate(sources, recipe)
    each, scores = quality(texts, job.test, pair.target)
    seconds, general = round(training.seconds + time.monotonic() - began, 2), None
    if job.general:
        general_sources, general_references = zip(*job.general, strict=True)
        general = chrf(translator.translate(general_sources, recipe)[0], general_references).value
    machine = (translator.device, _threads(job), training.precision)
    anchor = Anchor(job.run, *scores, seconds, *machine, training.cut, cut, general, translator.revision)
    return Outcome(anchor, each, baseline)
