"""`dap.forecast` and `dap.compare`."""

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

from dap.api.arguments import File, Files, Reading, Segments, file_or, names_of, path_of
from dap.curves.estimates import Estimate, Target
from dap.errors import DapError
from dap.text.languages import Pair
from dap.text.sizes import size

if TYPE_CHECKING:
    from dap.decision.plan import Plan
    from dap.decision.split import Split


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
    from dap.decision.plan import make_plan
    from dap.decision.question import Question, Terms
    from dap.forecasting import pipeline
    from dap.forecasting.request import Request, read_source
    from dap.forecasting.subject import Subject
    from dap.observations.pilots.reading import read_pilot
    from dap.report import files as outputs
    from dap.text.readers import ReadOptions

    languages, scale, names = Pair.parse(pair), Metric.parse(metric), names_of(files)
    options, terms = (
        ReadOptions(languages, encoding, source_column, **reading),
        Terms.of(rate, rate_unit, test_sentences),
    )
    question = Question.of(terms, sentences, target, budget, max_cost_per_point, scale)
    subject = Subject.of(languages, model, path_of(predictor), engine, prompt, device)
    pairs, translations, columns = file_or(pilot), file_or(engine_output), (pilot_source_column, pilot_target_column)
    with_pilot = {"--pilot-target": pilot_target, "--engine-output": translations}
    with_pilot |= {"--pilot-source-column": pilot_source_column, "--pilot-target-column": pilot_target_column}
    if pairs is None and (flags := [flag for flag, value in with_pilot.items() if value is not None]):
        raise DapError(f"{flags[0]} goes with a pilot; give --pilot too")
    piloted = None if pairs is None else read_pilot(pairs, path_of(pilot_target), options, translations, *columns)
    request = Request(subject, seed, have, piloted, observed or {}, scale, rehearse, ray, strategy)
    has_text = bool(names) or segments is not None
    question.check_answerable(request, has_text)
    text = read_source(names, segments, options, path_of(targets)) if has_text else None
    request = request.for_text(text, question.needs_level)
    read = [*names, *(file.name for file in (text.files if text else ())), targets, pilot_target]
    outputs.check(
        path_of(plot), path_of(report), read + [each for each in (pairs, translations) if isinstance(each, Path)]
    )

    plan = make_plan(pipeline.forecast(text, request), question)
    outputs.write(plan, path_of(plot), path_of(report))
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
    from dap.decision.question import Question, Terms
    from dap.decision.quote import Quote
    from dap.decision.split import Claim, check_domains, split_budget
    from dap.forecasting import pipeline, request
    from dap.forecasting.subject import Subject
    from dap.text.readers import ReadOptions

    options = ReadOptions(Pair.parse(pair), encoding, source_column, **reading)
    question = Question.of(Terms.of(rate, rate_unit, test_sentences), budget=budget)
    asked = request.Request(Subject.of(Pair.parse(pair), model, path_of(predictor)), seed)
    extractor = pipeline.extractor_for(asked.subject)
    if isinstance(domains, Mapping):
        check_domains(list(domains), volumes)
        texts = [request.read_source([], segments, options, name=name) for name, segments in domains.items()]
    else:
        check_domains([os.path.realpath(name) for name in names_of(domains)], volumes)
        texts = [request.read_source([name], None, options) for name in names_of(domains)]
    claims = []
    for text, volume in zip(texts, volumes or [text.words for text in texts], strict=True):
        found = pipeline.forecast(text, asked, extractor)
        claims.append(Claim(text.name, volume, found, Quote.of(found, question.terms)))
    return Comparison(split_budget(claims, question))
