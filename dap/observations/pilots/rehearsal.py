"""Trying a way of adapting on a pilot, with each pair scored by a system that has not seen it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from typing import Any

import numpy as np

from dap.adaptation.glossary import Glossary
from dap.adaptation.matches import Shown, choose_examples
from dap.errors import DapError
from dap.observations import cache
from dap.observations.bank.records import Run, Setup
from dap.observations.measuring.anchor import Job, Outcome, measure_anchor
from dap.observations.measuring.cluster import measure_on_cluster
from dap.observations.measuring.domain import Pairs
from dap.observations.measuring.prompting import Prompt, ask, chrf_of, prompts
from dap.progress import say
from dap.selection.random import shuffled
from dap.systems import System, load_chat, load_translator
from dap.systems.device import keep_freed_memory
from dap.systems.endpoint import Endpoint, about_tokens
from dap.systems.pace import Pace
from dap.systems.recipe import MATCHES, Recipe
from dap.text.checks.likeness import bare
from dap.text.languages import Pair

FOLDS = 3
FEWEST_PAIRS, ADVISED_PAIRS = 180, 200  # a pilot of 200 may lose some to repeats
FEWEST_WITH_MEMORY = 20  # as they are only scored
_SCORING_AS_TRAINING = 0.3  # the time to translate a pair, as a share of that to train on it
_PROMPTS_A_PART = 100  # for a local model; each part's scores are kept


@dataclass(frozen=True)
class Rehearsal:
    """Each array is [pairs] in the pilot's order, less any pair for which an endpoint gave no translation."""

    sentences: int  # trained on, or in the memory
    before: np.ndarray  # chrF
    after: np.ndarray
    closeness: float | None = None  # with matches: the mean of the best one's, squared
    added_tokens: float = 0.0  # with matches: the mean that they add to a prompt without examples
    with_glossary: np.ndarray | None = None  # chrF of the system as it is before, but for the terms in its prompt


def _alike(pairs: Pairs) -> list[list[int]]:
    """The places of sources that differ only in case and punctuation, in random order."""
    groups = defaultdict(list)
    for at, (source, _) in enumerate(pairs):
        groups[bare(source)].append(at)
    return [sorted(groups[source], key=pairs.__getitem__) for source in shuffled(groups)]


def check_rehearsal(setup: Setup, pairs: Pairs, memory: Pairs = ()) -> None:
    """Loads no model."""
    if setup.recipe.method == "external":
        raise DapError(
            "this predictor is for fine-tuning in another toolkit, which ⟦rehearse⟧ cannot run; "
            "fine-tune there, and give the scores with ⟦observed⟧"
        )
    fewest, advised = (FEWEST_WITH_MEMORY, FEWEST_WITH_MEMORY) if memory else (FEWEST_PAIRS, ADVISED_PAIRS)
    if (count := len(_alike(pairs))) < fewest:
        raise DapError(
            f"⟦rehearse⟧ needs a pilot of about {advised} distinct pairs, and this one has {count:,}; "
            "add pairs, or leave ⟦rehearse⟧ out"
        )


def trained_on(pairs: int) -> int:
    """About how many of a pilot's pairs each copy is fine-tuned on."""
    return pairs * (FOLDS - 1) // FOLDS


def _setup(system: System, pair: Pair, recipe: Recipe) -> Setup:
    if system.url and recipe.method != MATCHES:
        raise DapError("DaP cannot fine-tune a model behind ⟦url⟧; give ⟦adapt=matches⟧")
    return Setup(system.model, pair, replace(recipe, prompt=system.prompt or recipe.prompt))


def _unadapted(setup: Setup, pairs: Pairs) -> list[Shown]:
    """What a segment is shown at size 0."""
    if setup.recipe.method != MATCHES:
        return [Shown(()) for _ in pairs]
    return choose_examples(pairs, (), setup.recipe.examples, setup.pair, sorted(pairs))


def translate(system: System, pair: Pair, recipe: Recipe, pairs: Pairs) -> Sequence[str | None]:
    """A pilot's sources, as the system translates them at size 0. None stands for an endpoint's failure."""
    setup = _setup(system, pair, recipe)
    if recipe.method == MATCHES:
        asked = prompts(pairs, _unadapted(setup, pairs), pair, setup.recipe)
        return ask(load_chat(system, pair), asked, recipe).texts
    translator = load_translator(system.model, pair, setup.recipe.prompt, system.device)
    return translator.translate([source for source, _ in pairs], setup.recipe)[0]


