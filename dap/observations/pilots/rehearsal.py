"""Trying a way of adapting on a pilot, with each pair scored by a system that has not seen it."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import chain
from pathlib import Path

import numpy as np

from dap.adaptation.base import Lesson, Pairs
from dap.adaptation.glossary import Glossary
from dap.adaptation.ways import way_of
from dap.errors import DapError
from dap.observations import cache
from dap.observations.bank.arrays import Arrays
from dap.observations.bank.records import Setup
from dap.progress import say, working
from dap.systems import System, paid
from dap.systems.recipe import MATCHES, Recipe
from dap.text.languages import Pair
from dap.trials import trial as trials
from dap.trials.cluster import run_on_cluster
from dap.trials.folds import FOLDS, alike, folds_by_document, folds_by_run
from dap.trials.trial import Result, Trial, chrf_of, run_trial

FEWEST_PAIRS = 180  # a pilot of 200 may lose some to repeats
ADVISED_PAIRS = 200
FEWEST_WITH_MEMORY = 20  # as they are only scored
_PROMPTS_A_PART = 100  # for a local model; each part's scores are kept


class Split(StrEnum):
    """What a rehearsal kept apart from the pairs that it adapted on."""

    DOCUMENTS = "documents"
    RUNS = "runs"  # of neighbours, where the pairs do not tell enough documents apart
    MEMORY = "memory"  # the whole pilot, as the system was adapted on the memory alone


@dataclass(frozen=True)
class Rehearsal:
    """Each array is [pairs] in the pilot's order, less any pair for which the system gave no translation."""

    sentences: int  # trained on, or in the memory
    before: np.ndarray  # chrF
    after: np.ndarray
    closeness: float | None = None  # with matches: the mean of the best one's, squared
    added_tokens: float = 0.0  # with matches: the mean that they add to a prompt without examples
    with_glossary: np.ndarray | None = None  # chrF of the system as it is before, but for the terms in its prompt
    held_out: Split = Split.RUNS


@dataclass(frozen=True)
class _Part:
    """A trial on some of the pilot's pairs."""

    role: str  # the array of `Rehearsal` that its scores go to
    places: list[int]
    trial: Trial


def check_rehearsal(setup: Setup, pairs: Pairs, memory: Pairs = ()) -> None:
    """Loads no model."""
    if setup.recipe.method == "external":
        raise DapError(
            "this predictor is for fine-tuning in another toolkit, which ⟦rehearse⟧ cannot run; "
            "fine-tune there, and give the scores with ⟦observed⟧"
        )
    count = len(alike(pairs))
    if count < (FEWEST_WITH_MEMORY if memory else FEWEST_PAIRS):
        advised = FEWEST_WITH_MEMORY if memory else ADVISED_PAIRS
        raise DapError(
            f"⟦rehearse⟧ needs a sample of about {advised} distinct pairs, and this one has {count:,}; "
            "add pairs, or leave ⟦rehearse⟧ out"
        )


def trained_on(pairs: int) -> int:
    """About how many of a pilot's pairs each copy is fine-tuned on."""
    return pairs * (FOLDS - 1) // FOLDS


def _unadapted(system: System, pair: Pair, recipe: Recipe, pairs: Pairs) -> Lesson:
    lesson = Lesson(system, pair, replace(recipe, prompt=system.prompt or recipe.prompt), spare=sorted(pairs))
    way_of(lesson)
    return lesson


def translate(system: System, pair: Pair, recipe: Recipe, pairs: Pairs) -> Sequence[str | None]:
    """A pilot's sources, as the system translates them at size 0. None stands for a failure."""
    trial = Trial(_unadapted(system, pair, recipe, pairs), [pairs])
    with working("Translating the sample", trial.effort) as task:
        result = run_trial(trial, task=task)
    for warning in result.warnings:
        say(f"dap: warning: {warning}")
    return result.tests[0].output.texts


