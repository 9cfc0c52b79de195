"""The files of the next jobs: each batch, its test set, its match analysis, and the record of the order."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import count
from pathlib import Path

from dap.decision.split import Share
from dap.errors import DapError
from dap.purchase.orders import Order, digest
from dap.purchase.pipeline import Line, Purchase
from dap.purchase.rates import UNIT
from dap.purchase.settings import Settings
from dap.storage.destinations import check_destination
from dap.storage.writing import write_together
from dap.text.segments import count_words
from dap.text.writers import Batch, render


def check_folder(settings: Settings, folder: Path) -> None:
    if folder.is_file():
        raise DapError(f"--out cannot write in {folder}, which is a file; give a folder")
    read = [*(path for domain in settings.domains for path in domain.files), *settings.memory, *settings.engine_output]
    if within := [path for path in read if folder.resolve().is_relative_to(path.resolve())]:
        raise DapError(f"{folder} lies in {within[0]}, which is being read; choose another --out")
    check_destination("--out", folder / ".batch")


def _amount(units: int) -> str:
    return f"{(units * Decimal(repr(UNIT))).normalize():f}"


def analysis(line: Line, segments: Sequence[str], total: int) -> Iterator[Sequence[object]]:
    """Rows by band, for a job that costs `total` units."""
    yield "match", "segments", "words", "rate", "cost"
    priced = 0
    for band, rate in line.rates.by_band.items():
        own = [count_words(segment) for segment in segments if line.bands[segment] == band]
        priced += sum(own) * rate
        yield band, len(own), sum(own), _amount(rate), _amount(sum(own) * rate)
    if total > priced:
        yield "up to the minimum fee", "", "", "", _amount(total - priced)
    yield "total", len(segments), sum(map(count_words, segments)), "", _amount(total)


def _job(purchase: Purchase, line: Line, share: Share, folder: Path) -> dict[Path, bytes]:
    settings, plan, pair = purchase.settings, share.plan, share.plan.forecast.predictor.setup.pair
    assert plan.offer.selection is not None
    batch, test = (
        plan.offer.selection.pool[: plan.recommended.sentences],
        plan.offer.selection.test[: plan.test.sentences],
    )
    places = (folder, settings.orders, settings.returned)
    taken = [file.name.lower() for place in places if place.is_dir() for file in place.rglob("*")]
    names = (f"{line.claim.name}.{pair}.{number}" for number in count(1))
    name = next(name for name in names if not any(each.startswith(f"{name.lower()}.") for each in taken))

    cost, chosen = plan.total.cost or 0, plan.forecast.chosen(len(batch))
    order = Order(name, line.claim.name, str(pair), cost, settings.currency, _digests(batch), _digests(test), chosen)
    rows = analysis(line, [*batch, *test], plan.total.units)
    files = {folder / f"{name}.analysis.csv": "".join(",".join(map(str, row)) + "\r\n" for row in rows).encode()}
    for role, suffix, sources, first in (("batch", "", batch, line.claim.bought + 1), ("test", ".test", test, 1)):
        if entries := [line.account.origins.entry(number, source) for number, source in enumerate(sources, first)]:
            path = folder / f"{name}{suffix}.xlf"
            files[path] = render(Batch(role, entries, pair.source, pair.target), path)
    return files | {settings.orders / f"{name}.json": order.content()}


def _digests(sources: Sequence[str]) -> list[str]:
    return list(map(digest, sources))


def write_jobs(purchase: Purchase, folder: Path) -> list[Path]:
    """All of the files or none, each under a name that no file has. Returns those for the translators."""
    files: dict[Path, bytes] = {}
    for line, share in zip(purchase.lines, purchase.split.shares, strict=True):
        if share.plan.recommended.sentences:
            files |= _job(purchase, line, share, folder)
    write_together(files)
    return sorted(path for path in files if path.suffix != ".json")
