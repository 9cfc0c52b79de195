"""`dap.forecast` and `dap.compare`. Their arguments are the commands' flags, which are gathered into groups here."""

import os
import shlex
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import fields, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar, Unpack

from dap.api.arguments import File, Files, Model, Reading, Segments, file_or, model_files, names_of, path_of
from dap.errors import DapError
from dap.estimates import Estimate, Target
from dap.text.languages import Pair
from dap.text.sizes import size

if TYPE_CHECKING:
    from dap.decision.plan import Plan
    from dap.decision.split import Split
    from dap.forecasting.observed import Observed
    from dap.forecasting.pipeline import CurveForecast
    from dap.observations.pilots.reading import PilotText
    from dap.text.readers import ReadOptions

Group = TypeVar("Group")


class Forecast:
    """A text's learning curve, in mean sentence chrF from 0 to 100; `to_dict` has any other metric too.

    Sizes count the sentences added to those translated already.
    """

    def __init__(self, plan: "Plan", inputs: str) -> None:
        self._plan, self._inputs, self._curve, found = plan, inputs, plan.forecast.chrf, plan.forecast
        self.model: str = found.baseline.name
        self.pair: str = str(found.baseline.pair)
        self.recipe: str = found.baseline.adaptation
        self.segments: int = found.text.segments if found.text else 0
        self.have: int = found.have
        self.signature: str = found.signature
        self.warnings: list[str] = found.warnings

    def chrf(self, sentences: int) -> Estimate:
        """The score after adapting on so many translated sentences. If uncalibrated, it may need a pilot."""
        return self._curve.score(size(sentences))

    def gain(self, sentences: int) -> Estimate:
        """What so many translated sentences add to the score."""
        return self._curve.gain(size(sentences))

    def extrapolated(self, sentences: int) -> bool:
        """Whether the size is past every one that was measured."""
        return self._curve.extrapolated(size(sentences))

    def sentences_for(self, *, chrf: float | None = None, gain: float | None = None) -> Target:
        """The fewest sentences that are forecast to reach a score, or else a gain."""
        given = [value for value in (chrf, gain) if value is not None]
        if len(given) != 1 or not 0 < given[0] <= 100:
            raise DapError("give either chrf or gain, as a number above 0 and up to 100")
        return (self._curve.sentences_for_gain if chrf is None else self._curve.sentences_for_score)(float(given[0]))

    def to_dict(self) -> dict[str, Any]:
        """What `dap forecast --json` prints: the prices, the recommendation and the answers to the questions asked."""
        from dap.report.fields import plan_fields

        return plan_fields(self._plan)

    def to_text(self) -> str:
        """What `dap forecast` prints."""
        from dap.report.terminal import plan_text

        return plan_text(self._plan, self._inputs)

    def __repr__(self) -> str:
        level = f": chrF {self.chrf(0)} at 0" if self._curve.has_level else ""
        return f"<Forecast for {self.model} {self.pair}{level}>"

    def _repr_html_(self) -> str:
        from dap.report.page import notebook_view

        return notebook_view(self._plan)


class Comparison:
    """One budget, split across several domains."""

    def __init__(self, split: "Split") -> None:
        self._split = split
        self.warnings: list[str] = split.warnings

    def to_dict(self) -> dict[str, Any]:
        """What `dap compare --json` prints."""
        from dap.report.fields import split_fields

        return split_fields(self._split)

    def to_text(self) -> str:
        """What `dap compare` prints."""
        from dap.report.terminal import split_text

        return split_text(self._split)

    def _repr_html_(self) -> str:
        from dap.report.page import split_view

        return split_view(self._split)


def _group(kind: type[Group], given: Mapping[str, Any], **more: Any) -> Group:
    """The settings of one kind, from the arguments of their names."""
    names = {each.name for each in fields(kind)}  # type: ignore[arg-type]
    return kind(**{name: value for name, value in given.items() if name in names} | more)


