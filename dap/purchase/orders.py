"""The record of what has been handed out for translation: a file for each job, beside the plan. It holds no text."""

import dataclasses
import hashlib
import json
from dataclasses import dataclass
from pathlib import Path

from dap.errors import DapError
from dap.storage.settings import Rule, checked
from dap.storage.versions import Format

FORMAT = Format("order")
_TEXT = Rule(str)
_KEYS = {"format": Rule(int), "domain": _TEXT, "pair": _TEXT, "cost": Rule(float, 0, 1e15), "currency": _TEXT}
_KEYS |= {"batch": Rule(list, item=_TEXT), "test": Rule(list)}


def digest(source: str) -> str:
    return hashlib.blake2b(source.encode(), digest_size=8).hexdigest()


@dataclass(frozen=True)
class Order:
    name: str  # of its files, without their suffixes
    domain: str
    pair: str
    cost: float
    currency: str
    batch: list[str]  # digests of the sources, like `test`
    test: list[str]
    chosen: int = 0  # the last so many of the batch were no random draw

    def content(self) -> bytes:
        fields = {name: value for name, value in dataclasses.asdict(self).items() if name != "name"}
        return (json.dumps({"format": FORMAT.version} | fields, indent=1) + "\n").encode()


def _read(file: Path, currency: str) -> Order:
    try:
        stored = checked(FORMAT.read(file), _KEYS | {"chosen": Rule(int, 0)}, str(file), _KEYS)
    except (ValueError, LookupError, TypeError) as error:
        raise DapError(f"the order {file} is damaged ({error}); restore it from a copy") from error
    if currency and stored["currency"] not in ("", currency):
        raise DapError(f"the order {file} is in {stored['currency']}, and the plan's currency is {currency}; keep one")
    return Order(file.stem, **{key: value for key, value in stored.items() if key != "format"})


def read_orders(folder: Path, currency: str) -> list[Order]:
    return [_read(file, currency) for file in sorted(folder.glob("[!.]*.json"))]