def _parts(role: str, lesson: Lesson, pairs: Pairs, places: list[int]) -> Iterator[_Part]:
    """A local language model is slow with prompts, so it gets them in parts."""
    is_slow = lesson.system.is_local and lesson.recipe.method == MATCHES
    count = -(-len(places) // _PROMPTS_A_PART) if is_slow else 1
    for first in range(count):
        own = places[first::count]
        yield _Part(role, own, Trial(lesson, [[pairs[at] for at in own]], f"the sample at {len(lesson.pairs):,}"))


def _with_terms(unadapted: Lesson, pairs: Pairs, order: list[int], glossary: Glossary) -> Iterator[_Part]:
    """A prompt without a term is the unadapted one, so it is left out, or an endpoint has its reply stored."""
    if unadapted.system.own:
        raise DapError("DaP cannot show a ⟦glossary⟧ to your own ⟦system⟧; leave it out")
    recipe = unadapted.recipe
    if recipe.method != MATCHES:
        recipe = Recipe(MATCHES, max_tokens=recipe.max_tokens, prompt=recipe.prompt, examples=0)
    places = [at for at in order if unadapted.system.url or glossary.terms_in(*pairs[at])]
    return _parts("with_glossary", replace(unadapted, recipe=recipe, glossary=glossary), pairs, places)


def _by_fold(unadapted: Lesson, pairs: Pairs, folds: list[list[int]]) -> Iterator[_Part]:
    size = len(pairs) - max(map(len, folds))
    for fold in folds:
        others = [pairs[at] for other in folds if other is not fold for at in other]
        yield from _parts("after", replace(unadapted, pairs=others[:size]), pairs, fold)


def _plan(
    unadapted: Lesson, pairs: Pairs, glossary: Glossary | None, memory: Pairs, groups: Sequence[Hashable] | None
) -> tuple[list[_Part], Split]:
    """The glossary comes first, as not every model can be shown terms."""
    order = sorted(range(len(pairs)), key=pairs.__getitem__)
    parts = list(_with_terms(unadapted, pairs, order, glossary)) if glossary and glossary.segments_shown(pairs) else []
    parts += _parts("before", unadapted, pairs, order)
    if memory:
        return [*parts, *_parts("after", replace(unadapted, pairs=memory), pairs, order)], Split.MEMORY
    if folds := groups and folds_by_document(pairs, groups):
        return [*parts, *_by_fold(unadapted, pairs, folds)], Split.DOCUMENTS
    return [*parts, *_by_fold(unadapted, pairs, folds_by_run(pairs))], Split.RUNS


def announce(
    system: System,
    pair: Pair,
    recipe: Recipe,
    pairs: Pairs,
    memory: Pairs,
    terms: Glossary | None,
    groups: Sequence[Hashable] | None = None,
) -> None:
    """What a pilot and its rehearsal will take of an endpoint, before the pilot is paid for."""
    parts, _ = _plan(_unadapted(system, pair, recipe, pairs), pairs, terms, memory, groups)
    trials.announce(part.trial for part in parts)


def _content(trial: Trial) -> list[str]:
    lesson = trial.lesson
    counts = f"{len(lesson.pairs)} {len(lesson.spare)} {len(trial.tests[0])}"
    pairs = chain(*lesson.pairs, *lesson.spare, *trial.tests[0])
    terms = [repr(lesson.glossary.terms_in(*each)) for each in trial.tests[0]] if lesson.glossary else []
    return ["rehearsal", str(lesson.pair), repr(lesson.recipe), counts, *pairs, *terms]


def _cached(trial: Trial) -> Arrays | None:
    """Any other system than a local model has its translations stored instead."""
    system = trial.lesson.system
    return cache.get([system.model], _content(trial)) if system.is_local else None


def _checkpoints() -> Path:
    """They have learnt the user's text, so they lie with the stored replies and not in the cache."""
    return paid.folder().with_name("checkpoints")


def _results(left: Sequence[Trial], ray: str | None) -> Iterator[tuple[int, Result]]:
    checkpoints = [trial.checkpoint(_checkpoints()) for trial in left]
    if left[0].lesson.system.is_local:
        say(f"Rehearsing: runs to go: {len(left)}. Finished ones are kept if you stop.")
    with working("Rehearsing", sum(trial.effort for trial in left)) as task:
        if ray:
            results = run_on_cluster(ray, left, checkpoints, task)
        else:
            results = enumerate(run_trial(trial, each, task) for trial, each in zip(left, checkpoints, strict=True))
        for at, result in results:
            yield at, result
            if checkpoint := checkpoints[at]:
                checkpoint.remove()


def _scores(planned: Sequence[Trial], ray: str | None) -> list[Arrays]:
    found = [_cached(trial) or {} for trial in planned]
    left = [at for at, scores in enumerate(found) if not scores]
    for position, result in _results([planned[at] for at in left], ray) if left else ():
        at = left[position]
        [tested] = result.tests
        added = np.full(len(tested.chrf), tested.output.added_tokens)
        found[at] = {"chrf": tested.chrf, "closeness": tested.output.closeness, "added_tokens": added}
        system = planned[at].lesson.system
        if system.is_local:
            cache.put([system.model], _content(planned[at]), found[at])
    return found


def rehearse(
    system: System,
    pair: Pair,
    recipe: Recipe,
    pairs: Pairs,
    outputs: Sequence[str | None] | None = None,
    glossary: Glossary | None = None,
    ray: str | None = None,
    memory: Pairs = (),
    groups: Sequence[Hashable] | None = None,
) -> Rehearsal:
    """`outputs` is what `translate` gave for the pairs, if it has run. `ray` is a cluster to fine-tune on.

    With a `memory`, which holds none of the pairs, the system is adapted on that alone, and once. `groups` names each
    pair's document, or has None for it; a document stays in one fold, if there are enough of them to fill the folds.
    Otherwise runs of neighbours do, so give the pairs in the order of their files.
    """
    unadapted = _unadapted(system, pair, recipe, pairs)
    check_rehearsal(Setup(system.model, pair, recipe), pairs, memory)
    if system.own:
        system.own.check_adapts()
    parts, held_out = _plan(unadapted, pairs, glossary, memory, groups)
    if outputs is not None:
        parts = [part for part in parts if part.role != "before"]
    trials.announce(part.trial for part in parts)
    found = _scores([part.trial for part in parts], ray if system.is_local else None)

    def gathered(role: str, name: str, start: np.ndarray) -> np.ndarray:
        values = start.copy()
        for part, scores in zip(parts, found, strict=True):
            if part.role == role:
                values[part.places] = scores[name]
        return values

    blank = np.zeros(len(pairs))
    before = gathered("before", "chrf", blank) if outputs is None else chrf_of(outputs, [each for _, each in pairs])
    after = gathered("after", "chrf", blank)
    with_glossary = gathered("with_glossary", "chrf", before)
    scored = np.isfinite(before + after + with_glossary)
    if lost := int((np.isfinite(before) & ~scored).sum()):
        say(f"dap: warning: The rehearsal leaves out {lost:,} more of the segments, which got no translation in it.")
    sentences = len(parts[-1].trial.lesson.pairs)
    rehearsal = Rehearsal(sentences, before[scored], after[scored], held_out=held_out)
    if any(part.role == "with_glossary" for part in parts):
        rehearsal = replace(rehearsal, with_glossary=with_glossary[scored])
    if recipe.method != MATCHES:
        return rehearsal
    return replace(
        rehearsal,
        closeness=float(np.mean(gathered("after", "closeness", blank)[scored] ** 2)),
        added_tokens=float(gathered("after", "added_tokens", blank).mean()),
    )
