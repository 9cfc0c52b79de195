"""A team's source text: what is translated already, and what is not."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, reduce
from operator import or_
from pathlib import Path
from typing import TypeVar

from dap.text.readers.document import Unit
from dap.text.readers.options import ReadOptions
from dap.text.readers.overlap import Overlap, Sources, spelling
from dap.text.readers.versions import Versions
from dap.text.readers.walk import FileReport, Walk, counted
from dap.text.segments import FEWEST_SEGMENTS, count_words

_Value = TypeVar("_Value")


@dataclass(frozen=True)
class Text:
    segments: int  # repeats included, as in `words` and `with_target`
    words: int
    untranslated: list[str]  # distinct, in the order first seen; none has a usable translation anywhere
    translated: dict[str, str]  # each distinct source's newest usable translation, or else its first
    warnings: list[str]
    with_target: int = 0  # fuzzy translations included
    files: list[FileReport] = field(default_factory=list)
    name: str = ""  # of the input as it was given, for messages
    # Translated sources that are known to be of this text: they occur untranslated too, or came back in a batch.
    matched: frozenset[str] = frozenset()
    returned: frozenset[str] = frozenset()
    test: frozenset[str] = frozenset()  # the sources of a test set that DaP wrote, once any of it is translated
    repeats: int = 0  # segments that are equal to an earlier one, or differ from it in quotes or dashes alone
    left_out: int = 0  # distinct segments that are paid for, but have no translation of their own
    overlap: Overlap = field(default_factory=Overlap, compare=False, repr=False)
    units: Mapping[str, Unit] = field(default_factory=dict, compare=False, repr=False)  # see `unit`
    faults: list[Unit] = field(default_factory=list)  # whose translations were left out as certainly broken
    conflicts: int = 0  # sources that have several different translations

    def unit(self, source: str) -> Unit:
        """All that is known of a translated source's pair: its place, document, date, tags and how it was made."""
        target = self.translated[source]
        known = self.units.get(source)
        return known if known and known.target == target else Unit(source, target, "")

    @cached_property
    def own(self) -> list[str]:
        """The distinct sources that are surely of this text, and not of a memory given with it."""
        known = self.matched | self.returned | self.test
        own = [*self.untranslated, *(filter(known.__contains__, self.translated) if known else ())]
        return own if len(own) >= FEWEST_SEGMENTS else [*self.untranslated, *self.translated]

    @property
    def given_twice(self) -> int:
        """The repeats that are only a translation of a segment that the files hold untranslated too."""
        return min(len(self.matched), self.with_target, self.repeats)

    @property
    def distinct(self) -> int:
        return len(self.untranslated) + len(self.translated)


class Translations:
    """Units by their source. The lines of a plan share those of its memory, so nothing may change them."""

    def __init__(self, units: dict[str, Unit]) -> None:
        self.units = units
        self.targets = {source: unit.target for source, unit in units.items()}
        self.sources = Sources(units)

    def without(self, sources: Collection[str]) -> "Translations":
        if self.units.keys().isdisjoint(sources):
            return self
        return Translations({source: unit for source, unit in self.units.items() if source not in sources})


_NONE = Translations({})


def _joined(parts: Iterable[dict[str, _Value]]) -> dict[str, _Value]:
    """Later values win. One part alone is not copied."""
    return reduce(or_, [part for part in parts if part] or [{}])


def _taken_in(text: Text, arriving: Sequence[Translations], renamed: Mapping[str, str]) -> Text:
    """A translation that the text has stands. Of those arriving, a later one replaces an earlier one."""
    targets = _joined(each.targets for each in arriving)
    if not targets:
        return text
    units = _joined(each.units for each in arriving)
    if not (text.translated or renamed):
        return replace(text, translated=targets, units=units)
    translated = dict(text.translated)
    known = dict(text.units)
    for given, target in targets.items():
        source = renamed.get(given, given)
        if source not in translated:
            translated[source] = target
            known[source] = units[given]._replace(source=source) if given in renamed else units[given]
    return replace(text, translated=translated, units=known)


