"""One pass over all the input: normalised segments, and an account of what was left out."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from dap.errors import DapError
from dap.progress import tracked
from dap.text.readers.aligned import aligned, length, line_file, single_file
from dap.text.readers.dispatch import identify, normalised
from dap.text.readers.document import LISTED, Document, NotSourceTextError, Unit, counted, some
from dap.text.readers.files.listing import PassedOver, documents
from dap.text.readers.files.own_files import check_not_own
from dap.text.readers.files.settings_files import check_name
from dap.text.readers.formats import FORMATS, has_keys
from dap.text.readers.options import ReadOptions
from dap.text.readers.soundness import Faults, checked
from dap.text.readers.source_language import SourceLanguage
from dap.text.readers.translations import vetted

_AT_ONCE = 50_000  # units that are checked together


@dataclass(frozen=True)
class FileReport:
    name: str
    format: str
    source_languages: list[str]
    target_languages: list[str]
    segments: int
    skipped: dict[str, int]  # by reason


def _segments(document: Document) -> Iterator[Unit]:
    """With the translations of its sibling, where they can be matched by key or by line."""
    if (sibling := document.sibling) and not has_keys(document.name):
        if identify(document) == "text" and length(document) == length(sibling):
            document.warn(f"the lines of {sibling.name} were read as its translations")
            return aligned(document, sibling)
        document.warn(f"{sibling.name} seems to translate it, but cannot be matched line by line and was not read")
        document.sibling = None
    return normalised(document)


class Walk:
    """Iterate once for each segment and the name of its file; `files` and `warnings` are complete after that.

    A translation that is certainly broken comes as `fuzzy`, with its `fault`.
    """

    def __init__(self, inputs: Sequence[str | Path], options: ReadOptions, targets: str | Path | None = None) -> None:
        self._inputs = inputs
        self._options = options
        self._targets = targets
        self._faults = Faults()
        self._source_language = SourceLanguage()
        self.files: list[FileReport] = []
        self.warnings: list[str] = []
        self.fault_warnings: list[str] = []  # those of the warnings that count broken translations
        self._passed_over: PassedOver = defaultdict(list)

    @property
    def name(self) -> str:
        return some(["standard input" if str(given) == "-" else str(given) for given in self._inputs])

    def __iter__(self) -> Iterator[tuple[Unit, str]]:
        yield from self.units()
        self._account(self._passed_over)
        self._faults.check(self.name)

    def units(self) -> Iterator[tuple[Unit, str]]:
        """The same without the account, so that finding nothing, or nothing sound, is no mistake."""
        passed_over = self._passed_over
        besides = () if self._targets is None else (self._inputs[-1], self._targets)
        opened = documents(self._inputs[:-1] if besides else self._inputs, self._options, passed_over, besides)
        for document in tracked(opened, "Reading the files"):
            try:
                check_name(document)
                check_not_own(document)
                yield from self._kept(document, _segments(document))
            except NotSourceTextError as error:
                if document.named and len(self._inputs) == 1:
                    raise
                passed_over[error.kind].append(document.name)
        if besides:
            yield from self._with_targets(*besides)

    def _with_targets(self, source: str | Path, target: str | Path) -> Iterator[tuple[Unit, str]]:
        if str(source) == str(target):
            raise DapError(f"{target} must be aligned with exactly one other file, the source text")
        by_key = has_keys(str(source))
        opened = single_file if by_key else line_file
        with opened(source, self._options) as left, opened(target, self._options) as right:
            left.sibling = right
            yield from self._kept(left, normalised(left) if by_key else aligned(left, right))

    def _sound(self, document: Document, found: Iterator[Unit]) -> Iterator[Unit]:
        units = vetted(found, document)
        if not self._options.checked:
            yield from units
            return
        faults = Faults()
        block = list(islice(units, _AT_ONCE))
        if not document.named or len(self._inputs) > 1:
            self._source_language.check(document, block)
        while block:
            block = checked(block, document.target_language)
            faults.add(block)
            self._faults.add(block)
            yield from block
            block = list(islice(units, _AT_ONCE))
        told = faults.warnings(document.name)
        document.warnings += told
        self.fault_warnings += told

    def _kept(self, document: Document, found: Iterator[Unit]) -> Iterator[tuple[Unit, str]]:
        segments = 0
        for unit in self._sound(document, found):
            if unit.source:
                segments += 1
                if document.is_batch and document.format != "xliff":  # a table tells its role by its name alone
                    unit = unit._replace(role="test" if ".test." in document.origin.lower() else "batch")
                yield unit, document.origin
            elif document.format != "text" or unit.target:  # a blank line is not worth a warning
                document.skipped["without source text"] += 1
        document.source_languages.add(document.language)
        if document.sibling:
            document.target_languages.add(document.sibling.language)
            document.warnings += document.sibling.warnings
        sources, targets = (sorted(codes - {""}) for codes in (document.source_languages, document.target_languages))
        skipped = dict(+document.skipped)
        self.files.append(FileReport(document.name, document.format or "text", sources, targets, segments, skipped))
        self.warnings += document.warnings

    def _account(self, passed_over: PassedOver) -> None:
        totals: Counter[str] = Counter()
        for file in self.files:
            totals.update(file.skipped)
        for reason, count in totals.items():
            names = some([file.name for file in self.files if reason in file.skipped])
            self.warnings.append(f"Skipped {counted(count, 'entry', 'entries')} {reason} in {names}.")
        for reason, files in passed_over.items():
            self.warnings.append(f"Skipped {counted(len(files), 'file')} {reason}: {some(files)}.")
        empty = [file.name for file in self.files if not file.segments]
        if len(empty) == len(self.files):
            if totals:
                advice = "check the file, ⟦pair⟧ and the columns"
                raise DapError(f"no segments were read from {self.name}; {advice}. {' '.join(self.warnings[:LISTED])}")
            raise DapError(
                f"{self.name} is empty or holds no segments; give text as one of {', '.join(FORMATS)}. "
                + " ".join(self.warnings[:LISTED])
            )
        if empty:
            self.warnings.append(f"Found no segments in {some(empty)}.")
