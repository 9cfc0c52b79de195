"""From a project to its answer."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from dap.adaptation.glossary import read_glossary
from dap.answer import Answer
from dap.books.books import Books, read_books
from dap.decision import Case, question
from dap.decision.deciding import decide
from dap.errors import DapError
from dap.forecasting import pipeline
from dap.forecasting.baseline import Baseline
from dap.forecasting.features import FeatureExtractor
from dap.forecasting.observed import observations
from dap.forecasting.pipeline import CurveForecast
from dap.forecasting.request import Evidence, Request, check_source
from dap.observations.pilots.reading import PILOT_PAIRS, PilotText, read_pilot
from dap.path.engine_sheet import filled_columns
from dap.path.stock import Stock, going_on, read_sample, returned_sample, stock_of, unscored
from dap.path.systems import Systems, opened_systems
from dap.progress import tracked
from dap.project import Line, Project
from dap.project.project import slow_settings
from dap.text.readers import ReadOptions
from dap.text.readers.formats import format_by_name

_Output = Path | Sequence[str] | Mapping[str, str]  # in the order of a sample's rows, or by source


@dataclass(frozen=True)
class Asked:
    """All the slow work. Deciding again at other prices is quick."""

    books: Books
    cases: list[Case]

    def answer(self, project: Project | None = None) -> Answer:
        """`project` may differ from the one that was asked in its prices, stakes and question."""
        project = (project or self.books.project).changed(found_books=self.books.project.found_books)
        cases = [replace(case, line=line) for case, line in zip(self.cases, project.lines, strict=True)]
        return decide(project, cases, self.books.totals())

    def serves(self, project: Project) -> bool:
        """Whether `answer` can take this project, if the files are as they were."""
        asked = self.books.project
        if any(account.unrecorded for account in self.books.accounts):  # those count as spent at the rates
            return project == asked
        return slow_settings(project) == slow_settings(asked)


def _engine_output(books: Books, line: Line, baseline: Baseline) -> tuple[_Output | None, list[str]]:
    """With the warnings of reading it."""
    given = line.engine_output
    if len(given) == len(line.engine) > 1:
        given = (given[[name.casefold() for name in line.engine].index(baseline.name.casefold())],)
    if not given:
        return None, []
    first = given[0]
    is_lines = not isinstance(first, Path) or not (first.is_dir() or format_by_name(first.name) not in (None, "text"))
    if len(given) == 1 and (is_lines or (line.pilot is not None and first.is_file() and not books.project.plan)):
        return first, []
    if columns := filled_columns(line):
        unfilled = [] if baseline.name in columns else [f"{first} has no filled column for {baseline.name}."]
        return columns.get(baseline.name), unfilled
    by_source, warnings = books.ledgers[line.pair].engine_output(given)
    if not by_source and len(books.project.pairs) == 1:
        warnings.append("⟦engine_output⟧ holds no translations with their sources; give files such as the batches.")
    return by_source, warnings


def _translated(
    pairs: Sequence[tuple[str, str]], stock: Stock, baseline: Baseline, outputs: Mapping[str, str]
) -> PilotText | None:
    """The part of a sample that an engine has translated."""
    known = [(source, target) for source, target in pairs if source in outputs]
    if len(known) < PILOT_PAIRS[0]:
        return None
    texts = [outputs[source] for source, _ in known]
    return read_pilot(
        known, None, ReadOptions(baseline.pair), texts, engine=baseline.name, post_edited=stock.post_edited
    )


def _given_sample(stock: Stock, baseline: Baseline, outputs: _Output | None) -> PilotText | None:
    """The output of an engine that DaP cannot run may be in the sample's own file."""
    if stock.sample is None or (outputs is None and (baseline.system or not baseline.is_engine)):
        return stock.sample
    if not isinstance(outputs, Mapping):
        return read_sample(stock.line, outputs, baseline.name)
    if not (sample := _translated(stock.sample.owned, stock, baseline, outputs)):
        raise DapError("⟦engine_output⟧ lacks the sources of ⟦pilot⟧; give the engine's translations of those")
    return sample


def _of_other_text(line: Line, samples: list[PilotText | None]) -> tuple[list[PilotText | None], list[str]]:
    """With a warning. Post-edits are the team's own work, however their topics differ from the text's."""
    if any(sample and sample.post_edited for sample in samples):
        return samples, ["The post-edits in ⟦pilot⟧ are on other topics than the text, where scores may differ."]
    cause = "reads like another domain than the text"
    return [None] * len(samples), [unscored(line, cause, "take its sources from the text, at random")]


