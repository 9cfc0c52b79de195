"""Where a purchase stands in one language: for each domain, what is translated, what is out, and what is on sale."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain

from dap.purchase.deliveries import Files, Matcher, delivered, read_memory, read_returned, reads_as
from dap.purchase.orders import Order, OrderFiles, recovered
from dap.purchase.sampling import Origins
from dap.purchase.settings import DomainSettings, Settings
from dap.text.languages import Pair
from dap.text.readers import ReadOptions, Text, read_text
from dap.text.readers.document import Unit, counted
from dap.text.readers.overlap import Overlap, spelling
from dap.text.readers.text import settled
from dap.text.sentences import split_sentences
from dap.text.writers import Entry


@dataclass(frozen=True)
class Outstanding:
    """The part of an order that has not come back, as digests."""

    order: Order
    batch: list[str]
    test: list[str]

    @property
    def waiting(self) -> bool:
        return len(self.batch) == len(self.order.batch)


@dataclass(frozen=True)
class Account:
    """A domain in one language."""

    domain: DomainSettings
    pair: Pair
    text: Text  # its translations include the memory's and those that came back
    origins: Origins
    barred: set[str]  # untranslated sources that are not on sale: they are out, or another domain's to buy
    returned: dict[str, str]  # the translations of its batches, without the test set
    out: int  # segments of its batches that have not come back
    tested: bool  # a test set has been ordered
    waiting: bool  # for an order of which nothing has come back
    unrecorded: list[str]  # sources that came back, or are in a file that did, but are in no order
    chosen: set[str]  # sources of its batches that were no random draw
    inputs: list[str]  # the files of the memory and the deliveries that are its own, for `dap adapt`

    @property
    def pilot(self) -> dict[str, str]:
        return {source: target for source, target in self.returned.items() if source not in self.chosen}


@dataclass(frozen=True)
class _Files:
    """A domain's own files."""

    domain: DomainSettings
    text: Text
    origins: Origins
    held: set[str]  # its segments, and the paragraphs that they were cut from


def _read_domain(domain: DomainSettings, settings: Settings, pair: Pair) -> _Files:
    origins = Origins()
    text = read_text(domain.files, ReadOptions(pair, settings.encoding, **domain.reading), observe=origins)
    text = replace(text, name=domain.name)
    if len(settings.languages) > 1 and not reads_as(list(text.translated.values()), pair.target):
        everything = [*text.untranslated, *text.translated]
        bare = Text(text.segments, text.words, everything, {}, text.warnings, 0, text.files, text.name)
        text = replace(bare, repeats=text.repeats, overlap=text.overlap)
    return _Files(domain, text, origins, {*origins, *text.untranslated, *text.translated, *text.overlap.wholes()})


def _units(files: Files, matcher: Matcher) -> list[Unit]:
    return [unit for units in files.values() for unit in matcher.matched(units)]


def _sources(orders: Sequence[Order]) -> set[str]:
    return {entry.source for order in orders for entry in order.entries.values()}


