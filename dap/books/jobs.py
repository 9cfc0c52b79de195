"""Writing to the books: each job's batch, test set and analysis with the record of its order, and the other records."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from itertools import chain, count
from pathlib import Path
from typing import Any

from dap.books.accounts import Account
from dap.books.books import Books
from dap.books.overwriting import holds
from dap.books.rates import Job
from dap.books.records import Adaptation, FixedTest, Order, digest
from dap.books.shelf import journal_of, locked, signpost
from dap.project.project import domain_name
from dap.selection.aside import Aside
from dap.storage.destinations import relative_name
from dap.storage.writing import write_together
from dap.text.languages import Pair
from dap.text.readers.document import counted
from dap.text.writers import Batch, Entry, render

Files = dict[Path, bytes]


def _amount(price: int) -> str:
    return f"{Decimal(price).scaleb(-6).normalize():f}"


def analysis(job: Job) -> bytes:
    """A table of the job's segments, words and cost by band."""
    bands = list(job.by_band())
    rows: list[Sequence[object]] = [("match", "segments", f"{job.rates.prices.rate_unit}s", "rate", "cost")]
    rows += [(band, segments, units, _amount(rate), _amount(units * rate)) for band, segments, units, rate in bands]
    if short := job.price - sum(units * rate for _, _, units, rate in bands):
        rows.append(("up to the minimum fee", "", "", "", _amount(short)))
    rows.append(("total", sum(row[1] for row in bands), sum(row[2] for row in bands), "", _amount(job.price)))
    return "".join(",".join(map(str, row)) + "\r\n" for row in rows).encode()


def _free_name(names: Iterable[str], folders: Iterable[Path | None]) -> str:
    taken = [file.name.lower() for folder in folders if folder and folder.is_dir() for file in folder.rglob("*")]
    return next(name for name in names if not any(each.startswith(f"{name.lower()}.") for each in taken))


def _numbered(account: Account) -> Iterator[str]:
    stem = ".".join(str(part) for part in (domain_name(account.line.name), account.line.pair) if part)
    return (f"{stem}.{number}" for number in count(1))


def languages_of(account: Account) -> tuple[str | None, str | None]:
    """The line's or, where it has none, those that all its files state."""
    if pair := account.line.pair:
        return pair.source, pair.target
    sources = {code for file in account.text.files for code in file.source_languages}
    targets = {code for file in account.text.files for code in file.target_languages}
    return sources.pop() if len(sources) == 1 else None, targets.pop() if len(targets) == 1 else None


def next_name(books: Books, account: Account, out: Path | None = None) -> str:
    """For an order: one that no other has, and no file in `out`."""
    orders = [file.stem for folder in books.shelf.folders for file in folder.glob("*.json")]
    return _free_name((each for each in _numbered(account) if each not in orders), [out, books.project.returned])


def new_order(books: Books, account: Account, job: Job, out: Path | None = None, first: int = 0, **facts: Any) -> Order:
    """Under the next name. Its segments are numbered on from `first` more."""
    project = books.project
    name = next_name(books, account, out)
    start = len(account.returned) + account.out + first + 1
    numbered = [*enumerate(job.batch, start), *enumerate(job.test, 1)]
    return Order(
        file=project.books / f"{name}.json",
        domain=account.line.name,
        pair=str(account.line.pair or ""),
        cost=job.cost,
        currency=project.currency,
        batch=list(map(digest, job.batch)),
        test=list(map(digest, job.test)),
        entries=[account.origins.entry(number, source) for number, source in numbered],
        chosen=0 if project.strategy == "random" else len(job.batch),
        **facts,
    )


def test_file(batch: Path) -> Path:
    return batch.with_suffix(f".test{batch.suffix}")


def batch_files(
    batch: Sequence[Entry], test: Sequence[Entry], path: Path, languages: tuple[str | None, str | None]
) -> Files:
    """The batch at `path`, and its test set beside it."""
    parts = {path: ("batch", batch), test_file(path): ("test", test)}
    return {file: render(Batch(role, list(own), *languages), file) for file, (role, own) in parts.items() if own}


