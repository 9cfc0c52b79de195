"""Where a purchase stands in one language: for each domain, what is translated, what is out, and what is on sale."""

from collections import ChainMap
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from typing import TypeVar

from dap.books.deliveries import Files, Matcher, delivered, read_memory, read_returned, reads_as
from dap.books.origins import Origins
from dap.books.records import Adaptation, OfText, Order, Record, digest, recovered
from dap.books.shelf import Shelf
from dap.progress import tracked
from dap.project import Line, Project
from dap.selection.aside import Aside
from dap.selection.random import shuffled
from dap.text.in_memory import read_either
from dap.text.languages import Pair, base_language
from dap.text.matching import Memory
from dap.text.readers import Text
from dap.text.readers.document import Unit, counted
from dap.text.readers.overlap import Overlap, spelling
from dap.text.readers.recent import read_once
from dap.text.readers.text import Translations, settled
from dap.text.readers.versions import Versions
from dap.text.segments import FEWEST_SEGMENTS
from dap.text.sentences import split_sentences
from dap.text.writers import Entry

_Record = TypeVar("_Record", bound=Record)
_WITNESSES = 40
_ENOUGH_TESTED = 100  # segments


@dataclass(frozen=True)
class Outstanding:
    """The part of an order that has not come back, as digests."""

    order: Order
    batch: list[str]
    test: list[str]

    @property
    def waiting(self) -> bool:
        return bool(self.batch) and len(self.batch) == len(self.order.batch)


@dataclass(frozen=True)
class Account:
    """Of one line."""

    line: Line
    text: Text  # its translations include the memory's and those that came back
    origins: Origins
    orders: list[Outstanding]  # all of its own, with what is missing of each
    adaptations: list[Adaptation]
    barred: set[str]  # untranslated sources that are not on sale: they are out, or another domain's to buy
    returned: dict[str, str]  # the translations of its batches, without the test set
    out: int  # segments of its batches that have not come back
    test: set[str]  # the sources of its test set, once that is ordered or fixed
    aside: Aside | None  # how that was set aside, if it is from translations on hand
    unrecorded: list[str]  # sources that came back, or are in a file that did, but are in no order
    chosen: set[str]  # sources of its batches that were no random draw
    shared: Memory  # the sources of the project's memory, which is indexed once for all its lines

    @property
    def has_test(self) -> bool:
        return bool(self.test) or any(each.order.test for each in self.orders)

    @property
    def lacks_test(self) -> bool:
        """Whether too little of its test set has a translation. Results are comparable, so it is never replaced."""
        found = sum(source in self.text.translated for source in self.test)
        return bool(self.test) and found < min(max(2, len(self.test) / 2), _ENOUGH_TESTED)

    @cached_property
    def witnesses(self) -> list[str]:
        """By these a record knows the text again."""
        text = self.text
        surest = text.untranslated if len(text.untranslated) >= FEWEST_SEGMENTS else text.own
        return list(map(digest, shuffled(surest)[:_WITNESSES]))


@dataclass(frozen=True)
class _Domain:
    """A line's own files."""

    line: Line
    text: Text
    origins: Origins
    held: set[str]  # its segments, and the paragraphs that they were cut from


def _read_domain(line: Line, project: Project) -> _Domain:
    options = line.read_options(line.pair)
    files = list(map(str, line.files))

    def read() -> tuple[Text, Origins]:
        origins = Origins()
        return read_either(files, line.segments, options, line.targets, origins), origins

    only_files = line.segments is None and line.targets is None
    text, origins = read_once(Text, files, options, read) if only_files else read()
    if project.plan or len(project.lines) > 1:
        text = replace(text, name=line.name)
    if len(project.pairs) > 1 and not reads_as(list(text.translated.values()), line.pair.target):
        text = _untranslated(text, text.translated)
    return _Domain(line, text, origins, {*origins, *text.untranslated, *text.translated, *text.overlap.wholes()})


def _untranslated(text: Text, sources: Iterable[str]) -> Text:
    """Without the translations of these sources."""
    lost = dict.fromkeys(source for source in sources if source in text.translated)
    if not lost:
        return text
    translated = {source: target for source, target in text.translated.items() if source not in lost}
    known = {name: getattr(text, name).difference(lost) for name in ("matched", "returned")}
    return replace(text, untranslated=[*text.untranslated, *lost], translated=translated, **known)


def _units(files: Files, matcher: Matcher) -> list[Unit]:
    return [unit for units in files.values() for unit in matcher.matched(units)]


def _sources(orders: Iterable[Order]) -> set[str]:
    return {source for order in orders for source in order.sources}


def _most(flags: Iterable[bool]) -> bool:
    listed = list(flags)
    return 2 * sum(listed) > len(listed)


