"""The Python interface, which the commands call too. `dap` exports all of it, and every other module is internal.

The arguments are the commands' flags. Modules are imported where they are used, so that `dap --help` is instant.
"""

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypedDict, TypeVar, Unpack

from dap.curves.estimates import Estimate, Target
from dap.errors import DapError
from dap.text.languages import Pair
from dap.text.sizes import size

if TYPE_CHECKING:
    from dap.planning.plan import Plan
    from dap.planning.purchase.pipeline import Purchase as Planned
    from dap.planning.sampling import Sample
    from dap.planning.split import Split

File = str | os.PathLike[str]
Files = File | Sequence[File]
Segments = Iterable[str | Sequence[str]]  # one that is translated already is a pair of source and translation
_Lines = TypeVar("_Lines", Segments, Iterable[str])


class Reading(TypedDict, total=False):
    """The flags for reading files, beside `encoding` and `source_column`."""

    target_column: str | None
    format: str | None
    sheet: str | None
    split: str | None


def _path(file: File | None) -> Path | None:
    return Path(file) if file else None


def _file_or(given: File | _Lines | None) -> Path | _Lines | None:
    return Path(given) if isinstance(given, str | os.PathLike) else given


def _names(files: Files | None) -> list[str]:
    return [os.fspath(file) for file in ([files] if isinstance(files, str | os.PathLike) else files or ())]


class Forecast:
    """A text's learning curve, in mean sentence chrF from 0 to 100; `to_dict` has any other metric too.

    Sizes count the sentences added to those translated already.
    """

    def __init__(self, plan: "Plan") -> None:
        self._plan, self._curve = plan, plan.forecast.chrf
        predictor = plan.forecast.predictor
        self.model: str = predictor.setup.model
        self.pair: str = str(predictor.setup.pair)
        self.recipe: str = predictor.recipe
        self.segments: int = plan.forecast.text.segments if plan.forecast.text else 0
        self.have: int = plan.forecast.have
        self.signature: str = plan.forecast.signature
        self.warnings: list[str] = plan.warnings

    def chrf(self, sentences: int) -> Estimate:
        """The score after fine-tuning on so many translated sentences. If uncalibrated, it needs a pilot."""
        return self._curve.chrf(size(sentences))

    def gain(self, sentences: int) -> Estimate:
        """What so many translated sentences add to the score."""
        return self._curve.gain(size(sentences))

    def extrapolated(self, sentences: int) -> bool:
        """Whether the size is past every one that the predictor was trained on."""
        return self._curve.extrapolated(size(sentences))

    def sentences_for(self, *, chrf: float | None = None, gain: float | None = None) -> Target:
        """The fewest sentences that are forecast to reach a score, or else a gain."""
        given = [value for value in (chrf, gain) if value is not None]
        if len(given) != 1 or not 0 < given[0] <= 100:
            raise DapError("give either chrf or gain, as a number above 0 and up to 100")
        return (self._curve.sentences_for_gain if chrf is None else self._curve.sentences_for_chrf)(float(given[0]))

    def to_dict(self) -> dict[str, Any]:
        """What `dap forecast --json` prints: the prices, the advice and the answers to the questions asked."""
        from dap.report.fields import plan_fields

        return plan_fields(self._plan)

    def to_text(self) -> str:
        """What `dap forecast` prints."""
        from dap.report.terminal import plan_text

        return plan_text(self._plan)

    def __repr__(self) -> str:
        level = f": chrF {self.chrf(0)} at 0" if self._curve.has_level else ""
        return f"<Forecast for {self.model} {self.pair}{level}>"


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


class Purchase:
    """One budget, staged across domains and languages."""

    def __init__(self, planned: "Planned", written: list[Path]) -> None:
        self._planned, self._written = planned, written
        self.warnings: list[str] = planned.warnings

    def to_dict(self) -> dict[str, Any]:
        """What `dap plan --json` prints."""
        from dap.report.fields import purchase_fields

        return purchase_fields(self._planned, self._written)

    def to_text(self) -> str:
        """What `dap plan` prints."""
        from dap.report.split import next_steps
        from dap.report.terminal import split_text

        planned = self._planned
        steps = [*(f"Wrote {path}" for path in self._written), *next_steps(planned, bool(self._written))]
        return split_text(planned.split, planned.settings.currency, planned.spent, steps)


