"""A team's source text: what is translated already, and what is not."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from dap.text.readers.document import Unit
from dap.text.readers.options import ReadOptions
from dap.text.readers.overlap import Overlap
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

    @property
    def own(self) -> list[str]:
        """The distinct sources that are surely of this text, and not of a memory given with it."""
        known = self.matched | self.returned | self.test
        own = [*self.untranslated, *(source for source in self.translated if source in known)]
        return own if len(own) >= FEWEST_SEGMENTS else [*self.untranslated, *self.translated]

    @property
    def distinct(self) -> int:
        return len(self.untranslated) + len(self.translated)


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
        if unit.within or unit.markup:
            overlap.note(unit)
        if observe:
            observe(unit, origin)
    if fuzzy:
        walk.warnings.append(f"Ignored {counted(fuzzy, 'translation')} marked as fuzzy, draft or in need of review.")
    remaining = [source for source in untranslated if source not in translated]
    if paid := overlap.paid_for(remaining, translated):
        walk.warnings.append(f"Left out {counted(len(paid), 'segment')} within text that came with a translation.")
    left_out = paid | overlap.read_in_parts(remaining)
    remaining = [source for source in remaining if source not in left_out]
    matched, returned, tested = (frozenset(translated.keys() & each) for each in (untranslated, *written.values()))
    known = matched, returned, frozenset(written["test"] if tested else ())
    return Text(segments, words, remaining, translated, walk.warnings, with_target, walk.files, walk.name, *known)
