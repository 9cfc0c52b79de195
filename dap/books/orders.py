"""The record of what has been handed out for translation: a file for each job, in a folder beside the plan."""

import dataclasses
import hashlib
import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from dap.errors import DapError
from dap.purchase.settings import Settings
from dap.storage.settings import Rule, checked
from dap.storage.versions import Format
from dap.text.writers import Entry

FORMAT = Format("order", [lambda stored: stored | {"entries": []}])
_TEXT = Rule(str)
_KEYS = {"format": Rule(int), "domain": _TEXT, "pair": _TEXT, "cost": Rule(float, 0, 1e15), "currency": _TEXT}
_KEYS |= {"batch": Rule(list, item=_TEXT), "test": Rule(list), "entries": Rule(list)}
_ENTRY = {"number": Rule(int), "source": _TEXT, "origin": _TEXT, "markup": _TEXT}


def digest(source: str) -> str:
    return hashlib.blake2b(source.encode(), digest_size=8).hexdigest()


@dataclass(frozen=True)
class Order:
    file: Path
    domain: str
    pair: str
    cost: float
    currency: str
    batch: list[str]  # digests of the sources, like `test`
    test: list[str]
    entries: Mapping[str, Entry]  # by digest. Format 1 kept none, so they are those that could be `recovered`.
    chosen: int = 0  # the last so many of the batch were no random draw

    @property
    def name(self) -> str:
        return self.file.stem

    @property
    def target(self) -> str:
        return self.pair.partition("-")[2]

    def part(self, digests: Iterable[str]) -> list[Entry]:
        return [self.entries[each] for each in digests if each in self.entries]

    def content(self) -> bytes:
        fields = {name: getattr(self, name) for name in ("domain", "pair", "cost", "currency", "batch", "test")}
        entries = [dataclasses.asdict(entry) | {"markup": entry.markup or ""} for entry in self.entries.values()]
        fields |= {"chosen": self.chosen, "entries": entries}
        return (json.dumps({"format": FORMAT.version} | fields, indent=1, ensure_ascii=False) + "\n").encode()


def recovered(orders: Sequence[Order], candidates: Iterable[Entry]) -> list[Order]:
    """With the entries that they lack, as far as those are among the candidates."""
    lacking = {each for order in orders for each in (*order.batch, *order.test) if each not in order.entries}
    found: dict[str, Entry] = {}
    for entry in candidates if lacking else ():
        if (key := digest(entry.source)) in lacking:
            found.setdefault(key, entry)
            if len(found) == len(lacking):
                break

    def completed(order: Order) -> Order:
        numbered = [*enumerate(order.batch, 1), *enumerate(order.test, 1)]
        entries = {each: replace(found[each], number=number) for number, each in numbered if each in found}
        return replace(order, entries=entries | dict(order.entries))

    return list(map(completed, orders))


@dataclass(frozen=True)
class OrderFiles:
    own: list[Order]  # they count as spent
    others: list[Order]  # of other plans in the same folder. Their segments are not on sale either.
    warnings: list[str]


def _read(file: Path) -> Order:
    try:
        stored = checked(FORMAT.read(file), _KEYS | {"chosen": Rule(int, 0)}, str(file), _KEYS)
        entries = [Entry(**checked(each, _ENTRY, f"an entry of {file}", _ENTRY)) for each in stored["entries"]]
        stored["entries"] = {digest(entry.source): entry for entry in entries}
    except (ValueError, LookupError, TypeError) as error:
        raise DapError(f"the order {file} is damaged ({error}); restore it from a copy") from error
    return Order(file, **{key: value for key, value in stored.items() if key != "format"})


def _without_copies(orders: Iterable[Order]) -> tuple[list[Order], list[str]]:
    """Two files with the same segments are two orders only if DaP gave each a number of its own."""
    kept: dict[tuple[str, ...], list[Order]] = {}
    warnings = []
    for order in sorted(orders, key=lambda order: (not _has_own_name(order), len(order.name), order.name)):
        same = kept.setdefault((order.pair, *order.batch), [])
        if same and (not _has_own_name(order) or any(order.name == each.name for each in same)):
            warnings.append(f"{order.file} is a copy of {same[0].file}, and was not counted; delete it.")
        else:
            same.append(order)
    return sorted((order for same in kept.values() for order in same), key=lambda order: order.name), warnings


def _has_own_name(order: Order) -> bool:
    return order.name.removeprefix(f"{order.domain}.{order.pair}.").isdecimal()


def read_orders(settings: Settings) -> OrderFiles:
    """A folder of orders whose plan file is gone belongs to this plan, which is taken to have been renamed."""
    own, others, warnings = [], [], []
    beside = sorted(settings.path.parent.iterdir())
    plans = {path.stem for path in beside if path.suffix.lower() == ".toml" and path.is_file()}
    for folder in (path for path in beside if path.suffix == ".orders"):
        orders = [_read(file) for file in sorted(folder.glob("[!.]*.json"))]
        if settings.orders.exists() and folder.samefile(settings.orders):
            own += orders
        elif folder.stem in plans:
            others += orders
        elif orders:
            own += orders
            warnings.append(
                f"{folder} has no plan file, so its orders count as this plan's. Move "
                f"them to {settings.orders} if that is right, and away from the plan's folder if it is not."
            )
    for order in own:
        if settings.currency and order.currency not in ("", settings.currency):
            raise DapError(
                f"the order {order.file} is in {order.currency}, and the plan's currency is {settings.currency}; "
                "keep one"
            )
    own, copies = _without_copies(own)
    return OrderFiles(own, others, warnings + copies)
