"""`dap.adapt` and `dap.score`."""

import dataclasses
import os
import textwrap
from collections.abc import Iterable, Sequence
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

from dap.api.arguments import File, Files, Model, Reading, Segments, file_or, model_files, names_of, path_of
from dap.api.forecasting import forecast
from dap.errors import DapError
from dap.estimates import Estimate
from dap.storage.destinations import check_destination
from dap.storage.settings import Rule
from dap.storage.writing import write_bytes, write_json
from dap.text.languages import Pair
from dap.text.segments import MAX_SENTENCES

if TYPE_CHECKING:
    from dap.decision.outcome import Outlay
    from dap.observations.bank.records import Setup
    from dap.observations.proof import Proof
    from dap.observations.results import Provenance
    from dap.report.proof import Expectation
    from dap.selection.owned import OwnedPairs

Scores = File | Iterable[float]
_SEED = Rule(int, 0, MAX_SENTENCES)


class Evaluation:
    """A system's score on a test set. With a baseline, it has that one's score, the gain, and `p`, of no gain."""

    def __init__(self, proof: "Proof", expectation: "Expectation", warnings: list[str]) -> None:
        self._proof, self._expectation, self.warnings = proof, expectation, warnings
        self.score: float = proof.after.score(proof.metric).value
        self.baseline: float | None = proof.before.score(proof.metric).value if proof.before else None
        self.gain: Estimate | None = Estimate(gain.value, gain.low, gain.high) if (gain := proof.gain) else None
        self.p: float | None = gain.p if gain else None

    def to_dict(self) -> dict[str, Any]:
        """What `dap score --json` prints."""
        from dap.report.fields import payback_fields

        payback = self._expectation.payback
        return self._proof.fields() | ({"payback": payback_fields(payback)} if payback else {})

    def to_text(self) -> str:
        """What `dap score` prints."""
        from dap.report.proof import text

        return "\n\n".join(filter(None, [text(self._proof), textwrap.fill(self._expectation.in_money, 110)]))

    def _repr_html_(self) -> str:
        from dap.report.proof import notebook_view

        return notebook_view(self._proof, self._expectation)

    def __repr__(self) -> str:
        from dap.report.proof import headline

        return f"<Evaluation: {headline(self._proof)}>"


@dataclasses.dataclass(frozen=True)
class Adaptation:
    """What `dap.adapt` wrote to `folder`. An engine has no evaluation until its output is given to `dap.score`."""

    folder: Path
    evaluation: Evaluation | None
    warnings: list[str]
    _record: dict[str, Any] = dataclasses.field(repr=False)

    @property
    def gain(self) -> Estimate | None:
        return self.evaluation.gain if self.evaluation else None

    def to_dict(self) -> dict[str, Any]:
        """What `dap adapt --json` prints. For a model, that is `result.json`."""
        return (self.evaluation.to_dict() if self.evaluation else {}) | self._record

    def to_text(self) -> str:
        """What `dap adapt` prints."""
        from dap.report.proof import next_steps

        opening = f"{self.evaluation.to_text()}\n\n" if self.evaluation else ""
        return opening + next_steps(self.folder, self._record)

    def _repr_html_(self) -> str:
        from dap.report.proof import next_steps

        opening = self.evaluation._repr_html_() if self.evaluation else ""
        return f"{opening}<pre>{escape(next_steps(self.folder, self._record))}</pre>"


class AdaptKeywords(Reading, total=False):
    """The flags for reading, and the prices for the page's payback."""

    rate: float | None
    spent: float | None
    words_per_year: float | None
    years: float
    editing_cost: float | None
    fixed_cost: float
    saving_per_point: float | None


def _parted(settings: AdaptKeywords) -> "tuple[Any, Outlay]":
    from dap.decision.outcome import Outlay

    prices: dict[str, Any] = {name: value for name, value in settings.items() if name not in Reading.__annotations__}
    return {name: value for name, value in settings.items() if name not in prices}, Outlay.of(**prices)


def _forecast_gain(
    proof: "Proof", sources: Sequence[str], size: int | None, warnings: list[str], **system: Any
) -> Estimate | None:
    """For `size` segments like `sources`. `system` is for `forecast`."""
    known = proof.provenance
    if not (sources and size and proof.metric == "chrf"):
        return None
    try:
        found = forecast(segments=[*sources, *proof.sources], pair=str(known.pair), seed=proof.seed, **system)
    except DapError as error:
        warnings.append(f"The page has no forecast: {error}.")
        return None
    return found.gain(size)


def _evaluation(
    proof: "Proof", report: Path | None, expected: Estimate | None, outlay: "Outlay", warnings: list[str]
) -> Evaluation:
    from dap.report.proof import Expectation, page

    expectation = Expectation(expected, outlay.payback(proof), outlay.stakes)
    if report:
        write_bytes(report, page(proof, expectation, warnings))
    return Evaluation(proof, expectation, warnings)


