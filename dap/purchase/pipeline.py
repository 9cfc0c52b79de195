"""From a plan's settings to one recommendation for every domain and language."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from dap.adaptation.glossary import Glossary, read_glossary
from dap.decision import prices
from dap.decision.plan import on_sale, plan_for
from dap.decision.prices import Quote, Terms
from dap.decision.question import Question
from dap.decision.rule import PILOT_SEGMENTS
from dap.decision.split import LineItem, Split, split_budget
from dap.decision.ways import best_way
from dap.errors import DapError
from dap.forecasting import pipeline
from dap.forecasting.baseline import Baseline
from dap.forecasting.features import FeatureExtractor
from dap.forecasting.memory import WORTH_TRYING
from dap.forecasting.observed import read_observed
from dap.forecasting.pipeline import CurveForecast
from dap.forecasting.request import Evidence, Request, check_source
from dap.observations.pilots.reading import PilotText, read_pilot
from dap.purchase.accounts import Account
from dap.purchase.books import Books, read_books
from dap.purchase.jobs import TranslationJob
from dap.purchase.rates import NO_MATCH, UNIT, Rates, units
from dap.purchase.sampling import owned_sources
from dap.purchase.settings import Language, Settings, in_keys
from dap.selection.candidates import Orders
from dap.text.matching import Memory
from dap.text.readers import ReadOptions

_Ways = Sequence[tuple[Baseline, FeatureExtractor]]  # of adapting one system, each of which loads its model once


@dataclass(frozen=True)
class Line:
    """A domain in one language, with the band of each segment that the budget could reach."""

    account: Account
    rates: Rates
    bands: Mapping[str, str]
    item: LineItem

    @property
    def lacks_engine_output(self) -> bool:
        """Whether the memory has a pilot and a test set for an engine that DaP cannot run, and has not seen."""
        forecast = self.item.forecast
        unseen = forecast.baseline.is_engine and not (forecast.baseline.system or forecast.pilot)
        return unseen and forecast.untried and bool(forecast.memory and forecast.memory.drawn)

    @property
    def owned(self) -> dict[str, list[str]]:
        memory = self.item.forecast.memory
        return owned_sources(memory.partition) if memory and self.lacks_engine_output else {}


@dataclass(frozen=True)
class PurchasePlan:
    books: Books
    lines: list[Line]
    split: Split  # of what is left, with a share for each line
    jobs: list[TranslationJob]
    warnings: list[str]

    @property
    def settings(self) -> Settings:
        return self.books.settings

    @property
    def spent(self) -> float:
        return prices.cost(self.books.spent, UNIT)


def _pilot(
    baseline: Baseline, account: Account, given: PilotText | None, outputs: Mapping[str, str]
) -> PilotText | None:
    """The plan's own, or else the random segments that came back. An engine's is what it has translated of them."""
    options, pairs = ReadOptions(account.pair), given.pairs if given else sorted(account.pilot.items())
    if baseline.system or (given and not baseline.is_engine):
        return given or (read_pilot(pairs, None, options) if pairs else None)
    if not (pairs := [(source, target) for source, target in pairs if source in outputs]) and given:
        raise DapError("DaP cannot run the engine; give its translations of the pilot as engine_output")
    return read_pilot(pairs, None, options, [outputs[source] for source, _ in pairs]) if pairs else None


def _forecast(
    request: Request, account: Account, given: PilotText | None, outputs: Mapping[str, str], extractor: FeatureExtractor
) -> CurveForecast:
    """A returned batch that cannot be rehearsed on, or serve as a pilot at all, stops no other domain's plan."""
    evidence, warnings = request.evidence, list(request.warnings)
    unrehearsed = replace(evidence, rehearse=False, glossary=None)
    for each in [evidence, unrehearsed] if evidence.rehearse else [evidence]:
        try:
            piloted = replace(each, pilot=_pilot(request.baseline, account, given, outputs))
            asked = replace(request, evidence=piloted, warnings=warnings)
            # The orders show that what came back is a random draw, where a look at the text could only guess.
            return pipeline.forecast(account.text, asked.for_text(account.text) if given else asked, extractor)
        except DapError as error:
            if not each.rehearse and (given or not account.pilot):
                raise
            warnings = [f"{'It was not rehearsed' if each.rehearse else 'What came back is no pilot'}: {error}."]
    return pipeline.forecast(account.text, replace(request, evidence=unrehearsed, warnings=warnings), extractor)