def _pilot(given: Mapping[str, Any], options: "ReadOptions") -> "PilotText | None":
    from dap.observations.pilots.reading import read_pilot

    of_pilot = ("pilot_target", "pilot_source_column", "pilot_target_column")
    targets, *columns = (given[name] for name in of_pilot)
    if (pairs := file_or(given["pilot"])) is not None:
        return read_pilot(pairs, path_of(targets), options, file_or(given["engine_output"]), *columns)
    if name := next((name for name in of_pilot if given[name] is not None), None):
        raise DapError(f"⟦{name}⟧ goes with a pilot; give ⟦pilot⟧ too")
    return None


def _inputs(names: Sequence[str], targets: File | None, options: "ReadOptions") -> str:
    """The arguments with which another command reads the same text."""
    flags = {name.replace("_", "-"): value for name, value in (vars(options) | {"targets": targets}).items() if value}
    return shlex.join([*(names or ["FILES"]), *(str(word) for flag in flags for word in (f"--{flag}", flags[flag]))])


def _write_glossary(path: Path, found: "CurveForecast") -> None:
    from dap.observations.pilots.corrections import write_glossary

    if not (found.evidence.pilot and found.pilot):
        raise DapError("⟦write_glossary⟧ takes its terms from a pilot; give one that is of this text as ⟦pilot⟧")
    write_glossary(
        path, found.baseline.pair, found.evidence.pilot.pairs, [each or "" for each in found.pilot.outputs()]
    )


def forecast(
    files: Files | None = None,
    pair: str = "",
    *,
    segments: Segments | None = None,
    targets: File | None = None,
    have: int | None = None,
    seed: int = 0,
    strategy: str = "random",
    # The system
    model: Model | None = None,
    engine: str | None = None,
    url: str | None = None,
    prompt: str | None = None,
    device: str | None = None,
    predictor: File | None = None,
    adapt: str | None = None,
    examples: int | None = None,
    max_requests: int = 2000,
    # The evidence
    pilot: File | Segments | None = None,
    pilot_target: File | None = None,
    pilot_source_column: str | None = None,
    pilot_target_column: str | None = None,
    engine_output: File | Iterable[str] | None = None,
    rehearse: bool = False,
    glossary: File | None = None,
    ray: str | None = None,
    observed: "Observed | None" = None,
    metric: str = "chrf",
    # The question
    sentences: int | Iterable[int] | None = None,
    target: str | float | None = None,
    budget: float | None = None,
    rate: float | None = None,
    rate_unit: str = "word",
    test_sentences: int | None = None,
    words_per_year: float | None = None,
    years: float = 2,
    editing_cost: float | None = None,
    fixed_cost: float = 0,
    saving_per_point: float | None = None,
    max_cost_per_point: float | None = None,
    token_price: float = 0,
    # Files out, and how to read
    plot: File | None = None,
    report: File | None = None,
    write_glossary: File | None = None,
    encoding: str | None = None,
    source_column: str | None = None,
    **reading: Unpack[Reading],
) -> Forecast:
    """Forecast the learning curve of the source text in files or folders, or of `segments`.

    With `observed` scores, no text is needed. Raises `DapError` for a mistake in the input.
    """
    given = dict(locals())
    from dap.adaptation.glossary import read_glossary
    from dap.decision.payback import Stakes
    from dap.decision.plan import make_plan
    from dap.decision.prices import Terms
    from dap.decision.question import Goal, Question, budget_of, sizes_of
    from dap.decision.ways import best_way
    from dap.forecasting import pipeline
    from dap.forecasting.baseline import SystemOptions
    from dap.forecasting.observed import read_observed
    from dap.forecasting.request import Evidence, Request, read_source
    from dap.metrics.scale import Metric
    from dap.report import files as outputs
    from dap.storage.destinations import check_destination
    from dap.text.readers import ReadOptions

    languages, scale, names = Pair.parse(pair), Metric.parse(metric), names_of(files)
    options, goal = ReadOptions(languages, encoding, source_column, **reading), None if target is None else str(target)
    terms, stakes = Terms(rate, rate_unit, test_sentences), _group(Stakes, given)
    question = Question(
        terms, stakes, budget_of(budget), sizes_of(sentences), (goal and Goal.parse(goal, scale)) or None
    )
    with model_files(model) as weights:
        baselines = _group(SystemOptions, given, model=weights, predictor=path_of(predictor)).baselines(languages)
        terms_in, unpiloted = read_glossary(Path(glossary), languages) if glossary else None, pilot is None
        translations = file_or(engine_output) if unpiloted else None
        evidence = Evidence(_pilot(given, options), (), scale, translations, rehearse, terms_in, ray)
        requests = [
            Request(
                baseline,
                replace(evidence, observed=own),
                seed,
                have,
                strategy,
                warnings=terms_in.warnings if terms_in else (),
            )
            for baseline, own in zip(baselines, read_observed(observed, scale, baselines), strict=True)
        ]
        text = read_source(names, segments, options, path_of(targets)) if names or segments is not None else None
        read = [*names, *(file.name for file in (text.files if text else ())), targets, pilot_target, glossary]
        read += [each for each in (pilot, engine_output) if isinstance(each, str | os.PathLike)]
        outputs.check(path_of(plot), path_of(report), read)
        check_destination("⟦write_glossary⟧", path_of(write_glossary), (".csv",), read, lambda _: "exists")

        forecasts = [pipeline.forecast(text, each) for each in [request.for_text(text) for request in requests]]
        plans = [make_plan(each, question) for each in forecasts]
        plan, inputs = best_way(plans) if plans[1:] else plans[0], _inputs(names, targets, options)
        if write_glossary:
            _write_glossary(Path(write_glossary), plan.forecast)
        outputs.write(plan, inputs, path_of(plot), path_of(report))
    return Forecast(plan, inputs)


