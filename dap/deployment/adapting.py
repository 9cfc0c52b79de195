"""One adaptation that is kept: a folder with the adapted system and its proof, or with an engine's training files."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import compress
from pathlib import Path
from typing import Any

from dap.adaptation import export
from dap.adaptation.base import Adapted, Lesson, Pairs
from dap.adaptation.finetuning import FineTuned
from dap.adaptation.folder import CARD, GLOSSARY, MEMORY, PROMPT, RESULT, UNNAMED, AdaptedFolder
from dap.adaptation.glossary import Glossary
from dap.adaptation.matches import opening
from dap.adaptation.saving import new_folder, save
from dap.errors import DapError
from dap.forecasting.baseline import Baseline
from dap.observations.measuring.domain import PILOT_PAIRS
from dap.observations.proof import Proof
from dap.observations.proving import HeldOut, prove_adapted
from dap.observations.results import FORMAT, RECORD, Provenance
from dap.progress import say, working
from dap.report.proof import model_card
from dap.storage.writing import write_bytes, write_json
from dap.systems import default_recipe, known_model
from dap.systems.recipe import MATCHES, Recipe, checked_prompt
from dap.text.checks.outputs import Origin, check_output
from dap.text.languages import Pair
from dap.text.segments import normalise
from dap.trials.trial import Result, Trial, announce, run_trial

OWN = "own"  # in a result, the adaptation of the user's own system
_STILL_THERE = 0.9  # the share of an earlier round's pairs from which the new ones are taken to include them


@dataclass(frozen=True)
class TestSet:
    name: str
    pairs: Pairs
    documents: Sequence[str] = ()  # of each pair, if they are known
    post_edited: bool | None = None  # by the setting or the file's record; None leaves it to the outputs to show


@dataclass(frozen=True)
class Choices:
    """What `dap adapt` may be told beside the system."""

    seed: int = 0
    recipe: Mapping[str, Any] = field(default_factory=dict)  # settings that replace those of the forecast
    glossary: Glossary | None = None
    is_loaded: bool = False  # the model was given loaded, so its folder will not last
    request: str = ""  # the prompt of an engine's training conversations; empty for DaP's own
    least_pairs: int | None = None  # that an engine needs, where the user knows it


@dataclass(frozen=True)
class Kept:
    """What was written to the folder."""

    record: dict[str, Any]  # adaptation.json, and with `proofs` the fields that result.json has beside the first's
    proofs: list[tuple[str, Proof]]  # by test set; none for an engine that DaP cannot run
    warnings: list[str]


def _provenance(system: str, pair: Pair, way: str, size: int, test: TestSet, facts: Mapping[str, Any]) -> Provenance:
    return Provenance(system, pair, way, size, facts.get("domain"), facts.get("held_out"), test.post_edited)


def _record(provenance: Provenance, segments: int, facts: Mapping[str, Any]) -> dict[str, Any]:
    return {"format": FORMAT, **provenance.fields(), "segments": segments, **facts}


def _test_files(number: int, files: Mapping[str, bytes]) -> dict[str, bytes]:
    """The first test set is in test/, the second in test-2/, and so on."""
    return {name.replace("test/", f"test-{number + 1}/") if number else name: each for name, each in files.items()}


def _export(
    baseline: Baseline, pairs: Pairs, tests: Sequence[TestSet], out: Path, choices: Choices, facts: Mapping[str, Any]
) -> Kept:
    pair = baseline.pair
    request = choices.request and checked_prompt(choices.request)
    upload = export.upload(pairs, pair, baseline.product, choices.least_pairs)
    provenance = _provenance(baseline.name, pair, "external", len(upload.training), tests[0], facts)
    record = _record(provenance, len(tests[0].pairs), {"validation": len(upload.validation), **facts})
    files: dict[str, bytes] = {}
    for number, test in enumerate(tests):
        files |= _test_files(number, export.files_of_test_set(test.pairs, pair, baseline.product, test.documents))
    with new_folder(out, files) as folder:
        upload.write(folder, request)
        write_json(folder / RECORD, record)
    return Kept(record, [], upload.warnings)


def _recipe(baseline: Baseline, settings: Mapping[str, Any], warnings: list[str]) -> Recipe:
    assert baseline.system
    usual = baseline.recipe
    if baseline.system.own:
        if settings:
            raise DapError("⟦recipe⟧ is for a model that DaP adapts, and your ⟦system⟧ adapts itself; leave it out")
        return Recipe("external")
    method = usual.changed(settings).method
    if method == "external":
        raise DapError("DaP cannot run another toolkit's recipe; for training files, give ⟦engine⟧")
    if (method == MATCHES) != (usual.method == MATCHES):
        raise DapError(f"the ⟦recipe⟧ has the method {method}, which is not ⟦adapt={baseline.way}⟧")
    start = usual
    if method != usual.method:
        start = replace(default_recipe(baseline.system.model, method), prompt=usual.prompt)
    recipe = start.changed(settings)
    if recipe != usual:
        warnings.append(f"This is not the recipe that a forecast is for: it has {recipe.differences(usual)}.")
    return recipe


def _goes_on_from(baseline: Baseline, pairs: Pairs) -> AdaptedFolder | None:
    """The earlier round whose weights are trained further. With its pairs at hand, its base is adapted afresh."""
    parent = baseline.parent
    if parent is None or parent.recipe.method == MATCHES:
        return None
    if parent.is_on_its_bases_curve and parent.share_among(pairs) >= _STILL_THERE:
        say(f"The pairs include those of {parent.path}, so its base is adapted afresh on them all, as forecast.")
        return None
    if not parent.has_weights:
        raise DapError(
            f"{parent.path} is an adapter, which DaP does not train further; give its base as ⟦model⟧, "
            "with its earlier pairs and the new ones"
        )
    return parent


def _unlearnt(test: TestSet, earlier: AdaptedFolder, warnings: list[str]) -> TestSet:
    learnt = earlier.has_learnt([source for source, _ in test.pairs])
    pairs = [pair for pair, is_learnt in zip(test.pairs, learnt, strict=True) if not is_learnt]
    if len(pairs) < max(2, len(test.pairs) / 2):
        raise DapError(f"{earlier.path} was trained on most of {test.name}; give its own test/test.tmx as ⟦test⟧")
    if learnt.any():
        warnings.append(f"Left out {learnt.sum():,} segments of {test.name} that {earlier.path} was trained on.")
    return replace(test, pairs=pairs, documents=list(compress(test.documents, ~learnt)))


def _held_out(test: TestSet, training: Pairs) -> HeldOut:
    sources, references = zip(*test.pairs, strict=True)
    held_out = HeldOut(sources, references, test.documents, post_edited=test.post_edited)
    return held_out.beside_training(source for source, _ in training)


def _files(lesson: Lesson, tests: Sequence[TestSet], before: Result, after: Result) -> dict[str, bytes]:
    """A segment without a translation has an empty line."""
    files: dict[str, bytes] = {}
    for number, test in enumerate(tests):
        own = export.files_of_test_set(test.pairs, lesson.pair, documents=test.documents)
        for name, result in ((export.BEFORE, before), (export.AFTER, after)):
            own[name] = export.as_lines(normalise(text or "") for text in result.tests[number].output.texts)
        files |= _test_files(number, own)
    if lesson.recipe.method == MATCHES:
        files[MEMORY] = export.as_lines(map("\t".join, lesson.pairs))
        files[PROMPT] = export.as_lines([opening(lesson.pair, lesson.recipe)])
    if lesson.glossary:
        files[GLOSSARY] = export.as_lines(map("\t".join, lesson.glossary.terms))
    return files


def _warnings(lesson: Lesson, after: Result) -> list[str]:
    warnings = [*after.conditions.warnings, *after.warnings]
    training = after.conditions.training.cut
    tested = sum(each.output.cut for each in after.tests)
    if lesson.system.is_local and (training or tested):
        warnings.append(
            f"Cut at the recipe's {lesson.recipe.max_tokens} tokens: {training:,} of the training pairs, "
            f"and {tested:,} of the test segments."
        )
    return warnings


def _before_and_after(
    lesson: Lesson, tests: Sequence[TestSet], out: Path
) -> tuple[Result, Result, Adapted, Path | None]:
    """With the adapted system, and the checkpoint to remove once that is saved."""
    scored = [test.pairs for test in tests]
    before = Trial(replace(lesson, pairs=(), glossary=None, spare=lesson.pairs[:PILOT_PAIRS]), scored)
    after = Trial(lesson, scored)
    announce([before, after])
    checkpoint = after.checkpoint(out.resolve().parent)
    kept: list[Adapted] = []
    with working("Adapting and scoring", before.effort + after.effort) as task:
        unadapted = run_trial(before, task=task)
        adapted = run_trial(after, checkpoint, task, kept.append)
    return unadapted, adapted, kept[0], checkpoint.path if checkpoint else None


def adapt_into(
    baseline: Baseline,
    pairs: Pairs,
    tests: Sequence[TestSet],
    out: Path,
    choices: Choices | None = None,
    facts: Mapping[str, Any] | None = None,
) -> Kept:
    """Adapts the system on all the pairs and proves its gain on each test set, the first of which gives the result.

    An engine that DaP cannot run gets training files. `out` is a new folder, and a long run saves itself beside it.
    `facts` are further fields for the record.
    """
    choices = choices or Choices()
    if choices.glossary and not (baseline.system and baseline.way == MATCHES):
        raise DapError("a ⟦glossary⟧ is shown in a prompt; give ⟦adapt=matches⟧ with a ⟦model⟧ or a ⟦url⟧")
    if baseline.system is None:
        if choices.recipe:
            raise DapError("⟦recipe⟧ is for a model that DaP adapts, and an ⟦engine⟧ has its own; leave it out")
        return _export(baseline, pairs, tests, out, choices, facts or {})
    system = baseline.system
    if system.own:
        system.own.check_adapts()
    warnings: list[str] = []
    recipe = _recipe(baseline, choices.recipe, warnings)
    if earlier := _goes_on_from(baseline, pairs):
        system = replace(system, model=str(earlier.path.resolve()))
        tests = [_unlearnt(test, earlier, warnings) for test in tests]
    known = known_model(system.model) if system.is_local else None
    base = known if choices.is_loaded else system.model
    lesson = Lesson(system, baseline.pair, recipe, pairs, choices.seed, glossary=choices.glossary, is_kept=True)
    way = OWN if system.own else recipe.method
    provenance = _provenance(known or base or UNNAMED, lesson.pair, way, len(pairs), tests[0], facts or {})

    say(f"Adapting {provenance.system} on {len(pairs):,} pairs" + ("." if system.own else f": {recipe}."))
    before, after, adapted, checkpoint = _before_and_after(lesson, tests, out)
    proofs = [
        prove_adapted(_held_out(test, pairs), old.output.texts, new.output.texts, provenance, choices.seed)
        for test, old, new in zip(tests, before.tests, after.tests, strict=True)
    ]
    first = proofs[0]
    check_output(first.after.texts, first.references, first.sources, name="the adapted output", origin=Origin.MODEL)
    record = _record(provenance, len(first.references), facts or {})
    if others := [{"name": test.name, **proof.fields()} for test, proof in zip(tests[1:], proofs[1:], strict=True)]:
        record["other_tests"] = others
    conditions = after.conditions
    with new_folder(out, _files(lesson, tests, before, after)) as folder:
        example = save(adapted.translator, recipe, base, folder) if isinstance(adapted, FineTuned) else None
        rows: dict[str, object] = {"Revision": conditions.revision}
        rows["Training"] = f"{len(pairs):,} pairs, seed {choices.seed}, in {conditions.training.precision}"
        card = model_card(first, recipe, rows, base if system.is_local else None, example)
        write_bytes(folder / CARD, card.encode())
        write_json(folder / RECORD, record)
        write_json(folder / RESULT, first.fields() | record)
        kept = AdaptedFolder(folder, base, lesson.pair, recipe, len(pairs), conditions.revision, system.url)
        kept.write(lesson, earlier)
    if checkpoint:
        checkpoint.unlink(missing_ok=True)
    named = [(test.name, proof) for test, proof in zip(tests, proofs, strict=True)]
    return Kept(record, named, warnings + before.warnings + _warnings(lesson, after))