def _line(account: Account, forecast: CurveForecast, rates: Rates, terms: Terms, money: int) -> Line:
    assert forecast.memory is not None
    partition, left = forecast.memory.partition, on_sale(forecast)
    left = replace(left, test=[]) if account.tested else left
    memory = Memory(partition.memory if rates.matches else ())
    bands = rates.bands(left.test, memory) | rates.bands(left.pool[: forecast.curve.horizon], memory, money)

    def price(segment: str) -> int:
        return rates.price(segment, bands.get(segment, NO_MATCH))

    quote = replace(Quote.of(terms, left, partition.domain, price), minimum=units(rates.minimum))
    stakes = account.domain.stakes[account.pair]
    volume = stakes.words_per_year or account.domain.volume or account.text.words
    # A few early segments of an order measure nothing, and so must not turn a pilot into a purchase.
    waiting = account.waiting or forecast.memory.relevant < WORTH_TRYING <= forecast.relevant
    return Line(account, rates, bands, LineItem(account.domain.name, volume, forecast, quote, stakes, waiting))


def _forecasts(
    books: Books, account: Account, ways: _Ways, rehearse: bool, glossary: Glossary | None
) -> Iterator[CurveForecast]:
    """One for each way of adapting."""
    settings, pair, text, outputs = books.settings, account.pair, account.text, books.engine_output[account.pair]
    path = account.domain.pilot.get(pair)
    given = read_pilot(path, None, ReadOptions(pair, settings.encoding)) if path else None
    barred = account.barred | text.overlap.paid_for(text.untranslated, dict(given.owned) if given else ())
    # The first segments are drawn at random whatever the strategy, as they come back as the pilot.
    drawn = len(account.returned) + account.out - len(account.chosen)
    orders = Orders(barred, account.out, account.chosen, max(0, PILOT_SEGMENTS - drawn))
    observed = read_observed(account.domain.observed.get(pair), settings.metric, [baseline for baseline, _ in ways])
    for (baseline, extractor), own in zip(ways, observed, strict=True):
        tries = rehearse and baseline.can_rehearse and bool(text.translated or given)
        translations = outputs if outputs and baseline.is_engine and not baseline.system else None
        evidence = Evidence(None, own, settings.metric, translations, tries, glossary if tries else None)
        warnings = glossary.warnings if glossary else ()
        request = Request(baseline, evidence, settings.seed, None, settings.strategy, orders, warnings)
        yield _forecast(request, account, given, outputs, extractor)


def _lines(books: Books, language: Language, question: Question, rehearse: bool, device: str | None) -> Iterator[Line]:
    pair, money = language.pair, units(books.settings.budget)
    baselines = replace(language.system, device=None if language.system.engine else device).baselines(pair)
    extractors = [(each, FeatureExtractor(each)) for each in baselines]
    glossary = read_glossary(language.glossary, pair) if language.glossary and rehearse else None
    for account in (account for account in books.accounts if account.pair == pair):
        try:
            forecasts = list(_forecasts(books, account, extractors, rehearse, glossary))
        except DapError as error:
            raise DapError(f"for {account.domain.name}, {pair}: {error}") from error
        ways = [_line(account, each, language.rates, question.terms, money) for each in forecasts]
        if len(ways) > 1:
            own = replace(question, stakes=account.domain.stakes[pair])
            best = best_way([plan_for(each.item.forecast, each.item.quote, own) for each in ways]).forecast
            ways = [each for each in ways if each.item.forecast is best]
        yield ways[0]


def _jobs(lines: list[Line], split: Split) -> Iterator[TranslationJob]:
    for line, plan in zip(lines, (share.plan for share in split.shares), strict=True):
        if (size := plan.now.sentences) and (offered := plan.quote.selection):
            batch, test = offered.pool[:size], offered.test[: plan.test.sentences]
            yield TranslationJob(line.account, line.rates, line.bands, batch, test, plan.forecast.chosen(size))


def plan_purchase(settings: Settings, rehearse: bool = False, device: str | None = None) -> PurchasePlan:
    books = read_books(settings)
    for account in books.accounts:
        check_source(account.text, account.pair.source)
    left = prices.cost(max(0, prices.affordable(settings.budget, UNIT) - books.spent), UNIT)
    question = Question(Terms(UNIT, test_sentences=settings.test_sentences), budget=left)
    lines = [line for language in settings.languages for line in _lines(books, language, question, rehearse, device)]
    lines.sort(key=lambda line: settings.domains.index(line.account.domain))
    split = split_budget([line.item for line in lines], question)
    warnings = books.warnings + split.warnings
    if rehearse and not any(line.item.forecast.rehearsal for line in lines) and "rehearsed" not in " ".join(warnings):
        warnings.append("Nothing was rehearsed: that takes translations, and a system that DaP can run.")
    return PurchasePlan(books, lines, split, list(_jobs(lines, split)), list(dict.fromkeys(map(in_keys, warnings))))