def _check_report(report: Path | None, inputs: Iterable[object]) -> None:
    from dap.report.proof import unless_a_proof

    files = [each for each in inputs if isinstance(each, str | os.PathLike)]
    check_destination("--report", report, (".html", ".htm"), files, unless_a_proof)


def _setup(pair: Pair, model: str | None, predictor: Path | None, prompt: str | None) -> "Setup":
    """The model and recipe that a forecast with these arguments is for."""
    from dap.forecasting.baseline import SystemOptions
    from dap.observations.bank.records import Setup

    [baseline] = SystemOptions(model, prompt=prompt, predictor=predictor).baselines(pair)
    if baseline.system is None or baseline.recipe.method not in ("full", "lora"):
        raise DapError(f"the predictor {predictor} is not for fine-tuning in DaP; for training files, give --engine")
    return Setup(baseline.system.model, pair, baseline.recipe)


def _record(provenance: "Provenance", pairs: "OwnedPairs") -> dict[str, Any]:
    from dap.observations.results import FORMAT

    return {"format": FORMAT, **provenance.fields(), "segments": len(pairs.test), "near_copies": pairs.near_copies}


def _export(engine: str, pair: Pair, prompt: str | None, pairs: "OwnedPairs", out: Path) -> dict[str, Any]:
    from dap.adaptation import export
    from dap.adaptation.saving import new_folder
    from dap.observations.results import RECORD, Provenance
    from dap.systems.recipe import checked_prompt

    record = _record(Provenance(engine, pair, "external", len(pairs.training)), pairs)
    files = export.training_files(pairs.training, pair, checked_prompt(prompt) if prompt else "")
    with new_folder(out, files | export.files_of_test_set(pairs.test, pair)) as folder:
        write_json(folder / RECORD, record)
    return record


def _fine_tune(
    setup: "Setup", base: str | None, pairs: "OwnedPairs", seed: int, device: str | None, out: Path
) -> tuple["Proof", list[str]]:
    """`base` is None for a model that was given loaded, and has no name."""
    from dap.adaptation import export
    from dap.adaptation.saving import new_folder, save
    from dap.observations.adapting import adapt_model
    from dap.observations.results import RECORD
    from dap.report.proof import model_card
    from dap.systems import known_model

    adapted = adapt_model(setup, known_model(setup.model) or base or "loaded-model", pairs, seed, device, out)
    proof, record = adapted.proof, _record(adapted.proof.provenance, pairs)
    assert proof.before is not None
    files = export.files_of_test_set(pairs.test, setup.pair)
    files |= {
        export.BEFORE: export.as_lines(proof.before.texts),
        export.AFTER: export.as_lines(proof.after.texts),
    }
    facts: dict[str, object] = {
        "Revision": adapted.translator.revision,
        "Training": f"{len(pairs.training):,} pairs, seed {seed}, in {adapted.training.precision}",
        "Test set": f"{len(pairs.test):,} segments; {pairs.near_copies:,} near copies were left out of training",
    }
    with new_folder(out, files) as folder:
        example = save(adapted.translator, setup.recipe, base, folder)
        write_bytes(folder / "README.md", model_card(proof, setup.recipe, facts, base, example).encode())
        write_json(folder / RECORD, record)
        write_json(folder / "result.json", proof.fields() | record)
    adapted.checkpoint.unlink(missing_ok=True)
    return proof, adapted.warnings