class Ledger:
    """A record belongs to the domain that it names or, where there is none of that name, to the one with its text.

    A segment in no order belongs to the first domain whose files hold it.
    """

    def __init__(self, project: Project, pair: Pair | None, shelf: Shelf) -> None:
        self._project = project
        self._pair = pair
        self._domains = [_read_domain(line, project) for line in project.lines if line.pair == pair and line.has_text]
        self._holders = self._first_holders()
        memory, of_memory = read_memory(project.memory, project, pair)
        returned, self.empty_files, of_returned = read_returned(project, pair)
        self.returned_files = list(returned)
        among_text = {name: units for each in self._domains for name, units in each.origins.batches.items()}
        among_text = {name: units for name, units in among_text.items() if any(unit.target for unit in units)}

        def in_language(orders: Sequence[Order]) -> list[Order]:
            files = [*returned.values(), *among_text.values(), *memory.values()]
            return recovered(self._in_language(orders), self._candidates(files))

        loose = in_language(shelf.loose)
        self.orders = in_language(shelf.own) + [order for order in loose if self._holder(order)]
        self._elsewhere = in_language(shelf.others) + [order for order in loose if not self._holder(order)]
        self._tests = self._in_language(shelf.tests)
        self._adaptations = self._in_language(shelf.adaptations)
        self._matcher = Matcher(self.orders, self._holders)
        self._memory = _units(memory, self._matcher)
        versions = Versions(self._memory)
        self._remembered = Translations(versions.standing)
        self._shared = Memory(versions.standing)
        self._marked = {unit.source for unit in self._memory if unit.role == "test"}
        self._cut = [unit for unit in self._memory if unit.within]
        returned = {name: self._matcher.matched(units, split=True) for name, units in returned.items()}
        among_text = {name: self._matcher.matched(units, split=True) for name, units in among_text.items()}
        self._delivered, self._disputed, undelivered = delivered(among_text | returned)
        self._unordered = self._in_no_order(list(chain(*returned.values())))
        self.outstanding = self._outstanding()
        self.warnings = [*of_memory, *versions.warnings(), *of_returned, *undelivered, *self._remarks()]

    def _first_holders(self) -> dict[str, str]:
        if len(self._domains) == 1:
            return dict.fromkeys(self._domains[0].held, self._domains[0].line.name)
        first = {spelling(source): each.line.name for each in reversed(self._domains) for source in each.held}
        return {source: first[spelling(source)] for each in self._domains for source in each.held}

    def _in_language(self, records: Sequence[_Record]) -> list[_Record]:
        """A record without languages, like a question without them, may be of any."""

        def fits(record: Record) -> bool:
            if not (self._pair and record.pair):
                return True
            return self._project.pair_for(record.target) == self._pair

        return list(filter(fits, records))

    def _candidates(self, files: Sequence[Sequence[Unit]]) -> Iterator[Entry]:
        """Whatever an order of format 1 may have held, the likeliest first."""
        for each in self._domains:
            yield from (each.origins.entry(0, source) for source in each.held)
        yield from (Entry(0, unit.source, "", unit.markup) for unit in chain(*files))
        language = base_language(self._pair.source) if self._pair else "en"
        for source in self._holders:
            yield from (Entry(0, sentence, "") for sentence in split_sentences(source, language))

    def _in_no_order(self, units: Sequence[Unit]) -> dict[str, Unit]:
        bought = {unit.source: unit for unit in units if unit.role or unit.is_translated}
        ordered = _sources(self.orders)
        paid = Overlap().paid_for(bought, ordered, recut=ordered - bought.keys())
        return {source: unit for source, unit in bought.items() if source not in paid}

    def _outstanding(self) -> list[Outstanding]:
        """For every order. What was moved to the memory or among the text has come back too."""
        if not self.orders:
            return []
        translated = {unit.source for unit in self._memory if unit.is_translated}
        translated.update(*(each.text.translated.keys() - self._disputed for each in self._domains))
        back = Overlap().paid_for(_sources(self.orders), translated.union(self._delivered))
        found = []
        for order in self.orders:
            done = {key for key, entry in order.by_digest.items() if entry.source in back}
            batch, test = ([key for key in part if key not in done] for part in (order.batch, order.test))
            found.append(Outstanding(order, batch, test))
        return found

    def _holder(self, order: Order) -> str | None:
        for each in self._domains:
            parts = [[entry.source in each.held for entry in order.part(part)] for part in (order.batch, order.test)]
            if any(map(_most, parts)) or (each.line.name == order.domain and any(chain(*parts))):
                return each.line.name
        return None

    def _is_named(self, record: Record) -> bool:
        """Whether it names one of a plan's domains. Without a plan, a name is only that of a file."""
        is_of_plan = self._project.plan and record.books.resolve() == self._project.books.resolve()
        return bool(is_of_plan) and any(each.line.name == record.domain for each in self._domains)

    def _owner(self, order: Order) -> str | None:
        return order.domain if self._is_named(order) else self._holder(order)

    def _is_of(self, record: OfText, domain: _Domain) -> bool:
        """It is, if it was for this text; or if its test set is among the files, and it was for no other text."""
        if self._is_named(record):
            return record.domain == domain.line.name
        if _most(source in domain.held or source in self._remembered.units for source in record.test):
            has_no_other = len(domain.text.untranslated) < FEWEST_SEGMENTS
            if has_no_other or record.domain == domain.line.name:
                return True
        digests = set(map(digest, domain.held))
        return _most(witness in digests for witness in record.witnesses)

    def _remarks(self) -> Iterator[str]:
        for each in self._domains[1:]:
            if shared := sum(self._holders[source] != each.line.name for source in each.text.untranslated):
                count = counted(shared, "segment")
                yield f"{each.line.name} shares {count} with an earlier domain, which alone may buy them."
        if strays := sum(source in self._delivered and source not in self._holders for source in self._unordered):
            yield (
                f"{self._project.returned} holds {counted(strays, 'translation')} for {self._pair} of no "
                "domain's text; list their files under ⟦memory⟧ to have them counted."
            )
        shared_orders = [order for order in self._elsewhere if not order.sources.isdisjoint(self._holders)]
        for books in dict.fromkeys(order.books for order in shared_orders):
            yield f"Some of this text is in the orders of other work, in {books}. It is neither sold again nor spent."

    def engine_output(self, files: Sequence) -> tuple[dict[str, str], list[str]]:
        """An engine's translations by source, from bilingual files in any of the project's languages."""
        found, warnings = read_memory(files, self._project, self._pair)
        return {unit.source: unit.target for unit in _units(found, self._matcher) if unit.target}, warnings

    def accounts(self) -> list[Account]:
        return [self._account(each) for each in tracked(self._domains, "Finding what is translated")]

    def _account(self, domain: _Domain) -> Account:
        name = domain.line.name
        orders = [each for each in self.outstanding if self._owner(each.order) == name]
        unrecorded = [source for source in self._unordered if self._holders.get(source) == name]

        marked = self._marked | {unit.source for unit in self._unordered.values() if unit.role == "test"}
        test = {entry.source for each in orders for entry in each.order.part(each.order.test)}
        test |= {source for source in marked if self._holders.get(source) == name} | domain.text.test
        if fixed := next((each for each in self._tests if self._is_of(each, domain)), None):
            test = set(fixed.test) | test
        batch = _sources(each.order for each in orders).union(unrecorded) - test

        # Another domain's test set is no memory of this one.
        foreign = marked.union(*(each.test for each in self._tests))
        foreign.update(entry.source for order in self.orders for entry in order.part(order.test))
        foreign -= test
        own = (batch | test | domain.held) if self._delivered else set()
        memory = self._remembered.without(foreign)
        came_back = {source: unit for source, unit in self._delivered.items() if source in own}
        translations = ChainMap(came_back, memory.units)
        text = _untranslated(domain.text, self._disputed)
        if translations or batch or test:
            overlap = text.overlap.plus(unit for unit in self._cut if unit.source in translations)
            text = settled(replace(text, overlap=overlap), came_back, batch, test, memory=memory)

        sold = _sources([*self.orders, *self._elsewhere]).union(self._unordered, self._disputed)
        barred = text.overlap.paid_for(text.untranslated, sold, recut=self._recut(sold))
        if owned := {key for order in (*self.orders, *self._elsewhere) for key in order.owned}:
            barred.update(source for source in text.untranslated if digest(source) in owned)
        barred.update(source for source in text.untranslated if self._holders[source] != name)
        known = {source: translations[source].target for source in batch if source in translations}
        known |= {source: text.translated[source] for source in batch & text.translated.keys()}
        missing = {key for each in orders for key in each.batch}
        chosen = (each.order.part(each.order.batch[len(each.order.batch) - each.order.chosen :]) for each in orders)
        return Account(
            line=domain.line,
            text=text,
            origins=domain.origins,
            orders=orders,
            adaptations=[each for each in self._adaptations if self._is_of(each, domain)],
            barred=barred,
            returned=known,
            out=len(missing) + len(batch.intersection(unrecorded).difference(known)),
            test=test,
            aside=fixed.aside(text.translated) if fixed else None,
            unrecorded=unrecorded,
            chosen={entry.source for entry in chain(*chosen)},
            shared=self._shared,
        )

    def _recut(self, sold: set[str]) -> set[str]:
        return sold.difference(*(chain(each.origins, each.text.translated) for each in self._domains))
