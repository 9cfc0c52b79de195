"""One pass over all the input: normalised segments, and an account of what was left out."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import zip_longest
from pathlib import Path

from dap.errors import DapError
from dap.text.readers import limits
from dap.text.readers.document import Document, Unit
from dap.text.readers.files import documents
from dap.text.readers.formats import FORMATS, format_by_name, units
from dap.text.readers.options import ReadOptions
from dap.text.segments import normalise

_LISTED = 3


@dataclass(frozen=True)
class FileReport:
    name: str
    format: str
    source_languages: list[str]
    target_languages: list[str]
    segments: int
    skipped: dict[str, int]  # by reason


def counted(count: int, singular: str, plural: str = "") -> str:
    return f"{count:,} {singular if count == 1 else plural or singular + 's'}"


def _some(names: Sequence[str]) -> str:
    return ", ".join(names[:_LISTED]) + (f" and {len(names) - _LISTED:,} more" if len(names) > _LISTED else "")


def normalised(document: Document) -> Iterator[Unit]:
    """Every unit of the document, blank ones too, within the limits."""
    longest = limits.SEGMENT_CHARACTERS
    for number, (source, target, place, fuzzy, markup) in enumerate(units(document) if document.head(1) else (), 1):
        if len(source) > longest or len(target) > longest:
            raise DapError(
                f"{document.name}, {place} is longer than the limit of {longest:,} characters a segment; "
                "split it into sentences"
            )
        if number > limits.ENTRIES_PER_FILE:
            raise DapError(f"{document.name} is over the limit of {limits.ENTRIES_PER_FILE:,} segments; split it")
        yield Unit(normalise(source), target and normalise(target), place, fuzzy, markup)


@contextmanager
def line_file(path: str | Path, options: ReadOptions) -> Iterator[Document]:
    """A file that is aligned by line, and so is read as plain text whatever it seems to hold."""
    opened = documents([path], replace(options, format="text"), [])
    document = None if Path(path).is_dir() else next(opened, None)
    if document is None or document.format or format_by_name(document.name) not in (None, "text"):
        raise DapError(f"{path} is not a plain text file; files aligned by line need one segment on each line")
    if not document.head(1):
        raise DapError(f"{document.name} is empty; it needs one segment on each line")
    yield document
    if next(opened, None):
        raise DapError(f"{path} holds several files; unpack it and give the one that is aligned by line")


def _aligned(sources: Document, targets: Document) -> Iterator[Unit]:
    source_lines = target_lines = 0
    uneven = False
    for source, target in zip_longest(normalised(sources), normalised(targets)):
        source_lines += source is not None
        target_lines += target is not None
        if source is not None and target is not None:
            yield Unit(source.source, target.source, source.place)
        elif (source or target).source:  # blank lines at the end of one file shift nothing
            uneven = True
    if uneven:
        raise DapError(
            f"{sources.name} has {counted(source_lines, 'line')} but {targets.name} has {target_lines:,}; "
            "aligned files need the same number of lines"
        )


class Walk:
    """Iterate once for each segment and the name of its file; `files` and `warnings` are complete after that."""

    def __init__(self, inputs: Sequence[str | Path], options: ReadOptions, targets: str | Path | None = None) -> None:
        self._inputs, self._options, self._targets = inputs, options, targets
        self.files: list[FileReport] = []
        self.warnings: list[str] = []

    @property
    def name(self) -> str:
        return _some(["standard input" if str(given) == "-" else str(given) for given in self._inputs])

    def __iter__(self) -> Iterator[tuple[Unit, str]]:
        passed_over: list[str] = []
        if self._targets is None:
            for document in documents(self._inputs, self._options, passed_over):
                yield from self._kept(document, normalised(document))
        elif len(self._inputs) != 1 or str(self._inputs[0]) == str(self._targets):
            raise DapError(f"{self._targets} must be aligned with exactly one other file, the source text")
        else:
            with line_file(self._inputs[0], self._options) as left, line_file(self._targets, self._options) as right:
                yield from self._kept(left, _aligned(left, right))
                self.warnings += right.warnings
        self._account(passed_over)

    def _kept(self, document: Document, found: Iterator[Unit]) -> Iterator[tuple[Unit, str]]:
        segments = 0
        for unit in found:
            if unit.source:
                segments += 1
                yield unit, document.origin
            elif document.format != "text" or unit.target:  # a blank line is not worth a warning
                document.skipped["without source text"] += 1
        sources, targets = (sorted(codes - {""}) for codes in (document.source_languages, document.target_languages))
        skipped = dict(+document.skipped)
        self.files.append(FileReport(document.name, document.format or "text", sources, targets, segments, skipped))
        self.warnings += document.warnings

    def _account(self, passed_over: list[str]) -> None:
        totals: Counter[str] = Counter()
        for file in self.files:
            totals.update(file.skipped)
        for reason, count in totals.items():
            names = _some([file.name for file in self.files if reason in file.skipped])
            self.warnings.append(f"Skipped {counted(count, 'entry', 'entries')} {reason} in {names}.")
        if passed_over:
            self.warnings.append(
                f"Skipped {counted(len(passed_over), 'file')} of unknown format: {_some(passed_over)}."
            )
        empty = [file.name for file in self.files if not file.segments]
        if len(empty) == len(self.files):
            if totals:
                advice = "check the file, --pair and the columns"
                raise DapError(f"no segments were read from {self.name}; {advice}. {' '.join(self.warnings[:_LISTED])}")
            raise DapError(
                f"{self.name} is empty or holds no segments; give text as one of {', '.join(FORMATS)}. "
                + " ".join(self.warnings[:_LISTED])
            )
        if empty:
            self.warnings.append(f"Found no segments in {_some(empty)}.")
