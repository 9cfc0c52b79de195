"""Where a purchase stands in one language: for each domain, what is translated, what is out, and what is on sale."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path

from dap.forecasting.request import check_source
from dap.purchase.deliveries import read_into, reads_as
from dap.purchase.orders import Order, digest
from dap.purchase.sampling import Origins
from dap.purchase.settings import Domain, Settings
from dap.text.languages import Pair
from dap.text.readers import ReadOptions, Text, read_text
from dap.text.readers.document import Unit, counted


@dataclass(frozen=True)
class Account:
    """A domain in one language."""

    domain: Domain
    text: Text  # its translations include the memory's and those that came back
    origins: Origins
    barred: set[str]  # untranslated sources that are not on sale: they are out, or another domain's to buy
    returned: dict[str, str]  # the translations of its batches, without the test set
    out: int  # segments of its batches that have not come back
    tested: bool  # a test set has been ordered
    waiting: list[Order]  # those of which nothing has come back
    unrecorded: list[str]  # sources that came back, or are in a file that did, but are in no order
    chosen: set[str]  # those of `returned` and `out` that were no random draw

    @property
    def pilot(self) -> dict[str, str]:
        return {source: target for source, target in self.returned.items() if source not in self.chosen}


def _finished(units: Sequence[Unit]) -> dict[str, str]:
    return {unit.source: unit.target for unit in reversed(units) if unit.target and not unit.fuzzy}


def _source_text(settings: Settings, domain: Domain, pair: Pair, origins: Origins) -> Text:
    options = ReadOptions(pair, settings.encoding, **domain.reading)
    text = replace(read_text(domain.files, options, observe=origins), name=domain.name)
    if len(settings.languages) > 1 and not reads_as(list(text.translated.values()), pair.target):
        everything = [*text.untranslated, *text.translated]
        text = Text(text.segments, text.words, everything, {}, text.warnings, 0, text.files, text.name)
    return check_source(text, pair.source)


class Ledger:
    """A returned segment belongs to the first domain whose files hold it or, if none does now, to its order's."""

    def __init__(self, settings: Settings, pair: Pair, orders: Sequence[Order]) -> None:
        self._settings, self._pair, self.warnings = settings, pair, list[str]()
        self._orders = [order for order in orders if order.pair == str(pair)]
        self._ordered = {each: order for order in self._orders for each in (*order.batch, *order.test)}
        self._memory = self._read(settings.memory)
        self._back = self._read([settings.returned] * settings.returned.exists())
        self.engine_output = {unit.source: unit.target for unit in self._read(settings.engine_output) if unit.target}
        self._owners: dict[str, str] = {}

    def _read(self, paths: Sequence[Path]) -> list[Unit]:
        options, only = ReadOptions(self._pair, self._settings.encoding), len(self._settings.languages) == 1
        files, warnings = read_into(paths, options, only)
        self.warnings += warnings
        return list(chain(*files.values()))

    def _owner(self, source: str) -> str | None:
        order = None if source in self._owners else self._ordered.get(digest(source))
        return order.domain if order else self._owners.get(source)

    def _account(self, domain: Domain, text: Text, origins: Origins) -> Account:
        sources, name = {*text.untranslated, *text.translated}, domain.name
        by_digest = {digest(source): source for source in sources} if self._orders else {}
        back = [unit for unit in self._back if self._owner(unit.source) == name]
        own = {each for each, source in by_digest.items() if self._owners[source] == name}
        orders = [order for order in self._orders if order.domain == name or own.issuperset(order.batch)]

        tests = {unit.source for unit in (*self._memory, *self._back) if unit.role == "test"}
        test = {by_digest[each] for order in orders for each in order.test if each in by_digest} | text.test
        test |= {source for source in tests if self._owner(source) == name}
        delivered, others = _finished(back), tests - test
        shared = {source: target for source, target in _finished(self._back).items() if source in sources}
        memory = {source: target for source, target in _finished(self._memory).items() if source not in others}
        translated = memory | shared | delivered | text.translated
        untranslated = [source for source in text.untranslated if source not in translated]

        done = set(map(digest, translated)) if orders else set()
        handed_out = {unit.source for unit in self._back if unit.role} | delivered.keys()
        sold = handed_out | {source for each, source in by_digest.items() if each in self._ordered}
        returned = {source: translated[source] for source in sold - test if source in translated}
        returned = {source: target for source, target in returned.items() if self._owner(source) == name}
        text = replace(
            text,
            untranslated=untranslated,
            translated=translated,
            matched=text.matched | (translated.keys() & sources) - text.translated.keys(),
            returned=text.returned | returned.keys(),
            test=frozenset(test if test & translated.keys() else ()),
        )
        out = {
            source for source in untranslated if source in sold and source not in test and self._owners[source] == name
        }
        picked = {each for order in orders for each in order.batch[len(order.batch) - order.chosen :]}
        return Account(
            domain=domain,
            text=text,
            origins=origins,
            barred={source for source in untranslated if source in sold or self._owners[source] != name},
            returned=returned,
            out=len(out),
            tested=bool(test) or any(order.test for order in orders),
            waiting=[order for order in orders if done.isdisjoint(order.batch)],
            unrecorded=[
                source
                for source in dict.fromkeys(unit.source for unit in back)
                if source in handed_out and digest(source) not in self._ordered
            ],
            chosen={source for source in (*returned, *out) if digest(source) in picked},
        )

    def accounts(self) -> Iterator[Account]:
        origins = {domain.name: Origins() for domain in self._settings.domains}
        texts = [_source_text(self._settings, each, self._pair, origins[each.name]) for each in self._settings.domains]
        for text in texts:
            if shared := sum(source in self._owners for source in text.untranslated):
                self.warnings.append(
                    f"{text.name} shares {counted(shared, 'segment')} with an earlier domain, which alone may buy them."
                )
            self._owners = dict.fromkeys([*text.untranslated, *text.translated], text.name) | self._owners
        names = {domain.name for domain in self._settings.domains}
        if strays := sum(self._owner(source) not in names for source in _finished(self._back)):
            self.warnings.append(
                f"{self._settings.returned} holds {counted(strays, 'translation')} into {self._pair.target} of no "
                "domain's text; list their files under memory to have them counted."
            )
        for domain, text in zip(self._settings.domains, texts, strict=True):
            yield self._account(domain, text, origins[domain.name])