class Ledger:
    """An order belongs to the domain that it names or, once that is renamed, to the one that holds most of it.

    A segment in no order belongs to the first domain whose files hold it.
    """

    def __init__(self, settings: Settings, pair: Pair, orders: OrderFiles) -> None:
        self._pair = pair
        self._domains = [_read_domain(domain, settings, pair) for domain in settings.domains]
        first = {spelling(source): each.domain.name for each in reversed(self._domains) for source in each.held}
        self._holders = {source: first[spelling(source)] for each in self._domains for source in each.held}
        memory, of_memory = read_memory(settings.memory, settings, pair)
        outputs, of_outputs = read_memory(settings.engine_output, settings, pair)
        returned, of_returned = read_returned(settings, pair)

        def in_language(found: Sequence[Order]) -> list[Order]:
            own = [order for order in found if settings.pair_for(order.target) == pair]
            return recovered(own, self._candidates([*returned.values(), *memory.values()]))

        self._orders, self._elsewhere = in_language(orders.own), in_language(orders.others)
        matcher = Matcher(self._orders, self._holders)
        returned = {name: matcher.matched(units, split=True) for name, units in returned.items()}
        self._memory, self._returned = _units(memory, matcher), returned
        self._memory_inputs = list(memory if settings.languages[1:] else map(str, settings.memory))
        self._delivered, undelivered = delivered(returned)
        self._unordered = self._in_no_order(list(chain(*returned.values())))
        self.engine_output = {unit.source: unit.target for unit in _units(outputs, matcher) if unit.target}
        self.outstanding = self._outstanding()
        self.warnings = [*of_memory, *of_outputs, *of_returned, *undelivered, *self._remarks(settings)]

    def _candidates(self, files: Sequence[Sequence[Unit]]) -> Iterator[Entry]:
        """Whatever an order of format 1 may have held, the likeliest first."""
        for each in self._domains:
            yield from (each.origins.entry(0, source) for source in each.held)
        yield from (Entry(0, unit.source, "", unit.markup) for unit in chain(*files))
        for source in self._holders:
            yield from (Entry(0, sentence, "") for sentence in split_sentences(source, self._pair.source))

    def _in_no_order(self, units: Sequence[Unit]) -> dict[str, Unit]:
        bought = {unit.source: unit for unit in units if unit.role or (unit.target and not unit.fuzzy)}
        ordered = _sources(self._orders)
        paid = Overlap().paid_for(bought, ordered, recut=ordered - bought.keys())
        return {source: unit for source, unit in bought.items() if source not in paid}

    def _outstanding(self) -> list[Outstanding]:
        """What was moved to the memory or among the text has come back too."""
        translated = {*self._delivered, *(unit.source for unit in self._memory if unit.target and not unit.fuzzy)}
        translated.update(*(each.text.translated for each in self._domains))
        back = Overlap().paid_for(_sources(self._orders), translated)
        found = []
        for order in self._orders:
            done = {key for key, entry in order.entries.items() if entry.source in back}
            batch, test = ([key for key in part if key not in done] for part in (order.batch, order.test))
            if batch or test:
                found.append(Outstanding(order, batch, test))
        return found

    def _owner(self, order: Order) -> str | None:
        if any(each.domain.name == order.domain for each in self._domains):
            return order.domain
        sources = _sources([order])
        return next((each.domain.name for each in self._domains if 2 * len(sources & each.held) > len(sources)), None)

    def _remarks(self, settings: Settings) -> Iterator[str]:
        for each in self._domains:
            if shared := sum(self._holders[source] != each.domain.name for source in each.text.untranslated):
                count = counted(shared, "segment")
                yield f"{each.domain.name} shares {count} with an earlier domain, which alone may buy them."
        if settings.engine_output and not settings.languages[1:] and not self.engine_output:
            yield "engine_output holds no translations with their sources; give bilingual files, such as the batches."
        if strays := sum(source in self._delivered and source not in self._holders for source in self._unordered):
            yield (
                f"{settings.returned} holds {counted(strays, 'translation')} into {self._pair.target} of no "
                "domain's text; list their files under memory to have them counted."
            )
        shared_orders = [order for order in self._elsewhere if _sources([order]) & self._holders.keys()]
        for folder in dict.fromkeys(order.file.parent for order in shared_orders):
            yield f"Some of this text is in another plan's orders, {folder}. It is neither sold again nor spent here."

    def accounts(self) -> list[Account]:
        return list(map(self._account, self._domains))

    def _account(self, files: _Files) -> Account:
        name = files.domain.name
        orders = [order for order in self._orders if self._owner(order) == name]
        out = [each for each in self.outstanding if each.order in orders]
        unrecorded = [source for source in self._unordered if self._holders.get(source) == name]

        tests = {unit.source for unit in chain(self._memory, self._unordered.values()) if unit.role == "test"}
        test = {entry.source for order in orders for entry in order.part(order.test)}
        test |= {source for source in tests if self._holders.get(source) == name} | files.text.test
        batch = _sources(orders).union(unrecorded) - test
        tests.update(entry.source for order in self._orders for entry in order.part(order.test))

        # Another domain's test set is no memory of this one.
        memory = [unit for unit in self._memory if unit.source in test or unit.source not in tests]
        translations = self._translations(files, memory, batch | test)
        text = settled(files.text, translations, batch, test)
        known = translations | files.text.translated

        sold = _sources([*self._orders, *self._elsewhere]).union(self._unordered)
        barred = text.overlap.paid_for(text.untranslated, sold, recut=self._recut(sold))
        barred.update(source for source in text.untranslated if self._holders[source] != name)
        missing = {key for each in out for key in each.batch}
        chosen = (order.part(order.batch[len(order.batch) - order.chosen :]) for order in orders)
        own = batch | test | files.held
        deliveries = (file for file, units in self._returned.items() if any(unit.source in own for unit in units))
        return Account(
            domain=files.domain,
            pair=self._pair,
            text=text,
            origins=files.origins,
            barred=barred,
            returned={source: known[source] for source in batch if source in known},
            out=len(missing) + len(batch.intersection(unrecorded).difference(known)),
            tested=bool(test) or any(order.test for order in orders),
            waiting=any(each.waiting for each in out),
            unrecorded=unrecorded,
            chosen={entry.source for entry in chain(*chosen)},
            inputs=[*self._memory_inputs, *deliveries],
        )

    def _translations(self, files: _Files, memory: Sequence[Unit], bought: set[str]) -> dict[str, str]:
        """A delivery wins over the memory, and the memory's first translation over a later one."""
        translations: dict[str, str] = {}
        for unit in memory:
            if unit.target and not unit.fuzzy:
                translations.setdefault(unit.source, unit.target)
                files.text.overlap.note(unit)
        own = bought | files.held
        return translations | {source: target for source, target in self._delivered.items() if source in own}

    def _recut(self, sold: set[str]) -> set[str]:
        return sold.difference(*(chain(each.origins, each.text.translated) for each in self._domains))