def compare(
    domains: Sequence[File] | Mapping[str, Segments],
    pair: str,
    *,
    budget: float,
    rate: float,
    volumes: Sequence[float] | None = None,
    model: Model | None = None,
    engine: str | None = None,
    predictor: File | None = None,
    rate_unit: str = "word",
    test_sentences: int | None = None,
    words_per_year: float | None = None,
    years: float = 2,
    editing_cost: float | None = None,
    fixed_cost: float = 0,
    saving_per_point: float | None = None,
    max_cost_per_point: float | None = None,
    seed: int = 0,
    encoding: str | None = None,
    source_column: str | None = None,
    **reading: Unpack[Reading],
) -> Comparison:
    """Split a budget across domains: a file or a folder for each, or each one's segments by name.

    `words_per_year` are those of all the domains, shared out by their volumes.
    """
    given = dict(locals())
    from dap.decision.payback import Stakes
    from dap.decision.plan import flat_quote
    from dap.decision.prices import Terms
    from dap.decision.question import Question, budget_of
    from dap.decision.split import LineItem, check_domains, split_budget
    from dap.forecasting import pipeline, request
    from dap.forecasting.baseline import SystemOptions
    from dap.text.readers import ReadOptions

    options = ReadOptions(Pair.parse(pair), encoding, source_column, **reading)
    question = Question(Terms(rate, rate_unit, test_sentences), _group(Stakes, given), budget_of(budget))
    if isinstance(domains, Mapping):
        check_domains(list(domains), volumes)
        texts = [request.read_source([], segments, options, name=name) for name, segments in domains.items()]
    else:
        check_domains([os.path.realpath(name) for name in names_of(domains)], volumes)
        texts = [request.read_source([name], None, options) for name in names_of(domains)]
    weights, items = volumes or [text.words for text in texts], []
    with model_files(model) as files:
        [baseline] = SystemOptions(files, engine, predictor=path_of(predictor)).baselines(Pair.parse(pair))
        extractor = pipeline.FeatureExtractor(baseline)
        for text, volume in zip(texts, weights, strict=True):
            found = pipeline.forecast(text, request.Request(baseline, seed=seed), extractor)
            stakes = replace(question.stakes, words_per_year=words_per_year and words_per_year * volume / sum(weights))
            items.append(LineItem(text.name, volume, found, flat_quote(found, question.terms), stakes))
    return Comparison(split_budget(items, question))
