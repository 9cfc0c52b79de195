"""`dap.adapt`."""

import dataclasses
import os
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

from dap.api.arguments import File, Files, Model, Segments, file_or, model_files, names_of, path_of
from dap.api.scoring import _SEED, AdaptKeywords, Evaluation, _check_report, _evaluation, _forecast_gain, _parted
from dap.errors import DapError
from dap.estimates import Estimate
from dap.storage.writing import write_bytes, write_json
from dap.text.languages import Pair

if TYPE_CHECKING:
    from dap.observations.bank.records import Setup
    from dap.observations.proof import Proof
    from dap.observations.results import Provenance
    from dap.selection.owned import OwnedPairs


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


def _setup(pair: Pair, model: str | None, predictor: Path | None, prompt: str | None) -> "Setup":
    """The model and recipe that a forecast with these arguments is for."""
    from dap.forecasting.baseline import SystemOptions
    from dap.observations.bank.records import Setup

    [baseline] = SystemOptions(model, prompt=prompt, predictor=predictor).baselines(pair)
    if baseline.system is None or baseline.recipe.method not in ("full", "lora"):
        raise DapError(f"the predictor {predictor} is not for fine-tuning in DaP; for training files, give ⟦engine⟧")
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
        raise DapError("give either ⟦model⟧, to fine-tune it, or ⟦engine⟧, to write its training files")
    if engine and (page or device):
        raise DapError("--report and ⟦device⟧ need a ⟦model⟧; for an engine, 'dap score --report' proves the gain")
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