def forecast(
    files: Files | None = None,
    pair: str = "",
    *,
    segments: Segments | None = None,
    targets: File | None = None,
    model: str | None = None,
    prompt: str | None = None,
    device: str | None = None,
    engine: str | None = None,
    predictor: File | None = None,
    have: int | None = None,
    pilot: File | Segments | None = None,
    pilot_target: File | None = None,
    pilot_source_column: str | None = None,
    pilot_target_column: str | None = None,
    engine_output: File | Iterable[str] | None = None,
    rehearse: bool = False,
    ray: str | None = None,
    observed: Mapping[int, float] | None = None,
    metric: str = "chrf",
    sentences: int | Iterable[int] | None = None,
    target: str | float | None = None,
    budget: float | None = None,
    max_cost_per_point: float | None = None,
    rate: float | None = None,
    rate_unit: str = "word",
    test_sentences: int | None = None,
    plot: File | None = None,
    report: File | None = None,
    seed: int = 0,
    strategy: str = "random",
    encoding: str | None = None,
    source_column: str | None = None,
    **reading: Unpack[Reading],
) -> Forecast:
    """Forecast the learning curve of the source text in files or folders, or of `segments`.

    With `observed` scores, no text is needed. Raises `DapError` for a mistake in the input.
    """
    from dap.curves.metric import Metric
    from dap.forecasting import pipeline
    from dap.forecasting.pilots.reading import read_pilot
    from dap.forecasting.request import Request, read_source
    from dap.forecasting.subject import Subject
    from dap.planning.plan import make_plan
    from dap.planning.question import Question, Terms
    from dap.report import files as outputs
    from dap.text.readers import ReadOptions

    languages, scale, names = Pair.parse(pair), Metric.parse(metric), _names(files)
    options, terms = (
        ReadOptions(languages, encoding, source_column, **reading),
        Terms.of(rate, rate_unit, test_sentences),
    )
    question = Question.of(terms, sentences, target, budget, max_cost_per_point, scale)
    subject = Subject.of(languages, model, _path(predictor), engine, prompt, device)
    pairs, translations, columns = _file_or(pilot), _file_or(engine_output), (pilot_source_column, pilot_target_column)
    with_pilot = {"--pilot-target": pilot_target, "--engine-output": translations}
    with_pilot |= {"--pilot-source-column": pilot_source_column, "--pilot-target-column": pilot_target_column}
    if pairs is None and (flags := [flag for flag, value in with_pilot.items() if value is not None]):
        raise DapError(f"{flags[0]} goes with a pilot; give --pilot too")
    piloted = None if pairs is None else read_pilot(pairs, _path(pilot_target), options, translations, *columns)
    request = Request(subject, seed, have, piloted, observed or {}, scale, rehearse, ray, strategy)
    has_text = bool(names) or segments is not None
    question.check_answerable(request, has_text)
    text = read_source(names, segments, options, _path(targets)) if has_text else None
    request = request.for_text(text, question.needs_level)
    read = [*names, *(file.name for file in (text.files if text else ())), targets, pilot_target]
    outputs.check(_path(plot), _path(report), read + [each for each in (pairs, translations) if isinstance(each, Path)])

    plan = make_plan(pipeline.forecast(text, request), question)
    outputs.write(plan, _path(plot), _path(report))
    return Forecast(plan)


def compare(
    domains: Sequence[File] | Mapping[str, Segments],
    pair: str,
    *,
    budget: float,
    rate: float,
    volumes: Sequence[float] | None = None,
    model: str | None = None,
    predictor: File | None = None,
    rate_unit: str = "word",
    test_sentences: int | None = None,
    seed: int = 0,
    encoding: str | None = None,
    source_column: str | None = None,
    **reading: Unpack[Reading],
) -> Comparison:
    """Split a budget across domains: a file or a folder for each, or each one's segments by name."""
    from dap.forecasting import pipeline, request
    from dap.forecasting.subject import Subject
    from dap.planning.offer import Offer
    from dap.planning.question import Question, Terms
    from dap.planning.split import Claim, check_domains, split_budget
    from dap.text.readers import ReadOptions

    options = ReadOptions(Pair.parse(pair), encoding, source_column, **reading)
    question = Question.of(Terms.of(rate, rate_unit, test_sentences), budget=budget)
    asked = request.Request(Subject.of(Pair.parse(pair), model, _path(predictor)), seed)
    extractor = pipeline.extractor_for(asked.subject)
    if isinstance(domains, Mapping):
        check_domains(list(domains), volumes)
        texts = [request.read_source([], segments, options, name=name) for name, segments in domains.items()]
    else:
        check_domains([os.path.realpath(name) for name in _names(domains)], volumes)
        texts = [request.read_source([name], None, options) for name in _names(domains)]
    claims = []
    for text, volume in zip(texts, volumes or [text.words for text in texts], strict=True):
        found = pipeline.forecast(text, asked, extractor)
        claims.append(Claim(text.name, volume, found, Offer.of(found, question.terms)))
    return Comparison(split_budget(claims, question))


def plan(
    file: File = "plan.toml",
    *,
    out: File | None = None,
    report: File | None = None,
    rehearse: bool = False,
    device: str | None = None,
) -> Purchase:
    """Plan the whole purchase that a plan file describes. With `out`, write the next batches there and record them."""
    from dap.planning.purchase import jobs
    from dap.planning.purchase.pipeline import plan_purchase
    from dap.planning.purchase.settings import read_settings
    from dap.report import files as outputs

    settings = read_settings(Path(file))
    outputs.check(None, _path(report), [])
    if out:
        jobs.check_folder(settings, Path(out))
    planned = plan_purchase(settings, rehearse, device)
    outputs.write_purchase(planned, _path(report), bool(out))  # first, as a failure after an order would hide it
    return Purchase(planned, jobs.write_jobs(planned, Path(out)) if out else [])


def sample(
    files: Files | None = None,
    pair: str | None = None,
    *,
    sentences: int,
    segments: Segments | None = None,
    targets: File | None = None,
    out: File | None = None,
    force: bool = False,
    have: int = 0,
    test_sentences: int | None = None,
    seed: int = 0,
    strategy: str = "random",
    encoding: str | None = None,
    source_column: str | None = None,
    **reading: Unpack[Reading],
) -> "Sample":
    """The segments to translate, as `.batch`, and a test set, as `.test`. With `out`, both are written to files."""
    from dap.planning import sampling
    from dap.selection import strategy_named
    from dap.text.in_memory import read_either
    from dap.text.readers import ReadOptions

    options = ReadOptions(Pair.parse(pair) if pair else None, encoding, source_column, **reading)
    origins, order = sampling.Origins(), strategy_named(strategy)
    text = read_either(_names(files), segments, options, _path(targets), origins)
    chosen = sampling.choose(text, options.pair, sentences, have, seed, test_sentences, order)
    if not out:
        return chosen
    read = [*_names(files), *(file.name for file in text.files), targets]
    return sampling.write(chosen, text, origins, options.pair, Path(out), force, read)
