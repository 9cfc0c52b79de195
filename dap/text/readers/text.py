"""A team's source text: what is translated already, and what is not."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from dap.text.readers.document import Unit
from dap.text.readers.options import ReadOptions
from dap.text.readers.overlap import Overlap, spelling
from dap.text.readers.walk import FileReport, Walk, counted
from dap.text.segments import FEWEST_SEGMENTS, count_words


@dataclass(frozen=True)
class Text:
    segments: int  # repeats included, as in `words` and `with_target`
    words: int
    untranslated: list[str]  # distinct, in the order first seen; none has a usable translation anywhere
    translated: dict[str, str]  # each distinct source's first usable translation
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

    @property
    def own(self) -> list[str]:
        """The distinct sources that are surely of this text, and not of a memory given with it."""
        known = self.matched | self.returned | self.test
        own = [*self.untranslated, *(source for source in self.translated if source in known)]
        return own if len(own) >= FEWEST_SEGMENTS else [*self.untranslated, *self.translated]

    @property
    def distinct(self) -> int:
        return len(self.untranslated) + len(self.translated)


def settled(
    text: Text,
    translations: Mapping[str, str],
    batch: Collection[str] = (),
    test: Collection[str] = (),
    drafts: Collection[str] = (),
) -> Text:
    """The text with these translations, and without the segments that are paid for.

    `batch` and `test` are sources that DaP handed out, and `drafts` those of them that came back unfinished.
    """
    spellings: dict[str, str] = {}
    for source in text.untranslated:
        spellings.setdefault(spelling(source), source)
    if respelt := len(text.untranslated) - len(spellings):
        text = replace(text, untranslated=list(spellings.values()), repeats=text.repeats + respelt)
    if not (translations or text.translated or drafts):
        return text
    untranslated = set(text.untranslated)

    def as_in_text(source: str) -> str:
        return source if source in untranslated else spellings.get(spelling(source), source)

    translated = dict(text.translated)
    for source, target in translations.items():
        translated.setdefault(as_in_text(source), target)
    matched = text.matched | (translated.keys() & untranslated)
    returned = text.returned | (translated.keys() & map(as_in_text, batch))
    tested = text.test.union(map(as_in_text, test))
    recut = (returned | (translated.keys() & tested)) - matched
    remaining = [source for source in text.untranslated if source not in translated]
    paid = text.overlap.paid_for(remaining, [*translated, *drafts], recut)
    warnings = list(text.warnings)
    if paid:
        warnings.append(f"Left out {counted(len(paid), 'segment')} within text that came with a translation.")
    return replace(
        text,
        untranslated=[source for source in remaining if source not in paid],
        translated=translated,
        warnings=warnings,
        matched=frozenset(matched),
        returned=frozenset(returned),
        test=frozenset() if tested.isdisjoint(translated) else tested,
        left_out=text.left_out + len(paid),
    )


def read_text(
    inputs: Sequence[str | Path],
    options: ReadOptions,
    targets: str | Path | None = None,
    observe: Callable[[Unit, str], object] | None = None,
) -> Text:
    """Read files, folders or `-` for standard input. `observe` sees each segment, with the name of its file."""
    walk = Walk(inputs, options, targets)
    segments = words = with_target = fuzzy = 0
    untranslated: dict[str, None] = {}
    translated: dict[str, str] = {}
    overlap = Overlap()
    written: dict[str, set[str]] = {"batch": set(), "test": set()}
    drafts, only_batches = set(), True
    for unit, origin in walk:
        segments += 1
        words += count_words(unit.source)
        if unit.target:
            with_target += 1
            fuzzy += unit.fuzzy
        if unit.target and not unit.fuzzy:
            translated.setdefault(unit.source, unit.target)
        else:
            untranslated[unit.source] = None
        if unit.role:
            written[unit.role].add(unit.source)
            if unit.target and unit.fuzzy:
                drafts.add(unit.source)
        else:
            only_batches = False
        overlap.note(unit)
        if observe:
            observe(unit, origin)
    if fuzzy:
        walk.warnings.append(f"Ignored {counted(fuzzy, 'translation')} marked as fuzzy, draft or in need of review.")
    text = Text(segments, words, list(untranslated), {}, walk.warnings, with_target, walk.files, walk.name)
    text = replace(text, repeats=segments - len(untranslated.keys() | translated.keys()), overlap=overlap)
    text = settled(text, translated, written["batch"], written["test"], () if only_batches else drafts)
    in_parts = overlap.read_in_parts(text.untranslated)
    return replace(text, untranslated=[source for source in text.untranslated if source not in in_parts])