def _folds(pairs: Pairs) -> list[list[int]]:
    """Sources that are alike share a fold, or a copy would be scored on what it has learnt by heart."""
    folds: list[list[int]] = [[] for _ in range(FOLDS)]
    for group in _alike(pairs):
        min(folds, key=len).extend(group)
    return folds


def _content(job: Job) -> list[str]:
    setup = job.setup
    return ["rehearsal", str(setup.pair), repr(setup.recipe), job.run.name, *chain(*job.train, *job.test)]


def _measured(jobs: Sequence[Job], ray: str | None) -> Iterator[tuple[int, Outcome]]:
    say(f"Rehearsing: runs to go: {len(jobs)}. Finished ones are kept if you stop.")
    if ray:
        yield from measure_on_cluster(ray, jobs)
        return
    # In pairs trained on.
    pace, efforts = Pace("Rehearsing"), [len(job.train) + len(job.test) * _SCORING_AS_TRAINING for job in jobs]

    def progress(at: int, step: int, steps: int) -> None:
        pace(sum(efforts[:at]) + len(jobs[at].train) * step / steps, sum(efforts))

    for at, job in enumerate(jobs):
        yield at, measure_anchor(job, progress=partial(progress, at))


def _run(jobs: Sequence[Job], ray: str | None) -> list[np.ndarray]:
    """Each job's chrF, from the cache where it is there."""
    found = [cache.get([job.setup.model], _content(job)) or {} for job in jobs]
    if left := [at for at, scores in enumerate(found) if not scores]:
        for position, outcome in _measured([jobs[at] for at in left], ray):
            at = left[position]
            found[at] = {"chrf": outcome.sentence_chrf}
            cache.put([jobs[at].setup.model], _content(jobs[at]), found[at])
    return [each["chrf"] for each in found]