def order_files(order: Order, path: Path, account: Account) -> Files:
    return batch_files(order.part(order.batch), order.part(order.test), path, languages_of(account))


def owned_file(account: Account, sources: Sequence[str], names: Iterable[Path]) -> tuple[Path, Files]:
    """Sources from the memory for an engine to translate, under the first name that is free or holds them already."""
    path = next(each for each in names if not each.exists() or holds(each, sources))
    entries = [account.origins.entry(number, source) for number, source in enumerate(sources, 1)]
    return path, {} if path.exists() else batch_files(entries, [], path, languages_of(account))


def variants(path: Path) -> Iterator[Path]:
    """The name, and then the same with a number."""
    return chain([path], (path.with_stem(f"{path.stem}-{number}") for number in count(2)))


def reissued(books: Books, folder: Path, suffix: str) -> tuple[Files, list[str]]:
    """Files with what is still out, under the ids that it was ordered with, and warnings."""
    files: Files = {}
    warnings = []
    for out in books.outstanding:
        order = out.order
        name = _free_name((f"{order.name}.again-{number}" for number in count(1)), [folder, books.project.returned])
        pair = Pair.stored(order.pair) if order.pair else books.project.pairs[0]
        parts = (order.part(out.batch), order.part(out.test))
        files |= batch_files(*parts, folder / f"{name}.{suffix}", (pair.source, pair.target))
        if lost := sum(key not in order.by_digest for key in (*out.batch, *out.test)):
            warnings.append(
                f"{order.name} keeps no text, and the plan's files lack {counted(lost, 'segment')} of it; "
                "send those from its first batch."
            )
    if not files:
        return {}, warnings or ["Nothing is still out, so nothing was written again."]
    return files | signpost(folder, books.project.books), warnings


def _of_text(books: Books, account: Account, kind: type[FixedTest | Adaptation], test: Sequence[str]) -> dict[str, Any]:
    folder = books.project.books / kind.FOLDER
    file = folder / f"{_free_name(_numbered(account), [folder])}.json"
    line = account.line
    return {
        "file": file,
        "domain": line.name,
        "pair": str(line.pair or ""),
        "test": test,
        "witnesses": account.witnesses,
    }


def fixed_test(books: Books, account: Account, aside: Aside | None) -> Files:
    """The record that keeps a test set from translations on hand the same, unless the line has one already."""
    if account.has_test or not aside:
        return {}
    record = FixedTest(
        **_of_text(books, account, FixedTest, list(aside.test)),
        by=aside.by,
        groups=list(aside.test.values()),
        withheld=sorted(map(digest, aside.withheld)),
    )
    return {record.file: record.content()}


def record_adaptation(
    books: Books,
    account: Account,
    aside: Aside | None,
    test: Sequence[str],
    folder: Path,
    facts: Mapping[str, Any],
    results: Mapping[str, Any],
) -> Adaptation:
    """With the test set that was set aside for it. `facts` are those of the folder's own record."""
    home = books.project.books
    with locked(home):
        record = Adaptation(
            **_of_text(books, account, Adaptation, test),
            folder=relative_name(folder, home.parent),
            system=facts["system"],
            trained_on=facts["trained_on"],
            spent=books.standing(account).spent or None,
            results=dict(results),
        )
        files = fixed_test(books, account, aside) | signpost(folder, home) | {record.file: record.content()}
        write_together(files)
    return record


def record_result(record: Adaptation, metric: str, result: Mapping[str, Any]) -> None:
    """It takes the place of an earlier one in that metric."""
    with locked(record.books):
        changed = record.model_copy(update={"results": record.results | {metric: result}})
        write_together({record.file: changed.content()})


def commit(books: Books, files: Mapping[Path, bytes]) -> bool:
    """All the files or none. None is written if another command has added to the books since they were read."""
    with locked(books.project.books):
        if books.shelf.files() != books.shelf.state or journal_of(books.project).exists():
            return False
        write_together(files, journal_of(books.project))
    return True
