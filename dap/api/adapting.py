"""`dap.adapt`."""

import dataclasses
import os
from collections.abc import Mapping, Sequence
from html import escape
from pathlib import Path
from typing import Any, Unpack

from dap.api.arguments import File, Files, Model, Segments, file_or, model_files, names_of, path_of
from dap.api.scoring import _SEED, AdaptKeywords, Evaluation, _check_report, _evaluation, _forecast_gain, _parted
from dap.errors import DapError
from dap.estimates import Estimate
from dap.text.languages import Pair


@dataclasses.dataclass(frozen=True)
class Adaptation:
    """What `dap.adapt` wrote to `folder`. An engine has no evaluation until its output is given to `dap.score`."""

    folder: Path
    evaluation: Evaluation | None
    warnings: list[str]
    _record: dict[str, Any] = dataclasses.field(repr=False)
    other_tests: Sequence[tuple[str, Evaluation]] = ()  # each further test set's name and evaluation

    @property
    def gain(self) -> Estimate | None:
        return self.evaluation.gain if self.evaluation else None

    def to_dict(self) -> dict[str, Any]:
        """What `dap adapt --json` prints. For a model, that is `result.json`."""
        return (self.evaluation.to_dict() if self.evaluation else {}) | self._record

    def to_text(self) -> str:
        """What `dap adapt` prints."""
        opening = f"{self.evaluation.to_text()}\n\n" if self.evaluation else ""
        return opening + self._closing()

    def _closing(self) -> str:
        from dap.report.proof import next_steps, other_test

        others = "".join(f"{other_test(name, each._found)}\n\n" for name, each in self.other_tests)
        return others + next_steps(self.folder, self._record)

    def _repr_html_(self) -> str:
        opening = self.evaluation._repr_html_() if self.evaluation else ""
        return f"{opening}<pre>{escape(self._closing())}</pre>"


def _tests(test: Files | Segments | None) -> list[Any]:
    """Each is a path or pairs. A list of names is several files, as a test segment is a pair."""
    if test is None or isinstance(test, str | os.PathLike):
        return [] if test is None else [Path(test)]
    if isinstance(test, list | tuple) and test and all(isinstance(each, str | os.PathLike) for each in test):
        return [file_or(each) for each in test]
    return [test]


def adapt(
    files: Files | None = None,
    pair: str = "",
    *,
    out: File,
    segments: Segments | None = None,
    targets: File | None = None,
    test: Files | Segments | None = None,
    model: Model | None = None,
    engine: str | None = None,
    url: str | None = None,
    system: object = None,
    system_name: str | None = None,
    adapt: str | None = None,
    examples: int | None = None,
    glossary: File | None = None,
    recipe: File | Mapping[str, Any] | None = None,
    max_requests: int | None = None,
    predictor: File | None = None,
    prompt: str | None = None,
    device: str | None = None,
    report: File | None = None,
    seed: int = 0,
    encoding: str | None = None,
    source_column: str | None = None,
    **settings: Unpack[AdaptKeywords],
) -> Adaptation:
    """Adapt a system on the translations in files or `segments` and prove the gain, or export them for `engine`.

    `out` is a new folder. Raises `DapError` for a mistake in the input.
    """
    from dap.adaptation.glossary import read_glossary
    from dap.adaptation.saving import check_new_folder
    from dap.deployment.adapting import Choices, TestSet, adapt_into
    from dap.forecasting.baseline import ALL, SystemOptions
    from dap.observations.adapting import owned_pairs, read_tests
    from dap.selection.partition import Partition
    from dap.storage.settings import read_toml
    from dap.systems.base import MAX_REQUESTS
    from dap.text.in_memory import read_either
    from dap.text.readers import ReadOptions

    languages = Pair.parse(pair)
    folder = Path(out)
    page = path_of(report)
    if [bool(engine), model is not None or bool(predictor), system is not None].count(True) != 1:
        raise DapError(
            "give either ⟦model⟧ or your own ⟦system⟧, to adapt it, or ⟦engine⟧, to write its training files"
        )
    is_export = engine and not url
    if is_export and page:
        raise DapError("⟦report⟧ needs a system that DaP can run; for an engine, 'dap score' proves the gain")
    if adapt == ALL:
        raise DapError("a folder holds one way of adapting; give ⟦adapt=finetune⟧ or ⟦adapt=matches⟧")
    reading, outlay = _parted(settings)
    check_new_folder(folder)
    test_sets = _tests(test)
    _check_report(page, [*names_of(files), targets, *test_sets])
    options = ReadOptions(languages, encoding, source_column, **reading)
    text = read_either(names_of(files), segments, options, path_of(targets))
    given = read_tests(test_sets, options)
    pairs, warnings = owned_pairs(text, given, options, _SEED.check(seed, "the seed"))
    tests = [TestSet(each.name, list(each.translated.items())) for each in given]
    changes = read_toml(Path(recipe)) if isinstance(recipe, str | os.PathLike) else recipe or {}
    terms = read_glossary(Path(glossary), languages) if glossary else None
    is_loaded = not (model is None or isinstance(model, str | os.PathLike))
    with model_files(model) as weights:
        named: dict[str, Any] = {"model": weights, "engine": engine, "url": url, "device": device}
        named |= {"predictor": path_of(predictor), "adapt": adapt, "examples": examples}
        named["prompt"] = None if is_export else prompt
        limit = MAX_REQUESTS if max_requests is None else max_requests
        own = SystemOptions(**named, max_requests=limit, system=system, system_name=system_name)
        [baseline] = own.baselines(languages)
        choices = Choices(seed, changes, terms, is_loaded, prompt or "")
        tests = tests or [TestSet("the test set", pairs.test)]
        kept = adapt_into(baseline, pairs.training, tests, folder, choices, {"near_copies": pairs.near_copies})
        warnings += kept.warnings + (terms.warnings if terms else [])
        if not kept.proofs:
            return Adaptation(folder, None, warnings, kept.record)
        (_, proof), *others = kept.proofs
        expected = None
        if page:  # a memory counts by its relevance, as in a forecast
            partition = Partition.of(text, seed)
            size = round(len(pairs.training) * partition.relevant / max(len(partition.memory), 1))
            named["engine"] = baseline.name if baseline.is_engine and not weights else None
            expected = _forecast_gain(proof, partition.domain, size, warnings, **named)
    evaluation = _evaluation(proof, page, expected, outlay, warnings)
    further = [(name, _evaluation(each, None, None, outlay, [])) for name, each in others]
    return Adaptation(folder, evaluation, evaluation.warnings, kept.record, further)