def _prompted(system: System, setup: Setup, asked: Sequence[Prompt]) -> np.ndarray:
    """[prompts, 2]: the chrF of each one's reply, and its tokens."""
    if system.url:
        parts = [list(range(len(asked)))]  # at once, so that the whole cost is told and checked first
    else:
        keep_freed_memory()
        count = -(-len(asked) // _PROMPTS_A_PART)
        parts = [list(range(first, len(asked), count)) for first in range(count)]  # alike, so that one tells the pace
    contents = [["prompts", repr(setup.recipe), *(repr(asked[at]) for at in part)] for part in parts]
    found, left = np.zeros((len(asked), 2)), []
    for part, content in zip(parts, contents, strict=True):
        if not system.url and (stored := cache.get([system.model], content)):
            found[part] = stored["scores"]
        else:
            left.append((part, content))
    if not left:
        return found
    if not system.url:
        say(f"Rehearsing: prompts to go: {sum(len(part) for part, _ in left):,}. Finished ones are kept if you stop.")
    model, pace = load_chat(system, setup.pair), Pace("Rehearsing")
    pace(0, len(left))
    for done, (part, content) in enumerate(left, 1):
        replies = ask(model, [asked[at] for at in part], setup.recipe)
        found[part] = np.c_[chrf_of(replies.texts, [asked[at].reference for at in part]), replies.prompt_tokens]
        if not system.url:
            cache.put([system.model], content, {"scores": found[part]})
        pace(done, len(left))
    return found


def _with_terms(setup: Setup, pairs: Pairs, glossary: Glossary | None) -> tuple[list[int], list[Prompt]]:
    """The places of the pairs that hold a term, and their prompts."""
    if glossary is None:
        return [], []
    both = zip(pairs, _unadapted(setup, pairs), strict=True)
    shown = [replace(each, terms=glossary.terms_in(source)) for (source, _), each in both]
    places = [at for at, each in enumerate(shown) if each.terms]
    return places, prompts([pairs[at] for at in places], [shown[at] for at in places], setup.pair, setup.recipe)


def _placed(scores: np.ndarray, places: Sequence[int], others: np.ndarray) -> np.ndarray:
    changed = scores.copy()
    changed[list(places)] = others
    return changed


def _added_tokens(matched: Sequence[Prompt], tokens: np.ndarray, plain: Sequence[Prompt]) -> float:
    """The prompts without examples are never sent, so the counted tokens are divided by length."""
    own, bare_tokens = (sum(about_tokens(each.turns) for each in asked) for asked in (matched, plain))
    return float(tokens.mean() * (1 - bare_tokens / own))


def _with_matches(
    system: System, setup: Setup, pairs: Pairs, memory: Pairs, before: np.ndarray | None, glossary: Glossary | None
) -> Rehearsal:
    pair, recipe = setup.pair, setup.recipe
    shown = choose_examples(pairs, memory or pairs, recipe.examples, pair, pairs)
    matched, (places, termed) = prompts(pairs, shown, pair, recipe), _with_terms(setup, pairs, glossary)
    general = prompts(pairs, _unadapted(setup, pairs), pair, recipe) if before is None else []
    found = _prompted(system, setup, [*matched, *termed, *general])
    after, with_terms, unadapted = np.split(found, [len(matched), len(matched) + len(termed)])
    before = unadapted[:, 0] if before is None else before
    with_glossary = _placed(before, places, with_terms[:, 0])
    scored = np.isfinite(before + after[:, 0] + with_glossary)
    closeness = float(np.mean(np.square([each.closeness for each in shown]), where=scored))
    added = _added_tokens(matched, after[:, 1], prompts(pairs, [Shown(()) for _ in pairs], pair, recipe))
    sentences = len(memory) or len(pairs) - 1
    return Rehearsal(sentences, before, after[:, 0], closeness, added, with_glossary if glossary else None)


def announce(system: System, pair: Pair, recipe: Recipe, pairs: Pairs, memory: Pairs, terms: Glossary | None) -> None:
    """What a pilot and its rehearsal will take of an endpoint, before the pilot is paid for."""
    setup, pairs = _setup(system, pair, recipe), sorted(pairs)
    shown = [*_unadapted(setup, pairs), *choose_examples(pairs, memory or pairs, recipe.examples, pair, pairs)]
    asked = [*prompts(2 * pairs, shown, pair, setup.recipe), *_with_terms(setup, pairs, terms)[1]]
    Endpoint(system).announce([each.turns for each in asked])


def _fine_tuned(
    system: System,
    setup: Setup,
    pairs: Pairs,
    memory: Pairs,
    before: np.ndarray | None,
    glossary: Glossary | None,
    ray: str | None,
) -> Rehearsal:
    places, termed = _with_terms(setup, pairs, glossary)
    with_terms = _prompted(system, setup, termed)  # first, as not every model can be shown terms
    if before is None:
        [before] = _run([Job(setup, Run("the pilot", 0), [], pairs, device=system.device)], ray)
    folds = [list(range(len(pairs)))] if memory else _folds(pairs)
    sentences, jobs = len(memory) or len(pairs) - max(map(len, folds)), []
    for fold in folds:
        train = memory or [pairs[at] for other in folds if other is not fold for at in other][:sentences]
        jobs.append(Job(setup, Run("the pilot", sentences), train, [pairs[at] for at in fold], device=system.device))
    after = np.concatenate(_run(jobs, ray))[np.argsort(list(chain(*folds)))]
    with_glossary = _placed(before, places, with_terms[:, 0]) if glossary else None
    return Rehearsal(sentences, before, after, with_glossary=with_glossary)


def rehearse(
    system: System,
    pair: Pair,
    recipe: Recipe,
    pairs: Pairs,
    outputs: Sequence[str | None] | None = None,
    glossary: Glossary | None = None,
    ray: str | None = None,
    memory: Pairs = (),
) -> Rehearsal:
    """`outputs` is what `translate` gave for the pairs, if it has run. `ray` is a cluster to fine-tune on.

    With a `memory`, which holds none of the pairs, the system is adapted on that alone, and once.
    The order of the pairs changes no pair's score.
    """
    setup = _setup(system, pair, recipe)
    check_rehearsal(setup, pairs, memory)
    if glossary:
        termed = sum(bool(glossary.terms_in(source)) for source, _ in pairs)
        say(f"Pilot segments that hold a term of the glossary: {termed:,} of {len(pairs):,}.")
    order = sorted(range(len(pairs)), key=pairs.__getitem__)
    before = None if outputs is None else chrf_of(outputs, [reference for _, reference in pairs])[order]
    given = (system, setup, [pairs[at] for at in order], memory, before, glossary)
    found = _with_matches(*given) if recipe.method == MATCHES else _fine_tuned(*given, ray)
    scores: dict[str, Any] = {
        name: each[np.argsort(order)] for name, each in vars(found).items() if isinstance(each, np.ndarray)
    }
    scored = np.isfinite(sum(scores.values()))
    return replace(found, **{name: each[scored] for name, each in scores.items()})
