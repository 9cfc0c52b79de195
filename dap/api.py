"""The Python interface, which the commands call too. `dap` exports all of it, and every other module is internal.

The arguments are the commands' flags. Modules are imported where they are used, so that `dap --help` is instant.
"""

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypedDict, Unpack

from dap.curves.estimates import Estimate, Target
from dap.errors import DapError
from dap.text.languages import Pair
from dap.text.sizes import size

if TYPE_CHECKING:
    from dap.planning.comparison import Split
    from dap.planning.plan import Plan
    from dap.planning.sampling import Sample

File = str | os.PathLike[str]
Files = File | Sequence[File]
Segments = Iterable[str | Sequence[str]]  # one that is translated already is a pair of source and translation


class Reading(TypedDict, total=False):
    """The flags for reading files, beside `encoding` and `source_column`."""

    target_column: str | None
    format: str | None
    sheet: str | None
    split: str | None


def _path(file: File | None) -> Path | None:
    return Path(file) if file else None


def _names(files: Files | None) -> list[str]:
    return [os.fspath(file) for file in ([files] if isinstance(files, str | os.PathLike) else files or ())]


class Forecast:
    """A text's learning curve, in mean sentence chrF from 0 to 100. Sizes count the sentences added to `have`."""

    def __init__(self, plan: "Plan") -> None:
        self._plan, self._curve = plan, plan.forecast.curve
        predictor = plan.forecast.predictor
        self.model: str = predictor.setup.model
        self.pair: str = str(predictor.setup.pair)
        self.recipe: str = predictor.recipe
        self.segments: int = plan.forecast.text.segments
        self.have: int = self._curve.have
        self.signature: str = plan.forecast.signature
        self.warnings: list[str] = plan.warnings

    def chrf(self, sentences: int) -> Estimate:
        """The score after fine-tuning on so many translated sentences. An unmeasured model needs a pilot for it."""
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
    predictor: File | None = None,
    have: int | None = None,
    pilot: File | Segments | None = None,
    pilot_target: File | None = None,
    observed: Mapping[int, float] | None = None,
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
    encoding: str | None = None,
    source_column: str | None = None,
    **reading: Unpack[Reading],
) -> Forecast:
    """Forecast the learning curve of the source text in files or folders, or of `segments`.

    Raises `DapError` for a mistake in the input.
    """
    from dap.forecasting import pipeline, request
    from dap.planning.plan import make_plan
    from dap.planning.question import Question, Terms
    from dap.report import files as outputs
    from dap.text.readers import ReadOptions

    options = ReadOptions(Pair.parse(pair), encoding, source_column, **reading)
    question = Question.of(Terms.of(rate, rate_unit, test_sentences), sentences, target, budget, max_cost_per_point)
    pairs = Path(pilot) if isinstance(pilot, str | os.PathLike) else pilot
    asked = request.Request.of(options, model, _path(predictor), seed, have, pairs, _path(pilot_target), observed)
    question.check_answerable(asked)
    text = request.read_source(_names(files), segments, options, _path(targets))
    read = [*_names(files), *(file.name for file in text.files), targets, *asked.files]
    outputs.check(_path(plot), _path(report), read)

    plan = make_plan(pipeline.forecast([text], asked)[0], question)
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
    from dap.planning.comparison import check_domains, split_budget
    from dap.planning.question import Question, Terms
    from dap.text.readers import ReadOptions

    options = ReadOptions(Pair.parse(pair), encoding, source_column, **reading)
    question = Question.of(Terms.of(rate, rate_unit, test_sentences), budget=budget)
    asked = request.Request.of(options, model, _path(predictor), seed)
    if isinstance(domains, Mapping):
        check_domains(list(domains), volumes)
        texts = [request.read_source([], segments, options, name=name) for name, segments in domains.items()]
    else:
        check_domains([os.path.realpath(name) for name in _names(domains)], volumes)
        texts = [request.read_source([name], None, options) for name in _names(domains)]
    return Comparison(split_budget(pipeline.forecast(texts, asked), volumes, question))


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
    encoding: str | None = None,
    source_column: str | None = None,
    **reading: Unpack[Reading],
) -> "Sample":
    """The segments to translate, as `.batch`, and a test set, as `.test`. With `out`, both are written to files."""
    from dap.planning import sampling
    from dap.text.in_memory import read_either
    from dap.text.readers import ReadOptions

    options = ReadOptions(Pair.parse(pair) if pair else None, encoding, source_column, **reading)
    origins = sampling.Origins()
    text = read_either(_names(files), segments, options, _path(targets), origins)
    chosen = sampling.choose(text, options.pair, sentences, have, seed, test_sentences)
    if not out:
        return chosen
    read = [*_names(files), *(file.name for file in text.files), targets]
    return sampling.write(chosen, text, origins, options.pair, Path(out), force, read)
