"""The files of the next jobs: each batch, its test set, its match analysis, and the record of the order."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from decimal import Decimal
from itertools import chain, count
from pathlib import Path

from dap.errors import DapError
from dap.purchase.accounts import Account
from dap.purchase.books import Books
from dap.purchase.orders import Order, digest
from dap.purchase.rates import NO_MATCH, UNIT, Rates, units
from dap.purchase.sampling import holds
from dap.purchase.settings import Settings
from dap.storage.destinations import check_destination
from dap.storage.writing import finish_writing
from dap.text.languages import Pair
from dap.text.readers.document import counted
from dap.text.segments import count_words
from dap.text.writers import Batch, render

BATCH_FORMATS = ("xlf", "xlsx", "csv")
_PATIENCE = 30  # seconds to wait for another process that is ordering


@dataclass(frozen=True)
class TranslationJob:
    """What to order now for one domain in one language."""

    account: Account
    rates: Rates
    bands: Mapping[str, str]  # by segment; one that is missing has no match
    batch: list[str]
    test: list[str]
    chosen: int = 0  # the last so many of the batch are no random draw

    @property
    def cost(self) -> int:
        """In the units of `rates`."""
        prices = (self.rates.price(each, self.bands.get(each, NO_MATCH)) for each in (*self.batch, *self.test))
        return max(sum(prices), units(self.rates.minimum))


def check_folder(flag: str, folder: Path, settings: Settings) -> None:
    if folder.is_file():
        raise DapError(f"{flag} cannot write in {folder}, which is a file; give a folder")
    read = [*(path for domain in settings.domains for path in domain.files), *settings.memory, *settings.engine_output]
    if within := [path for path in read if folder.resolve().is_relative_to(path.resolve())]:
        raise DapError(f"{folder} lies in {within[0]}, which is being read; choose another {flag}")
    check_destination(flag, folder / ".batch")


def _amount(price: int) -> str:
    return f"{(price * Decimal(repr(UNIT))).normalize():f}"


def _analysis(job: TranslationJob) -> Iterator[Sequence[object]]:
    """Rows by band."""
    yield "match", "segments", "words", "rate", "cost"
    segments, total, priced = [*job.batch, *job.test], job.cost, 0
    for band, rate in job.rates.by_band.items():
        own = [count_words(segment) for segment in segments if job.bands.get(segment, NO_MATCH) == band]
        priced += sum(own) * rate
        yield band, len(own), sum(own), _amount(rate), _amount(sum(own) * rate)
    if total > priced:
        yield "up to the minimum fee", "", "", "", _amount(total - priced)
    yield "total", len(segments), sum(map(count_words, segments)), "", _amount(total)


def _free_name(names: Iterable[str], *folders: Path) -> str:
    taken = [file.name.lower() for folder in folders if folder.is_dir() for file in folder.rglob("*")]
    return next(name for name in names if not any(each.startswith(f"{name.lower()}.") for each in taken))


def _batches(order: Order, batch: Sequence[str], test: Sequence[str], stem: Path, suffix: str) -> dict[Path, bytes]:
    """The files for the segments of these digests."""
    files, pair = {}, Pair.parse(order.pair)
    for role, ending, digests in (("batch", suffix, batch), ("test", f"test.{suffix}", test)):
        if entries := order.part(digests):
            path = stem.with_name(f"{stem.name}.{ending}")
            files[path] = render(Batch(role, entries, pair.source, pair.target), path)
    return files


def _order(job: TranslationJob, settings: Settings, folder: Path) -> Order:
    account = job.account
    names = (f"{account.domain.name}.{account.pair}.{number}" for number in count(1))
    name = _free_name(names, folder, settings.returned, *settings.path.parent.glob("*.orders"))
    numbered = [*enumerate(job.batch, len(account.returned) + account.out + 1), *enumerate(job.test, 1)]
    return Order(
        file=settings.orders / f"{name}.json",
        domain=account.domain.name,
        pair=str(account.pair),
        cost=float(_amount(job.cost)),
        currency=settings.currency,
        batch=list(map(digest, job.batch)),
        test=list(map(digest, job.test)),
        entries={digest(source): account.origins.entry(number, source) for number, source in numbered},
        chosen=job.chosen,
    )


def new_jobs(
    jobs: Sequence[TranslationJob], settings: Settings, folder: Path, suffix: str
) -> tuple[dict[Path, bytes], dict[Path, bytes]]:
    """The files for the translators and the orders, each under a name that no file has."""
    files, orders = {}, {}
    for job in jobs:
        order = _order(job, settings, folder)
        table = "".join(",".join(map(str, row)) + "\r\n" for row in _analysis(job))
        files[folder / f"{order.name}.analysis.csv"] = table.encode()
        files |= _batches(order, order.batch, order.test, folder / order.name, suffix)
        orders[order.file] = order.content()
    return files, orders


def owned_files(account: Account, parts: Mapping[str, list[str]], folder: Path, suffix: str) -> dict[Path, bytes]:
    """The sources of a memory's pilot and test set, unless they are there already. They are no order."""
    files, pair = {}, account.pair
    for part, sources in parts.items():
        stem = f"{account.domain.name}.{pair}.owned-{part}"
        paths = (folder / f"{name}.{suffix}" for name in chain([stem], (f"{stem}-{number}" for number in count(2))))
        if not (path := next(each for each in paths if not each.exists() or holds(each, sources))).exists():
            entries = [account.origins.entry(number, source) for number, source in enumerate(sources, 1)]
            files[path] = render(Batch("batch", entries, pair.source, pair.target), path)
    return files


def reissued(books: Books, folder: Path, suffix: str) -> tuple[dict[Path, bytes], list[str]]:
    """Files with what is still out, under the ids that it was ordered with, and warnings."""
    files: dict[Path, bytes] = {}
    warnings = []
    for out in books.outstanding:
        order, names = out.order, (f"{out.order.name}.again-{number}" for number in count(1))
        stem = folder / _free_name(names, folder, books.settings.returned)
        files |= _batches(order, out.batch, out.test, stem, suffix)
        if lost := sum(key not in order.entries for key in (*out.batch, *out.test)):
            warnings.append(
                f"{order.name} keeps no text, and the plan's files lack {counted(lost, 'segment')} of it; "
                "send those from its first batch."
            )
    return files, warnings if books.outstanding else ["Nothing is still out, so nothing was written again."]


def journal_of(settings: Settings) -> Path:
    return settings.path.with_name(".dap-journal.json")


@contextmanager
def opened_books(settings: Settings, writing: bool) -> Iterator[list[str]]:
    """One process at a time orders in a folder of plans, and first completes an ordering that was killed.

    It yields warnings.
    """
    from filelock import FileLock, Timeout

    journal = journal_of(settings)
    if not (writing or journal.exists()):
        yield []
        return
    try:
        lock = FileLock(settings.path.with_name(".dap.lock")).acquire(timeout=_PATIENCE)
    except Timeout as error:
        raise DapError(f"another dap plan is ordering beside {settings.path}; run this again when it ends") from error
    with lock:
        names = ", ".join(map(str, finish_writing(journal)))
        yield (
            [f"An earlier run was stopped while it ordered, and its files are now complete: {names}."] if names else []
        )
