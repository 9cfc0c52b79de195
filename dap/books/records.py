"""What the books record, in a file each: an order, a test set that was drawn from a memory, and an adaptation."""

import hashlib
import json
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar, Literal, Self

from pydantic import BaseModel, ConfigDict, Field

from dap.errors import DapError
from dap.estimates import Estimate
from dap.selection.aside import Aside
from dap.storage.versions import Format
from dap.text.writers import Entry


def digest(source: str) -> str:
    return hashlib.blake2b(source.encode(), digest_size=8).hexdigest()


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True, allow_inf_nan=False)
    FORMAT: ClassVar[Format]
    FOLDER: ClassVar[str]  # within the books

    file: Path = Field(exclude=True)
    domain: str
    pair: str  # empty where neither the user nor the files named the languages

    @property
    def name(self) -> str:
        return self.file.stem

    @property
    def target(self) -> str:
        return self.pair.partition("-")[2]

    @property
    def books(self) -> Path:
        return self.file.parent.parent if self.FOLDER else self.file.parent

    @classmethod
    def all_in(cls, books: Path) -> list[Self]:
        """In the order of their numbers."""
        files = sorted((books / cls.FOLDER).glob("[!.]*.json"), key=lambda file: (len(file.name), file.name))
        return list(map(cls._read, files))

    @classmethod
    def _read(cls, file: Path) -> Self:
        try:
            stored = cls.FORMAT.read(file)
            del stored["format"]
            return cls(file=file, **stored)
        except (ValueError, LookupError, TypeError) as error:
            cause = " ".join(str(error).splitlines()[:2])
            raise DapError(f"the {cls.FORMAT.name} {file} is damaged ({cause}); restore it from a copy") from error

    def content(self) -> bytes:
        stored = {"format": self.FORMAT.version} | self.model_dump(mode="json")
        return (json.dumps(stored, indent=1, ensure_ascii=False) + "\n").encode()


class Order(Record):
    """A job that was handed out for translation."""

    FORMAT = Format("order", [lambda stored: stored | {"entries": []}, lambda stored: stored])
    FOLDER = ""

    cost: float | None = Field(ge=0, le=1e15)  # None for an order without a rate
    currency: str
    batch: list[str]  # digests of the sources, like `test`
    test: list[str]
    chosen: int = Field(0, ge=0)  # the last so many of the batch were no random draw
    have: int = 0  # the size that the forecast counted from
    forecast: Estimate | None = None  # of the batch's gain, in chrF
    owned: list[str] = []  # digests of a scored sample's sources, which later orders must not hold either
    draw: dict[str, Any] | None = None  # what `dap sample` was asked for, by which it knows the same request again
    entries: list[Entry]  # format 1 kept none, so there they are those that could be `recovered`

    @cached_property
    def by_digest(self) -> dict[str, Entry]:
        return {digest(entry.source): entry for entry in self.entries}

    @property
    def sources(self) -> set[str]:
        return {entry.source for entry in self.entries}

    def part(self, digests: Iterable[str]) -> list[Entry]:
        return [self.by_digest[each] for each in digests if each in self.by_digest]


class OfText(Record):
    """A record that finds its domain again when that is renamed, or was never named."""

    test: list[str] = Field(min_length=1)  # the sources of a test set
    witnesses: list[str]  # digests of a few segments of the text that it was for


class FixedTest(OfText):
    """A test set that was drawn from translations on hand, and so is in no order."""

    FORMAT = Format("test set")
    FOLDER = "tests"

    by: Literal["documents", "neighbours"]
    groups: list[int]  # for each test segment, the number of its document or run
    withheld: list[str]  # digests of the other segments of those documents

    def aside(self, sources: Iterable[str]) -> Aside:
        """`sources` are those on hand."""
        withheld = set(self.withheld)
        found = frozenset(source for source in sources if digest(source) in withheld) if withheld else frozenset()
        return Aside(self.by, dict(zip(self.test, self.groups, strict=False)), found)


class Adaptation(OfText):
    """A run of `dap adapt`, with what was measured of it."""

    FORMAT = Format("adaptation")
    FOLDER = "adaptations"

    folder: str  # as seen from the folder that holds the books
    system: str | None
    trained_on: int
    spent: float | None = None  # on its line until then; None if nothing was bought at a known price
    results: dict[str, dict[str, Any]] = {}  # by metric, as `dap score --json` prints them

    @property
    def path(self) -> Path:
        return self.books.parent / self.folder


def recovered(orders: Sequence[Order], candidates: Iterable[Entry]) -> list[Order]:
    """With the entries that they lack, as far as those are among the candidates."""
    lacking = {each for order in orders for each in (*order.batch, *order.test) if each not in order.by_digest}
    if not lacking:
        return list(orders)
    found: dict[str, Entry] = {}
    for entry in candidates:
        if (key := digest(entry.source)) in lacking:
            found.setdefault(key, entry)
            if len(found) == len(lacking):
                break

    def completed(order: Order) -> Order:
        numbered = [*enumerate(order.batch, 1), *enumerate(order.test, 1)]
        entries = {each: replace(found[each], number=number) for number, each in numbered if each in found}
        fields = {name: getattr(order, name) for name in Order.model_fields}
        return Order.model_validate(fields | {"entries": list((entries | order.by_digest).values())})

    return list(map(completed, orders))
