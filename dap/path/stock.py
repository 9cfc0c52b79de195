"""What a line owns: the translations in its books and files, its scored sample, and the runs that it has measured."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress
from pathlib import Path

from dap.adaptation.folder import AdaptedFolder
from dap.books.accounts import Account
from dap.books.books import Books
from dap.books.records import Adaptation, digest
from dap.errors import DapError
from dap.forecasting.observed import Runs
from dap.observations.pilots.checks import unlike_text
from dap.observations.pilots.reading import PilotText, read_pilot
from dap.observations.results import Result, digest_of_test_set, read_result, result_of
from dap.project import Line
from dap.selection.candidates import Holdings
from dap.selection.partition import Partition
from dap.text.readers import Text, Unit
from dap.text.readers.text import settled

_MOST_LEARNT = 0.02  # of a sample; stock phrases recur in any text


@dataclass(frozen=True)
class Stock:
    line: Line
    account: Account | None  # None for a line without text, like `text`
    text: Text | None  # with the sample's translations
    holdings: Holdings
    runs: Runs
    sample: PilotText | None  # the one that was given, if it stands for the text
    warnings: list[str]
    seed: int
    is_unlike: bool = False  # the sample reads like another domain, and is scored only if it is the team's post-edits

    @cached_property
    def partition(self) -> Partition | None:
        """Shared by all the line's forecasts, as the memory's relevance takes time."""
        if not (self.text and self.account):
            return None
        return Partition(self.text, self.seed, self.account.aside, self.account.shared)

    @property
    def sampled(self) -> list[str]:
        """Digests of the sources that only the scored sample translates."""
        if not (self.text and self.account):
            return []
        return sorted(map(digest, self.text.translated.keys() - self.account.text.translated.keys()))

    @property
    def post_edited(self) -> bool | None:
        """Of a sample: as the user says, or else as its file does. A memory's record may be of another engine."""
        return self.sample.said_post_edited if self.sample else self.line.post_edited


def read_sample(line: Line, engine_output: Path | Sequence[str] | None = None, engine: str | None = None) -> PilotText:
    columns = (line.pilot_source_column, line.pilot_target_column)
    options = line.read_options(line.pair)
    return read_pilot(
        line.pilot, line.pilot_target, options, engine_output, *columns, engine=engine, post_edited=line.post_edited
    )


def returned_sample(account: Account) -> list[tuple[str, str]]:
    """The random segments that came back or, where the batches were chosen, the test set."""
    pairs = sorted(pair for pair in account.returned.items() if pair[0] not in account.chosen)
    if account.returned and not pairs:
        return sorted(pair for pair in account.text.translated.items() if pair[0] in account.test)
    return pairs


def _check_own(file: Path, result: Result, books: Books, account: Account) -> None:
    """A gain on one text says little of another."""
    line = account.line
    others = {each.name for each in books.project.lines} - {line.name}
    recorded = [each for each in books.shelf.adaptations if digest_of_test_set(each.test) == result.test_set]
    if any(each in account.adaptations for each in recorded):
        return
    written = (file if file.is_dir() else file.parent) / "test" / "source.txt"
    sources = written.read_text("utf-8", "replace").splitlines() if written.is_file() else []
    sources = recorded[0].test if recorded else sources
    if result.domain in others or (sources and unlike_text(sources, account.text.own)):
        whose = f"the domain {result.domain}" if result.domain else "another domain"
        raise DapError(f"{file} is a result for {whose}, and says nothing of {account.text.name}; leave it out")


def _is_like(adaptation: Adaptation, account: Account) -> bool:
    """A test set that was named may be a general one."""
    return not unlike_text(adaptation.test, account.text.own)


def _runs(books: Books, line: Line, account: Account | None) -> Runs:
    given = [(each, read_result(each)) for each in line.observed if isinstance(each, Path)]
    recorded = []
    if account:
        for file, result in given:
            _check_own(file, result, books, account)
        own = [each for each in account.adaptations if account.test.issuperset(each.test) or _is_like(each, account)]
        stored = ((each.file, fields) for each in own for fields in each.results.values())
        recorded = [(file, result_of(fields, file)) for file, fields in stored]
    return Runs([each for each in line.observed if isinstance(each, Mapping)], given, recorded, line.test_sentences)


def going_on(stock: Stock, parent: AdaptedFolder | None) -> Stock:
    """For a system that DaP has adapted. What it has learnt is not sold again, and never scores it."""
    if parent is None:
        return stock
    text = stock.text
    sources = [*text.untranslated, *text.translated] if text else []
    learnt = set(compress(sources, parent.has_learnt(sources)))
    holdings = replace(stock.holdings, barred=stock.holdings.barred | learnt)
    if parent.is_on_its_bases_curve:
        runs = replace(stock.runs, given=[*stock.runs.given, (parent.result, read_result(parent.result))])
        return replace(stock, runs=runs, holdings=replace(holdings, measured=runs.largest))
    if stock.sample and parent.has_learnt([source for source, _ in stock.sample.pairs]).mean() > _MOST_LEARNT:
        raise DapError(f"{parent.path} was trained on the sample in ⟦pilot⟧; give its test/test.tmx instead")
    if text:
        text = replace(
            text, translated={source: each for source, each in text.translated.items() if source not in learnt}
        )
    return replace(stock, text=text, holdings=holdings)


def stock_of(books: Books, line: Line) -> Stock:
    account = books.account(line)
    runs = _runs(books, line, account)
    seed = books.project.seed
    holdings = Holdings(measured=runs.largest, have=line.have)
    if account is None:
        return Stock(line, None, None, holdings, runs, None, [], seed)
    text = account.text
    holdings = replace(holdings, barred=account.barred, out=account.out, chosen=account.chosen)
    if line.pilot is None:
        return Stock(line, account, text, holdings, runs, None, [], seed)

    sample = read_sample(line)
    pairs = dict(sample.owned)
    if unlike_text([source for source, _ in sample.pairs], text.own):
        holdings = replace(holdings, barred=account.barred | text.overlap.paid_for(text.untranslated, pairs))
        return Stock(line, account, text, holdings, runs, sample, [], seed, is_unlike=True)
    units = {source: Unit(source, target, "") for source, target in pairs.items()}
    text = settled(text, units, pairs.keys() - account.test - text.translated.keys(), account.test)
    added = text.translated.keys() - account.text.translated.keys() - text.test
    came_back = len(added & account.barred & {source for each in account.orders for source in each.order.sources})
    holdings = replace(holdings, sampled=len(added), out=max(0, account.out - came_back))
    if 2 * len(pairs.keys() & account.chosen) <= len(pairs):
        return Stock(line, account, text, holdings, runs, sample, [], seed)
    cause = "is a chosen batch, which is no fair sample of the text"
    return Stock(line, account, text, holdings, runs, None, [unscored(line, cause, "give a random batch")], seed)


def unscored(line: Line, cause: str, advice: str) -> str:
    """The warning for a sample that does not stand for the text. A rehearsal on it is refused."""
    if line.rehearse:
        raise DapError(f"the sample in ⟦pilot⟧ {cause}, so it cannot be rehearsed on; {advice}")
    return f"The sample in ⟦pilot⟧ {cause}, and was not scored; {advice}."