def adapt(
    files: Files | None = None,
    pair: str = "",
    *,
    out: File,
    segments: Segments | None = None,
    targets: File | None = None,
    test: File | Segments | None = None,
    model: Model | None = None,
    engine: str | None = None,
    predictor: File | None = None,
    prompt: str | None = None,
    device: str | None = None,
    report: File | None = None,
    seed: int = 0,
    encoding: str | None = None,
    source_column: str | None = None,
    **settings: Unpack[AdaptKeywords],
) -> Adaptation:
    """Fine-tune `model` on the translations in files or `segments` and prove the gain, or export them for `engine`.

    `out` is a new folder. Raises `DapError` for a mistake in the input.
    """
    from dap.adaptation.saving import check_new_folder
    from dap.observations.adapting import owned_pairs
    from dap.selection.partition import Partition
    from dap.systems import known_model
    from dap.text.in_memory import read_either
    from dap.text.readers import ReadOptions

    languages, folder, page, engine = Pair.parse(pair), Path(out), path_of(report), " ".join((engine or "").split())
    if bool(engine) == (model is not None or bool(predictor)):
        raise DapError("give either --model, to fine-tune it, or --engine, to write its training files")
    if engine and (page or device):
        raise DapError("--report and --device need a --model; for an engine, 'dap score --report' proves the gain")
    reading, outlay = _parted(settings)
    check_new_folder(folder)
    _check_report(page, [*names_of(files), targets, test])
    options = ReadOptions(languages, encoding, source_column, **reading)
    text = read_either(names_of(files), segments, options, path_of(targets))
    pairs, warnings = owned_pairs(text, file_or(test), options, _SEED.check(seed, "the seed"))
    if engine:
        return Adaptation(folder, None, warnings, _export(engine, languages, prompt, pairs, folder))
    with model_files(model) as weights:
        setup = _setup(languages, weights, path_of(predictor), prompt)
        is_named = model is None or isinstance(model, str | os.PathLike)
        proof, more = _fine_tune(
            setup, setup.model if is_named else known_model(setup.model), pairs, seed, device, folder
        )
        warnings, expected = warnings + more, None
        if page:  # a memory counts by its relevance, as in a forecast
            partition, system = Partition.of(text, seed), {"prompt": prompt, "device": device, "predictor": predictor}
            size = round(len(pairs.training) * partition.relevant / max(len(partition.memory), 1))
            expected = _forecast_gain(proof, partition.domain, size, warnings, model=weights, **system)
    evaluation = _evaluation(proof, page, expected, outlay, warnings)
    return Adaptation(folder, evaluation, evaluation.warnings, _record(proof.provenance, pairs))


def score(
    hypotheses: File | Segments,
    references: File | Segments,
    pair: str | None = None,
    *,
    baseline: File | Segments | None = None,
    metric: str | None = None,
    scores: Scores | None = None,
    baseline_scores: Scores | None = None,
    trained_on: int | File | None = None,
    engine: str | None = None,
    report: File | None = None,
    seed: int = 0,
    encoding: str | None = None,
    source_column: str | None = None,
    **settings: Unpack[AdaptKeywords],
) -> Evaluation:
    """Score translations against references, and test their gain over `baseline`'s. Each is a file or a list.

    Raises `DapError` for a mistake in the input.
    """
    from dap.adaptation.export import TRAINING
    from dap.metrics.imported import gain_metric, segment_scores
    from dap.observations.outputs import References, adapted_folder
    from dap.observations.proof import Proof, Scored
    from dap.observations.results import RECORD, Provenance, read_provenance
    from dap.text.readers import ReadOptions, read_text

    reading, outlay = _parted(settings)
    comparing = {"--report": report, "--baseline-scores": baseline_scores, "--trained-on": trained_on}
    if baseline is None and (flags := [flag for flag, value in comparing.items() if value is not None]):
        raise DapError(f"{flags[0]} goes with a comparison; give --baseline, the translations from before adapting")
    if scores is None and baseline_scores is not None:
        raise DapError("--baseline-scores goes with --scores; give both")
    given: list[Any] = [file_or(each) for each in (hypotheses, references, baseline)]
    _check_report(path_of(report), [*given, scores, baseline_scores])
    languages = Pair.parse(pair) if pair else None
    wanted = References(given[1], ReadOptions(languages, encoding, source_column, **reading))
    outputs = [wanted.output(given[0])]
    if baseline is not None:
        outputs.append(wanted.output(given[2], "the baseline's list"))

    size = Path(trained_on) if isinstance(trained_on, str | os.PathLike) else trained_on
    folder = None if baseline is None else adapted_folder(size, given, wanted)
    known = read_provenance(folder / RECORD) if folder else Provenance()
    if size is not None and not isinstance(size, Path):
        known = dataclasses.replace(known, trained_on=int(Rule(int, 1, MAX_SENTENCES).check(size, "--trained-on")))
    known = dataclasses.replace(known, system=engine or known.system, pair=languages or known.pair)

    imported, scored, language = [], [], known.pair.target if known.pair else None
    for output, own in zip(outputs, (scores, baseline_scores), strict=False):
        if (listed := file_or(scores if own is None else own)) is not None:
            imported.append(segment_scores(listed, output.name, shared=own is None))
        scored.append(
            Scored.of(output.texts, wanted.texts, language, output.scored(imported[-1]) if imported else None)
        )
    before, name = None if baseline is None else scored[1], gain_metric(metric, imported)
    proof = Proof(
        known, wanted.sources, wanted.texts, scored[0], before, name, wanted.skipped, _SEED.check(seed, "the seed")
    )
    uploaded = report and folder and (folder / TRAINING).is_file()
    sources = list(read_text([folder / TRAINING], ReadOptions(known.pair)).translated) if folder and uploaded else []
    warnings = wanted.warnings + wanted.tokenizer_warnings(language)
    expected = _forecast_gain(proof, sources, known.trained_on, warnings, engine=known.system)
    return _evaluation(proof, path_of(report), expected, outlay, warnings)
