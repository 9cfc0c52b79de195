"""One fine-tuning run that is kept: its pairs, and the model with its scores before and after."""

import hashlib
import time
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from dap.adaptation.finetuning import fine_tune
from dap.errors import DapError
from dap.observations.bank.records import Setup
from dap.observations.proof import Proof, Scored
from dap.observations.results import Provenance
from dap.progress import say
from dap.selection.owned import FEWEST_HELD_OUT, OwnedPairs, divide
from dap.selection.partition import Partition
from dap.systems import Checkpoint, Training, load_neural
from dap.text.in_memory import Segment, text_of
from dap.text.readers import ReadOptions, Text, check_language, read_text
from dap.text.segments import normalise

_FIRST_NEWS, _FEWEST_STEPS = 15, 5  # seconds, and the steps that a pace is taken from


def _duration(seconds: float) -> str:
    if seconds < 100:
        return f"{max(5, 5 * round(seconds / 5))} seconds"
    return f"{seconds / 60:.0f} minutes" if seconds < 7200 else f"{seconds / 3600:.1f} hours"


class Progress:
    """Tells the time left from the pace of this run's own steps, at intervals that grow to five minutes."""

    def __init__(self, scoring: float) -> None:
        self._scoring = scoring  # seconds that follow the last step
        self._first: tuple[int, float] | None = None
        self._due = float(_FIRST_NEWS)

    def __call__(self, done: int, total: int) -> None:
        self._first = self._first or (done, time.monotonic())  # loading and the first step are slower than the rest
        steps, spent = done - self._first[0], time.monotonic() - self._first[1]
        if steps >= _FEWEST_STEPS and spent >= self._due and done < total:
            left = spent / steps * (total - done) + self._scoring
            say(f"Fine-tuning: step {done:,} of {total:,}; about {_duration(left)} left, with scoring.")
            self._due = spent + min(max(30, spent / 2), 300)


def owned_pairs(
    text: Text, test: Path | Iterable[Segment] | None, options: ReadOptions, seed: int
) -> tuple[OwnedPairs, list[str]]:
    """With the warnings of reading them."""
    assert options.pair is not None
    given = None
    if test is not None:
        own = replace(options, format=None, sheet=None)
        given = read_text([test], own) if isinstance(test, Path) else text_of(test, "the test set")
    warnings = []
    for each in filter(None, (text, given)):
        if not each.translated:
            raise DapError(
                f"{each.name} holds no finished translations; give a bilingual file, and check ⟦pair⟧ and "
                f"⟦target_column⟧. {' '.join(each.warnings[:1])}"
            )
        check_language(list(each.translated), options.pair.source, f"the source text of {each.name}")
        check_language(list(each.translated.values()), options.pair.target, f"the translated text of {each.name}")
        warnings += each.warnings
    partition = Partition.of(text, seed)
    pairs = divide(partition, test=list(given.translated.items()) if given else ())
    if len(pairs.test) < (2 if given or partition.test else FEWEST_HELD_OUT):
        raise DapError(
            f"too few translations to test on ({len(pairs.test)}); give {4 * FEWEST_HELD_OUT} or more distinct pairs, "
            "or a test set with ⟦test⟧"
        )
    if not pairs.training:
        raise DapError(f"{text.name} holds only the test set and near copies of it; give translations to train on")
    if not given and len(pairs.test) < len(partition.test):
        warnings.append(f"Only {len(pairs.test):,} of the test set's {len(partition.test):,} segments are translated.")
    return pairs, warnings


@dataclass(frozen=True)
class Adapted:
    translator: Any
    training: Training
    proof: Proof
    warnings: list[str]
    checkpoint: Path  # to remove once the model is saved


def adapt_model(setup: Setup, name: str, pairs: OwnedPairs, seed: int, device: str | None, out: Path) -> Adapted:
    """A long run saves itself beside `out`, and the same call resumes from there."""
    model, pair, recipe = setup.model, setup.pair, setup.recipe
    sources, references = map(list, zip(*pairs.test, strict=True))
    baseline = load_neural(model, pair, recipe.prompt, device)
    say(f"Translating {len(sources):,} test segments with {name} as it is.")
    began = time.monotonic()
    before = baseline.translate(sources, recipe)[0]
    progress = Progress(time.monotonic() - began)
    run = hashlib.sha256(repr((baseline.revision, pair, recipe, seed, pairs.training)).encode()).hexdigest()
    checkpoint = Checkpoint(out.resolve().with_name(f".{run[:12]}.checkpoint"))
    del baseline  # one model is in memory at a time

    say(f"Fine-tuning on {len(pairs.training):,} pairs: {recipe}.")
    translator, training = fine_tune(model, pair, pairs.training, recipe, seed, checkpoint, device, progress)
    translator.precision = translator.held_precision  # as it will be when it is loaded again
    say("Translating the test segments with the adapted model.")
    after, cut = translator.translate(sources, recipe)
    warnings = list(translator.warnings)
    if training.cut or cut:
        warnings.append(
            f"Cut at the recipe's {recipe.max_tokens} tokens: {training.cut:,} of the training pairs, "
            f"and {cut:,} of the test segments."
        )
    scored = [Scored.of(list(map(normalise, texts)), references, pair.target) for texts in (after, before)]
    provenance = Provenance(name, pair, recipe.method, len(pairs.training))
    proof = Proof(provenance, sources, references, scored[0], scored[1], seed=seed)
    return Adapted(translator, training, proof, warnings, checkpoint.path)
