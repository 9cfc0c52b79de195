"""From a plan's settings to one recommendation for every domain and language."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from dap.curves import budget
from dap.decision.question import Question, Terms
from dap.decision.quote import Quote
from dap.decision.split import Claim, Split, split_budget
from dap.errors import DapError
from dap.forecasting import pipeline
from dap.forecasting.features import FeatureExtractor
from dap.forecasting.next_level import PILOT_SEGMENTS
from dap.forecasting.pipeline import CurveForecast
from dap.forecasting.request import Request, check_source
from dap.forecasting.subject import Subject
from dap.observations.pilots.reading import read_pilot
from dap.purchase.accounts import Account
from dap.purchase.books import Books, read_books
from dap.purchase.jobs import Job
from dap.purchase.rates import NO_MATCH, UNIT, Rates, units
from dap.purchase.settings import Language, Settings
from dap.selection import Selection
from dap.selection.candidates import Orders
from dap.text.matching import Memory
from dap.text.readers import ReadOptions
from dap.text.readers.document import counted


@dataclass(frozen=True)
class Line:
    """A domain in one language, with the band of each segment that the budget could reach."""

    account: Account
    rates: Rates
    bands: Mapping[str, str]
    claim: Claim


@dataclass(frozen=True)
class Purchase:
    books: Books
    lines: list[Line]
    split: Split  # of what is left, with a share for each line
    jobs: list[Job]
    warnings: list[str]

    @property
    def settings(self) -> Settings:
        return self.books.settings

    @property
    def spent(self) -> float:
        return budget.cost(self.books.spent, UNIT)


def _with_pilot(request: Request, account: Account, outputs: Mapping[str, str], rehearse: bool) -> Request:
    pairs, engine = sorted(account.pilot.items()), request.subject.is_engine
    if engine and not (pairs := [(source, target) for source, target in pairs if source in outputs]):
        raise DapError("DaP cannot run the engine; give its translations of the batch as engine_output")
    options = ReadOptions(request.subject.predictor.setup.pair)
    pilot = read_pilot(pairs, None, options, [outputs[source] for source, _ in pairs] if engine else None)
    request = replace(request, pilot=pilot)
    try:
        return replace(request, rehearse=rehearse)
    except DapError as error:
        return replace(request, warnings=[*request.warnings, f"It was not rehearsed: {error}."])


def _forecast(
    request: Request, account: Account, outputs: Mapping[str, str], rehearse: bool, extractor: FeatureExtractor
) -> CurveForecast:
    """A returned batch that cannot serve as a pilot stops no other domain's plan."""
    if account.pilot:
        try:
            return pipeline.forecast(account.text, _with_pilot(request, account, outputs, rehearse), extractor)
        except DapError as error:
            unused = f"What came back was not used as a pilot: {error}."
            request = replace(request, warnings=[*request.warnings, unused])
    return pipeline.forecast(account.text, request, extractor)


def _request(settings: Settings, subject: Subject, account: Account) -> Request:
    """The first segments are drawn at random whatever the strategy, as they come back as the pilot."""
    out, drawn = account.out, len(account.returned) + account.out - len(account.chosen)
    orders = Orders(account.barred, out, account.chosen, max(0, PILOT_SEGMENTS - drawn))
    observed, warnings = account.domain.observed.get(account.pair, {}), []
    if out and not account.waiting:
        warnings.append(f"{counted(out, 'segment')} ordered have not come back, and are not sold again.")
    return Request(
        subject, settings.seed, observed=observed, strategy=settings.strategy, orders=orders, warnings=warnings
    )


def _line(account: Account, forecast: CurveForecast, rates: Rates, terms: Terms, money: int) -> Line:
    partition, sale, text = forecast.partition, forecast.sale, account.text
    assert partition is not None and sale is not None
    left = Selection([] if account.tested else sale.test, sale.pool)
    memory = Memory(partition.memory if rates.matches else ())
    bands = rates.bands(left.test, memory) | rates.bands(left.pool[: forecast.curve.horizon], memory, money)

    def price(segment: str) -> int:
        return rates.price(segment, bands.get(segment, NO_MATCH))

    offer = Quote.priced(terms, left, partition.domain, price, units(rates.minimum))
    volume, bought = account.domain.volume or text.words, len(account.returned) + account.out
    claim = Claim(account.domain.name, volume, forecast, offer, bought, account.waiting)
    return Line(account, rates, bands, claim)


def _lines(books: Books, language: Language, terms: Terms, rehearse: bool, device: str | None) -> Iterator[Line]:
    device = None if language.engine else device
    subject = Subject.of(language.pair, language.model, language.predictor, language.engine, language.prompt, device)
    extractor = pipeline.extractor_for(subject)
    settings, outputs = books.settings, books.engine_output[language.pair]
    for account in (account for account in books.accounts if account.pair == language.pair):
        forecast = _forecast(_request(settings, subject, account), account, outputs, rehearse, extractor)
        # One predictor serves de-DE and de-CH alike, but the answer must tell them apart.
        predictor = replace(forecast.predictor, setup=replace(forecast.predictor.setup, pair=language.pair))
        yield _line(account, replace(forecast, predictor=predictor), language.rates, terms, units(settings.budget))


def _jobs(lines: list[Line], split: Split) -> Iterator[Job]:
    for line, plan in zip(lines, (share.plan for share in split.shares), strict=True):
        if (size := plan.recommended.sentences) and (offered := plan.offer.selection):
            batch, test = offered.pool[:size], offered.test[: plan.test.sentences]
            yield Job(line.account, line.rates, line.bands, batch, test, plan.forecast.chosen(size))


def plan_purchase(settings: Settings, rehearse: bool = False, device: str | None = None) -> Purchase:
    books, terms = read_books(settings), Terms(UNIT, test_sentences=settings.test_sentences)
    for account in books.accounts:
        check_source(account.text, account.pair.source)
    lines = [line for language in settings.languages for line in _lines(books, language, terms, rehearse, device)]
    lines.sort(key=lambda line: settings.domains.index(line.account.domain))
    warnings = list(books.warnings)
    if rehearse and not any(line.account.returned for line in lines):
        warnings.append(f"No batch has come back to {settings.returned}, so there was nothing to rehearse on.")
    left = budget.cost(max(0, budget.affordable(settings.budget, UNIT) - books.spent), UNIT)
    question = Question(terms, budget=left, max_cost_per_point=settings.max_cost_per_point)
    split = split_budget([line.claim for line in lines], question)
    return Purchase(books, lines, split, list(_jobs(lines, split)), list(dict.fromkeys(warnings + split.warnings)))