def settled(
    text: Text,
    translations: dict[str, Unit],
    batch: Collection[str] = (),
    test: Collection[str] = (),
    drafts: Collection[str] = (),
    memory: Translations = _NONE,
) -> Text:
    """The text with these translations and the memory's, and without the segments that are paid for.

    `batch` and `test` are sources that DaP handed out, and `drafts` those of them that came back unfinished.
    """
    spellings: dict[str, str] = {}
    for source in text.untranslated:
        spellings.setdefault(spelling(source), source)
    if respelt := len(text.untranslated) - len(spellings):
        text = replace(text, untranslated=list(spellings.values()), repeats=text.repeats + respelt)
    if not (translations or memory.units or text.translated or drafts):
        return text
    untranslated = set(text.untranslated)

    def as_in_text(source: str) -> str:
        return source if source in untranslated else spellings.get(spelling(source), source)

    arriving = [memory, Translations(translations)]
    alike = [given for each in arriving for given in spellings if given in each.units]
    alike += (given for each in arriving for given, spelt in each.sources.respelt.items() if spelt in spellings)
    renamed = {given: source for given in alike if (source := as_in_text(given)) != given}
    earlier = text.translated
    text = _taken_in(text, arriving, renamed)
    translated = text.translated
    matched = text.matched | (translated.keys() & untranslated)
    returned = text.returned | (translated.keys() & map(as_in_text, batch))
    tested = text.test.union(map(as_in_text, test))
    recut = (returned | (translated.keys() & tested)) - matched
    remaining = [source for source in text.untranslated if source not in translated]
    paid = text.overlap.paid_for(remaining, [*earlier, *drafts], recut, [each.sources for each in arriving])
    warnings = list(text.warnings)
    if paid:
        warnings.append(f"Left out {counted(len(paid), 'segment')} within text that came with a translation.")
    return replace(
        text,
        untranslated=[source for source in remaining if source not in paid],
        warnings=warnings,
        matched=frozenset(matched),
        returned=frozenset(returned),
        test=frozenset() if tested.isdisjoint(translated) else tested,
        left_out=text.left_out + len(paid),
    )


def gathered(units: Iterable[Unit]) -> Text:
    """The text of units that have passed the checks."""
    segments = words = with_target = fuzzy = 0
    untranslated: dict[str, None] = {}
    versions = Versions()
    overlap = Overlap()
    written: dict[str, set[str]] = {"batch": set(), "test": set()}
    drafts = set()
    faults = []
    only_batches = True
    for unit in units:
        segments += 1
        words += count_words(unit.source)
        with_target += bool(unit.target)
        if unit.is_translated:
            versions.add(unit)
        else:
            untranslated[unit.source] = None
            if unit.fault:
                faults.append(unit)
            elif unit.target:
                fuzzy += 1
        if unit.role:
            written[unit.role].add(unit.source)
            if unit.target and unit.fuzzy:
                drafts.add(unit.source)
        else:
            only_batches = False
        overlap.note(unit)
    warnings = versions.warnings()
    if fuzzy:
        warnings.append(f"Ignored {counted(fuzzy, 'translation')} marked as fuzzy, draft or in need of review.")
    text = Text(
        segments,
        words,
        list(untranslated),
        {},
        warnings,
        with_target,
        repeats=segments - len(untranslated.keys() | versions.standing.keys()),
        overlap=overlap,
        faults=faults,
        conflicts=len(versions.conflicts),
    )
    text = settled(text, versions.standing, written["batch"], written["test"], () if only_batches else drafts)
    in_parts = overlap.read_in_parts(text.untranslated)
    return replace(text, untranslated=[source for source in text.untranslated if source not in in_parts])


def _without_other_languages(walk: Walk) -> Iterator[tuple[Unit, str]]:
    """A memory of several languages is no text to buy. Only where there is no other are its gaps taken for that."""
    gaps = []
    with_targets: set[str] = set()  # names of files
    without: set[str] = set()
    for unit, origin in walk:
        if unit.in_other_languages:
            gaps.append((unit, origin))
        else:
            (with_targets if unit.target else without).add(unit.file)
            yield unit, origin
    memories = with_targets if without - with_targets else set()
    yield from ((unit, origin) for unit, origin in gaps if unit.file not in memories)
    for name, count in Counter(unit.file for unit, _ in gaps if unit.file in memories).items():
        walk.warnings.append(f"Skipped {counted(count, 'unit')} of {name} with translations into other languages only.")


def read_text(
    inputs: Sequence[str | Path],
    options: ReadOptions,
    targets: str | Path | None = None,
    observe: Callable[[Unit, str], object] | None = None,
) -> Text:
    """Read files, folders or `-` for standard input. `observe` sees each segment, with the name of its file."""
    walk = Walk(inputs, options, targets)

    def observed() -> Iterator[Unit]:
        for unit, origin in _without_other_languages(walk):
            if observe:
                observe(unit, origin)
            yield unit

    text = gathered(observed())
    return replace(text, warnings=walk.warnings + text.warnings, files=walk.files, name=walk.name)