def _returned_sample(stock: Stock, baseline: Baseline, outputs: _Output | None) -> PilotText | None:
    account = stock.account
    if not account or stock.line.pilot is not None:
        return None
    pairs = returned_sample(account)
    if baseline.system and len(pairs) >= PILOT_PAIRS[0]:
        return read_pilot(pairs, None, ReadOptions(stock.line.pair), post_edited=stock.post_edited)
    return _translated(pairs, stock, baseline, outputs) if isinstance(outputs, Mapping) else None


def _forecast(stock: Stock, request: Request, extractor: FeatureExtractor, is_alone: bool) -> CurveForecast:
    """What came back may be unfit to score, and one line that cannot be rehearsed stops no other's answer."""
    evidence = request.evidence
    try:
        if not evidence.pilot and (sample := _returned_sample(stock, request.baseline, evidence.engine_output)):
            evidence = replace(evidence, pilot=sample, engine_output=None)
        return pipeline.forecast(stock.partition, replace(request, evidence=evidence), extractor)
    except DapError as error:
        if evidence.rehearse and not is_alone:
            warnings = [*request.warnings, f"It was not rehearsed: {error.marked}."]
            evidence = replace(request.evidence, rehearse=False, ray=None)
            return _forecast(stock, replace(request, evidence=evidence, warnings=warnings), extractor, is_alone)
        if evidence.rehearse or request.evidence.pilot or not (stock.account and stock.account.returned):
            raise
        warnings = [*request.warnings, f"What came back was not scored: {error.marked}."]
        return pipeline.forecast(stock.partition, replace(request, warnings=warnings), extractor)


def _requests(books: Books, stock: Stock, baselines: Sequence[Baseline], is_alone: bool) -> list[Request]:
    project = books.project
    line = stock.line
    glossary = read_glossary(line.glossary, line.pair) if line.glossary else None
    read = [_engine_output(books, line, baseline) for baseline in baselines]
    samples = [_given_sample(stock, baseline, outputs) for baseline, (outputs, _) in zip(baselines, read, strict=True)]
    doubts: list[str] = []
    if stock.is_unlike:
        samples, doubts = _of_other_text(line, samples)
    runs = observations(stock.runs, project.metric, baselines)
    requests = []
    for baseline, (outputs, warnings), sample, observed in zip(baselines, read, samples, runs, strict=True):
        warnings += [*stock.warnings, *doubts, *observed.warnings, *(glossary.warnings if glossary else ())]
        rehearse = line.rehearse
        if rehearse and not is_alone and not (baseline.can_rehearse and stock.text and stock.text.translated):
            rehearse = False
            warnings.append("Nothing was rehearsed: that takes translations, and a system that DaP can run.")
        evidence = Evidence(
            pilot=sample,
            observed=observed.rows,
            metric=project.metric,
            engine_output=outputs if line.pilot is None else None,
            rehearse=rehearse,
            glossary=glossary,
            ray=line.ray,
            post_edited=stock.post_edited,
            on_new_documents=observed.on_new_documents,
            tried=observed.tried,
        )
        requests.append(Request(baseline, evidence, project.seed, project.strategy, stock.holdings, warnings))
    return requests


def _check_without_text(project: Project, line: Line) -> None:
    if not line.observed or line.pilot is not None:
        raise DapError("give either files or segments of your text; only ⟦observed⟧ works without any")
    if line.method:
        raise DapError("⟦method⟧ forecasts from your text; give its files, or leave it out")
    if project.strategy != "random":
        raise DapError(f"⟦strategy={project.strategy}⟧ chooses from your text; give its files, or leave it out")


def case_of(books: Books, line: Line, systems: Systems) -> Case:
    project = books.project
    is_alone = not project.plan and len(project.lines) == 1
    try:
        if not line.has_text:
            _check_without_text(project, line)
        ways = systems.of(line)
        stock = going_on(stock_of(books, line), ways[0][0].parent)
        if stock.text:
            check_source(stock.text, line.pair.source)
        requests = _requests(books, stock, [baseline for baseline, _ in ways], is_alone)
        both = zip(requests, ways, strict=True)
        forecasts = [_forecast(stock, request, extractor, is_alone) for request, (_, extractor) in both]
        if line.method:
            forecasts = list(map(pipeline.with_default, forecasts))
    except DapError as error:
        if is_alone:
            raise
        raise DapError(f"for {line.name}, {line.pair}: {error.marked}") from error
    return Case(line, forecasts, books.standing(stock.account))


def ask(project: Project, out: Path | None = None) -> Asked:
    """`out` is a folder that batches are about to go to."""
    question.check(project)
    with opened_systems() as systems:
        for line in project.lines:  # a mistake in naming a system shows before any text is read
            systems.of(line)
        books = read_books(project, out)
        return Asked(books, [case_of(books, line, systems) for line in tracked(project.lines, "Forecasting")])
